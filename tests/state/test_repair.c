/* Who is told of a desync, and who is mended. */
#include "desyncs.h"

TEST(all_are_told_the_frame_and_the_odd_one_out_is_mended_in_its_seat) {
    SEEDS(36) {
        world_t *world = auditing(3 + seed % 2, seed > 18 ? link_hostile : link_clean, seed);
        EACH(i) {
            DEVICE(i)->kit.window = seed % 3 != 0 ? 8 : 0;
            DEVICE(i)->kit.has_one_snapshot = seed % 3 == 2;
            DEVICE(i)->kit.varies = seed % 5 == 0;
        }
        world_run(play_all(power_all(world)), 17 * (uint32_t)seed);
        device_t *odd = in_seat(world, (uint8_t)(seed / 6 % world->count));
        uint16_t seat = seat_bit(odd);
        taint(odd);
        world_run(world, 3000);
        assert_all_were_told(world, seat, odd->tainted_frame, 1);
        assert_mended(world, bit_of(odd), 0);
        assert_int_equal(huddle_mine(&odd->h), seat);
        assert_in_range(longest_gap_among(world, everyone(world) & ~bit_of(odd)), 1, 450);
        scene_end(world);
    }
}

TEST(a_minority_of_two_is_mended_too) {
    SEEDS(8) {
        world_t *world = match(5, link_noisy, seed);
        device_t *first = in_seat(world, 0), *second = in_seat(world, 1);
        first->kit.taint = 1;
        second->kit.taint = 1 + seed % 2;
        world_run(world, 4000);
        assert_mended(world, bit_of(first) | bit_of(second), 0);
        scene_end(world);
    }
}

TEST(of_two_players_or_two_halves_the_lowest_seat_stands) {
    SEEDS(16) {
        world_t *world = match(seed > 8 ? 4 : 2, link_noisy, seed);
        uint32_t odd_seats = 0;
        EACH(i) {
            DEVICE(i)->kit.taint = (huddle_me(H(i)) + seed) % 2;
            odd_seats |= huddle_me(H(i)) % 2 ? 1U << i : 0;
        }
        world_run(world, 4000);
        assert_int_equal(DEVICE(0)->last_event[HUDDLE_EVENT_DESYNC].players, seed > 8 ? 0xa : 0x2);
        assert_mended(world, odd_seats, seed % 2);
        scene_end(world);
    }
}

TEST(a_device_has_one_say_however_many_play_on_it) {
    world_t *world = auditing(3, link_clean, 1);
    EACH(i)
        DEVICE(i)->config.players = 6;
    DEVICE(0)->config.local_players = 4;
    taint(&play_all(power_all(world))->devices[0]);
    world_run(world, 3000);
    assert_all_were_told(world, huddle_mine(H(0)), DEVICE(0)->tainted_frame, 1);
    assert_mended(world, 0x1, 0);
    scene_end(world);
}

static void taint_the_last(world_t *world, device_t *device, const huddle_frame_t *frame) {
    (void)frame;
    device->kit.taint = device == world->context;
}

TEST(a_state_that_keeps_going_wrong_is_mended_three_times_and_then_reported) {
    SEEDS(6) {
        world_t *world = match(2 + seed % 2, link_noisy, seed);
        device_t *odd = in_seat(world, (uint8_t)(world->count - 1));
        world->context = odd;
        world->on_frame = taint_the_last;
        await_event(world, odd, HUDDLE_EVENT_UNREPAIRED, 10000);
        world_run(world, 1000);
        uint32_t reports = DEVICE(0)->events[HUDDLE_EVENT_DESYNC];
        world_run(world, seed == 1 ? 130000 : 5000);
        assert_int_equal(odd->events[HUDDLE_EVENT_RELOADING], 3);
        assert_int_equal(odd->events[HUDDLE_EVENT_UNREPAIRED], 1);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_UNREPAIRED), bit_of(odd));
        assert_int_equal(DEVICE(0)->events[HUDDLE_EVENT_DESYNC], reports);
        assert_nobody_lost(world);
        scene_end(world);
    }
}

TEST(one_that_goes_wrong_only_once_a_minute_is_always_mended) {
    world_t *world = match(2, link_clean, 1);
    device_t *odd = in_seat(world, 1);
    for (uint8_t turn = 0; turn < 5; turn++) {
        taint(odd);
        world_run(world, turn < 2 ? 3000 : 63000);
    }
    assert_int_equal(odd->events[HUDDLE_EVENT_RELOADING], 5);
    assert_mended(world, bit_of(odd), 0);
    scene_end(world);
}

TEST(one_that_could_not_come_back_stays_and_is_told_so) {
    world_t *world = match(3, link_clean, 1);
    assert_ok(huddle_door_admit(DOOR(0), 0, true));
    taint(DEVICE(2));
    await_event(world, DEVICE(2), HUDDLE_EVENT_UNREPAIRED, 2000);
    assert_nobody_lost(world);
    assert_int_equal(devices_told(world, HUDDLE_EVENT_RELOADING), 0);
    scene_end(world);
}

