/* The frame clock, and the frames that the game is given. */
#include "cable.h"

#include <string.h>

#ifdef HUDDLE_ARDUBOY

/* A millisecond earns the frame rate in credit, and the clock moves in steps of an eighth of a
 * frame. */
#define FRAME_CREDIT 1000
#define STEP_CREDIT (FRAME_CREDIT / 8)
#define STEP_TICKS (TICKS_A_FRAME / 8)

/* From this long after a frame, the next round may begin. */
#define ROUND_NEAR_TICKS 12

/* A board that was refused waits this long for a frame, so that the players take over first. */
#define REFUSED_TICKS 200

/* The clock stops at each whole frame, with the rest left in credit, and a controller sets it so
 * that its rounds fall on those stops. It makes up for half a late frame at most. */
static bool advance_clock(huddle_arduboy_t *cable, uint8_t now_ms) {
    uint8_t elapsed_ms = (uint8_t)(now_ms - cable->now_ms);
    cable->now_ms = now_ms;
    uint16_t credit = (uint16_t)(cable->credit + (uint16_t)elapsed_ms * cable->fps);
    bool due = false;
    while (!due && credit >= STEP_CREDIT) {
        credit -= STEP_CREDIT;
        cable->ticks = (uint8_t)(cable->ticks + STEP_TICKS);
        due = cable->ticks % TICKS_A_FRAME == 0;
    }
    cable->credit = credit < FRAME_CREDIT / 2 ? credit : FRAME_CREDIT / 2;
    return due;
}

/* A board that is alone broadcasts at uneven times, so that twins cannot stay in step. */
static uint8_t period_of(const huddle_arduboy_t *cable) {
    uint8_t period = TICKS_A_FRAME;
    if (!has_company(cable))
        period = (uint8_t)(period + (cable->wire.entropy >> 4));
    return cable->wire.standing & REFUSED ? REFUSED_TICKS : period;
}

bool huddle_cable_tick(huddle_arduboy_t *cable, uint8_t now_ms) {
    huddle_wire_t *wire = &cable->wire;
    bool due = advance_clock(cable, now_ms);
    if (due) {
        cable->watch = NULL;
        if (cable->patience != 0)
            cable->patience--;
    }
    if (wire->mark_ms & JUST_HEARD) {
        wire->mark_ms = cable->ticks;
        if (has_company(cable))
            cable->credit = STEP_CREDIT / 2; /* or at times it would wake too late for a round */
    }
    if (cable->port != PORT_OPEN || !huddle_wire_tick(wire, cable->ticks, period_of(cable), 0))
        return due;
    if (has_company(cable))
        cable->ticks = wire->mark_ms = 0;
    huddle_cable_run_round(cable);
    return due;
}

/* A player stays awake while a round may come, or the buttons that it gave would be stale. */
void huddle_cable_rest(huddle_arduboy_t *cable) {
    const huddle_wire_t *wire = &cable->wire;
    uint8_t since = (uint8_t)(cable->ticks - wire->mark_ms);
    if (cable->watch)
        cable->watch(cable);
    else if (!has_company(cable) || since < ROUND_NEAR_TICKS)
        huddle_board_idle();
}

/* Returns its inputs, which the previous ones follow. It begins if no seats have been counted. */
static const uint8_t *make_frame(huddle_arduboy_t *cable) {
    const uint8_t *last = last_frame(cable), *record = cable->record;
    uint8_t *inputs = last_frame(cable) + cable->frame_size, *input = inputs;
    uint8_t present = 1, giving = 1;
    if (has_company(cable)) {
        giving = present = last[PRESENT];
        record = last + BODY;
        if (last[HEAD] & HEAD_BEGINS) {
            memcpy(cable->dice.seed, record, sizeof cable->dice.seed);
            cable->players = giving = 0;
        }
    } else if (cable->players != 1) {
        cable->players = 0;
    }

    for (uint8_t left = cable->wire.roles; left != 0; left--) {
        input[cable->wire.roles] = cable->players == 0 ? 0 : *input;
        *input++ = giving & 1 ? *record : 0;
        giving >>= 1;
        record += cable->record_size;
    }

    if (cable->players == 0) {
        cable->number = cable->locked = 0;
        cable->dice.seed[3]++; /* or each spell alone would draw the same numbers */
        for (; present != 0; present >>= 1)
            cable->players++;
    }
    cable->number++;
    cable->dice.rolling = false;
    cable->record[1] = cable->digest;
    cable->wire.standing &= (uint8_t)~HAS_FRAME;
    return inputs;
}

static ONE_COPY const uint8_t *step(huddle_arduboy_t *cable, uint8_t now_ms, uint8_t buttons) {
    KEEP_IN_REGISTER(cable);
    huddle_wire_t *wire = &cable->wire;
    cable->record[0] = buttons;
    if (cable->stash)
        cable->stash->exchange(cable);
    bool due = huddle_cable_tick(cable, now_ms);
    if ((wire->standing & HAS_FRAME) || (due && !has_company(cable)))
        return make_frame(cable);
    if (cable->patience == 0 && wire_is_jammed(wire))
        wire->standing = 0; /* no frame can come to say that the match is over */
    huddle_cable_rest(cable);
    return NULL;
}

bool huddle_arduboy_next_frame(huddle_arduboy_t *cable, uint32_t now_ms, uint8_t buttons,
                               huddle_frame_t *frame) {
    uint8_t before = huddle_twi_lock();
    const uint8_t *inputs = step(cable, (uint8_t)now_ms, buttons);
    uint8_t present = has_company(cable) ? last_frame(cable)[PRESENT] : 1;
    uint8_t me = has_company(cable) ? cable->wire.me : 0;
    huddle_twi_unlock(before);
    if (!inputs)
        return false;
    *frame = (huddle_frame_t){.inputs = inputs,
                              .previous = inputs + cable->wire.roles,
                              .dice = &cable->dice,
                              .number = cable->number,
                              .present = present,
                              .players = cable->players,
                              .me = me,
                              .begins = cable->number == 1,
                              .input_size = 1};
    return true;
}

#endif
