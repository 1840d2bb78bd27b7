/* The Arduboy's front door: lockstep on the bus's wire, with a board's role as its seat.
 *
 * In a round, the controller reads the record of each board of the last frame, and broadcasts them
 * all as the next. If one has not given a good record, it broadcasts the last frame again and
 * names who is awaited, until its patience runs out. Only a new frame or a paused board's repeat
 * renews patience. A record's check is seeded with the top of the last frame and with the match's
 * mark, and a board spoils it until its game has run that frame. So it is good only from a board
 * that has run that very frame of that very match.
 *
 * A board that is alone broadcasts frames too, with its age in them. On hearing a frame that it has
 * no part in, a board gives its role up and keeps that frame, unless it is the senior of the two.
 * It then finds a free role, takes the lead, and follows that frame with one that begins a match.
 * A player that wants a new beginning makes it in the same way. Once a frame has passed without
 * one, it insists: it spoils its record until it has the lead.
 *
 * All of that happens in the interrupt (cable_round.c, cable_match.c), so a board whose game is
 * busy still answers. The game's calls keep the time and hand out the frames (cable_frames.c).
 * Time is counted in ticks, 16 to a frame, which the wire takes for its milliseconds. */
#ifndef HUDDLE_CABLE_H
#define HUDDLE_CABLE_H

#include <string.h>

#include "../huddle_arduboy.h"
#include "../link/wire.h"
#include "../port/arduboy.h"

#define TICKS_A_FRAME 16
#define HELD_UP_FRAMES 18

/* For the wire's mark_ms, which is otherwise even: the silence begins at the next call. The clock
 * stands still between calls, so a board that had been drawing would count that time as silence. */
#define JUST_HEARD 1

/* A frame on the cable. Its body is every seat's record or, in a frame that begins, the seed, or,
 * from a board that is alone, its age. */
enum {
    MARK, /* of the match: 16 bits, and odd, as a broadcast must not begin with 00, 04 or 06 */
    HEAD = MARK + 2,
    PRESENT,
    AWAITED,
    BODY
};

enum {
    HEAD_BEGINS = 0x01,
    HEAD_LOCKED = 0x02,
    HEAD_ALONE = 0x04,
    HEAD_PAUSED = 0x08, /* in a repeat: its sender is keeping the frame from its game */
    HEAD_NUMBER = 0xf0, /* counts on from the seat of the board that began the match */
    NUMBER_STEP = 0x10
};

/* huddle_wire_t.standing. A newcomer has none of these. */
enum {
    IN = 0x01,        /* the last frame, and it wants no new beginning */
    COMPANY = 0x02,   /* it is in a match */
    HAS_GIVEN = 0x04, /* a good record, since the last frame */
    HAS_FRAME = 0x08, /* that its game has yet to run */
    REFUSED = 0x10,   /* the match that it hears is full or locked */
    INSISTS = 0x20    /* on a new beginning, since a frame has passed without one */
};

/* huddle_arduboy_t.port. */
enum {
    NO_PORT,
    PORT_CLOSED,
    PORT_OPEN
};

/* The frame on its way. */
static inline uint8_t *next_frame(const huddle_arduboy_t *cable) {
    return (uint8_t *)cable + offsetof(huddle_arduboy_t, storage);
}

static inline uint8_t *last_frame(const huddle_arduboy_t *cable) {
    return next_frame(cable) + cable->frame_size;
}

static inline uint16_t word_at(const uint8_t *bytes) {
    uint16_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline bool are_several(uint8_t players) {
    return (uint8_t)(players & (uint8_t)(players - 1)) != 0;
}

static inline bool has_company(const huddle_arduboy_t *cable) {
    return cable->wire.standing & COMPANY;
}

/* With no more patience than this, a match counts as held up. */
static inline uint16_t held_up_patience(const huddle_arduboy_t *cable) {
    uint16_t half = cable->timeout / 2;
    return cable->timeout - (half < HELD_UP_FRAMES ? half : HELD_UP_FRAMES);
}

/* ---- In the interrupt, or under the lock ---- */

void huddle_cable_interrupt(huddle_wire_t *wire);
void huddle_cable_run_round(huddle_arduboy_t *cable);

/* Makes the frame on its way from the records and the PRESENT that a round has gathered. */
void huddle_cable_compose(huddle_arduboy_t *cable);

/* Deals with a frame that has come whole, or that this board has sent and is leading with. */
void huddle_cable_take(huddle_arduboy_t *cable);

/* Moves the clock on, and starts a round or a probe if one is due. True once in a frame's time. */
bool huddle_cable_tick(huddle_arduboy_t *cable, uint8_t now_ms);

/* Idles, unless a round is near. It may let go of the lock. */
void huddle_cable_rest(huddle_arduboy_t *cable);

#endif
