/* Stashes go in place of the buttons, in a match's first frames. The game is not given those. */
#include "cable.h"

#include <string.h>

#ifdef HUDDLE_ARDUBOY

static void take_frame(huddle_arduboy_t *cable, huddle_arduboy_stash_t *stash) {
    const uint8_t *last = last_frame(cable), *record = last + BODY;
    if (last[HEAD] & HEAD_BEGINS) {
        memcpy(cable->dice.seed, record, sizeof cable->dice.seed);
        cable->players = cable->locked = stash->passed = 0;
    } else if (stash->passed < stash->size) {
        uint8_t *byte = (uint8_t *)stash->everyones + stash->passed++;
        for (uint8_t seat = 0; seat < cable->wire.roles; seat++) {
            *byte = last[PRESENT] & role_bit(seat) ? *record : 0;
            byte += stash->size;
            record += cable->record_size;
        }
    } else {
        return;
    }
    cable->wire.standing &= (uint8_t)~HAS_FRAME;
}

static void exchange(huddle_arduboy_t *cable) {
    huddle_arduboy_stash_t *stash = cable->stash;
    if (has_company(cable)) {
        if (cable->wire.standing & HAS_FRAME)
            take_frame(cable, stash);
        if (stash->passed < stash->size)
            cable->record[0] = ((const uint8_t *)stash->mine)[stash->passed];
    } else if (cable->players != 1) {
        memset(stash->everyones, 0, (size_t)cable->wire.roles * stash->size);
        memcpy(stash->everyones, stash->mine, stash->size);
    }
}

huddle_result_t huddle_arduboy_share(huddle_arduboy_t *cable, huddle_arduboy_stash_t *stash) {
    if (!stash || !stash->mine || !stash->everyones || stash->size == 0 ||
        stash->size > HUDDLE_STASH_MAX)
        return HUDDLE_ERROR_RANGE;
    if (cable->port == PORT_OPEN || cable->stash)
        return HUDDLE_ERROR_STATE;
    stash->exchange = exchange;
    cable->stash = stash;
    cable->game = huddle_wire_crc(cable->game, stash->size | 0x80); /* unlike a letter */
    return HUDDLE_OK;
}

#endif
