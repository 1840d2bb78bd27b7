/* The front door, under runs of random faults. */
#include "match.h"

#define FAULTS 40
#define ROUND_PULSES 250

typedef enum fault {
    RESET,
    PULL_OUT,
    PLUG_BACK,
    HOLD,
    NOISE,
    ANY_ORDER,
    HOLD_UP,
    RESTART,
    NO_ORDER,
    FAULT_KINDS
} fault_t;

static uint32_t up_to(uint32_t most) {
    return dice_between(&table.dice, 0, most);
}

/* The cable may be dead, so it gives up after a frame and a half. */
static void run_for_pulses(uint32_t pulses) {
    uint64_t goal = table.cable->pulses + pulses;
    for (uint32_t left = 4000; left != 0 && table.cable->pulses < goal; left--)
        boards_run_us(6);
}

static void strike(fault_t fault) {
    static const uint8_t orders[] = {ORDER_BUSY, ORDER_PAUSED, ORDER_CLOSED, ORDER_LOCKED};
    uint8_t board = (uint8_t)up_to(table.count - 1U);
    if (fault == RESET) {
        switch_on(board);
    } else if (fault == PULL_OUT || fault == PLUG_BACK) {
        cable_plug(table.cable, board, fault == PULL_OUT ? PLUG_OUT : PLUG_IN);
    } else if (fault == HOLD) {
        cable_hold(table.cable, up_to(1) ? LINE_SCL : LINE_SDA);
    } else if (fault == NOISE) {
        noise_t noise = {.per_second = up_to(1000), .longest_ticks = 12};
        noise.devices = (uint8_t)(up_to(2) ? 1U << board : CABLE_EVERYONE);
        noise.seed = dice_roll(&table.dice);
        cable_set_noise(table.cable, noise);
    } else if (fault == ANY_ORDER || fault == HOLD_UP) {
        boards_set_orders(board, orders[up_to(fault == HOLD_UP ? 1 : 3)]);
    } else {
        boards_set_orders(board, fault == RESTART ? ORDER_RESTART : 0);
    }
}

/* Each storm has a mix and a pace of its own, since an even mix seldom repeats one fault. */
static void run_storm(void) {
    fault_t mix[4 * FAULT_KINDS] = {PLUG_BACK, NO_ORDER};
    uint32_t count = 2, longest_gap_us = 15000U << up_to(4);
    for (fault_t fault = RESET; fault < FAULT_KINDS; fault++)
        for (uint32_t weight = up_to(3); weight != 0; weight--)
            mix[count++] = fault;

    for (uint8_t left = FAULTS; left != 0; left--) {
        if (up_to(1))
            run_for_pulses(1 + up_to(ROUND_PULSES));
        strike(mix[up_to(count - 1)]);
        boards_run_us(100 + up_to(longest_gap_us));
        cable_hold(table.cable, 0);
    }
}

static void assert_all_have_frames(uint8_t players) {
    uint32_t before[CABLE_DEVICES_MAX] = {0};
    EACH(board)
        before[board] = table.seen[board].frames;
    run_ms(100);
    for (uint8_t board = 0; board < players; board++)
        assert_in_range(table.seen[board].frames - before[board], 5, 7);
}

static void storm_and_heal(uint64_t seed) {
    uint8_t players = (uint8_t)(2 + seed % 4);
    open_table((uint8_t)(players + seed / 4 % 2), players, seed);
    table.settings.timeout_tenths = seed % 11 < 5 ? 2 : 4;
    table.settings.stash_size = seed % 3 == 0 ? 2 : 0;
    table.settings.record_size = seed % 5 == 0 ? 2 : 1;
    table_play();
    run_storm();

    cable_set_noise(table.cable, (noise_t){0});
    order_all(0);
    EACH(board)
        cable_plug(table.cable, board, PLUG_IN);
    if (table.count > players)
        boards_power_off(players);
    run_ms(900);
    assert_all_have_frames(players);
    order_all(ORDER_RESTART); /* the match may have been locked */
    run_ms(400);
    assert_together(all_of(players));
    table_close();
}

TEST(random_faults_keep_one_history_and_always_heal) {
    for (uint64_t seed = 1; seed <= (boards_are_emulated ? 600 : 3000); seed += stride(37, 199))
        storm_and_heal(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_faults_keep_one_history_and_always_heal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
