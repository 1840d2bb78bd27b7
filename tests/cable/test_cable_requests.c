/* The front door: closing, locking, pausing and checking. */
#include "match.h"

TEST(plugging_in_does_not_wipe_the_run_of_a_board_that_is_closed) {
    open_table(2, 2, 1);
    switch_on(0);
    boards_set_orders(0, ORDER_CLOSED);
    run_ms(100);
    switch_on(1);
    run_ms(300);
    assert_alone(0, HUDDLE_ARDUBOY_CLOSED);
    assert_alone(1, HUDDLE_ARDUBOY_LOOKING);
    assert_int_equal(beginnings_of(0x3), 2);

    boards_set_orders(0, 0);
    run_ms(150);
    assert_together(0x3);
    assert_int_equal(table.seen[1].last.me, 0);
    table_close();
}

TEST(the_rest_play_on_at_once_when_a_board_closes_and_it_may_open_again) {
    for (uint8_t turn = 0; turn < 24; turn += (uint8_t)stride(1, 11)) {
        uint8_t leaver = turn % 4, rest = 0xf & (uint8_t) ~(1U << leaver);
        begin_match(4, 4, turn + 1U);
        uint32_t beginnings = beginnings_of(rest);
        boards_set_orders(leaver, ORDER_CLOSED);
        run_ms(300);
        assert_together(rest);
        assert_alone(leaver, HUDDLE_ARDUBOY_CLOSED);
        assert_int_equal(beginnings_of(rest), beginnings);
        assert_in_range(table.seen[(leaver + 1) % 4].longest_gap_ms, 16, 60);

        boards_set_orders(leaver, 0);
        run_ms(200);
        assert_together(0xf);
        table_close();
    }
}

TEST(the_last_one_left_begins_again_alone_and_all_may_close_at_once) {
    for (uint64_t seed = 2; seed <= 200; seed += seed == 2 ? 1 : stride(1, 196)) {
        uint8_t closing = (uint8_t)(2 + seed % 2);
        begin_match(3, 3, seed);
        for (uint8_t board = 0; board < closing; board++)
            boards_set_orders(board, ORDER_CLOSED);
        run_ms(300);
        EACH(board)
            assert_alone(board, board < closing ? HUDDLE_ARDUBOY_CLOSED : HUDDLE_ARDUBOY_LOOKING);
        table_close();
    }
}

TEST(closing_takes_32_frames_at_most_and_costs_a_busy_board_nothing) {
    begin_match(3, 3, 1);
    uint32_t beginnings = beginnings_of(0x6);
    boards_set_orders(1, ORDER_BUSY);
    run_ms(50);
    boards_set_orders(0, ORDER_CLOSED);
    run_ms(33 * 1000 / 60 + 20);
    assert_alone(0, HUDDLE_ARDUBOY_CLOSED);
    boards_set_orders(1, 0);
    run_ms(SHORT_TIMEOUT_MS);
    assert_together(0x6);
    assert_int_equal(beginnings_of(0x6), beginnings);
    table_close();
}

TEST(a_locked_match_lets_nobody_in_until_it_restarts) {
    for (uint64_t seed = 1; seed <= 8; seed += stride(1, 8)) {
        open_table(3, 4, seed);
        for (uint8_t board = 0; board < 2; board++) {
            switch_on(board);
            boards_set_orders(board, ORDER_LOCKED);
            run_ms(200);
        }
        uint32_t beginnings = beginnings_of(0x3);
        switch_on(2);
        run_ms(200);
        assert_alone(2, HUDDLE_ARDUBOY_FULL);

        /* Silence tempts it. */
        for (uint8_t busy = 1; busy <= 2; busy++) {
            boards_set_orders(busy - 1, ORDER_LOCKED | ORDER_BUSY);
            run_ms(500);
        }
        for (uint8_t board = 0; board < 2; board++)
            boards_set_orders(board, ORDER_LOCKED);
        run_ms(200);
        assert_together(0x3);
        assert_int_equal(beginnings_of(0x3), beginnings);

        order_all(ORDER_RESTART);
        run_ms(500);
        assert_together(0x7);
        table_close();
    }
}

TEST(boards_that_pause_are_waited_for_beyond_the_timeout) {
    static const uint8_t pausing[] = {0x1, 0x4, 0x3, 0x7};
    for (size_t i = 0; i < sizeof pausing; i += stride(1, 2)) {
        begin_match(3, 3, i + 1);
        uint32_t beginnings = beginnings_of(0x7);
        EACH(board)
            boards_set_orders(board, pausing[i] >> board & 1 ? ORDER_PAUSED : 0);
        run_ms(2 * SHORT_TIMEOUT_MS);
        EACH(board)
            if (!(pausing[i] >> board & 1))
                assert_int_equal(table.seen[board].last.awaited, seats_of(pausing[i]));
        order_all(0);
        run_ms(100);
        assert_together(0x7);
        assert_int_equal(beginnings_of(0x7), beginnings);
        table_close();
    }
}

