/* The native protocol as a source: setting up, the poll, and the caller's requests. */
#include "native.h"

#define ASK_EARLY_MS 8
#define QUIET_MAX_MS 64

/* ---- The poll ---- */

static void keep_time(huddle_native_t *n, uint8_t elapsed_ms) {
    n->awake_ms = (uint16_t)(n->awake_ms + elapsed_ms);
    n->since_sent_ms = add_saturating(n->since_sent_ms, elapsed_ms);
    n->since_asked_ms = add_saturating(n->since_asked_ms, elapsed_ms);
}

static void go_solo(huddle_t *h) {
    const huddle_native_t *n = &h->native;
    if (n->fate >= FATE_DROPPED) {
        if (n->admission && n->admission->comes_back(h))
            return;
        huddle_raise_about(h, HUDDLE_EVENT_DROPPED, (huddle_reason_t)n->fate_reason, NULL, 0);
    }
    huddle_go_solo(h);
}

/* A device that yields first tells the rest of its part, as it leaves. */
static void meet_fate(huddle_t *h) {
    huddle_native_t *n = &h->native;
    if (n->fate == FATE_LOBBY) {
        huddle_lobby_enter(h);
    } else if (n->admission && n->admission->is_entering) {
        n->admission->host->take_back(h, HUDDLE_REASON_NONE);
    } else if (n->fate == FATE_YIELDS) {
        n->fate_reason = HUDDLE_REASON_SPLIT;
        huddle_set_leaving(h, true);
    } else if (n->fate == FATE_DROPPED) {
        n->fate_reason =
            huddle_liveness_was_kicked(h) ? HUDDLE_REASON_KICKED : HUDDLE_REASON_SILENT;
        go_solo(h);
    }
}

static void run_until_match(huddle_t *h) {
    huddle_native_t *n = &h->native;
    if (n->stage == STAGE_FORMING) {
        if (!huddle_stream_offer(h, NULL))
            return;
        n->stage = STAGE_FORMED;
        huddle_party_begin(h);
        if (!n->run_party)
            huddle_match_load(h, 0, 0);
    }
    /* The only match begins once the party has formed everywhere: a game may now stop to load. */
    if (n->run_party)
        n->run_party(h);
    else if (huddle_epoch_acknowledged(h, (uint8_t)(h->ran + 1)) != h->ran)
        huddle_match_begin(h);
}

static void poll_stream(huddle_t *h, uint8_t elapsed_ms) {
    huddle_native_t *n = &h->native;
    huddle_liveness_poll(h, elapsed_ms);
    if (n->fate != FATE_NONE)
        return;
    huddle_epoch_decide(h);
    if (h->phase != PHASE_PLAYING)
        run_until_match(h);
    huddle_pace_speak(h);
    if (n->epoch.old_tag.roster != 0)
        huddle_parts_send_beacon(h);
}

static void poll(huddle_t *h, uint8_t elapsed_ms) {
    huddle_native_t *n = &h->native;
    keep_time(n, elapsed_ms);
    huddle_steer_poll(h, elapsed_ms);
    if (n->stage == STAGE_OPENED) {
        n->opened_ms = h->now_ms;
        huddle_lobby_enter(h);
    }
    if (n->stage == STAGE_LOBBY)
        huddle_lobby_age(h);
    if (n->admission)
        n->admission->tick(h, elapsed_ms);
    if (h->leaving && !huddle_leave_lingers(h, elapsed_ms)) {
        if (huddle_leave_says_farewell(h))
            go_solo(h);
        return;
    }

    huddle_datagram_t datagram;
    for (uint8_t left = DATAGRAMS_PER_POLL;
         left != 0 && n->fate == FATE_NONE && h->link->receive(h->link, h->now_ms, &datagram);
         left--)
        huddle_receive(h, &datagram);
    if (n->stage == STAGE_LOBBY)
        huddle_lobby_poll(h, elapsed_ms);
    if (n->stage != STAGE_LOBBY && n->fate == FATE_NONE)
        poll_stream(h, elapsed_ms);
    if (n->fate != FATE_NONE)
        meet_fate(h);
}

/* With one match, an exit does nothing but outrank a restart. */
static bool confirm(huddle_t *h) {
    uint8_t action = huddle_stream_run(h);
    if (action == ACTION_EXIT && h->launches) {
        huddle_match_end(h);
        return false;
    }
    huddle_frame_confirm(h, action == ACTION_RESTART);
    return true;
}

/* ---- Requests and queries ---- */

