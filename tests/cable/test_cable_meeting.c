/* The front door: who meets whom, in which seats, and frames on a sound cable. */
#include <stdio.h>
#include <string.h>

#include "match.h"

TEST(a_board_plays_alone_at_a_true_60_frames_a_second) {
    open_table(1, 2, 0);
    switch_on(0);
    run_ms(100);
    uint32_t before = table.seen[0].frames;
    run_ms(5000);
    assert_in_range(table.seen[0].frames - before, 299, 301);
    assert_alone(0, HUDDLE_ARDUBOY_LOOKING);
    assert_int_equal(table.seen[0].beginnings, 1);
    table_close();
}

TEST(boards_are_seated_as_they_come_and_each_time_all_begin_once) {
    uint8_t players = boards_are_emulated ? 5 : 8;
    open_table(players, players, 3);
    switch_on(0);
    run_ms(100);
    for (uint8_t joined = 2; joined <= players; joined++) {
        uint32_t beginnings = beginnings_of(all_of(joined - 1));
        switch_on(joined - 1);
        run_ms(200);
        assert_together(all_of(joined));
        assert_int_equal(beginnings_of(all_of(joined - 1)) - beginnings, joined - 1);
        for (uint8_t board = 0; board < joined; board++) {
            assert_int_equal(table.seen[board].last.me, board);
            assert_int_equal(table.seen[board].last.players, joined);
        }
    }
    assert_int_equal(table.cable->forbidden_arbitrations, 0);
    table_close();
}

TEST(the_board_that_has_played_alone_for_longer_is_seat_0_when_the_cable_goes_in) {
    for (uint64_t seed = 1; seed <= 60; seed += stride(1, 13)) {
        uint8_t first = seed % 2;
        open_table(2, 2 + seed / 2 % 3, seed);
        cable_plug(table.cable, 0, PLUG_OUT);
        switch_on(first);
        boards_run_us(dice_between(&table.dice, 120000, 200000));
        switch_on(!first);
        boards_run_us(dice_between(&table.dice, 1000, 100000));
        cable_plug(table.cable, 0, PLUG_IN);
        run_ms(300);
        assert_together(0x3);
        assert_int_equal(table.seen[first].last.me, 0);
        table_close();
    }
}

TEST(the_one_who_stayed_is_seat_0_for_the_next_friend) {
    begin_match(2, 2, 1);
    boards_power_off(0);
    run_ms(SHORT_TIMEOUT_MS + 100);
    assert_alone(1, HUDDLE_ARDUBOY_LOOKING);
    switch_on(0);
    run_ms(200);
    assert_together(0x3);
    assert_int_equal(table.seen[1].last.me, 0);
    table_close();
}

/* Seed 0 gives all the same entropy, and clocks that never part. */
TEST(boards_meet_however_they_are_switched_on_and_plugged_in) {
    for (uint64_t seed = 0; seed <= 90; seed += stride(1, 17)) {
        uint8_t players = seed % 5 == 1 ? 8 : (uint8_t)(2 + seed % 3);
        open_table(players, players, seed);
        EACH(board) {
            cable_plug(table.cable, board, seed / 3 % 2 ? PLUG_OUT : PLUG_IN);
            switch_on(board);
        }
        run_ms(150);
        EACH(board)
            cable_plug(table.cable, board, PLUG_IN);
        run_ms(players == 8 ? 1000 : 600);
        assert_together(all_of(players));
        table_close();
    }
}

TEST(boards_with_equal_entropy_that_are_powered_together_still_part) {
    for (uint8_t players = 2; players <= 4; players++) {
        open_table(players, players, 0);
        EACH(board)
            switch_on(board);
        run_ms(600);
        assert_together(all_of(players));
        table_close();
    }
}

static void assert_never_meet(void (*change)(settings_t *settings)) {
    open_table(2, 3, 5);
    strcpy(table.settings.game, "bomber 1.2");
    switch_on(0);
    run_ms(50);
    change(&table.settings);
    switch_on(1);
    run_ms(500);
    EACH(board) {
        assert_int_equal(table.seen[board].beginnings, 1);
        assert_int_equal(table.seen[board].last.status, HUDDLE_ARDUBOY_MISMATCH);
    }
    boards_power_off(1);
    run_ms(1100);
    assert_alone(0, HUDDLE_ARDUBOY_LOOKING);
    table_close();
}

static void change_version(settings_t *settings) {
    strcpy(settings->game, "bomber 2.1");
}

static void change_players(settings_t *settings) {
    settings->players = 4;
}

static void change_fps(settings_t *settings) {
    settings->fps = 59;
}

static void change_stash(settings_t *settings) {
    settings->stash_size = 1;
}

static void change_checks(settings_t *settings) {
    settings->record_size = 2;
}

TEST(only_the_same_game_version_and_settings_meet_and_the_rest_are_told) {
    assert_never_meet(change_version);
    assert_never_meet(change_players);
    if (boards_are_emulated)
        return;
    assert_never_meet(change_fps);
    assert_never_meet(change_stash);
    assert_never_meet(change_checks);
}