TEST(a_hiccup_or_a_restart_after_a_long_pause_costs_nobody_a_seat) {
    for (uint8_t hiccup = 0; hiccup < 4; hiccup += (uint8_t)stride(1, 3)) {
        begin_match(3, 3, hiccup + 1U);
        uint32_t beginnings = beginnings_of(0x7);
        boards_set_orders(0, ORDER_PAUSED);
        boards_set_orders(1, hiccup == 3 ? ORDER_RESTART : 0);
        run_ms(SHORT_TIMEOUT_MS + 500);
        if (hiccup == 0)
            boards_set_orders(0, ORDER_BUSY);
        else if (hiccup < 3)
            cable_plug(table.cable, hiccup - 1, PLUG_OUT);
        run_ms(SHORT_TIMEOUT_MS * 2 / 3);
        order_all(0);
        EACH(board)
            cable_plug(table.cable, board, PLUG_IN);
        run_ms(300);
        assert_together(0x7);
        assert_int_equal(beginnings_of(0x7), beginnings + (hiccup == 3 ? 3 : 0));
        table_close();
    }
}

TEST(a_pause_holds_even_if_the_timeout_is_shorter_than_a_frame) {
    for (uint64_t seed = 1; seed <= 24; seed += stride(1, 24)) {
        open_table(3, 3, seed);
        table.settings.fps = 8;
        table.settings.timeout_tenths = 1;
        switch_on_in_turn(1250);
        uint32_t beginnings = beginnings_of(0x7);
        boards_set_orders(seed % 3, ORDER_PAUSED);
        run_ms(1500);
        assert_int_equal(beginnings_of(0x7), beginnings);
        EACH(board)
            assert_int_equal(table.seen[board].last.present, 0x7);
        table_close();
    }
}

TEST(a_pause_holds_while_another_board_closes) {
    for (uint64_t seed = 1; seed <= 100; seed += stride(1, 100)) {
        open_table(3, 3, seed);
        table.settings.timeout_tenths = 1;
        table_play();
        boards_set_orders(0, ORDER_PAUSED);
        run_ms(200);
        uint32_t frames = table.seen[2].frames;
        boards_set_orders(1, ORDER_CLOSED);
        run_ms(700);
        assert_int_equal(table.seen[2].frames, frames);
        table_close();
    }
}

TEST(a_former_partner_cannot_break_into_a_locked_match) {
    for (uint64_t seed = 1; seed <= 16; seed += stride(1, 15)) {
        open_table(3, 2, seed);
        table.settings.timeout_tenths = 50;
        table_play();
        cable_plug(table.cable, 1, PLUG_OUT);
        switch_on(2);
        run_ms(300);
        order_all(ORDER_LOCKED);
        run_ms(100 + (uint32_t)seed);
        uint32_t beginnings = beginnings_of(0x5);
        cable_plug(table.cable, 1, PLUG_IN);
        run_ms(400);
        assert_together(0x5);
        assert_int_equal(beginnings_of(0x5), beginnings);
        assert_alone(1, HUDDLE_ARDUBOY_FULL);
        table_close();
    }
}

static void assert_differing(uint8_t first, uint8_t second, uint8_t third, uint32_t duration_ms) {
    for (uint32_t ms = 0; ms < duration_ms; ms += 8) {
        run_ms(8);
        assert_int_equal(table.seen[0].last.differing, first);
        assert_int_equal(table.seen[1].last.differing, second);
        assert_int_equal(table.seen[2].last.differing, third);
    }
}

TEST(a_check_names_the_board_that_strays_and_raises_no_false_alarm) {
    open_table(4, 4, 1);
    table.settings.record_size = 2;
    EACH(board) {
        switch_on(board);
        assert_differing(0, 0, 0, 200);
    }
    boards_set_orders(1, ORDER_RESTART);
    assert_differing(0, 0, 0, 200);
    boards_set_orders(3, ORDER_CLOSED);
    assert_differing(0, 0, 0, 200);
    boards_set_orders(1, ORDER_STRAY);
    run_ms(70);
    assert_differing(0x2, 0x5, 0x2, 50);
    table_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plugging_in_does_not_wipe_the_run_of_a_board_that_is_closed),
        cmocka_unit_test(the_rest_play_on_at_once_when_a_board_closes_and_it_may_open_again),
        cmocka_unit_test(the_last_one_left_begins_again_alone_and_all_may_close_at_once),
        cmocka_unit_test(closing_takes_32_frames_at_most_and_costs_a_busy_board_nothing),
        cmocka_unit_test(a_locked_match_lets_nobody_in_until_it_restarts),
        cmocka_unit_test(boards_that_pause_are_waited_for_beyond_the_timeout),
        cmocka_unit_test(a_hiccup_or_a_restart_after_a_long_pause_costs_nobody_a_seat),
        cmocka_unit_test(a_pause_holds_even_if_the_timeout_is_shorter_than_a_frame),
        cmocka_unit_test(a_pause_holds_while_another_board_closes),
        cmocka_unit_test(a_former_partner_cannot_break_into_a_locked_match),
        cmocka_unit_test(a_check_names_the_board_that_strays_and_raises_no_false_alarm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
