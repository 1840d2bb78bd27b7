/* Who gets which seat in the lobby, and who is left out. */
#include <string.h>

#include "native/native.h"
#include "scenes.h"

#define PATIENCE_MS 20000

static void gather(world_t *world, uint32_t apart_ms, uint8_t first) {
    EACH(i) {
        enter_lobby(DEVICE((first + i) % world->count), world->count);
        world_run(world, apart_ms);
    }
    assert_true(world_run_until(world, device_in_party, 5000));
}

TEST(seats_go_in_order_of_arrival) {
    SEEDS(24) {
        world_t *world = scene_dark(2 + seed % 6, 8, seed % 2 ? link_noisy : link_hostile, seed);
        uint8_t first = (uint8_t)(seed % world->count);
        if (seed % 3 == 0)
            network_without_broadcast(world->network);
        gather(world, seed > 20 ? 10000 : 500, first);
        EACH(i)
            assert_int_equal(huddle_me(H((first + i) % world->count)), i);
        scene_end(world);
    }
}

/* A roster that some have closed, and that another then reorders, costs all 1.3 s. Meanwhile that
 * device is told that the game is full. */
TEST(devices_that_come_almost_together_form_a_party_at_the_first_try) {
    SEEDS(400) {
        world_t *world = scene_dark(3 + seed % 2, 4, link_clean, seed);
        EACH(i) {
            enter_lobby(DEVICE(i), world->count);
            world_run(world, 15 + (uint32_t)seed % 50);
        }
        assert_true(world_run_until(world, device_in_party, 1000));
        assert_int_equal(devices_told(world, HUDDLE_EVENT_FULL), 0);
        scene_end(world);
    }
}

TEST(two_that_came_close_together_do_not_change_places_later) {
    SEEDS(32) {
        world_t *world = scene_dark(2, 2, link_clean, seed);
        enter_lobby(DEVICE(0), 0);
        world_run(world, 32 + (uint32_t)seed);
        enter_lobby(DEVICE(1), 0);
        for (uint32_t ms = 0; huddle_players(H(1)) != 2; ms++) {
            assert_in_range(ms, 0, 200);
            world_run(world, 1);
        }
        uint8_t seat = huddle_me(H(1));
        world_run(world, 2000);
        assert_int_equal(huddle_me(H(1)), seat);
        scene_end(world);
    }
}

TEST(one_that_is_busy_as_another_comes_keeps_its_place) {
    SEEDS(10) {
        world_t *world = scene_dark(2, 2, link_clean, seed);
        enter_lobby(DEVICE(0), 2);
        world_run(world, 10);
        freeze(world, 0, 240);
        world_run(world, 70);
        network_partition(world->network, 0x1);
        enter_lobby(DEVICE(1), 2);
        world_run(world, 90);
        network_partition(world->network, 0);
        assert_true(world_run_until(world, device_in_party, 1000));
        assert_int_equal(H(0)->native.intro_tail.place.ticket, 0);
        assert_int_equal(huddle_me(H(0)), 0);
        scene_end(world);
    }
}

/* The first Intros that it reads are stale, and the earlier device looks no older in those. */
TEST(one_that_is_busy_as_it_comes_does_not_jump_the_queue) {
    SEEDS(20) {
        world_t *world = scene_dark(2, 2, link_clean, seed);
        enter_lobby(DEVICE(0), 0);
        world_run(world, 120);
        enter_lobby(DEVICE(1), 0);
        world_run(world, 1);
        freeze(world, 1, 250);
        world_run(world, 1000);
        assert_int_equal(huddle_players(H(0)), 2);
        assert_int_equal(huddle_me(H(0)), 0);
        scene_end(world);
    }
}

TEST(one_that_stalls_once_it_is_seated_keeps_its_place) {
    SEEDS(10) {
        world_t *world = scene_dark(2, 2, link_clean, seed);
        EACH(i) {
            enter_lobby(DEVICE(i), 0);
            world_run(world, 400);
        }
        freeze(world, 0, 600 + 200 * (uint32_t)seed);
        world_run(world, 4000);
        assert_int_equal(huddle_players(H(0)), 2);
        assert_int_equal(huddle_me(H(0)), 0);
        scene_end(world);
    }
}