static void bring_one_more(uint64_t seed, const char *game, huddle_arduboy_status_t status) {
    bool was_on = seed % 2;
    begin_match(3, 2, seed);
    uint32_t beginnings = beginnings_of(0x3);
    snprintf(table.settings.game, sizeof table.settings.game, "%s", game);
    cable_plug(table.cable, 2, was_on ? PLUG_OUT : PLUG_IN);
    switch_on(2);
    boards_run_us(dice_between(&table.dice, 100000, 120000));
    cable_plug(table.cable, 2, PLUG_IN);
    run_ms(400);
    assert_alone(2, status);
    assert_together(0x3);
    assert_int_equal(beginnings_of(0x3), beginnings);
    assert_in_range(table.seen[0].longest_gap_ms, 16, 170);
}

TEST(one_too_many_is_told_and_takes_a_seat_only_when_it_is_given_up) {
    for (uint64_t seed = 1; seed <= 24; seed += stride(1, 13)) {
        bring_one_more(seed, "", HUDDLE_ARDUBOY_FULL);
        uint8_t gone = seed / 2 % 2;
        uint32_t beginnings = beginnings_of(0x7);
        cable_plug(table.cable, gone, PLUG_OUT);
        run_ms(1000);
        cable_plug(table.cable, gone, PLUG_IN);
        run_ms(200);
        assert_together(0x3);
        assert_int_equal(beginnings_of(0x7), beginnings);

        boards_power_off(gone);
        run_ms(SHORT_TIMEOUT_MS + 400);
        assert_together(0x7 & (uint8_t) ~(1U << gone));
        table_close();
    }
}

/* The round that breaks off is a bus error to the spare board, which must go on listening. */
TEST(a_spare_board_leaves_the_seat_of_a_player_who_is_unplugged_in_mid_round) {
    const uint32_t round_pulses = 135;
    bring_one_more(2, "", HUDDLE_ARDUBOY_FULL);
    uint32_t beginnings = beginnings_of(0x7);
    for (uint32_t pulse = 50; pulse < round_pulses; pulse += stride(7, 23)) {
        for (uint8_t gone = 0; gone < 2; gone++) {
            run_into_round(pulse);
            cable_plug(table.cable, gone, PLUG_OUT);
            run_ms(300);
            cable_plug(table.cable, gone, PLUG_IN);
            run_ms(200);
            assert_together(0x3);
            assert_int_equal(beginnings_of(0x7), beginnings);
        }
    }
    table_close();
}

TEST(a_spare_board_whose_plug_bounces_takes_nobody_s_seat) {
    for (uint32_t turn = 0; turn < 28; turn += stride(1, 27)) {
        begin_match(3, 2, turn / 7 + 1);
        cable_plug(table.cable, 2, PLUG_OUT);
        switch_on(2);
        run_ms(100 + turn);
        uint32_t beginnings = beginnings_of(0x3);
        cable_plug(table.cable, 2, PLUG_IN);
        run_ms(5 + turn % 7 * 5);
        cable_plug(table.cable, 2, PLUG_OUT);
        run_ms(200);
        cable_plug(table.cable, 2, PLUG_IN);
        run_ms(300);
        assert_together(0x3);
        assert_int_equal(beginnings_of(0x3), beginnings);
        table_close();
    }
}

TEST(a_board_that_is_reset_does_not_wait_for_its_own_old_seat) {
    begin_match(3, 3, 1);
    boards_set_orders(1, ORDER_CLOSED);
    run_ms(300);
    switch_on(2);
    run_ms(200);
    assert_together(0x5);
    table_close();
}

TEST(games_that_call_only_once_a_frame_are_slow_but_keep_one_history) {
    for (uint8_t every_ms = 16; every_ms <= 17; every_ms++) {
        open_table(3, 3, every_ms);
        table.settings.calls_every_ms = every_ms;
        table.settings.record_size = 2;
        EACH(board)
            switch_on(board);
        run_ms(1500);
        uint32_t before = table.seen[0].frames;
        for (uint8_t looks = 0; looks < 100; looks++) {
            run_ms(20);
            assert_int_equal(table.seen[looks % 3].last.differing, 0);
        }
        assert_in_range(table.seen[0].frames - before, 50, 121);
        assert_together(0x7);
        table_close();
    }
}

TEST(another_game_on_the_cable_does_a_match_no_harm) {
    for (uint64_t seed = 1; seed <= 24; seed += stride(1, 13)) {
        bring_one_more(seed, "other", HUDDLE_ARDUBOY_MISMATCH);
        table_close();
    }
}

TEST(two_matches_that_are_plugged_together_become_one) {
    for (uint64_t seed = 1; seed <= 24; seed += stride(1, 23)) {
        open_table(4, 4, seed);
        for (uint8_t board = 0; board < 4; board++) {
            for (uint8_t other = 0; other < 4; other++)
                cable_plug(table.cable, other, other / 2 == board / 2 ? PLUG_IN : PLUG_OUT);
            switch_on(board);
            boards_run_us(dice_between(&table.dice, 150000, 170000));
        }
        cable_plug(table.cable, 0, PLUG_IN);
        cable_plug(table.cable, 1, PLUG_IN);
        run_ms(800);
        assert_together(0xf);
        table_close();
    }
}

