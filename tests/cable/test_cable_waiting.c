/* The front door, when a board or the cable fails. */
#include "match.h"

/* In a round of 4 players. */
#define ROUND_PULSES 212
#define RESUME_MS 250

/* The last to come in is the controller. */
#define CONTROLLER 3
#define TARGET 1

static void assert_all_wait_for(uint8_t awaited) {
    EACH(board) {
        if (board == awaited)
            continue;
        assert_int_equal(table.seen[board].last.status, HUDDLE_ARDUBOY_WAITING);
        assert_int_equal(table.seen[board].last.awaited, seats_of(1U << awaited));
    }
}

static void assert_goes_on(uint32_t beginnings) {
    run_ms(RESUME_MS);
    assert_together(all_of(table.count));
    assert_int_equal(beginnings_of(0xff), beginnings);
}

static void unplug_at_each_bit(uint8_t victim) {
    begin_match(4, 4, victim);
    uint32_t beginnings = beginnings_of(0xf);
    for (uint32_t pulse = victim; pulse < ROUND_PULSES; pulse += stride(3, 43)) {
        run_into_round(pulse);
        boards_run_us(pulse % 3 * 3);
        cable_plug(table.cable, victim, PLUG_OUT);
        run_ms(400);
        assert_all_wait_for(victim);
        assert_int_equal(table.seen[victim].last.awaited, seats_of(0xf & ~(1U << victim)));
        run_into_round(pulse / 2);
        cable_plug(table.cable, victim, PLUG_IN);
        assert_goes_on(beginnings);
    }
    table_close();
}

TEST(a_plug_may_be_pulled_at_any_bit_and_the_match_goes_on_where_it_was) {
    unplug_at_each_bit(CONTROLLER);
    unplug_at_each_bit(TARGET);
}

TEST(a_board_that_is_reset_at_any_bit_has_its_seat_again_and_all_begin_afresh) {
    begin_match(4, 4, 1);
    for (uint32_t pulse = 0; pulse < ROUND_PULSES; pulse += stride(3, 43)) {
        uint8_t victim = pulse / 2 % 4, stayer = (victim + 1) % 4;
        uint32_t beginnings = table.seen[stayer].beginnings;
        run_into_round(pulse);
        switch_on(victim);
        run_ms(RESUME_MS + 100);
        assert_together(0xf);
        assert_int_equal(table.seen[victim].last.me, victim);
        assert_true(table.seen[stayer].beginnings > beginnings);
    }
    table_close();
}

TEST(a_busy_board_is_waited_for) {
    begin_match(4, 4, 2);
    uint32_t beginnings = beginnings_of(0xf);
    for (uint8_t turn = 0; turn < 16; turn += (uint8_t)stride(1, 9)) {
        uint8_t busy = CONTROLLER - turn % 4;
        boards_run_us(turn * 1100U);
        boards_set_orders(busy, ORDER_BUSY);
        run_ms(250);
        assert_int_equal(table.seen[(busy + 1) % 4].last.status, HUDDLE_ARDUBOY_PLAYING);
        run_ms(SHORT_TIMEOUT_MS - 350);
        assert_all_wait_for(busy);
        boards_set_orders(busy, 0);
        assert_goes_on(beginnings);
    }
    table_close();
}

TEST(boards_that_are_all_busy_for_longer_than_the_timeout_lose_nothing) {
    begin_match(3, 3, 3);
    uint32_t beginnings = beginnings_of(0x7);
    order_all(ORDER_BUSY);
    run_ms(2 * SHORT_TIMEOUT_MS);
    order_all(0);
    assert_goes_on(beginnings);
    table_close();
}

TEST(the_default_timeout_is_ten_seconds) {
    table_open(2, settings_for(CABLE, 2), 4);
    table_play();
    cable_plug(table.cable, 0, PLUG_OUT);
    run_ms(9950);
    assert_all_wait_for(0);
    run_ms(150);
    assert_alone(0, HUDDLE_ARDUBOY_LOOKING);
    assert_alone(1, HUDDLE_ARDUBOY_LOOKING);
    table_close();
}

