/* Who is in a match: the frame that a controller makes, and what a frame means to a board. */
#include "cable.h"

#include <string.h>

#ifdef HUDDLE_ARDUBOY

/* In place of a standing. */
#define NO_HEED 0xff

static void set_word(uint8_t *bytes, uint16_t word) {
    memcpy(bytes, &word, sizeof word);
}

/* In frames alone. It stops growing after 18 minutes, so that a newcomer never looks older. */
static uint16_t age_of(const huddle_arduboy_t *cable) {
    return (uint16_t)(cable->number >> 16) == 0 ? (uint16_t)cable->number : UINT16_MAX;
}

void huddle_cable_compose(huddle_arduboy_t *cable) {
    uint8_t *frame = next_frame(cable);
    const uint8_t *last = last_frame(cable);
    uint8_t present = frame[PRESENT], awaited = last[PRESENT] & (uint8_t)~present;
    if (awaited != 0 && cable->patience != 0) {
        last_frame(cable)[AWAITED] = awaited;
        memcpy(frame, last, cable->frame_size);
        if (cable->wire.standing & HAS_FRAME)
            frame[HEAD] |= HEAD_PAUSED;
        return;
    }
    set_word(frame + MARK, cable->mark);
    frame[HEAD] = (uint8_t)(((last[HEAD] + NUMBER_STEP) & HEAD_NUMBER) | cable->locked);
    if (cable->leaving)
        frame[PRESENT] = present & (uint8_t)~cable->wire.my_bit;
    frame[AWAITED] = 0;
    if (!are_several(present)) {
        if (has_company(cable))
            return; /* those whom it drops are to hear of it */
        frame[MARK] = cable->wire.entropy | 1;
        frame[MARK + 1] = cable->now_ms; /* or former partners would often have one mark */
        frame[HEAD] |= HEAD_ALONE;
        set_word(frame + BODY, age_of(cable));
    } else if (!(cable->wire.standing & IN)) {
        frame[HEAD] = (uint8_t)(cable->wire.me * NUMBER_STEP | HEAD_BEGINS | cable->locked);
        /* The dice may be the last match's, so both bytes of the mark need something new. */
        frame[BODY] = cable->wire.entropy; /* even twins' differ */
        frame[BODY + 1] = cable->dice.seed[1] ^ cable->now_ms;
        set_word(frame + BODY + 2, word_at(cable->dice.seed + 2));
    }
}

/* The mark of the frame that is to follow this one. */
static uint16_t mark_after(const uint8_t *frame) {
    return frame[HEAD] & HEAD_BEGINS ? word_at(frame + BODY) | 1 : word_at(frame + MARK);
}

/* A beginning changes the mark. So a player who has missed it, or the frame after it, repeats one
 * that looks like another match's. */
static bool is_from_before(const huddle_arduboy_t *cable, const uint8_t *frame) {
    return mark_after(frame) ==
           (frame[HEAD] & HEAD_BEGINS ? cable->mark : word_at(last_frame(cable) + MARK));
}

/* After a frame that is no beginning. A jammed controller may have given its match up meanwhile. */
static uint8_t standing_kept(uint8_t standing) {
    if (standing & IN)
        return IN;
    return standing & COMPANY ? COMPANY | INSISTS : 0;
}

/* Where a new frame that it has sent or heard leaves this board. A controller that is behind, or
 * junior, gets no heed, so that this board takes over. */
