#!/bin/sh
# Shows that the tests can fail: breaks one rule at a time, in a copy of one source file. The test
# that is named must pass on the real source and fail on the broken one.
# Usage: mutants.sh WORK_FOLDER [PART_OF_A_DESCRIPTION]
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
only=${2:-}
mkdir -p "$1"
cd "$1"

compile() {
    cc -O1 -w -DHUDDLE_TWI -DHUDDLE_ARDUBOY -I"$root/src" -I"$root/tools/sim" -I"$root/tests" \
        -I"$root/tests/session" -I"$root/tests/bus" -I"$root/tools/arduboy" "$@"
}

# link PROGRAM FILE... What the files define is not taken from the archive.
link() {
    program=$1
    shift
    compile "$@" one_test.o huddle.a -lcmocka -lm -o "$program"
}

# run PROGRAM TEST
run() {
    ONE_TEST=$2 timeout 900 "./$1" >log 2>&1
}

failures=0
complain() {
    echo "mutants.sh: $*" >&2
    failures=$((failures + 1))
}

rm -f ./*.o huddle.a
compile -c "$root"/src/*/*.c "$root"/tools/sim/*.c "$root/tests/session/scenes.c" \
    "$root"/tests/bus/player*.c "$root/tests/bus/boards_host.c" "$root/tests/bus/table.c" \
    "$root"/tools/arduboy/twi_*.c "$root/tools/arduboy/cable.c" "$root/tools/arduboy/vcd.c"
ar rcs huddle.a ./*.o
compile -c -x c - -o one_test.o <<'END'
#include <stdlib.h>
#include "testing.h"
__attribute__((constructor)) static void choose(void) {
    cmocka_set_test_filter(getenv("ONE_TEST"));
}
END

tried=0

# mutate WHAT FILE SED_SCRIPT makes mutant.o, or fails.
mutate() {
    case $1 in *"$only"*) tried=$((tried + 1)) ;; *) return 1 ;; esac
    sed "$3" "$root/src/$2" >mutant.c
    if cmp -s "$root/src/$2" mutant.c || ! compile -iquote "$root/src/${2%/*}" -c mutant.c; then
        complain "the change for \"$1\" no longer applies to $2"
        return 1
    fi
}

# mutant WHAT FILE SED_SCRIPT SUITE TEST, where TEST is the start of one test's name.
mutant() {
    mutate "$1" "$2" "$3" || return 0
    suite=test_${4#*/}.o
    [ -e "$suite" ] || compile -c "$root/tests/${4%/*}/test_${4#*/}.c"
    link sound "$suite"
    link broken "$suite" mutant.o
    if ! run sound "$5*" || ! grep -q 'PASSED.* 1 test' log; then
        complain "$4 has not exactly one test $5... that passes on the real source"
    elif run broken "$5*" || ! grep -q 'FAILED' log; then
        complain "nothing noticed that $1"
    else
        printf 'Noticed that %s\n    %s: %s\n' "$1" "$4" "$(sed -n 's/^\[ RUN *\] //p' log)"
    fi
}

# lifecycle_violation COUNT [OBJECT] prints the first that the random lifecycles find, if any.
lifecycle_violation() {
    link lifecycles -DLIFECYCLES="$1" "$root/tests/session/test_lifecycles.c" ${2:+"$2"}
    run lifecycles 'random_lifecycles*' || true
    sed -n 's/.*ERROR: \(.*; repeat with.*\)/\1/p' log
}

last_seed=0