TEST(after_the_timeout_the_rest_play_on_and_the_one_who_was_dropped_is_told) {
    for (uint8_t turn = 0; turn < 8; turn += (uint8_t)stride(1, 7)) {
        uint8_t gone = turn / 2, rest = 0xf & (uint8_t) ~(1U << gone);
        begin_match(4, 4, turn + 1U);
        uint32_t beginnings = beginnings_of(rest), own = table.seen[gone].beginnings;
        if (turn % 2)
            boards_set_orders(gone, ORDER_BUSY);
        else
            cable_plug(table.cable, gone, PLUG_OUT);
        run_ms(SHORT_TIMEOUT_MS + 150);
        assert_together(rest);
        assert_int_equal(beginnings_of(rest), beginnings);
        assert_int_equal(table.seen[(gone + 1) % 4].last.players, 4);

        boards_set_orders(gone, 0);
        cable_plug(table.cable, gone, PLUG_IN);
        run_ms(400);
        assert_together(0xf);
        assert_int_equal(table.seen[gone].beginnings, own + 2);
        table_close();
    }
}

TEST(a_held_line_is_reported_and_costs_a_pause_or_after_the_timeout_the_match) {
    begin_match(4, 4, 5);
    uint32_t beginnings = beginnings_of(0xf);
    for (uint32_t pulse = 0; pulse < ROUND_PULSES; pulse += stride(7, 71)) {
        run_into_round(pulse);
        cable_hold(table.cable, pulse % 3 == 2 ? LINE_SCL : LINE_SDA);
        run_ms(400);
        EACH(board)
            assert_int_equal(table.seen[board].last.status, HUDDLE_ARDUBOY_JAMMED);
        cable_hold(table.cable, 0);
        assert_goes_on(beginnings);
    }
    cable_hold(table.cable, LINE_SDA);
    run_ms(SHORT_TIMEOUT_MS + 100);
    EACH(board)
        assert_alone(board, HUDDLE_ARDUBOY_JAMMED);
    cable_hold(table.cable, 0);
    run_ms(600);
    assert_together(0xf);
    table_close();
}

/* A board may give its match up, and the others' stashes with it, while it is broadcasting. */
TEST(a_held_line_may_be_let_go_just_as_the_timeout_ends) {
    for (uint32_t turn = 0; turn < 108; turn += stride(1, 107)) {
        open_table(2, 2, 1 + turn % 3);
        table.settings.timeout_tenths = 3;
        table.settings.stash_size = PLAYER_STASH_MAX;
        table_play();
        order_all(ORDER_RESTART);
        run_ms(60);
        run_into_round(0);
        run_to_pause();
        run_ms(5);
        cable_hold(table.cable, LINE_SCL);
        boards_run_us(312000 + turn / 3 * 500);
        cable_hold(table.cable, 0);
        run_ms(2 * RESUME_MS);
        assert_together(0x3);
        table_close();
    }
}

TEST(noise_costs_time_and_never_the_match) {
    for (uint64_t seed = 1; seed <= 16; seed += stride(1, 7)) {
        begin_match(4, 4, seed);
        uint32_t beginnings = beginnings_of(0xf), before = table.seen[0].frames;
        cable_set_noise(table.cable, (noise_t){.per_second = seed % 4 == 0 ? 1000 : 100,
                                               .devices = seed % 3 == 0 ? 1 << seed % 4 : 0,
                                               .longest_ticks = 12,
                                               .seed = seed});
        run_ms(seed % 4 == 0 ? 1000 : 2000);
        if (seed % 4 != 0)
            assert_in_range(table.seen[0].frames - before, 60, 121);
        cable_set_noise(table.cable, (noise_t){0});
        assert_goes_on(beginnings);
        table_close();
    }
}