static void open_lobby(huddle_t *h) {
    huddle_native_t *n = &h->native;
    n->stage = STAGE_OPENED;
    n->fate = FATE_NONE;
    n->farewells = 0;
    n->sending = COMMAND_NONE;
    n->held_up_ms = n->lingered_ms = 0;
    n->intro_tail.age = n->intro_tail.place.ticket = 0;
    huddle_lobby_begin(h);
}

/* A player's silence holds up others in turn, who are not to blame. */
static huddle_mask_t waiting_for(const huddle_t *h) {
    const huddle_native_t *n = &h->native;
    huddle_mask_t players = 0;
    if (n->stage <= STAGE_LOBBY) {
        for (uint8_t player = 0; player < h->players; player++)
            if (huddle_lobby_reason(h, player) != HUDDLE_REASON_NONE)
                players |= player_bit(player);
        return players;
    }
    players = huddle_stream_blockers(h);
    huddle_mask_t silent = n->liveness.lost != 0 ? n->liveness.lost : n->liveness.silent;
    huddle_mask_t lost = (silent & n->live) | without(players, n->live);
    if (players != 0 && lost != 0)
        players = lost;
    return players & h->seated;
}

static huddle_result_t allowed_if(bool condition) {
    return condition ? HUDDLE_OK : HUDDLE_ERROR_STATE;
}

static huddle_result_t request(huddle_t *h, uint8_t what, uint16_t value) {
    huddle_native_t *n = &h->native;
    switch (what) {
    case REQUEST_OPEN:
        open_lobby(h);
        return HUDDLE_OK;
    case REQUEST_UNCONFIRM:
        return allowed_if(n->stage != STAGE_FORMING);
    case REQUEST_LAUNCH:
        send_record(n, COMMAND_LAUNCH);
        return HUDDLE_OK;
    case REQUEST_STASH:
        return allowed_if(n->sending != COMMAND_LOADED || n->record_at <= WORD_SIZE);
    case REQUEST_COMMAND:
        return allowed_if(huddle_stream_queue(h, (uint8_t)(value >> 8), (uint8_t)value));
    default:
        if ((n->aside[0] & value >> 8) != (uint8_t)value)
            return HUDDLE_ERROR_STATE;
        n->aside[0] = n->aside[1] = 0;
        return HUDDLE_OK;
    }
}

static uint16_t query(const huddle_t *h, uint8_t what, uint8_t player) {
    const huddle_native_t *n = &h->native;
    (void)player;
    switch (what) {
    case QUERY_WAITING_FOR:
        return waiting_for(h);
    case QUERY_CONFIRMED:
        return (uint8_t)(n->confirmed - h->ran);
    case QUERY_OFFERED:
        return (uint8_t)(n->made - h->ran);
    default:
        if (n->fate == FATE_DROPPED)
            return UINT8_MAX; /* that it has no live peers left settles nothing */
        return n->stage == STAGE_FORMED ? (uint8_t)(h->ran - huddle_epoch_acknowledged(h, h->ran))
                                        : 0;
    }
}

const huddle_source_t huddle_native_source = {poll, huddle_stream_offer, confirm, request, query};

/* ---- Setting up ---- */

huddle_result_t huddle_native_set_up(huddle_t *h, const huddle_config_t *config, uint8_t *storage,
                                     size_t storage_size, void (*run_party)(huddle_t *h)) {
    huddle_result_t result =
        huddle_set_up(h, config, storage, storage_size, &huddle_native_source, run_party != NULL);
    if (result != HUDDLE_OK)
        return result;
    huddle_native_t *n = &h->native;
    uint8_t *after_ring = h->ring + (size_t)h->depth * h->slot_size;
    n->peers = (huddle_peer_t *)(void *)(after_ring + (uintptr_t)after_ring % 2);
    n->run_party = run_party;
    n->quiet_ms = at_most(h->timeout_ms / 16, QUIET_MAX_MS);
    int16_t early = (int16_t)(h->link && h->link->seldom_loses ? 0 : ASK_EARLY_MS * h->fps);
    n->ask_credit = (int16_t)(early < FRAME_CREDIT / 2 ? FRAME_CREDIT - early : FRAME_CREDIT / 2);
    huddle_identity_set(h, config);
    return HUDDLE_OK;
}

huddle_result_t huddle_start(huddle_t *h, const huddle_config_t *config, uint8_t *storage,
                             size_t storage_size) {
    huddle_result_t result = huddle_native_set_up(h, config, storage, storage_size, NULL);
    if (result == HUDDLE_OK)
        result = huddle_open_lobby(h);
    return result == HUDDLE_OK ? huddle_confirm(h, config->players) : result;
}
