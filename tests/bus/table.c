#include "table.h"

#include <stdlib.h>
#include <string.h>

#define DRIFT_PPM 400

struct table table;
static bool identical;

static uint32_t now_ms(void) {
    return (uint32_t)(table.cable->ticks / CABLE_TICKS_PER_US / 1000);
}

void board_reported(uint8_t board, const report_t *report) {
    seen_t *seen = &table.seen[board];
    seen->flipped |= report->flags & REPORT_FLIPPED;
    if (report->flags & REPORT_FLIPPED)
        return;
    seen->last = *report;
    if (!(report->flags & REPORT_FRAME))
        return;
    table.bad_records += (report->flags & REPORT_BAD_RECORD) != 0;
    if (seen->frames != 0 && now_ms() - seen->last_frame_ms > seen->longest_gap_ms)
        seen->longest_gap_ms = now_ms() - seen->last_frame_ms;
    seen->last_frame_ms = now_ms();
    assert_in_range(seen->frames, 0, TABLE_FRAMES_MAX - 1);
    memcpy(&seen->log[seen->frames].history, report->history, sizeof report->history);
    seen->log[seen->frames].others =
        report->present & (uint8_t) ~(1U << report->me | report->leaving);
    seen->log[seen->frames].begins = report->flags & REPORT_BEGINS;
    seen->beginnings += seen->log[seen->frames++].begins;
}

settings_t settings_for(way_t way, uint8_t players) {
    return (settings_t){.way = (uint8_t)way,
                        .players = players,
                        .record_size = way >= CORE ? 1 : 3,
                        .hundreds_of_khz = 1};
}

void table_open(uint8_t count, settings_t settings, uint64_t seed) {
    identical = seed == 0;
    table.cable = boards_open(count, (way_t)settings.way, identical ? 0 : DRIFT_PPM);
    table.settings = settings;
    table.count = count;
    table.dice = seed;
    table.bad_records = 0;
    EACH(board) {
        memset(&table.seen[board], 0, offsetof(seen_t, log));
        table.cable->units[board].misses_start = seed % 2;
    }
}

static uint8_t count_of(uint8_t mask) {
    return (uint8_t)__builtin_popcount(mask);
}

static bool has_run(const seen_t *seen, uint32_t history, uint32_t *hint) {
    for (uint32_t i = 0; i < seen->frames; i++) {
        uint32_t frame = (*hint + i) % seen->frames;
        if (seen->log[frame].history == history) {
            *hint = frame;
            return true;
        }
    }
    return false;
}

/* Whoever is present in a frame has run the one `lag` before it. */
static void assert_one_history(uint8_t board, uint32_t lag) {
    const seen_t *seen = &table.seen[board];
    uint32_t hints[CABLE_DEVICES_MAX] = {0}, since_beginning = 0;
    for (uint32_t frame = 0; frame < seen->frames; frame++) {
        since_beginning = frame == 0 || seen->log[frame].begins ? 0 : since_beginning + 1;
        if (since_beginning < lag)
            continue;
        uint8_t witnesses = 0;
        EACH(other)
            witnesses += other != board &&
                         has_run(&table.seen[other], seen->log[frame - lag].history, &hints[other]);
        if (witnesses < count_of(seen->log[frame].others))
            fail_msg("board %d ran frame %u with players who had not", board, frame - lag);
    }
}

void table_close(void) {
    assert_int_equal(table.cable->shorts, 0);
    boards_close();
    assert_int_equal(table.bad_records, 0);
    EACH(board)
        if (table.settings.way != LATEST)
            assert_one_history(board, table.settings.way == CORE ? 8 : 1);
}

void switch_on(uint8_t board) {
    settings_t settings = table.settings;
    settings.entropy = identical ? 0 : (uint8_t)dice_roll(&table.dice);
    table.seen[board].last = (report_t){0};
    boards_power_on(board, &settings);
}

void run_ms(uint32_t ms) {
    boards_run_us(ms * 1000);
}

void table_play(void) {
    for (uint8_t board = 0; board < table.settings.players; board++) {
        run_to_pause();
        switch_on(board);
        boards_run_us(dice_between(&table.dice, 70000, 80000));
    }
    run_ms(table.settings.way == CORE ? 500 : table.settings.way == CABLE ? 150 : 60);
    assert_together(all_of(table.settings.players));
    watch_gaps();
}

void run_to_pause(void) {
    for (uint32_t left = 20000; table.cable->busy; left--) {
        assert_true(left != 0);
        boards_run_us(2);
    }
}

void run_into_round(uint32_t pulses) {
    run_to_pause();
    uint64_t target = table.cable->pulses + pulses + 1;
    for (uint32_t left = 40000; table.cable->pulses < target; left--) {
        assert_true(left != 0);
        boards_run_us(2);
    }
}

static void run_until_clock_is(uint8_t level) {
    for (uint32_t left = 100; (table.cable->lines & LINE_SCL) != level; left--) {
        assert_true(left != 0);
        boards_run_us(1);
    }
}

void pull_bit_low(uint32_t pulses) {
    run_into_round(pulses - 1);
    run_until_clock_is(0);
    cable_hold(table.cable, LINE_SDA);
    run_until_clock_is(LINE_SCL);
    run_until_clock_is(0);
    cable_hold(table.cable, 0);
}

void watch_gaps(void) {
    EACH(board)
        table.seen[board].longest_gap_ms = 0;
}

void assert_together(uint8_t boards) {
    uint32_t before[CABLE_DEVICES_MAX] = {0};
    uint8_t players = 0;
    EACH(board)
        before[board] = table.seen[board].frames;
    run_ms(70);
    EACH(board)
        if (boards >> board & 1)
            players |= (uint8_t)(1U << table.seen[board].last.me);
    assert_int_equal(count_of(players), count_of(boards));
    EACH(board) {
        if (!(boards >> board & 1))
            continue;
        assert_int_equal(table.seen[board].last.status, table.settings.way == CABLE
                                                            ? (uint8_t)HUDDLE_ARDUBOY_PLAYING
                                                            : HUDDLE_BUS_PLAYING);
        assert_int_equal(table.seen[board].last.present, players);
        assert_in_range(table.seen[board].frames - before[board], 1, 15);
    }
}

uint8_t board_of(uint8_t player) {
    uint8_t board = 0;
    while (table.seen[board].last.me != player)
        assert_in_range(++board, 1, table.count - 1);
    return board;
}

uint32_t stride(uint32_t on_host, uint32_t emulated) {
    return getenv("HUDDLE_SOAK") ? 1 : boards_are_emulated ? emulated : on_host;
}
