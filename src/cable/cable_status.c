/* What to tell the player. */
#include "cable.h"

#ifdef HUDDLE_ARDUBOY

/* A reversed cable shows only now and then, so a sighting stands for this long. */
#define REVERSED_FRAMES 60

/* Fewer broadcasts than this may be noise. One is forgotten in every few frames. */
#define STRANGE_CALLS 3
#define CALLS_KEPT 6
#define FORGETTING_FRAMES 16

/* Looking can leave the unit off until the next probe. A board that was refused would be deaf for
 * all of its long wait, and then take the seat of a player who is awaited. */
static void watch_lines(huddle_arduboy_t *cable) {
    if (cable->wire.standing & REFUSED)
        huddle_board_idle();
    else if (huddle_bus_flipped())
        cable->reversed = REVERSED_FRAMES;
}

static void forget_a_little(huddle_arduboy_t *cable) {
    if (cable->reversed != 0)
        cable->reversed--;
    if (cable->calls > CALLS_KEPT)
        cable->calls = CALLS_KEPT;
    if (cable->calls != 0 && cable->number % FORGETTING_FRAMES == 0)
        cable->calls--;
}

static huddle_arduboy_status_t status_when_open(huddle_arduboy_t *cable) {
    uint8_t standing = cable->wire.standing;
    if ((standing & HAS_FRAME) ||
        ((standing & COMPANY) && cable->patience > held_up_patience(cable))) {
        cable->reversed = 0;
        return HUDDLE_ARDUBOY_PLAYING;
    }
    if (!cable->watch) /* it ends with each frame's time */
        forget_a_little(cable);
    cable->watch = watch_lines;

    if (standing & REFUSED)
        return HUDDLE_ARDUBOY_FULL;
    if (cable->reversed != 0)
        return HUDDLE_ARDUBOY_REVERSED;
    if (wire_is_jammed(&cable->wire))
        return HUDDLE_ARDUBOY_JAMMED;
    if (standing & COMPANY)
        return HUDDLE_ARDUBOY_WAITING;
    return cable->calls >= STRANGE_CALLS ? HUDDLE_ARDUBOY_MISMATCH : HUDDLE_ARDUBOY_LOOKING;
}

huddle_arduboy_status_t huddle_arduboy_status(huddle_arduboy_t *cable) {
    if (cable->port != PORT_OPEN)
        return cable->port == NO_PORT ? HUDDLE_ARDUBOY_NO_CABLE : HUDDLE_ARDUBOY_CLOSED;
    uint8_t before = huddle_twi_lock();
    huddle_arduboy_status_t status = status_when_open(cable);
    huddle_twi_unlock(before);
    return status;
}

uint8_t huddle_arduboy_awaited(const huddle_arduboy_t *cable) {
    uint8_t before = huddle_twi_lock();
    uint8_t awaited = has_company(cable) ? last_frame(cable)[AWAITED] : 0;
    huddle_twi_unlock(before);
    return awaited;
}

#endif
