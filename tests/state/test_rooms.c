/* Listing rooms. The last device only looks. */
#include "doors.h"

#include "huddle_rooms.h"

#define LOOKER 4

static huddle_rooms_t rooms[LOOKER + 1];
static huddle_room_t list[4];

static void name_room(world_t *world, uint8_t number, const char *room, const char *game) {
    huddle_config_t *config = &DEVICE(number)->config;
    config->room = room;
    config->game = game;
    assert_ok(huddle_rooms_init(&rooms[number], config->link, number != LOOKER ? H(number) : NULL,
                                room, game));
    config->link = &rooms[number].link;
}

static world_t *hall(uint8_t seats, conditions_t conditions, uint64_t seed) {
    world_t *world = dark_doors(LOOKER + 1, seats, conditions, seed);
    if (seed % 2)
        network_without_broadcast(world->network);
    DEVICE(0)->keeps_stats = true;
    name_room(world, 0, "den", "tug 1");
    name_room(world, 1, "den", "tug 1");
    name_room(world, 2, "loft\n", "tug 1");
    name_room(world, 3, "den", "a game whose name is longer than is shown");
    name_room(world, LOOKER, NULL, "tug 1");
    huddle_rooms_look(&rooms[LOOKER], list, 4);
    assert_true(rooms[LOOKER].link.start(&rooms[LOOKER].link));
    return world;
}

static void look(world_t *world, uint32_t ms) {
    for (; ms != 0; ms -= 10) {
        huddle_rooms_poll(&rooms[LOOKER], world->network->now_ms);
        world_run(world, 10);
    }
}

static const huddle_room_t *listed(const char *label, const char *game) {
    for (uint8_t at = 0; at < rooms[LOOKER].count; at++)
        if (strcmp(list[at].label, label) == 0 && strcmp(list[at].game, game) == 0)
            return &list[at];
    fail_msg("%s is not listed", label);
    return list;
}

static void assert_den(huddle_room_state_t state, uint8_t players, uint8_t seats) {
    const huddle_room_t *den = listed("den", "tug 1");
    assert_int_equal(den->state, state);
    assert_int_equal(den->players, players);
    assert_int_equal(den->seats, seats);
}

TEST(each_lobby_is_listed_once_until_it_has_gone) {
    SEEDS(6) {
        world_t *world = hall(3, link_noisy, seed);
        for (uint8_t number = 0; number < LOOKER; number++)
            enter_lobby(DEVICE(number), 0);
        rooms[2].title = "Tug of war";
        rooms[2].marks[3] = 7;
        look(world, 3000);
        assert_int_equal(rooms[LOOKER].count, 3);
        assert_den(HUDDLE_ROOM_OPEN, 2, 3);
        assert_string_equal(listed("loft?", "Tug of war")->name, "loft\n");
        assert_string_equal(listed("loft?", "Tug of war")->player, "C");
        assert_int_equal(listed("loft?", "Tug of war")->marks[3], 7);
        assert_int_equal(listed("den", "a game whose name is longer than")->state,
                         HUDDLE_ROOM_OTHER_GAME);
        device_power_off(DEVICE(2));
        look(world, 4100);
        assert_int_equal(rooms[LOOKER].count, 2);
        huddle_rooms_look(&rooms[LOOKER], list + 3, 1);
        look(world, 2000);
        assert_int_equal(rooms[LOOKER].count, 1);
        scene_end(world);
    }
}

TEST(a_match_says_whether_it_takes_joiners_and_is_not_disturbed) {
    SEEDS(6) {
        world_t *world = open_match(hall(seed > 4 ? 2 : 3, link_clean, seed), 2);
        if (seed <= 2)
            assert_ok(huddle_door_admit(DOOR(1), 0, true));
        world_run(world, 200);
        look(world, 2000);
        assert_den(seed <= 2   ? HUDDLE_ROOM_CLOSED
                   : seed <= 4 ? HUDDLE_ROOM_JOINABLE
                               : HUDDLE_ROOM_FULL,
                   2, seed == 3 || seed == 4 ? 3 : 2);
        assert_int_equal(DEVICE(0)->stats.discarded[HUDDLE_MALFORMED], 0);
        assert_in_range(longest_gap_among(world, 0x3), 1, 18);
        scene_end(world);
    }
}

/* A match rations its answers, and the HELLOs of other lobbies can use them all. */
TEST(a_match_is_listed_beside_open_lobbies_whenever_the_search_begins) {
    for (uint32_t turn = 0; turn < 200; turn++) {
        world_t *world = open_match(hall(3, link_clean, 1 + turn % 4), 2);
        uint8_t last_lobby = turn < 100 ? 2 : 3;
        for (uint8_t number = 2; number <= last_lobby; number++) {
            enter_lobby(DEVICE(number), 0);
            world_run(world, 1 + turn * 7 % 100);
        }
        rooms[LOOKER].link.stop(&rooms[LOOKER].link);
        world_run(world, 1000);
        assert_true(rooms[LOOKER].link.start(&rooms[LOOKER].link));
        look(world, 1400);
        assert_den(HUDDLE_ROOM_JOINABLE, 2, 3);
        scene_end(world);
    }
}

