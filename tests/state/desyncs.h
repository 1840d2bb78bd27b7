/* Matches with a desync. The kit's taint stands for one: it is in the snapshots, and not in the
 * hash that the referee goes by. */
#ifndef DESYNCS_H
#define DESYNCS_H

#include "doors.h"

#define ROUND_FRAMES 32

static inline world_t *auditing(uint8_t players, conditions_t conditions, uint64_t seed) {
    world_t *world = dark_doors(players, players, conditions, seed);
    EACH(i) {
        DEVICE(i)->kit.ballast = 100;
        DEVICE(i)->skips_check = true;
    }
    return world;
}

static inline world_t *match(uint8_t players, conditions_t conditions, uint64_t seed) {
    return play_all(power_all(auditing(players, conditions, seed)));
}

/* In a frame that it has not predicted yet. */
static inline void taint(device_t *device) {
    device->tainted_frame = device->frame + HUDDLE_WINDOW_MAX + 1;
}

static inline void assert_all_were_told(world_t *world, uint16_t seats, uint32_t frame,
                                        uint32_t rounds) {
    EACH(i) {
        const huddle_event_t *event = &DEVICE(i)->last_event[HUDDLE_EVENT_DESYNC];
        assert_int_equal(DEVICE(i)->events[HUDDLE_EVENT_DESYNC], 1);
        assert_int_equal(event->players, seats);
        assert_in_range(event->frame, frame, frame + rounds * ROUND_FRAMES - 1);
    }
}

static inline void assert_mended(world_t *world, uint32_t devices, uint8_t taint_that_stands) {
    assert_nobody_lost(world);
    assert_int_equal(devices_told(world, HUDDLE_EVENT_RELOADING), devices);
    assert_int_equal(devices_told(world, HUDDLE_EVENT_UNREPAIRED), 0);
    EACH_OF(i, devices)
        assert_int_equal(DEVICE(i)->last_event[HUDDLE_EVENT_RELOADING].reason,
                         HUDDLE_REASON_DESYNC);
    EACH(i)
        assert_int_equal(DEVICE(i)->kit.taint, taint_that_stands);
}

#endif
