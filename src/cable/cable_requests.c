/* What a game may ask of its match: to leave it, lock it, restart it, hold it up or keep it going.
 */
#include "cable.h"

#ifdef HUDDLE_ARDUBOY

#define LEAVING_FRAMES_MAX 32

/* It lets frames pass with no buttons held, until it has made one without itself. */
static bool has_left(huddle_arduboy_t *cable, uint8_t now_ms) {
    huddle_wire_t *wire = &cable->wire;
    if (!has_company(cable) || !(last_frame(cable)[PRESENT] & wire->my_bit))
        return true;
    if (!cable->leaving)
        cable->leaving = 1;
    cable->record[0] = cable->record[1] = 0;
    if (cable->stash)
        cable->stash->exchange(cable);
    wire->standing &= (uint8_t)~HAS_FRAME;
    /* Only the controller makes frames. Just after one is the time to take over, unless a paused
     * board may need the lead to renew what little patience is left. */
    bool may_lead = last_frame(cable)[AWAITED] == 0 || cable->patience > LEAVING_FRAMES_MAX;
    bool is_between_rounds = wire->left == 0 && wire->mark_ms == cable->ticks;
    if (may_lead && is_between_rounds && !wire->leading && wire->tries == 0)
        wire_hurry(wire);
    return huddle_cable_tick(cable, now_ms) && cable->leaving++ == LEAVING_FRAMES_MAX;
}

bool huddle_arduboy_close(huddle_arduboy_t *cable, uint32_t now_ms) {
    uint8_t before = huddle_twi_lock();
    if (cable->port == PORT_OPEN && has_left(cable, (uint8_t)now_ms)) {
        huddle_wire_end(&cable->wire);
        cable->port = PORT_CLOSED;
        cable->leaving = 0;
        cable->mark = last_frame(cable)[MARK] = last_frame(cable)[PRESENT] = 0;
    }
    huddle_twi_unlock(before);
    return cable->port != PORT_OPEN;
}

void huddle_arduboy_lock(huddle_arduboy_t *cable) {
    if (cable->players > 1)
        cable->locked = HEAD_LOCKED;
}

void huddle_arduboy_restart(huddle_arduboy_t *cable) {
    uint8_t before = huddle_twi_lock();
    bool is_about_to_begin =
        (cable->wire.standing & HAS_FRAME) && (last_frame(cable)[HEAD] & HEAD_BEGINS);
    if (!has_company(cable))
        cable->players = 0;
    else if (!is_about_to_begin)
        cable->wire.standing &= (uint8_t)~IN;
    huddle_twi_unlock(before);
}

/* Being awaited, it becomes the controller, and only the controller drops anyone. */
void huddle_arduboy_pause(huddle_arduboy_t *cable, uint32_t now_ms) {
    uint8_t before = huddle_twi_lock();
    if (cable->wire.standing & HAS_FRAME)
        cable->patience = cable->timeout;
    huddle_cable_tick(cable, (uint8_t)now_ms);
    huddle_cable_rest(cable);
    huddle_twi_unlock(before);
}

/* With a frame in hand it could only wait for itself, and a target answers with no help. */
bool huddle_arduboy_keep_pace(huddle_arduboy_t *cable, uint32_t now_ms) {
    uint8_t before = huddle_twi_lock();
    bool has_work =
        cable->wire.leading && (cable->wire.standing & (COMPANY | HAS_FRAME)) == COMPANY;
    if (has_work)
        huddle_cable_tick(cable, (uint8_t)now_ms);
    huddle_twi_unlock(before);
    return has_work;
}

#endif
