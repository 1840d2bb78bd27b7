/* The front door, when boards contend for a seat or for the lead. */
#include "match.h"

#include <string.h>

#include "port/twi.h"

/* Each change of lead costs the frame clock part of a frame, and the last may take a few tries. */
#define CONTENTION_MS 300

static void plug_only(uint8_t boards) {
    EACH(board)
        cable_plug(table.cable, board, boards >> board & 1 ? PLUG_IN : PLUG_OUT);
}

/* So far apart that board N has seat N. */
static void seat_three(uint8_t count, uint64_t seed) {
    open_table(count, 3, seed);
    for (uint8_t board = 0; board < 3; board++) {
        switch_on(board);
        boards_run_us(dice_between(&table.dice, 150000, 170000));
    }
    assert_int_equal(table.seen[2].last.me, 2);
}

TEST(the_timeout_comes_on_time_however_often_the_lead_changes_hands) {
    begin_match(3, 3, 1);
    uint32_t beginnings = beginnings_of(0x3);
    boards_power_off(2);
    for (uint8_t turn = 0; turn < SHORT_TIMEOUT_MS / 250; turn++) {
        boards_set_orders(turn % 2, ORDER_BUSY);
        run_ms(70);
        order_all(0);
        run_ms(180);
    }
    run_ms(300); /* time in which a board is busy does not count */
    assert_together(0x3);
    assert_int_equal(beginnings_of(0x3), beginnings);
    table_close();
}

TEST(two_matches_that_cannot_become_one_hold_each_other_up_only_until_the_timeout) {
    for (uint64_t seed = 1; seed <= 8; seed += stride(1, 7)) {
        bool are_locked = seed % 2;
        open_table(4, 4, seed);
        EACH(board) {
            plug_only(board < 2 ? 0x3 : 0xc);
            if (board == 2 && !are_locked)
                strcpy(table.settings.game, "other");
            switch_on(board);
            boards_set_orders(board, are_locked ? ORDER_LOCKED : 0);
            boards_run_us(dice_between(&table.dice, 150000, 170000));
        }
        plug_only(0xf);
        uint32_t before[4] = {0};
        EACH(board)
            before[board] = table.seen[board].frames;
        watch_gaps();
        run_ms(3 * SHORT_TIMEOUT_MS);
        EACH(board) {
            assert_in_range(table.seen[board].frames - before[board], 30, 270);
            assert_in_range(table.seen[board].longest_gap_ms, 16, SHORT_TIMEOUT_MS + CONTENTION_MS);
        }
        table_close();
    }
}

/* All its calls fall in the same 3 ms of each frame, which may be the time of the round. */
TEST(a_board_that_draws_for_most_of_a_frame_comes_in_whenever_it_is_reset) {
    open_table(4, 4, 1);
    table.settings.drawing_ms = 14;
    switch_on_in_turn(200);
    for (uint32_t turn = 0; turn < 100; turn += stride(1, 33)) {
        boards_run_us(dice_between(&table.dice, 0, 17000));
        switch_on(turn % 4);
        run_ms(400);
        assert_together(0xf);
    }
    table_close();
}

/* It has read the others, and its frame goes to nobody. */
static void unplug_as_it_broadcasts(uint8_t board) {
    for (uint32_t left = 200000; twi_read(&table.cable->units[board], TWI_TWSR) != TWI_SENT_ACKED;
         left--) {
        assert_true(left != 0);
        boards_run_us(1);
    }
    cable_plug(table.cable, board, PLUG_OUT);
}

/* Two boards are reset in turn, and each follows the frame that a paused one repeats. */
TEST(rival_beginnings_do_not_wait_for_each_other) {
    for (uint64_t seed = 1; seed <= 8; seed += stride(1, 8)) {
        seat_three(3, seed);
        boards_set_orders(0, ORDER_PAUSED);
        run_ms(200);
        switch_on(1);
        unplug_as_it_broadcasts(1);
        run_ms(5);
        assert_int_equal(table.seen[1].last.present, 0x7);
        boards_set_orders(1, ORDER_BUSY);
        run_ms(100);
        run_to_pause();
        switch_on(2);
        run_ms(22);
        boards_set_orders(0, ORDER_BUSY);
        run_to_pause();
        plug_only(0x7);
        run_ms(60);
        order_all(0);
        run_ms(400);
        assert_together(0x7);
        table_close();
    }
}

/* One board is reset twice, and follows the same frame with each of the others. */
TEST(two_beginnings_from_one_seat_are_not_taken_for_one) {
    for (uint64_t seed = 1; seed <= 8; seed += stride(1, 8)) {
        seat_three(3, seed);
        boards_set_orders(1, ORDER_PAUSED);
        boards_set_orders(2, ORDER_PAUSED);
        run_ms(200);
        for (uint8_t other = 1; other <= 2; other++) {
            run_to_pause();
            plug_only((uint8_t)(1U | 1U << other));
            switch_on(0);
            run_ms(150);
        }
        boards_set_orders(1, 0);
        run_ms(50);
        assert_int_equal(table.seen[1].last.present, 0x3);
        plug_only(0x7);
        run_ms(400);
        assert_int_equal(table.seen[1].last.present, 0x7);
        order_all(0);
        run_ms(200);
        assert_together(0x7);
        table_close();
    }
}

/* A paused board keeps the newcomer's beginning on the cable, in repeats. */
TEST(a_board_whose_seat_was_taken_does_not_share_it) {
    for (uint64_t seed = 1; seed <= 8; seed += stride(1, 8)) {
        seat_three(4, seed);
        plug_only(0xb);
        boards_set_orders(0, ORDER_PAUSED);
        run_ms(100);
        switch_on(3);
        run_ms(200);
        assert_int_equal(table.seen[3].last.me, 2);
        boards_set_orders(2, ORDER_BUSY);
        run_ms(5);
        run_to_pause();
        plug_only(0xf);
        run_ms(50);
        boards_set_orders(2, 0);
        run_ms(30);
        assert_int_equal(table.seen[2].last.players, 1);
        order_all(0);
        run_ms(200);
        assert_together(0xb);
        assert_alone(2, HUDDLE_ARDUBOY_FULL);
        table_close();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_timeout_comes_on_time_however_often_the_lead_changes_hands),
        cmocka_unit_test(
            two_matches_that_cannot_become_one_hold_each_other_up_only_until_the_timeout),
        cmocka_unit_test(a_board_that_draws_for_most_of_a_frame_comes_in_whenever_it_is_reset),
        cmocka_unit_test(rival_beginnings_do_not_wait_for_each_other),
        cmocka_unit_test(two_beginnings_from_one_seat_are_not_taken_for_one),
        cmocka_unit_test(a_board_whose_seat_was_taken_does_not_share_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