TEST(a_guest_is_not_given_a_state_that_is_known_to_be_wrong) {
    world_t *world = open_match(auditing(4, link_clean, 1), 3);
    device_t *odd = in_seat(world, 0);
    assert_ok(huddle_door_admit(&in_seat(world, 1)->kit.door, 0, true));
    taint(odd);
    await_event(world, odd, HUDDLE_EVENT_UNREPAIRED, 2000);
    visit(DEVICE(3), huddle_watch);
    world_run(world, 2000);
    assert_int_not_equal(DEVICE(3)->frames, 0);
    assert_int_equal(DEVICE(3)->kit.taint, 0);
    scene_end(world);
}

TEST(rollback_with_no_door_reports_it_once) {
    SEEDS(12) {
        world_t *world = auditing(3, seed > 6 ? link_internet : link_noisy, seed);
        EACH(i) {
            DEVICE(i)->config.delay = 0;
            DEVICE(i)->kit.has_door = false;
            DEVICE(i)->kit.window = 8;
            DEVICE(i)->kit.has_one_snapshot = (seed + i) % 2;
        }
        world_run(play_all(power_all(world)), 3000);
        device_t *odd = DEVICE(seed % 3);
        taint(odd);
        world_run(world, 4000);
        assert_all_were_told(world, seat_bit(odd), odd->tainted_frame, 1);
        assert_nobody_lost(world);
        assert_int_not_equal(odd->kit.taint, 0);
        scene_end(world);
    }
}

static world_t *watched_match(conditions_t conditions, uint64_t seed) {
    world_t *world = open_match(auditing(4, conditions, seed), 3);
    visit(DEVICE(3), huddle_watch);
    world_run(world, 1000 + 17 * (uint32_t)seed);
    return world;
}

TEST(a_spectator_is_mended_three_times_and_then_reported) {
    SEEDS(6) {
        world_t *world = watched_match(seed % 2 ? link_hostile : link_clean, seed);
        device_t *spectator = DEVICE(3);
        for (uint32_t faults = 1; faults <= 4; faults++) {
            taint(spectator);
            world_run(world, 2000);
            const huddle_event_t *event = &spectator->last_event[HUDDLE_EVENT_DESYNC];
            assert_int_equal(spectator->events[HUDDLE_EVENT_DESYNC], faults);
            assert_int_equal(event->players, 0);
            assert_in_range(event->frame - spectator->tainted_frame, 0, ROUND_FRAMES - 1);
            assert_int_equal(spectator->kit.taint != 0, faults == 4);
        }
        assert_int_equal(spectator->events[HUDDLE_EVENT_UNREPAIRED], 1);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_DESYNC), bit_of(spectator));
        scene_end(world);
    }
}

TEST(a_spectator_that_was_given_up_is_mended_again_on_its_next_visit) {
    world_t *world = watched_match(link_clean, 1);
    device_t *spectator = DEVICE(3);
    for (uint8_t faults = 0; faults < 4; faults++) {
        taint(spectator);
        world_run(world, 2000);
    }
    assert_int_equal(spectator->events[HUDDLE_EVENT_UNREPAIRED], 1);
    device_leave(spectator);
    world_run(world, 100);
    assert_ok(huddle_watch(DOOR(3)));
    world_run(world, 1000);
    taint(spectator);
    world_run(world, 2000);
    assert_int_equal(spectator->events[HUDDLE_EVENT_DESYNC], 5);
    assert_int_equal(spectator->kit.taint, 0);
    scene_end(world);
}

TEST(a_host_that_needs_a_repair_does_not_stay_for_its_spectator) {
    world_t *world = watched_match(link_clean, 1);
    device_t *host = host_of(world, DEVICE(3));
    taint(host);
    await_event(world, host, HUDDLE_EVENT_DESYNC, 3000);
    await_event(world, host, HUDDLE_EVENT_RELOADING, 100);
    scene_end(world);
}

TEST(a_spectator_is_not_blamed_for_its_host_s_state) {
    SEEDS(6) {
        world_t *world = watched_match(link_clean, seed);
        taint(host_of(world, DEVICE(3)));
        world_run(world, 4000);
        assert_int_equal(devices_told(world, HUDDLE_EVENT_DESYNC), 0x7);
        assert_int_equal(DEVICE(3)->kit.taint, 0);
        scene_end(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_are_told_the_frame_and_the_odd_one_out_is_mended_in_its_seat),
        cmocka_unit_test(a_minority_of_two_is_mended_too),
        cmocka_unit_test(of_two_players_or_two_halves_the_lowest_seat_stands),
        cmocka_unit_test(a_device_has_one_say_however_many_play_on_it),
        cmocka_unit_test(a_state_that_keeps_going_wrong_is_mended_three_times_and_then_reported),
        cmocka_unit_test(one_that_goes_wrong_only_once_a_minute_is_always_mended),
        cmocka_unit_test(one_that_could_not_come_back_stays_and_is_told_so),
        cmocka_unit_test(a_guest_is_not_given_a_state_that_is_known_to_be_wrong),
        cmocka_unit_test(rollback_with_no_door_reports_it_once),
        cmocka_unit_test(a_spectator_is_mended_three_times_and_then_reported),
        cmocka_unit_test(a_spectator_that_was_given_up_is_mended_again_on_its_next_visit),
        cmocka_unit_test(a_host_that_needs_a_repair_does_not_stay_for_its_spectator),
        cmocka_unit_test(a_spectator_is_not_blamed_for_its_host_s_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
