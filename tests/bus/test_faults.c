/* The bare bus, on a cable where things go wrong. */
#include "table.h"

/* In a round of 4 players with 3-byte records. */
#define ROUND_PULSES 320
#define RESUME_MS 250

#define CONTROLLER 3
#define TARGET 1

static void begin_match(uint64_t seed) {
    table_open(4, settings_for(seed / 2 % 2, 4), seed);
    table_play();
}

static void assert_resumed(uint8_t boards) {
    assert_together(boards);
    EACH(board)
        if (boards >> board & 1)
            assert_in_range(table.seen[board].longest_gap_ms, 15, RESUME_MS);
}

static uint8_t all_but(uint8_t board) {
    return 0xf & (uint8_t) ~(1U << board);
}

static void lose_at_each_bit(uint8_t victim, bool comes_back, bool by_cable) {
    for (uint32_t pulse = victim; pulse < ROUND_PULSES; pulse += stride(5, 53)) {
        begin_match(pulse + 1);
        run_into_round(pulse);
        boards_run_us(pulse % 3 * 3);
        if (by_cable)
            cable_plug(table.cable, victim, PLUG_OUT);
        else if (comes_back)
            switch_on(victim);
        else
            boards_power_off(victim);
        run_ms(RESUME_MS);
        if (!comes_back || by_cable)
            assert_resumed(all_but(victim));
        if (by_cable) {
            assert_together((uint8_t)(1U << victim));
            run_into_round(pulse / 2);
            cable_plug(table.cable, victim, PLUG_IN);
        }
        if (by_cable)
            run_ms(RESUME_MS - 70);
        if (comes_back)
            assert_resumed(0xf);
        table_close();
    }
}

TEST(the_controller_may_be_reset_at_any_bit) {
    lose_at_each_bit(CONTROLLER, true, false);
}

TEST(the_controller_may_be_switched_off_at_any_bit) {
    lose_at_each_bit(CONTROLLER, false, false);
}

TEST(the_controller_may_be_unplugged_and_put_back_at_any_bit) {
    lose_at_each_bit(CONTROLLER, true, true);
}

TEST(a_target_may_be_reset_at_any_bit) {
    lose_at_each_bit(TARGET, true, false);
}

TEST(a_target_may_be_unplugged_and_put_back_at_any_bit) {
    lose_at_each_bit(TARGET, true, true);
}

TEST(a_button_that_was_held_when_the_cable_was_pulled_does_not_stick) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        begin_match(seed);
        boards_set_buttons(TARGET, PLAYER_FIRE);
        run_ms(50);
        assert_int_equal(table.seen[0].last.firing, 1 << table.seen[TARGET].last.me);
        cable_plug(table.cable, TARGET, PLUG_OUT);
        run_ms(RESUME_MS);
        assert_int_equal(table.seen[0].last.firing, 0);
        boards_set_buttons(TARGET, 0);
        cable_plug(table.cable, TARGET, PLUG_IN);
        run_ms(RESUME_MS);
        assert_together(0xf);
        assert_int_equal(table.seen[0].last.firing, 0);
        table_close();
    }
}

TEST(a_line_that_is_held_low_is_reported_and_play_resumes_when_it_is_let_go) {
    for (uint32_t pulse = 0; pulse < ROUND_PULSES; pulse += stride(11, 107)) {
        begin_match(pulse + 1);
        run_into_round(pulse);
        cable_hold(table.cable, pulse % 3 == 2 ? LINE_SCL : LINE_SDA);
        run_ms(400);
        EACH(board)
            assert_int_equal(table.seen[board].last.status, HUDDLE_BUS_JAMMED);
        cable_hold(table.cable, 0);
        run_ms(RESUME_MS - 70);
        assert_together(0xf);
        table_close();
    }
}

TEST(noise_costs_time_and_never_a_bad_record) {
    for (uint64_t seed = 1; seed <= 16; seed += stride(1, 7)) {
        begin_match(seed);
        cable_set_noise(table.cable, (noise_t){.per_second = seed % 4 == 0 ? 3000 : 100,
                                               .devices = seed % 3 == 0 ? 1 << seed % 4 : 0,
                                               .longest_ticks = 12,
                                               .seed = seed});
        uint32_t before = table.seen[0].frames;
        run_ms(2000);
        if (seed % 4 != 0)
            assert_in_range(table.seen[0].frames - before, 60, 130);
        cable_set_noise(table.cable, (noise_t){0});
        run_ms(RESUME_MS);
        assert_together(0xf);
        table_close();
    }
}

/* A busy board has not taken the last frame, so its record is for the one before. */
TEST(no_glitch_makes_a_record_for_another_frame_pass) {
    table_open(2, settings_for(LOCKSTEP, 2), 1);
    table_play();
    for (uint32_t turn = 0; turn < 64; turn += stride(1, 7)) {
        run_into_round(0);
        run_to_pause();
        run_ms(2);
        boards_set_orders(0, ORDER_BUSY);
        run_into_round(0);
        pull_bit_low(9 + turn % 8);
        run_ms(5);
        boards_set_orders(0, 0);
        run_ms(40 + turn);
    }
    assert_int_equal(table.seen[1].beginnings, 1);
    table_close();
}