static uint8_t standing_after(const huddle_arduboy_t *cable) {
    const uint8_t *frame = next_frame(cable), *last = last_frame(cable);
    uint8_t standing = cable->wire.standing, present = frame[PRESENT], head = frame[HEAD];
    bool is_known = word_at(frame + MARK) == cable->mark;
    uint8_t is_named = is_known ? present & cable->wire.my_bit : 0;

    if (cable->wire.leading)
        return head & (HEAD_BEGINS | HEAD_ALONE) ? IN : standing_kept(standing);

    /* A seat is had by keeping it or by making the beginning, so no two boards have the same. */
    if (is_named && (head & HEAD_BEGINS))
        return (standing & (IN | COMPANY)) && head / NUMBER_STEP != cable->wire.me ? IN : 0;
    if (!(standing & (IN | COMPANY))) {
        /* A match that stands still may be waiting for the seat that this board had. A
         * beginning has the mark of the match before it, which this board may only have heard. */
        if (is_known && !(head & HEAD_BEGINS) &&
            (uint8_t)(present + 1) == role_bit(cable->wire.roles))
            return REFUSED;
    } else if (head & HEAD_ALONE) {
        /* By the ages that both last sent, so that two cannot each think the other younger. */
        if ((standing & COMPANY) || word_at(last + BODY) > word_at(frame + BODY))
            return NO_HEED;
    } else if (is_named) {
        if ((uint8_t)((uint8_t)(last[HEAD] + NUMBER_STEP) ^ head) >= NUMBER_STEP ||
            (present & (uint8_t)~last[PRESENT]))
            return NO_HEED;
        if (standing & HAS_GIVEN) /* else the controller is its twin */
            return standing_kept(standing);
    } else if (!is_known && (cable->locked || is_from_before(cable, frame))) {
        return NO_HEED;
    }
    return head & HEAD_LOCKED ? REFUSED : 0;
}

/* Two beginnings may follow one frame, and differ only in their seeds. */
static bool is_repeat(const uint8_t *frame, const uint8_t *last) {
    return word_at(frame + MARK) == word_at(last + MARK) &&
           word_at(frame + BODY) == word_at(last + BODY) && frame[HEAD] == last[HEAD];
}

void huddle_cable_take(huddle_arduboy_t *cable) {
    huddle_wire_t *wire = &cable->wire;
    uint8_t *frame = next_frame(cable), *last = last_frame(cable);
    uint8_t is_paused = frame[HEAD] & HEAD_PAUSED;
    frame[HEAD] &= (uint8_t)~HEAD_PAUSED;

    if (is_repeat(frame, last)) {
        last[AWAITED] = frame[AWAITED];
    } else {
        uint8_t standing = standing_after(cable);
        if (standing == NO_HEED) {
            if (!has_company(cable))
                wire->leading = true; /* a probe would find the junior, and give way */
            return;
        }
        if (are_several(frame[PRESENT])) {
            if (standing & (IN | COMPANY))
                standing |= COMPANY | HAS_FRAME;
        } else if (has_company(cable)) {
            standing = 0; /* to be seat 0 for the next friend */
        }
        cable->patience = 0;
        if (standing & COMPANY)
            cable->patience = cable->timeout;
        if (!(standing & (IN | COMPANY)))
            huddle_wire_drop_role(wire);
        wire->standing = standing;
        cable->mark = mark_after(frame);
        if (standing == REFUSED)
            frame[PRESENT] = 0; /* so that it cannot follow this frame with one of its own */
        memcpy(last, frame, cable->frame_size);
    }
    if (wire->leading)
        return;
    cable->calls = 0;

    /* A board comes to take the lead by letting the silence grow. One that is awaited may be slow
     * or paused, and should set the pace, or have a twin, which will then find out. A call that
     * falls in a round cannot start a probe, and all of a game's may. So one that insists probes
     * from here, and a newcomer lets its clock slip. */
    if (has_company(cable) && frame[AWAITED] != 0) {
        if (is_paused && cable->patience < held_up_patience(cable))
            cable->patience = held_up_patience(cable); /* in case it takes over */
        if (frame[AWAITED] & wire->my_bit) {
            if ((wire->standing & (INSISTS | HAS_FRAME)) != INSISTS)
                return;
            huddle_wire_probe(wire, wire->me);
        }
    } else if (!(wire->standing & (IN | REFUSED))) {
        cable->credit = 0;
        return;
    }
    wire->mark_ms = JUST_HEARD;
}

#endif
