/* Players round one cable, what each has reported, and what tests assert of that. */
#ifndef TABLE_H
#define TABLE_H

#include "boards.h"
#include "testing.h"

#define TABLE_FRAMES_MAX 16384
#define EACH(board) for (uint8_t(board) = 0; (board) < table.count; (board)++)

typedef struct seen {
    report_t last;
    uint32_t frames, beginnings;
    uint32_t last_frame_ms, longest_gap_ms;
    bool flipped;
    struct {
        uint32_t history;
        uint8_t others; /* those present, this board aside */
        bool begins;
    } log[TABLE_FRAMES_MAX];
} seen_t;

extern struct table {
    cable_t *cable;
    settings_t settings;
    uint8_t count;
    dice_t dice;
    uint32_t bad_records;
    seen_t seen[CABLE_DEVICES_MAX];
} table;

/* At 100 kHz, with 3-byte records on the bare bus and 1 byte of input with the core. */
settings_t settings_for(way_t way, uint8_t players);

/* Boards that are switched off. With seed 0, they have no drift and the same entropy. */
void table_open(uint8_t count, settings_t settings, uint64_t seed);

/* Fails if a record was bad, or if players in lockstep went on together from
 * different frames. */
void table_close(void);

void switch_on(uint8_t board);
void run_ms(uint32_t ms);

/* Switches on as many boards as there are players, one by one, and runs until all play. */
void table_play(void);

/* Runs until the cable is free. */
void run_to_pause(void);

/* Runs to the start of a round, and on for this many pulses of the clock. */
void run_into_round(uint32_t pulses);

/* In the next round, holds SDA low for the bit that follows this many pulses. */
void pull_bit_low(uint32_t pulses);

/* Forgets the gaps so far. */
void watch_gaps(void);

/* Runs a little; these boards must all have frames, with each other and nobody else. */
void assert_together(uint8_t boards);

/* The board with this number on the bus. */
uint8_t board_of(uint8_t player);

static inline uint8_t all_of(uint8_t count) {
    return (uint8_t)((1U << count) - 1);
}

/* How much of a sweep to skip. HUDDLE_SOAK in the environment skips nothing. */
uint32_t stride(uint32_t on_host, uint32_t emulated);

#endif