TEST(every_frame_rate_is_exact_for_every_size_of_match) {
    /* Players, frames a second, bytes in a record. */
    static const uint8_t cases[][3] = {{2, 60, 1}, {4, 60, 2},  {2, 200, 2}, {8, 62, 2},
                                       {2, 4, 1},  {4, 125, 2}, {3, 25, 1},  {8, 60, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i += stride(1, 7)) {
        uint8_t fps = cases[i][1];
        open_table(cases[i][0], cases[i][0], i + 1);
        table.settings.fps = fps;
        table.settings.record_size = cases[i][2];
        table.settings.timeout_tenths = 0;
        EACH(board)
            switch_on(board);
        run_ms(60000U / fps + 500);
        uint32_t before = table.seen[0].frames;
        run_ms(3000);
        assert_in_range(table.seen[0].frames - before, 3U * fps - 1, 3U * fps + 1);
        assert_int_equal(table.seen[0].last.present, all_of(table.count));
        table_close();
    }
}

TEST(games_that_draw_for_most_of_a_frame_keep_the_rate_and_a_slower_one_sets_it) {
    static const uint8_t cases[][3] = {{12, 119, 121}, {24, 58, 84}};
    for (uint8_t slow = 0; slow < 6; slow += (uint8_t)stride(1, 5)) {
        const uint8_t *expected = cases[slow / 3];
        open_table(3, 3, slow + 1U);
        EACH(board) {
            table.settings.drawing_ms = board == slow % 3 ? expected[0] : 12;
            switch_on(board);
            run_ms(150);
        }
        run_ms(500);
        uint32_t before = table.seen[0].frames;
        run_ms(2000);
        assert_in_range(table.seen[0].frames - before, expected[1], expected[2]);
        assert_together(0x7);
        table_close();
    }
}

/* The player requires each stash whole, its own in its own seat, and all in one history. */
TEST(stashes_are_there_in_every_frame_that_begins) {
    open_table(3, 4, 7);
    table.settings.stash_size = PLAYER_STASH_MAX;
    switch_on_in_turn(250);
    assert_together(0x7);
    boards_power_off(0);
    boards_power_off(1);
    run_ms(SHORT_TIMEOUT_MS + 100);
    assert_alone(2, HUDDLE_ARDUBOY_LOOKING);
    table_close();
}

TEST(a_board_that_has_played_alone_for_18_minutes_is_still_the_older) {
    for (uint8_t first = 0; first < 2; first++) {
        open_table(2, 2, 1);
        cable_plug(table.cable, 0, PLUG_OUT);
        switch_on(first);
        run_ms(100);
        switch_on(!first);
        run_ms(500);
        boards_set_orders(first, ORDER_AGE);
        run_ms(50);
        cable_plug(table.cable, 0, PLUG_IN);
        run_ms(300);
        assert_together(0x3);
        assert_int_equal(table.seen[first].last.me, 0);
        table_close();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_board_plays_alone_at_a_true_60_frames_a_second),
        cmocka_unit_test(boards_are_seated_as_they_come_and_each_time_all_begin_once),
        cmocka_unit_test(
            the_board_that_has_played_alone_for_longer_is_seat_0_when_the_cable_goes_in),
        cmocka_unit_test(the_one_who_stayed_is_seat_0_for_the_next_friend),
        cmocka_unit_test(boards_meet_however_they_are_switched_on_and_plugged_in),
        cmocka_unit_test(boards_with_equal_entropy_that_are_powered_together_still_part),
        cmocka_unit_test(only_the_same_game_version_and_settings_meet_and_the_rest_are_told),
        cmocka_unit_test(one_too_many_is_told_and_takes_a_seat_only_when_it_is_given_up),
        cmocka_unit_test(a_spare_board_leaves_the_seat_of_a_player_who_is_unplugged_in_mid_round),
        cmocka_unit_test(a_spare_board_whose_plug_bounces_takes_nobody_s_seat),
        cmocka_unit_test(a_board_that_is_reset_does_not_wait_for_its_own_old_seat),
        cmocka_unit_test(games_that_call_only_once_a_frame_are_slow_but_keep_one_history),
        cmocka_unit_test(another_game_on_the_cable_does_a_match_no_harm),
        cmocka_unit_test(two_matches_that_are_plugged_together_become_one),
        cmocka_unit_test(every_frame_rate_is_exact_for_every_size_of_match),
        cmocka_unit_test(
            games_that_draw_for_most_of_a_frame_keep_the_rate_and_a_slower_one_sets_it),
        cmocka_unit_test(stashes_are_there_in_every_frame_that_begins),
        cmocka_unit_test(a_board_that_has_played_alone_for_18_minutes_is_still_the_older),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