TEST(no_glitch_makes_a_busy_board_s_record_pass) {
    begin_match(2, 2, 1);
    uint32_t beginnings = beginnings_of(0x3);
    for (uint8_t turn = 0; turn < 8; turn += (uint8_t)stride(1, 2)) {
        boards_set_orders(0, ORDER_BUSY);
        run_ms(50);
        uint32_t frames = table.seen[1].frames;
        for (uint32_t pulse = 9; pulse < 17; pulse++)
            pull_bit_low(pulse);
        run_ms(5);
        assert_int_equal(table.seen[1].frames, frames);
        boards_set_orders(0, 0);
        run_ms(50 + turn);
    }
    assert_goes_on(beginnings);
    table_close();
}

/* It was busy, so it does not know that its time is up, and its last frame may have any number. */
TEST(a_board_that_was_dropped_cannot_pass_off_its_last_frame_as_new) {
    for (uint8_t frames = 0; frames < 64; frames += (uint8_t)stride(1, 63)) {
        open_table(3, 3, 1);
        table.settings.timeout_tenths = 2;
        table_play();
        order_all(ORDER_LOCKED);
        run_ms(50);
        uint32_t beginnings = beginnings_of(0x3);
        cable_plug(table.cable, 2, PLUG_OUT);
        run_ms(50);
        boards_set_orders(2, ORDER_BUSY);
        run_ms(400 + frames * 25U / 3);
        run_to_pause();
        cable_plug(table.cable, 2, PLUG_IN);
        boards_set_orders(2, 0);
        run_ms(200);
        assert_together(0x3);
        assert_int_equal(beginnings_of(0x3), beginnings);
        assert_in_range(table.seen[0].longest_gap_ms, 200, 270);
        table_close();
    }
}

/* Seat 0 of one match is plugged into seat 1 of another, while both still wait. */
TEST(boards_of_different_matches_never_go_on_as_one) {
    for (uint64_t seed = 1; seed <= 40; seed += stride(1, 39)) {
        open_table(4, 2, seed);
        for (uint8_t board = 0; board < 4; board++) {
            for (uint8_t other = 0; other < 4; other++)
                cable_plug(table.cable, other, other / 2 == board / 2 ? PLUG_IN : PLUG_OUT);
            switch_on(board);
            boards_run_us(dice_between(&table.dice, 150000, 170000));
        }
        uint32_t beginnings = table.seen[0].beginnings;
        cable_plug(table.cable, 2, PLUG_OUT);
        cable_plug(table.cable, 0, PLUG_IN);
        run_ms(400);
        assert_together(0x9);
        assert_true(table.seen[0].beginnings > beginnings);
        table_close();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plug_may_be_pulled_at_any_bit_and_the_match_goes_on_where_it_was),
        cmocka_unit_test(a_board_that_is_reset_at_any_bit_has_its_seat_again_and_all_begin_afresh),
        cmocka_unit_test(a_busy_board_is_waited_for),
        cmocka_unit_test(boards_that_are_all_busy_for_longer_than_the_timeout_lose_nothing),
        cmocka_unit_test(the_default_timeout_is_ten_seconds),
        cmocka_unit_test(after_the_timeout_the_rest_play_on_and_the_one_who_was_dropped_is_told),
        cmocka_unit_test(a_held_line_is_reported_and_costs_a_pause_or_after_the_timeout_the_match),
        cmocka_unit_test(a_held_line_may_be_let_go_just_as_the_timeout_ends),
        cmocka_unit_test(noise_costs_time_and_never_the_match),
        cmocka_unit_test(no_glitch_makes_a_busy_board_s_record_pass),
        cmocka_unit_test(a_board_that_was_dropped_cannot_pass_off_its_last_frame_as_new),
        cmocka_unit_test(boards_of_different_matches_never_go_on_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
