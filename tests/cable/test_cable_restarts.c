/* The front door, when a game asks to begin again. */
#include "match.h"

#define INTO_BROADCAST_OF_THREE 110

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
        switch_on_in_turn(10 * frame_ms);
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

/* Board 2 came last, so it is the controller. It restarts and is then busy, as if it were loading a
 * level, so board 0 may take the lead while it is a frame behind. */
static void restart_and_have_board_0_miss(uint8_t frame) {
    run_into_round(0);
    run_ms(6);
    order_all(0);
    boards_set_orders(2, ORDER_RESTART);
    for (; frame != 0; frame--)
        run_into_round(0);
    run_into_round(INTO_BROADCAST_OF_THREE);
    cable_plug(table.cable, 0, PLUG_OUT);
    run_ms(3);
    cable_plug(table.cable, 0, PLUG_IN);
    boards_set_orders(2, ORDER_BUSY);
}

TEST(a_board_may_miss_a_beginning_or_the_frame_after_it) {
    for (uint64_t seed = 1; seed <= 48; seed += stride(1, 13)) {
        begin_match(3, 3, seed);
        order_all(seed / 2 % 2 ? ORDER_LOCKED : 0);
        run_ms(50);
        uint32_t beginnings = beginnings_of(0x7), seats = seats_of(0x2);
        restart_and_have_board_0_miss(1 + seed % 2);
        run_ms(150);
        order_all(0);
        run_ms(100);
        assert_together(0x7);
        assert_int_equal(beginnings_of(0x7), beginnings + 3);
        assert_int_equal(seats_of(0x2), seats);
        table_close();
    }
}

TEST(a_board_that_is_reset_while_another_has_missed_a_beginning_gets_back_in) {
    for (uint64_t seed = 1; seed <= 48; seed += stride(1, 48)) {
        begin_match(3, 3, seed);
        restart_and_have_board_0_miss(1);
        boards_run_us(dice_between(&table.dice, 0, 40000));
        switch_on(1);
        boards_set_orders(1, ORDER_BUSY);
        run_ms(60);
        order_all(0);
        run_ms(500);
        assert_together(0x7);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restart_unlocks_a_match_while_stashes_still_pass),
        cmocka_unit_test(a_restart_by_one_board_or_by_all_begins_once_everywhere_with_new_dice),
        cmocka_unit_test(a_restart_comes_within_a_few_frames_when_boards_are_slow),
        cmocka_unit_test(each_restart_of_a_locked_match_begins_once_and_costs_no_seat),
        cmocka_unit_test(a_board_may_miss_a_beginning_or_the_frame_after_it),
        cmocka_unit_test(a_board_that_is_reset_while_another_has_missed_a_beginning_gets_back_in),
        cmocka_unit_test(a_restart_may_be_asked_for_at_any_bit_of_a_round),
        cmocka_unit_test(a_restart_waits_until_every_board_has_run_the_frames_before_it),
        cmocka_unit_test(a_busy_board_is_waited_for_in_the_first_frame_whatever_the_dice),
        cmocka_unit_test(a_board_that_is_alone_restarts_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
