/* Which bytes of a game's state are compared. */
#include "desyncs.h"

#define SLICE_SIZE (256 * 1024)
#define LARGE_SIZE (2 * SLICE_SIZE + 1001)
#define HISTORY 2048

typedef struct large {
    uint32_t *game;
    uint8_t bytes[LARGE_SIZE - 4];
} large_t;

static void save_large(const void *state, uint8_t *snapshot) {
    const large_t *large = state;
    memcpy(snapshot, large->game, 4);
    memcpy(snapshot + 4, large->bytes, sizeof large->bytes);
}

static bool load_large(void *state, const uint8_t *snapshot) {
    large_t *large = state;
    memcpy(large->game, snapshot, 4);
    memcpy(large->bytes, snapshot + 4, sizeof large->bytes);
    return true;
}

/* Gives a device that is on a door for another game than the kit's. */
static void refit(device_t *device, huddle_game_t game) {
    static uint8_t storages[3][HUDDLE_DOOR_STORAGE(LARGE_SIZE, HISTORY)];
    assert_ok(huddle_detach(&device->h, &device->kit.door));
    assert_ok(huddle_door(&device->h, &device->kit.door, game, storages[device->number],
                          HUDDLE_DOOR_STORAGE(game.size, HISTORY)));
}

TEST(a_large_state_is_compared_a_slice_at_a_time_to_its_last_byte) {
    static large_t states[3];
    static const size_t places[] = {4, SLICE_SIZE - 1, SLICE_SIZE, LARGE_SIZE - 1};
    for (size_t place = 0; place < sizeof places / sizeof *places; place++) {
        world_t *world = power_all(auditing(3, link_clean, place));
        EACH(i) {
            states[i].game = &DEVICE(i)->game;
            huddle_game_t game = huddle_game(&states[i], LARGE_SIZE);
            game.save = save_large;
            game.load = load_large;
            refit(DEVICE(i), game);
        }
        uint32_t frame = play_all(world)->devices[1].frame;
        uint16_t seat = seat_bit(DEVICE(1));
        states[1].bytes[places[place] - 4] = 1;
        world_run(world, 6000);
        assert_all_were_told(world, seat, frame + 1, 3);
        assert_mended(world, 0x2, 0);
        assert_int_equal(states[1].bytes[places[place] - 4], 0);
        scene_end(world);
    }
}

static void save_with_padding(const void *state, uint8_t *snapshot) {
    memcpy(snapshot, state, 4);
}

static bool load_with_padding(void *state, const uint8_t *snapshot) {
    memcpy(state, snapshot, 4);
    return true;
}

TEST(what_rollback_s_storage_held_before_raises_no_alarm) {
    static uint8_t storages[2][8];
    world_t *world = auditing(2, link_clean, 1);
    EACH(i)
        DEVICE(i)->kit.has_door = false;
    power_all(world);
    EACH(i) {
        huddle_game_t game = huddle_game(&DEVICE(i)->game, sizeof storages[i]);
        game.save = save_with_padding;
        game.load = load_with_padding;
        memset(storages[i], i, sizeof storages[i]);
        assert_ok(huddle_rollback(H(i), &DEVICE(i)->kit.rollback, game, 4, storages[i], game.size));
    }
    world_run(play_all(world), 2000);
    assert_int_equal(devices_told(world, HUDDLE_EVENT_DESYNC), 0);
    scene_end(world);
}

static void note_game(world_t *world, device_t *device, const huddle_frame_t *frame) {
    if (frame->number == 400)
        ((uint32_t *)world->context)[device->number] = device->game;
}

