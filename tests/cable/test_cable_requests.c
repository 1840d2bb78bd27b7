/* The front door: closing, locking, restarting, pausing and checking. */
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
    for (uint8_t closing = 2; closing <= 3; closing++) {
        begin_match(3, 3, closing);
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

TEST(a_restart_unlocks_a_match_while_stashes_still_pass) {
    open_table(3, 3, 1);
    table.settings.stash_size = PLAYER_STASH_MAX;
    EACH(board) {
        switch_on(board);
        boards_set_orders(board, ORDER_LOCKED);
        run_ms(300);
    }
    assert_alone(2, HUDDLE_ARDUBOY_FULL);
    uint32_t beginnings = beginnings_of(0x3);
    order_all(0);
    boards_set_orders(0, ORDER_RESTART);
    run_ms(400);
    assert_together(0x7);
    assert_int_equal(beginnings_of(0x3), beginnings + 2);
    table_close();
}

static uint32_t first_history(const seen_t *seen) {
    uint32_t frame = seen->frames - 1;
    while (!seen->log[frame].begins)
        frame--;
    return seen->log[frame].history;
}

TEST(a_restart_by_one_board_or_by_all_begins_once_everywhere_with_new_dice) {
    begin_match(4, 4, 2);
    uint32_t dice[6];
    for (uint8_t asker = 0; asker <= 5; asker++) {
        uint32_t beginnings = beginnings_of(0xf);
        if (asker < 4)
            boards_set_orders(asker, ORDER_RESTART);
        else
            order_all(ORDER_RESTART);
        run_ms(150);
        order_all(0);
        assert_together(0xf);
        assert_int_equal(beginnings_of(0xf), beginnings + 4);
        dice[asker] = first_history(&table.seen[0]);
        for (uint8_t earlier = 0; earlier < asker; earlier++)
            assert_int_not_equal(dice[asker], dice[earlier]);
    }
    table_close();
}

/* Whichever is the last to be ready makes each frame, and that need never be the one that asks. */
TEST(a_restart_comes_within_a_few_frames_when_boards_are_slow) {
    for (uint32_t turn = 0; turn < 24; turn += stride(1, 11)) {
        uint8_t slow_ms = (uint8_t)(20 + turn / 6 * 8), asker = (uint8_t)(turn % 3);
        open_table(3, 3, turn + 1);
        EACH(board) {
            switch_on(board);
            run_ms(300);
            *(turn % 2 ? &table.settings.drawing_ms : &table.settings.calls_every_ms) = slow_ms;
        }
        /* One whose few calls all fall in rounds comes in only when the clocks have drifted. */
        for (uint8_t left = 10; table.seen[2].last.present != 0x7; left--) {
            assert_true(left != 0);
            run_ms(500);
        }
        run_ms(100);
        uint32_t beginnings = beginnings_of(0x7);
        boards_set_orders(asker, ORDER_RESTART);
        run_ms(7U * slow_ms);
        assert_int_equal(beginnings_of(0x7), beginnings + 3);
        table_close();
    }
}

/* Down to a timeout that is shorter than a frame. */
TEST(each_restart_of_a_locked_match_begins_once_and_costs_no_seat) {
    for (uint32_t is_slow = 0; is_slow < 2; is_slow += stride(1, 2)) {
        uint32_t frame_ms = is_slow ? 125 : 17, turns = is_slow ? 12 : 300;
        open_table(3, 3, 1);
        table.settings.fps = is_slow ? 8 : 60;
        table.settings.timeout_tenths = is_slow ? 1 : 15;
        EACH(board) {
            switch_on(board);
            run_ms(10 * frame_ms);
        }
        for (uint32_t turn = 0; turn < turns; turn += stride(1, 74)) {
            order_all(ORDER_LOCKED);
            boards_run_us(dice_between(&table.dice, 2000, 3000) * frame_ms);
            uint32_t beginnings = beginnings_of(0x7);
            boards_set_orders(turn % 3, ORDER_LOCKED | ORDER_RESTART);
            run_ms(7 * frame_ms);
            assert_int_equal(beginnings_of(0x7), beginnings + 3);
            EACH(board)
                assert_int_equal(table.seen[board].last.present, 0x7);
        }
        table_close();
    }
}

TEST(a_restart_may_be_asked_for_at_any_bit_of_a_round) {
    begin_match(2, 2, 1);
    for (uint32_t pulse = 0; pulse < 150; pulse += stride(5, 40)) {
        uint32_t beginnings = beginnings_of(0x3);
        run_into_round(pulse);
        boards_set_buttons(1, PLAYER_START);
        run_ms(100);
        boards_set_buttons(1, 0);
        assert_int_equal(beginnings_of(0x3), beginnings + 2);
    }
    table_close();
}

TEST(a_restart_waits_until_every_board_has_run_the_frames_before_it) {
    begin_match(2, 2, 3);
    uint32_t beginnings = beginnings_of(0x3);
    run_into_round(0);
    boards_set_orders(0, ORDER_BUSY);
    boards_set_orders(1, ORDER_RESTART);
    run_ms(200);
    assert_int_equal(beginnings_of(0x3), beginnings);
    order_all(0);
    run_ms(100);
    assert_int_equal(beginnings_of(0x3), beginnings + 2);
    table_close();
}

/* Often enough for the new dice to be all but the same as the old. */
TEST(a_busy_board_is_waited_for_in_the_first_frame_whatever_the_dice) {
    begin_match(2, 2, 1);
    for (uint32_t turn = 0; turn < 1024; turn += stride(2, 512)) {
        uint32_t beginnings = table.seen[1].beginnings;
        run_into_round(0);
        boards_set_orders(1, ORDER_RESTART);
        run_ms(5);
        boards_set_orders(0, ORDER_BUSY);
        run_ms(85);
        assert_int_equal(table.seen[1].beginnings, beginnings + 1);
        assert_true(table.seen[1].log[table.seen[1].frames - 1].begins);
        order_all(0);
        run_ms(70);
    }
    table_close();
}

TEST(a_board_that_is_alone_restarts_too) {
    open_table(1, 2, 1);
    switch_on(0);
    run_ms(100);
    boards_set_orders(0, ORDER_RESTART);
    run_ms(50);
    assert_int_equal(table.seen[0].beginnings, 2);
    table_close();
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
        cmocka_unit_test(a_restart_unlocks_a_match_while_stashes_still_pass),
        cmocka_unit_test(a_restart_by_one_board_or_by_all_begins_once_everywhere_with_new_dice),
        cmocka_unit_test(a_restart_comes_within_a_few_frames_when_boards_are_slow),
        cmocka_unit_test(each_restart_of_a_locked_match_begins_once_and_costs_no_seat),
        cmocka_unit_test(a_restart_may_be_asked_for_at_any_bit_of_a_round),
        cmocka_unit_test(a_restart_waits_until_every_board_has_run_the_frames_before_it),
        cmocka_unit_test(a_busy_board_is_waited_for_in_the_first_frame_whatever_the_dice),
        cmocka_unit_test(a_board_that_is_alone_restarts_too),
        cmocka_unit_test(boards_that_pause_are_waited_for_beyond_the_timeout),
        cmocka_unit_test(a_hiccup_or_a_restart_after_a_long_pause_costs_nobody_a_seat),
        cmocka_unit_test(a_former_partner_cannot_break_into_a_locked_match),
        cmocka_unit_test(a_check_names_the_board_that_strays_and_raises_no_false_alarm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