TEST(a_lobby_that_is_in_step_with_another_finds_a_match) {
    for (uint32_t turn = 0; turn < 100; turn++) {
        world_t *world = open_match(hall(3, link_clean, 1 + turn % 4), 2);
        DEVICE(2)->polls_once_a_frame = DEVICE(3)->polls_once_a_frame = true;
        enter_lobby(DEVICE(3), 0);
        world_run(world, 1 + turn);
        enter_lobby(DEVICE(2), 0);
        world_run(world, 1000);
        huddle_rooms_look(&rooms[2], list, 4);
        world_run(world, 2400);
        assert_int_equal(rooms[2].count, 2);
        scene_end(world);
    }
}

TEST(a_session_looks_from_its_lobby_and_a_bad_card_is_counted) {
    world_t *world = hall(3, link_clean, 1);
    static huddle_room_t seen[2];
    enter_lobby(DEVICE(0), 0);
    enter_lobby(DEVICE(2), 0);
    huddle_rooms_look(&rooms[0], seen, 2);
    world_run(world, 1500);
    assert_int_equal(rooms[0].count, 1);
    assert_string_equal(seen[0].name, "loft\n");

    device_power_off(DEVICE(2));
    world_run(world, 4100);
    const uint8_t card[] = {0x33, 0, 1, 2, [20] = 1, 'x', 1, 'y', 1, 'z'};
    uint16_t discarded = huddle_discarded(H(0));
    for (uint8_t size = 1; size != sizeof card + 1; size++) {
        assert_int_equal(rooms[0].count, 0);
        network_inject(world->network, 2, 0, card, size);
        world_run(world, 1);
    }
    assert_int_equal(rooms[0].count, 1);
    assert_int_equal(huddle_discarded(H(0)) - discarded, sizeof card - 1);
    scene_end(world);
}

TEST(each_limit_is_accepted_and_one_more_is_refused) {
    world_t *world = hall(2, link_clean, 2);
    char name[HUDDLE_ROOM_NAME_MAX + 2] = {0};
    memset(name, 'x', HUDDLE_ROOM_NAME_MAX + 1);
    huddle_link_t *inner = DEVICE(3)->config.link = network_link(world->network, 3);
    assert_int_equal(huddle_rooms_init(&rooms[3], inner, H(3), name, NULL), HUDDLE_ERROR_RANGE);
    inner->mtu = HUDDLE_ROOMS_MTU_MIN - 1;
    assert_int_equal(huddle_rooms_init(&rooms[3], inner, H(3), NULL, NULL), HUDDLE_ERROR_LINK);
    inner->mtu++;
    name_room(world, 3, name + 1, name + 1);
    DEVICE(3)->config.name_size = HUDDLE_NAME_MAX;
    DEVICE(3)->config.name = name;
    enter_lobby(DEVICE(3), 0);
    look(world, 1500);
    assert_int_equal(strlen(listed(name + 1, name + 33)->player), HUDDLE_NAME_MAX);
    scene_end(world);
}

TEST(a_lobby_that_becomes_a_party_is_never_listed_twice) {
    world_t *world = hall(3, link_clean, 1);
    enter_lobby(DEVICE(0), 0);
    enter_lobby(DEVICE(1), 0);
    look(world, 1500);
    assert_ok(huddle_confirm(H(0), 2));
    assert_ok(huddle_confirm(H(1), 2));
    look(world, 1500);
    assert_int_equal(rooms[LOOKER].count, 1);
    assert_int_not_equal(list[0].state, HUDDLE_ROOM_OPEN);
    assert_false(list[0].is_own);
    huddle_rooms_look(&rooms[0], list + 1, 1);
    world_run(world, 500);
    assert_true(rooms[0].count == 1 && list[1].is_own);
    scene_end(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lobby_is_listed_once_until_it_has_gone),
        cmocka_unit_test(a_match_says_whether_it_takes_joiners_and_is_not_disturbed),
        cmocka_unit_test(a_match_is_listed_beside_open_lobbies_whenever_the_search_begins),
        cmocka_unit_test(a_lobby_that_is_in_step_with_another_finds_a_match),
        cmocka_unit_test(a_session_looks_from_its_lobby_and_a_bad_card_is_counted),
        cmocka_unit_test(each_limit_is_accepted_and_one_more_is_refused),
        cmocka_unit_test(a_lobby_that_becomes_a_party_is_never_listed_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
