/* What the front door's tests assert of the boards round a table. */
#ifndef MATCH_H
#define MATCH_H

#include "table.h"

/* The default is too long to sit through again and again. */
#define SHORT_TIMEOUT_MS 1500

static inline void open_table(uint8_t count, uint8_t players, uint64_t seed) {
    table_open(count, settings_for(CABLE, players), seed);
    table.settings.timeout_tenths = SHORT_TIMEOUT_MS / 100;
}

static inline void begin_match(uint8_t count, uint8_t players, uint64_t seed) {
    open_table(count, players, seed);
    table_play();
}

static inline void switch_on_in_turn(uint32_t apart_ms) {
    EACH(board) {
        switch_on(board);
        run_ms(apart_ms);
    }
}

/* Boards that come close together may not sit in the order that they came. */
static inline uint8_t seats_of(uint8_t boards) {
    uint8_t seats = 0;
    EACH(board)
        seats |= (uint8_t)((boards >> board & 1) << table.seen[board].last.me);
    return seats;
}

static inline uint32_t beginnings_of(uint8_t boards) {
    uint32_t sum = 0;
    EACH(board)
        sum += boards >> board & 1 ? table.seen[board].beginnings : 0;
    return sum;
}

/* Runs a little; this board must have frames of its own, at the full rate. */
static inline void assert_alone(uint8_t board, huddle_arduboy_status_t status) {
    const seen_t *seen = &table.seen[board];
    uint32_t frames = seen->frames, beginnings = seen->beginnings;
    run_ms(200);
    assert_in_range(seen->frames - frames, 11, 13);
    assert_int_equal(seen->beginnings, beginnings);
    assert_int_equal(seen->last.players, 1);
    assert_int_equal(seen->last.status, status);
}

static inline void order_all(uint8_t orders) {
    EACH(board)
        boards_set_orders(board, orders);
}

#endif