TEST(time_before_the_lobby_opened_gives_no_head_start) {
    SEEDS(20) {
        world_t *world = scene_dark(2, 2, link_clean, seed);
        assert_ok(device_power_on(DEVICE(0)));
        world_run(world, 100);
        assert_ok(huddle_open_lobby(H(0)));
        assert_ok(huddle_confirm(H(0), 2));
        world_run(world, 150);
        enter_lobby(DEVICE(1), 2);
        assert_true(world_run_until(world, device_in_party, 1000));
        assert_int_equal(huddle_me(H(0)), 0);
        scene_end(world);
    }
}

/* So that the first device closes its roster, and gets no further. */
static bool lose_packets(void *context, uint8_t from, uint8_t to, const uint8_t *data,
                         uint8_t size) {
    (void)context, (void)from, (void)to;
    return !get_packet_head(&(postcard_reader_t){data, size, false});
}

TEST(one_whose_roster_did_not_form_keeps_its_place) {
    SEEDS(10) {
        world_t *world = scene_dark(3, 2, link_clean, seed);
        world->network->filter = lose_packets;
        enter_lobby(DEVICE(0), 2);
        enter_lobby(DEVICE(1), 2);
        world_run(world, 400);
        assert_int_equal(H(0)->native.stage, STAGE_FORMING);
        device_power_off(DEVICE(1));
        world_run(world, 400);
        world->network->filter = NULL;
        enter_lobby(DEVICE(2), 2);
        assert_true(world_run_until(world, device_in_party, 3000));
        assert_int_equal(huddle_me(H(0)), 0);
        scene_end(world);
    }
}

TEST(one_that_comes_again_goes_to_the_back) {
    world_t *world = scene_dark(3, 3, link_noisy, 1);
    EACH(i) {
        enter_lobby(DEVICE(i), 0);
        world_run(world, 500);
    }
    device_leave(DEVICE(0));
    world_run(world, 500);
    assert_ok(huddle_open_lobby(H(0)));
    world_run(world, 1000);
    EACH(i)
        assert_int_equal(huddle_me(H(i)), (i + 2) % 3);
    scene_end(world);
}

TEST(chosen_seats_are_given_and_the_rest_go_by_arrival) {
    static const struct {
        uint8_t chosen[4], given[4];
    } rows[] = {{{4, 3, 2, 1}, {4, 3, 2, 1}},
                {{0, 0, 0, 1}, {2, 3, 4, 1}},
                {{3, 0, 0, 0}, {3, 1, 2, 4}},
                {{0, 4, 0, 2}, {1, 4, 3, 2}},
                {{8, 0, 0, 0}, {4, 1, 2, 3}}};
    SEEDS(15) {
        world_t *world = scene_dark(4, 8, link_noisy, seed);
        EACH(i)
            DEVICE(i)->config.seat = rows[seed % 5].chosen[i];
        gather(world, 500, 0);
        launch(world, 1);
        EACH(i)
            assert_int_equal(huddle_me(H(i)) + 1, rows[seed % 5].given[i]);
        assert_playing_together(world, 0xf);
        scene_end(world);
    }
}

TEST(of_two_that_choose_one_seat_one_gets_it) {
    SEEDS(10) {
        world_t *world = scene_dark(3, 3, link_noisy, seed);
        DEVICE(0)->config.seat = DEVICE(1)->config.seat = 2;
        gather(world, 200, 0);
        assert_true(seats_of(world, 0x3) & 0x2);
        assert_int_equal(seats_of(world, 0x7), 0x7);
        scene_end(world);
    }
}

/* Ids decide only between devices that came together, so over the seeds either has the lower. */
TEST(a_device_that_chose_a_seat_still_has_its_place_in_the_order_of_arrival) {
    SEEDS(12) {
        world_t *world = scene_dark(4, 4, link_noisy, seed);
        DEVICE(0)->config.seat = DEVICE(2)->config.seat = 2;
        gather(world, 500, 0);
        EACH(i)
            assert_int_equal(huddle_me(H(i)), ((const uint8_t[]){1, 0, 2, 3})[i]);
        scene_end(world);
    }
}