/* The referee rightly objects to this one, so it is not asked. */
TEST(a_state_that_is_copied_as_it_lies_is_mended_after_huddle_check_has_found_the_frame) {
    uint32_t games[3] = {0};
    world_t *world = power_all(dark_doors(3, 3, link_noisy, 1));
    EACH(i)
        refit(DEVICE(i), huddle_game(&DEVICE(i)->game, sizeof DEVICE(i)->game));
    play_all(world)->on_frame = note_game;
    world->context = games;
    uint32_t frame = DEVICE(1)->frame + 1;
    DEVICE(1)->game++;
    await_event(world, DEVICE(1), HUDDLE_EVENT_RELOADING, 3000);
    assert_int_equal(DEVICE(1)->desyncs, 1);
    assert_int_equal(DEVICE(1)->checker.frame, frame);
    world_run(world, 5000);
    assert_int_not_equal(games[1], 0);
    EACH(i)
        assert_int_equal(games[i], games[1]);
    assert_int_equal(DEVICE(1)->events[HUDDLE_EVENT_RELOADING], 1);
    world_free(world);
}

static void leave_unchecked(device_t *device) {
    kit_t *kit = &device->kit;
    huddle_predictor_t before = kit->predictor;
    huddle_game_t game = kit->has_door           ? kit->door.game
                         : kit->has_one_snapshot ? kit->rollback.game
                                                 : before.game;
    game.unchecked = true;
    if (kit->has_door)
        refit(device, game);
    else if (kit->has_one_snapshot)
        assert_ok(huddle_rollback(&device->h, &kit->rollback, game, kit->window, kit->storages[0],
                                  game.size));
    else
        assert_ok(huddle_predict(&device->h, &kit->predictor, game, kit->window, kit->storages[0],
                                 HUDDLE_PREDICT_STORAGE(game.size, kit->window, 3, 1)));
    kit->predictor.confirmed = before.confirmed;
    kit->predictor.context = before.context;
}

TEST(an_unchecked_game_may_differ) {
    for (uint8_t kind = 0; kind < 3; kind++) {
        world_t *world = auditing(3, link_noisy, 1);
        EACH(i) {
            DEVICE(i)->kit.has_door = kind == 0;
            DEVICE(i)->kit.window = kind != 0 ? 8 : 0;
            DEVICE(i)->kit.has_one_snapshot = kind == 2;
            assert_ok(device_power_on(DEVICE(i)));
            leave_unchecked(DEVICE(i));
        }
        taint(&play_all(world)->devices[1]);
        world_run(world, 3000);
        assert_nobody_lost(world);
        assert_int_not_equal(DEVICE(1)->kit.taint, 0);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_DESYNC), 0);
        scene_end(world);
    }
}

TEST(only_the_start_of_a_snapshot_is_compared_if_the_game_says_so) {
    for (uint16_t compared = 4; compared <= 5; compared++) {
        world_t *world = match(3, link_clean, 1);
        EACH(i)
            DOOR(i)->game.compared = compared;
        taint(DEVICE(1)); /* the fifth byte */
        world_run(world, 2000);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_DESYNC), compared == 4 ? 0 : 0x7);
        scene_end(world);
    }
}

TEST(the_part_that_is_compared_may_be_longer_than_64_kilobytes) {
    for (size_t place = 69999; place <= 70000; place++) {
        static large_t states[3];
        memset(states, 0, sizeof states);
        world_t *world = power_all(auditing(3, link_clean, 1));
        EACH(i) {
            states[i].game = &DEVICE(i)->game;
            huddle_game_t game = huddle_game(&states[i], LARGE_SIZE);
            game.save = save_large;
            game.load = load_large;
            game.compared = 70000;
            refit(DEVICE(i), game);
        }
        play_all(world);
        states[1].bytes[place - 4] = 1;
        world_run(world, 2000);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_DESYNC), place < 70000 ? 0x7 : 0);
        scene_end(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_state_is_compared_a_slice_at_a_time_to_its_last_byte),
        cmocka_unit_test(what_rollback_s_storage_held_before_raises_no_alarm),
        cmocka_unit_test(
            a_state_that_is_copied_as_it_lies_is_mended_after_huddle_check_has_found_the_frame),
        cmocka_unit_test(an_unchecked_game_may_differ),
        cmocka_unit_test(only_the_start_of_a_snapshot_is_compared_if_the_game_says_so),
        cmocka_unit_test(the_part_that_is_compared_may_be_longer_than_64_kilobytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
