/* Settings that the front door refuses, and what the two calls give. */
#include "port/twi.h"
#include "table.h"

static HUDDLE_ARDUBOY_FOR(9) room;

static huddle_result_t init(huddle_arduboy_config_t config, size_t size) {
    boards_open(1, CABLE, 0);
    return huddle_arduboy_init(&room.cable, size, &config);
}

#define assert_limit(most_players, field, good, bad)                                               \
    do {                                                                                           \
        huddle_arduboy_config_t config = huddle_arduboy_defaults(NULL, most_players);              \
        config.field = good;                                                                       \
        assert_int_equal(init(config, sizeof room), HUDDLE_OK);                                    \
        config.field = bad;                                                                        \
        assert_int_equal(init(config, sizeof room), HUDDLE_ERROR_RANGE);                           \
    } while (0)

TEST(each_limit_is_accepted_and_one_more_is_refused) {
    assert_limit(2, players, 2, 1);
    assert_limit(2, players, 8, 9);
    assert_limit(2, fps, 4, 3);
    assert_limit(2, fps, 200, 201);
    assert_limit(4, fps, 125, 126);
    assert_limit(8, fps, 62, 63);
    assert_limit(2, khz, 400, 300);
    assert_limit(2, timeout_ms, 100, 99);
    assert_limit(2, timeout_ms, 60000, 60001);
}

TEST(more_players_and_checks_need_their_room) {
    huddle_arduboy_config_t config = huddle_arduboy_defaults("game", 2);
    assert_int_equal(init(config, sizeof room.cable), HUDDLE_OK);
    config.players = 8;
    config.checked = true;
    assert_int_equal(init(config, sizeof room.cable), HUDDLE_ERROR_STORAGE);
    assert_int_equal(init(config, sizeof(HUDDLE_ARDUBOY_FOR(6))), HUDDLE_ERROR_STORAGE);
    assert_int_equal(init(config, sizeof(HUDDLE_ARDUBOY_FOR(8))), HUDDLE_OK);
}

TEST(a_stash_is_shared_once_and_before_opening) {
    static uint8_t mine[HUDDLE_STASH_MAX + 1], everyones[2][sizeof mine];
    static huddle_arduboy_stash_t stash = {.mine = mine, .everyones = everyones};
    init(huddle_arduboy_defaults("game", 2), sizeof room);
    assert_int_equal(huddle_arduboy_share(&room.cable, &stash), HUDDLE_ERROR_RANGE);
    stash.size = HUDDLE_STASH_MAX + 1;
    assert_int_equal(huddle_arduboy_share(&room.cable, &stash), HUDDLE_ERROR_RANGE);
    stash.size = HUDDLE_STASH_MAX;
    assert_int_equal(huddle_arduboy_share(&room.cable, &stash), HUDDLE_OK);
    assert_int_equal(huddle_arduboy_share(&room.cable, &stash), HUDDLE_ERROR_STATE);

    init(huddle_arduboy_defaults("game", 2), sizeof room);
    huddle_arduboy_open(&room.cable);
    assert_int_equal(huddle_arduboy_share(&room.cable, &stash), HUDDLE_ERROR_STATE);
}

TEST(the_two_calls_give_frames_alone_as_the_clock_wraps) {
    static huddle_arduboy_t cable;
    boards_open(1, CABLE, 0);
    assert_int_equal(huddle_arduboy_begin(&cable, "game", 3), HUDDLE_ERROR_RANGE);
    assert_int_equal(huddle_arduboy_begin(&cable, "game", 50), HUDDLE_OK);
    uint32_t frames = 0;
    for (uint32_t now_ms = UINT32_MAX - 511; now_ms != 489; now_ms++) {
        huddle_frame_t frame;
        if (!huddle_arduboy_next_frame(&cable, now_ms, (uint8_t)(frames + 1), &frame))
            continue;
        assert_int_equal(frame.number, ++frames);
        assert_int_equal(frame.begins, frames == 1);
        assert_int_equal(frame.players, 1);
        assert_int_equal(frame.inputs[0], frames);
        assert_int_equal(frame.previous[0], frames - 1);
        assert_int_equal(frame.inputs[1] | frame.previous[1], 0);
    }
    assert_int_equal(frames, 50);
}

static void send_by_hand(cable_t *lines, uint8_t action) {
    twi_write(&lines->units[1], TWI_TWCR, action);
    cable_run(lines, 200 * CABLE_TICKS_PER_US);
}

/* No interrupt is served here, as none is during a call. */
TEST(a_call_leaves_a_status_that_is_waiting_for_the_interrupt) {
    static huddle_arduboy_t cable;
    cable_t *lines = boards_open(2, CABLE, 0);
    assert_int_equal(huddle_arduboy_begin(&cable, "game", 60), HUDDLE_OK);
    twi_write(&lines->units[1], TWI_TWBR, 72);
    send_by_hand(lines, TWI_START);
    twi_write(&lines->units[1], TWI_TWDR, 0);
    send_by_hand(lines, TWI_GO);
    for (uint32_t now_ms = 0; now_ms < 100; now_ms++) {
        huddle_frame_t frame;
        huddle_arduboy_next_frame(&cable, now_ms, 0, &frame);
        assert_int_equal(twi_read(&lines->units[0], TWI_TWSR), TWI_CALLED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_is_accepted_and_one_more_is_refused),
        cmocka_unit_test(more_players_and_checks_need_their_room),
        cmocka_unit_test(a_stash_is_shared_once_and_before_opening),
        cmocka_unit_test(the_two_calls_give_frames_alone_as_the_clock_wraps),
        cmocka_unit_test(a_call_leaves_a_status_that_is_waiting_for_the_interrupt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