TEST(one_that_comes_again_keeps_its_chosen_seat_unless_another_chose_it) {
    SEEDS(12) {
        bool has_rival = seed % 2;
        world_t *world = scene_dark(3, 3, link_noisy, seed);
        DEVICE(0)->config.seat = 1;
        DEVICE(2)->config.seat = has_rival;
        EACH(i) {
            enter_lobby(DEVICE(i), 0);
            world_run(world, 500);
        }
        assert_int_equal(huddle_me(H(0)), 0);
        device_leave(DEVICE(0));
        world_run(world, 500);
        assert_ok(huddle_open_lobby(H(0)));
        world_run(world, 1000);
        assert_int_equal(huddle_players(H(0)), 3);
        assert_int_equal(huddle_me(H(0)), has_rival ? 1 : 0);
        assert_int_equal(huddle_me(H(2)), has_rival ? 0 : 2);
        scene_end(world);
    }
}

typedef struct kept {
    uint8_t data[HUDDLE_MTU_MAX], size;
} kept_t;

static bool keep_full_intro(void *context, uint8_t from, uint8_t to, const uint8_t *data,
                            uint8_t size) {
    kept_t *kept = context;
    if (from == 0 && to == 1 && data[0] == (INTRO_KIND | INTRO_FULL))
        memcpy(kept->data, data, kept->size = size);
    return true;
}

TEST(a_stale_full_is_ignored_by_a_device_that_was_on_that_roster) {
    SEEDS(6) {
        kept_t full = {{0}, 0};
        world_t *world = scene_dark(4, 3, link_clean, seed);
        world->network->filter = keep_full_intro;
        world->network->context = &full;
        EACH_OF(i, 0x7)
            enter_lobby(DEVICE(i), 0);
        world_run(world, 1000);
        assert_int_not_equal(full.size, 0);
        world->network->filter = NULL;

        /* Before and after it has told the others of its new roster. */
        device_leave(DEVICE(2));
        await_event(world, DEVICE(1), HUDDLE_EVENT_ROSTER, 100);
        world_run(world, seed % 2 ? 0 : 500);
        network_inject(world->network, 0, 1, full.data, full.size);
        world_run(world, 500);
        assert_int_equal(huddle_players(H(1)), 2);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_FULL), 0);

        /* A device that was not on it cannot tell that it is stale. */
        enter_lobby(DEVICE(3), 0);
        network_inject(world->network, 0, 3, full.data, full.size);
        world_run(world, 1);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_FULL), 0x8);
        scene_end(world);
    }
}

/* The last device does not confirm, or hears nobody. The others want `quorum` players. */
static world_t *lobby_with_bystander(bool is_deaf, uint8_t quorum, uint64_t seed) {
    world_t *world = scene_dark(4, 4, link_noisy, seed);
    world->network->stations[3].unheard = is_deaf ? UINT32_MAX : 0;
    EACH(i)
        enter_lobby(DEVICE(i), i == 3 && is_deaf ? 2 : 0);
    world_run(world, 1000 * (uint32_t)seed);
    EACH_OF(i, 0x7)
        assert_ok(huddle_confirm(H(i), quorum));
    return world;
}

static uint8_t seat_of(world_t *world, uint8_t viewer, uint8_t number) {
    uint8_t seat = 0;
    while (world_seated(world, DEVICE(viewer), seat) != DEVICE(number))
        assert_in_range(++seat, 1, huddle_players(H(viewer)) - 1);
    return seat;
}

static void assert_waits_only_for(world_t *world, uint8_t viewer, uint8_t number,
                                  huddle_reason_t reason) {
    uint8_t seat = seat_of(world, viewer, number);
    assert_int_equal(huddle_state(H(viewer)), HUDDLE_LOBBY);
    assert_int_equal(huddle_waiting_for(H(viewer)), 1U << seat);
    for (uint8_t player = 0; player <= HUDDLE_PLAYERS_MAX; player++)
        assert_int_equal(huddle_waiting_reason(H(viewer), player),
                         player == seat ? reason : HUDDLE_REASON_NONE);
}

TEST(an_idle_or_deaf_bystander_is_left_out_after_20_seconds_and_not_before) {
    SEEDS(12) {
        bool is_deaf = seed % 2;
        world_t *world = lobby_with_bystander(is_deaf, 2 + seed / 2 % 2, seed);
        world_run(world, PATIENCE_MS - 100);
        EACH_OF(i, 0x7)
            assert_waits_only_for(world, i, 3,
                                  is_deaf ? HUDDLE_REASON_DEAF : HUDDLE_REASON_UNCONFIRMED);
        world_run(world, 1000);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_PARTY), 0x7);
        assert_int_equal(huddle_state(H(3)), HUDDLE_LOBBY);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_FULL) & 0x8, is_deaf ? 0 : 0x8);
        assert_ok(huddle_launch(H(0), 1));
        world_run(world, 300);
        assert_playing_together(world, 0x7);
        scene_end(world);
    }
}