# lifecycle_mutant WHAT FILE SED_SCRIPT
lifecycle_mutant() {
    mutate "$@" || return 0
    verdict=$(lifecycle_violation 20000 mutant.o)
    if [ -z "$verdict" ]; then
        complain "nothing noticed that $1"
        return
    fi
    printf 'Noticed that %s\n    %s\n' "$1" "$verdict"
    [ "${verdict##* }" -le "$last_seed" ] || last_seed=${verdict##* }
}

# ---- The lobby ----

mutant "games are told apart by their short hashes" native/identity.c \
    's/if (memcmp(other->tail->realm.*/if (other->intro->game_hint == n->intro.game_hint)/' \
    session/identity games_and_rooms_whose
mutant "the clock does not go into a party's dice" native/stream.c \
    's/huddle_dice_stir(h, command, COMMAND_SIZE);/;/' session/identity each_rematch
mutant "a roster closes before all are ready" native/lobby.c \
    's/all_are(h, PEER_READY | PEER_AGREES)/all_are(h, PEER_AGREES)/' \
    session/lobby the_party_waits
mutant "a stale FULL is believed" native/lobby.c \
    's/!names_a_roster_with_us(h, intro)/!names_our_roster(h, intro)/' session/seating a_stale_full
mutant "only the last roster that was told is remembered" native/send.c \
    's/memcpy(n->told_rosters\[1\].*//' session/seating a_stale_full
mutant "nobody queues behind an earlier device" native/lobby.c \
    's/^ *queue_behind(h, other->tail, is_news);//' session/seating seats_go_in_order
mutant "close ages are compared again at every Intro" native/lobby.c \
    's/AGE_GAP + 1/AGE_GAP/' session/seating two_that_came_close
mutant "ages are compared only for a new member or ticket" native/lobby.c \
    's/AGE_GAP + 1/256/' session/seating one_that_is_busy_as_it
mutant "a device ages before its lobby is open" native/native.c \
    's/n->opened_ms = h->now_ms;/n->opened_ms = h->now_ms - elapsed_ms;/' \
    session/seating time_before_the_lobby
mutant "a device does not age while it stalls" native/native.c \
    's/^    keep_time(n, elapsed_ms);/& n->opened_ms += elapsed_ms == 250 ? 600 : 0;/' \
    session/seating one_that_stalls_once
mutant "a device ages only after it has read the others' Intros" native/native.c \
    's/^ *huddle_lobby_age(h);/;/; s/huddle_lobby_poll(h, elapsed_ms);/{ huddle_lobby_age(h); & }/' \
    session/seating one_that_is_busy_as_another
mutant "a device's age starts afresh when its roster does not form" native/native.c \
    's/if (n->fate == FATE_LOBBY) {/& n->opened_ms = h->now_ms;/' \
    session/seating one_whose_roster_did_not
mutant "a device that chose a seat does not queue" native/lobby.c \
    's/other->place.ticket != UINT8_MAX/& \&\& own->place.choice == 0/' \
    session/seating a_device_that_chose
mutant "a choice of seat is lost on coming again" native/native.c \
    's/n->intro_tail.age = n->intro_tail.place.ticket = 0;/if (n->intro_tail.age) n->intro_tail.place.choice = 0; &/' \
    session/seating one_that_comes_again_keeps
mutant "a bystander is waited for for ever" native/lobby.c \
    's/return h->native.held_up_ms >= PATIENCE_MS;/return false;/' session/seating an_idle_or_deaf

# ---- Pauses, votes and parts ----

mutant "time without polls counts as silence" native/native.c \
    's/^ *keep_time(n, elapsed_ms);/& n->awake_ms = h->now_ms;/' \
    session/pause time_in_which
mutant "a short stall is an interruption" session/session.c \
    's/define INTERRUPTION_MS 300/define INTERRUPTION_MS 100/' session/pause a_stall_of_200
mutant "players who are held up in turn are awaited" native/native.c \
    's/players = lost;/players |= lost;/' session/pause players_who_are_held_up
mutant "players who are late as a pause ends are named" session/session.c \
    's/bool is_other_wait = .*/bool is_other_wait = false;/' session/pause a_player_who_is_late
mutant "nobody relays" native/receive.c \
    's/huddle_forward(h, datagram);/;/' session/relaying one_bad_pair
mutant "one device's complaint drops a player" native/liveness.c \
    's/has_dissent = true;/;/' session/relaying of_a_line_of_four
mutant "a dispute is never ended" native/liveness.c \
    's/given_up = h->native.live;/;/' session/relaying of_a_line_of_four
mutant "half are a majority" native/liveness.c \
    's/2 \* votes > devices/2 * votes >= devices/' session/votes neither_of_two
mutant "a vote to go on outlives the pause" native/stream.c \
    's/n->liveness.skipped &= n->liveness.silent;//' session/votes a_vote_to_go_on_lapses
mutant "a kick is reported as silence" native/native.c \
    's/huddle_liveness_was_kicked(h) ?/false ?/' session/votes a_majority_kicks
mutant "a frame is settled as soon as it is run" native/native.c \
    's/h->ran - huddle_epoch_acknowledged(h, h->ran)/0/' session/settled a_device_that_hears_and
mutant "the greater part yields" native/parts.c \
    's/sizeof rank) > 0/sizeof rank) < 0/' state/splits the_smaller_part
mutant "a device that yields leaves its part behind" native/parts.c \
    's/going = STANDING_YIELDS/going = 0/' state/splits all_of_a_part
mutant "a part claims its new rank at once" native/parts.c \
    's/define STEADY_MS 255/define STEADY_MS 0/' state/splits a_player_who_leaves_as
mutant "parts with new tags do not look for each other" native/native.c \
    's/huddle_parts_send_beacon(h);/;/' state/splits parts_that_players

# ---- Timing ----

mutant "clocks are not steered" native/steer.c \
    's/h->credit - steering->payment \* STEP_CREDIT/h->credit/' session/steering whatever_put
mutant "nothing is asked for before it is due" native/pace.c \
    's/return n->ask_credit;/return FRAME_CREDIT;/' session/steering an_input_that_is_missing
mutant "asks are not paced by the round trip" native/reports.c \
    's/n->ask_ms = .*/n->ask_ms = least_ms;/' session/steering asks_are_paced
mutant "a chance silence is blamed" native/native.c \
    's/n->liveness.lost != 0 ?/false ?/' session/pause the_drop_comes

# ---- The session ----

mutant "a frame rate loses its fraction" session/clock.c \
    's/if (h->fps_fraction != 0)/if (false)/' session/setup a_frame_rate_with
mutant "a detached observer stays" session/observers.c \
    's/\*place = observer->next;//' state/detach statistics_and_a_recorder
mutant "a mismatch names another device" session/events.c \
    's/event->name, h->mismatched_name/event->name, h->stranger_name/' \
    session/identity each_event_names

# ---- Joining, and the game's state ----

mutant "a joiner arrives before its token" native/newcomer.c \
    's/if (admission->token_sent != WORD_SIZE/& \&\& admission->name_left == 0/' \
    session/newcomers a_joiner_that_dies
mutant "a joiner that is too late starts again" state/door_follow.c \
    '/^static void take_seat/,/^}/s/^    }/& else huddle_guest_look(door);/' \
    session/newcomers a_joiner_that_is_too_late
mutant "a joiner is not told the tokens" state/door_follow.c \
    's/huddle_newcomer_learn_token(.*//' state/tokens a_host_that_came_after
mutant "a joiner listens to those whom its host has dropped" native/newcomer.c \
    's/n->live &= live;//' session/newcomers a_joiner_never_listens
mutant "a joiner takes a seat that it has lost" native/newcomer.c \
    's/ || without(epoch.newcomers, live) != 0//' session/newcomers a_joiner_that_is_too_late
mutant "entries under the old tag pass for a newcomer's" native/receive.c \
    's/h->mine | packet->unknown) & bit/h->mine) \& bit/' session/newcomers entries_of_a_seat
mutant "entries in a newcomer's grace are kept" native/receive.c \
    's/n->epoch.newcomers & bit ? n->epoch.grace : 0/0/' session/newcomers entries_of_a_seat
mutant "a player who is gone leaves entries behind" native/epoch.c \
    's/huddle_ring_forget(.*//' session/newcomers entries_that_came_ahead
mutant "a snapshot's sum is not checked" state/door_fetch.c \
    's/door->copy.sum == little32(guest->sum)/true/' state/transfer a_snapshot_that_does_not
mutant "a desync is not traced to its frame" state/check.c \
    's/ || checker->checkpoint - frames < checker->frame//' session/check a_desync_is_reported

# ---- Absences, repairs and starting states ----

mutant "a level load counts as silence" native/away.c \
    's/n->admission->keeping.lenient_ms != 0 || //' state/away a_level_load
mutant "only a device's own door can make it wait" native/away.c \
    's/admission->offers\[player\] & OFFER_WAITS/false/' state/away any_one_door
mutant "an away seat is kept for ever" native/away.c \
    's/keeping->away_ms\[player\] >= h->timeout_ms/false/' state/away the_seat_is_vacated
mutant "a kicked player may come back unasked" native/away.c \
    's/keeping->barred |= .*//' state/away a_player_who_did_not_hear
mutant "any party answers a player who is coming back" state/door_serve.c \
    's/(any_will_do || is_our_party(h, knock->party))/true/' state/splits a_player_comes_back
mutant "a host that leaves gives its guests only 100 ms" state/door_host.c \
    's/define SEE_OFF_MS 500/define SEE_OFF_MS 100/' state/watch it_sees_the_end_of_a_match_on
mutant "a host sees its guests off before a repair" state/door_host.c \
    's/h->quitting && //' state/repair a_host_that_needs_a_repair
mutant "guesses are confirmed after the game has left" state/predict.c \
    's/return !h->leaving && /return /' state/predict a_game_that_leaves_as
mutant "of equal halves the highest seat's state stands" state/audit.c \
    's/if (devices > most)/if (devices >= most \&\& alike != majority)/' state/repair of_two_players
mutant "only the first slice of a large state is compared" state/audit.c \
    's|size, h->number / ROUND_FRAMES)|size, 0)|' state/comparing a_large_state
mutant "repairs go on for ever" state/door_repair.c \
    's/repair->strikes++ < STRIKES_MAX/true/' state/repair a_state_that_keeps
mutant "a spectator's state always passes" state/door_repair.c \
    's/sample->digest == little16(verdict->digest)/true/' state/repair a_spectator_is_mended
mutant "the highest seat's saved game stands" state/door_start.c \
    's/return without(door->admission.donors, .*/return 1U << (31 - __builtin_clz(door->admission.donors));/' \
    state/founding of_two_that_are_brought
mutant "a snapshot's announced length is believed" state/door_fetch.c \
    's/!huddle_game_takes(&door->game, size)/false/' state/transfer an_announced_length

# ---- Prediction and recordings ----

mutant "a wrong prediction goes unnoticed" state/predict.c \
    's/if (!was_right(h, ahead))/if (false)/' state/rollback a_wrong_guess_is_put_right
mutant "a wrong prediction goes unnoticed with one snapshot" state/rollback.c \
    's/return sum != rollback->predicted_sum;/return false;/' state/rollback a_wrong_guess_is_put_right
mutant "frames before the wrong one are stepped again" state/predict.c \
    's/rewind_to(h, predictor, (uint8_t)(ahead - 1))/rewind_to(h, predictor, 0)/' \
    state/predict every_frame_is_confirmed_once
mutant "a frame that brings an absence passes as it was guessed" state/predict.c \
    's/h->away == away &&//' state/away it_works_with_rollback
mutant "a check that misses frames says nothing" state/check.c \
    's/huddle_raise(h, HUDDLE_EVENT_UNCHECKED);//' state/predict a_check_that_misses
mutant "a recording holds frames that are not settled" replay/record.c \
    's/query_source(h, QUERY_UNSETTLED)/0/' replay/absences a_device_that_was_cut_off
mutant "a recording leaves out who is away" state/tape_writer.c \
    's/if (away != 0 || writer->away != 0)/if (false)/' replay/absences one_who_stays

# ---- Room lists ----

mutant "a search for rooms says HELLO no more often than a lobby" native/rooms.c \
    's/define HELLO_MS 19/define HELLO_MS 100/' state/rooms a_match_is_listed
mutant "a search for rooms from a lobby adds no HELLO" native/rooms.c \
    's/is_in_lobby ? LOBBY_HELLO_MS/is_in_lobby ? UINT16_MAX/' state/rooms a_lobby_that_is_in_step

# ---- The cable ----

mutant "on the cable, any repeat renews patience" cable/cable_match.c \
    's/if (is_paused && /if (/' cable/cable_rivals the_timeout_comes_on_time
mutant "on the cable, rival matches renew each other's patience" cable/cable_match.c \
    's/if (is_paused && /if (/' cable/cable_rivals two_matches_that_cannot
mutant "on the cable, a pause renews only half the patience" cable/cable_match.c \
    's/held_up_patience(cable)/cable->timeout \/ 2/g' cable/cable_requests a_hiccup_or
mutant "on the cable, a rival beginning is taken for a repeat" cable/cable_match.c \
    's/word_at(frame + BODY) == word_at(last + BODY)/true/' cable/cable_rivals two_beginnings
mutant "on the cable, a board shares the seat of the one that begins" cable/cable_match.c \
    's/head \/ NUMBER_STEP != cable->wire.me/true/' cable/cable_rivals a_board_whose_seat
mutant "on the cable, a board never insists on a restart" cable/cable_match.c \
    's/COMPANY | INSISTS :/COMPANY :/' cable/cable_restarts a_restart_comes_within
mutant "on the cable, a board that insists waits for its game's call" cable/cable_match.c \
    's/huddle_wire_probe(wire, wire->me);/;/' cable/cable_restarts a_restart_comes_within
mutant "on the cable, a board that insists probes again in its own round" cable/cable_match.c \
    's/huddle_wire_probe(wire, wire->me);/& return;/' cable/cable_restarts each_restart
mutant "on the cable, a short timeout drops a board that insists" cable/cable_setup.c \
    's|/ 1000 + 2|/ 1000 + 0|' cable/cable_restarts each_restart
mutant "on the cable, a newcomer's calls stay in step with the rounds" cable/cable_match.c \
    's/cable->credit = 0;//' cable/cable_rivals a_board_that_draws
mutant "on the cable, a controller's own frame wipes out its restart" cable/cable_match.c \
    's/head & (HEAD_BEGINS | HEAD_ALONE) ? IN/true ? IN/' cable/cable_restarts a_restart_may_be
mutant "on the cable, a controller goes on with a match that it gave up" cable/cable_match.c \
    's/INSISTS : 0;/INSISTS : IN;/' cable/cable_waiting a_held_line_may_be
mutant "on the cable, a lock outlasts its match while stashes pass" cable/cable_stash.c \
    's/cable->locked = //' cable/cable_restarts a_restart_unlocks
mutant "on the cable, a short timeout drops a board that pauses" cable/cable_setup.c \
    's| + 999||' cable/cable_requests a_pause_holds_even
mutant "on the cable, a board that closes takes the lead from one that pauses" cable/cable_requests.c \
    's/last_frame(cable)\[AWAITED\] == 0/true/' cable/cable_requests a_pause_holds_while
mutant "on the cable, missing a beginning makes a player a stranger" cable/cable_match.c \
    's/: word_at(last_frame(cable) + MARK)/: 0/' cable/cable_restarts a_board_may_miss
mutant "on the cable, missing the second frame makes a player a stranger" cable/cable_match.c \
    's/HEAD_BEGINS ? cable->mark :/HEAD_BEGINS ? 0 :/' cable/cable_restarts a_board_may_miss
mutant "on the cable, a repeated beginning refuses a board that was reset" cable/cable_match.c \
    's/ && !(head & HEAD_BEGINS)//' cable/cable_restarts a_board_that_is_reset
mutant "on the cable, a probe wipes out a byte that has come" link/wire.c \
    's/huddle_twi_status() != TWI_IDLE/false/' cable/cable_setup a_call_leaves
mutant "on the cable, the older board gives way" cable/cable_match.c \
    's/word_at(last + BODY) >/word_at(last + BODY) </' cable/cable_meeting a_board_that_has_played
mutant "on the cable, one glitch mends a spoiled record" cable/cable_round.c \
    's/wire_seed(agreed)/agreed/' cable/cable_waiting no_glitch
mutant "on the cable, one glitch mends the bus's record for another frame" link/bus.c \
    's/wire_seed(agreed)/agreed/' bus/faults no_glitch
mutant "on the cable, the bus's controller gives a second record for a frame" link/bus.c \
    's/bus->arrived == OWN_FRAME && /false \&\& /' bus/faults a_controller_may_be_busy
mutant "on the cable, a START waits on through a general call" link/wire.c \
    's/huddle_twi_control(TWI_GO); \/\* a START/huddle_twi_go_on(); \/*/' bus/manners a_general_call

# ---- One history. These show that the random lifecycles can fail ----

lifecycle_mutant "a player is marked gone without a vote" native/epoch.c \
    's/(n->votes | h->mine) != n->live || //'
lifecycle_mutant "entries are taken without their sender's live peers" native/receive.c \
    's/^ *huddle_epoch_part_with(h, given_up);//'
lifecycle_mutant "votes outlive the row that they were for" native/epoch.c \
    '/^void huddle_epoch_advance/,/^}/s/n->votes = 0;//'
lifecycle_mutant "nobody passes on the entries of a player who is gone" native/send.c \
    's/put_wanted(h, &writer, owed)/put_wanted(h, \&writer, owed \& h->mine)/'
lifecycle_mutant "rows are freed before everyone has them" native/stream.c \
    's/huddle_epoch_acknowledged(h, \((uint8_t)(h->ran - 1)\))/\1/'
lifecycle_mutant "repeats are left out for a newcomer who may lack the first" native/send.c \
    's/can_repeat = n->unmet == 0/can_repeat = true/'
lifecycle_mutant "a dropped device is not told" native/native.c \
    's/if (n->fate >= FATE_DROPPED)/if (false)/'
lifecycle_mutant "a prediction is written over an input that has come" session/ring.c \
    's/if (!(known & 1))/if (true)/'
lifecycle_mutant "the state is not put back before frames are repeated" state/rollback.c \
    's/huddle_game_restore(.*);//'
lifecycle_mutant "a replay leaves out restarts" state/tape_writer.c \
    's/frame->restarts ? TAPE_RESTART : TAPE_FRAME/TAPE_FRAME/'

if [ "$last_seed" != 0 ]; then
    verdict=$(lifecycle_violation "$last_seed")
    [ -z "$verdict" ] || complain "the real source fails too: $verdict"
fi
[ "$tried" != 0 ] || complain "no mutant is described as \"$only\""
[ "$failures" = 0 ] && echo "All $tried mutants were noticed"