/* The other board takes over, and must not make that frame again with other records. */
TEST(a_controller_may_be_busy_after_a_broadcast_that_nobody_heard) {
    for (uint32_t pulse = 60; pulse < 150; pulse += stride(6, 45)) {
        table_open(2, settings_for(LOCKSTEP, 2), pulse);
        table_play();
        run_into_round(pulse);
        boards_set_orders(1, ORDER_BUSY);
        cable_plug(table.cable, 0, PLUG_OUT);
        run_ms(4);
        cable_plug(table.cable, 0, PLUG_IN);
        run_ms(70);
        boards_set_orders(1, 0);
        run_ms(RESUME_MS);
        assert_together(0x3);
        table_close();
    }
}

/* A device of another game sends frames of 66 bytes, where 14 are expected. */
TEST(over_long_messages_overflow_nothing_and_good_ones_follow) {
    table_open(5, settings_for(LOCKSTEP, 4), 1);
    table_play();
    table.settings.players = 8;
    table.settings.record_size = 8;
    boards_set_buttons(4, PLAYER_START);
    switch_on(4);
    run_ms(500);
    assert_int_not_equal(table.seen[4].frames, 0);
    boards_power_off(4);
    run_ms(RESUME_MS);
    assert_together(0xf);
    table_close();
}

TEST(minutes_of_play_with_drifting_clocks_never_miss_a_frame) {
    uint32_t seconds = 180 / stride(3, 30);
    begin_match(3);
    run_ms(seconds * 1000);
    assert_together(0xf);
    EACH(board) {
        assert_in_range(table.seen[board].longest_gap_ms, 16, 18);
        assert_int_equal(table.seen[board].beginnings, 1);
    }
    table_close();
}

/* Twins that play and send the same records are one device to the cable, until they differ. */
static void tell_twins_apart(uint8_t players) {
    for (uint8_t board = 0; board < players; board++) {
        const report_t *report = &table.seen[board].last;
        if (report->status != HUDDLE_BUS_PLAYING || board_of(report->me) == board)
            continue;
        assert_int_equal(table.seen[board_of(report->me)].last.status, HUDDLE_BUS_PLAYING);
        boards_set_buttons(board, PLAYER_FIRE);
        run_ms(RESUME_MS);
        boards_set_buttons(board, 0);
    }
}

TEST(random_faults_keep_one_history_and_always_heal) {
    for (uint64_t seed = 1; seed <= 600; seed += stride(15, 199)) {
        uint8_t players = (uint8_t)(2 + seed % 4);
        table_open((uint8_t)(players + seed / 4 % 2), settings_for(LOCKSTEP, players), seed);
        table_play();
        for (uint8_t faults = 0; faults < 12; faults++) {
            uint8_t board = (uint8_t)dice_between(&table.dice, 0, table.count - 1U);
            uint32_t kind = dice_between(&table.dice, 0, 5);
            if (kind == 0)
                switch_on(board);
            else if (kind <= 3)
                cable_plug(table.cable, board, kind == 1 ? PLUG_OUT : PLUG_IN);
            else if (kind == 4)
                cable_hold(table.cable, (uint8_t)dice_between(&table.dice, 0, 2));
            else
                cable_set_noise(table.cable, (noise_t){dice_between(&table.dice, 0, 1000), 0,
                                                       (uint8_t)(1U << board), 12, seed});
            boards_run_us(dice_between(&table.dice, 100, 200000));
            cable_hold(table.cable, 0);
        }
        cable_set_noise(table.cable, (noise_t){0});
        EACH(board)
            cable_plug(table.cable, board, PLUG_IN);
        if (table.count > players)
            boards_power_off(players);
        run_ms(1000);
        tell_twins_apart(players);
        assert_together(all_of(players));
        table_close();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_controller_may_be_reset_at_any_bit),
        cmocka_unit_test(the_controller_may_be_switched_off_at_any_bit),
        cmocka_unit_test(the_controller_may_be_unplugged_and_put_back_at_any_bit),
        cmocka_unit_test(a_target_may_be_reset_at_any_bit),
        cmocka_unit_test(a_target_may_be_unplugged_and_put_back_at_any_bit),
        cmocka_unit_test(a_button_that_was_held_when_the_cable_was_pulled_does_not_stick),
        cmocka_unit_test(a_line_that_is_held_low_is_reported_and_play_resumes_when_it_is_let_go),
        cmocka_unit_test(noise_costs_time_and_never_a_bad_record),
        cmocka_unit_test(no_glitch_makes_a_record_for_another_frame_pass),
        cmocka_unit_test(a_controller_may_be_busy_after_a_broadcast_that_nobody_heard),
        cmocka_unit_test(over_long_messages_overflow_nothing_and_good_ones_follow),
        cmocka_unit_test(minutes_of_play_with_drifting_clocks_never_miss_a_frame),
        cmocka_unit_test(random_faults_keep_one_history_and_always_heal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