TEST(a_bystander_stays_if_the_rest_are_not_enough) {
    SEEDS(4) {
        world_t *world = lobby_with_bystander(seed % 2, 4, seed);
        world_run(world, 2 * PATIENCE_MS);
        assert_waits_only_for(world, 0, 3,
                              seed % 2 ? HUDDLE_REASON_DEAF : HUDDLE_REASON_UNCONFIRMED);
        network_partition(world->network, 0);
        assert_ok(huddle_confirm(H(3), 4));
        assert_true(world_run_until(world, device_in_party, 1000));
        scene_end(world);
    }
}

TEST(a_bystander_that_confirms_in_time_is_in) {
    world_t *world = lobby_with_bystander(false, 2, 1);
    world_run(world, PATIENCE_MS - 500);
    assert_ok(huddle_confirm(H(3), 2));
    assert_true(world_run_until(world, device_in_party, 1000));
    assert_int_equal(huddle_players(H(0)), 4);
    scene_end(world);
}

TEST(time_spent_alone_is_not_waiting) {
    world_t *world = scene_dark(3, 3, link_noisy, 1);
    enter_lobby(DEVICE(0), 2);
    world_run(world, 2 * PATIENCE_MS);
    enter_lobby(DEVICE(2), 0);
    world_run(world, 500);
    enter_lobby(DEVICE(1), 2);
    world_run(world, PATIENCE_MS - 1000);
    assert_waits_only_for(world, 0, 2, HUDDLE_REASON_UNCONFIRMED);
    scene_end(world);
}

TEST(a_device_that_sees_other_players_is_waited_for_with_that_reason) {
    world_t *world = scene_dark(3, 3, link_clean, 1);
    cut_pair(world, 0, 2);
    EACH(i)
        enter_lobby(DEVICE(i), 2);
    world_run(world, 2000);
    assert_waits_only_for(world, 0, 1, HUDDLE_REASON_OTHER_ROSTER);
    scene_end(world);
}

TEST(every_reason_has_words_of_its_own) {
    for (huddle_reason_t a = HUDDLE_REASON_NONE; a < HUDDLE_REASON_SPLIT; a++)
        for (huddle_reason_t b = a + 1; b <= HUDDLE_REASON_SPLIT; b++)
            assert_string_not_equal(huddle_reason_text(a), huddle_reason_text(b));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seats_go_in_order_of_arrival),
        cmocka_unit_test(devices_that_come_almost_together_form_a_party_at_the_first_try),
        cmocka_unit_test(two_that_came_close_together_do_not_change_places_later),
        cmocka_unit_test(one_that_is_busy_as_another_comes_keeps_its_place),
        cmocka_unit_test(one_that_is_busy_as_it_comes_does_not_jump_the_queue),
        cmocka_unit_test(one_that_stalls_once_it_is_seated_keeps_its_place),
        cmocka_unit_test(time_before_the_lobby_opened_gives_no_head_start),
        cmocka_unit_test(one_whose_roster_did_not_form_keeps_its_place),
        cmocka_unit_test(one_that_comes_again_goes_to_the_back),
        cmocka_unit_test(chosen_seats_are_given_and_the_rest_go_by_arrival),
        cmocka_unit_test(of_two_that_choose_one_seat_one_gets_it),
        cmocka_unit_test(a_device_that_chose_a_seat_still_has_its_place_in_the_order_of_arrival),
        cmocka_unit_test(one_that_comes_again_keeps_its_chosen_seat_unless_another_chose_it),
        cmocka_unit_test(a_stale_full_is_ignored_by_a_device_that_was_on_that_roster),
        cmocka_unit_test(an_idle_or_deaf_bystander_is_left_out_after_20_seconds_and_not_before),
        cmocka_unit_test(a_bystander_stays_if_the_rest_are_not_enough),
        cmocka_unit_test(a_bystander_that_confirms_in_time_is_in),
        cmocka_unit_test(time_spent_alone_is_not_waiting),
        cmocka_unit_test(a_device_that_sees_other_players_is_waited_for_with_that_reason),
        cmocka_unit_test(every_reason_has_words_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
