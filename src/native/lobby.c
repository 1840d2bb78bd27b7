/* Agreeing on a roster.
 *
 * Each device tells all which roster it sees, as a hash, and closes it once all who are on it are
 * ready and name the same one. That alone can race with a newcomer, so closing is tentative: the
 * hash also names the stream, whose first row cannot be confirmed unless every member closed the
 * same roster. If it is not, the device comes back here. */
#include "native.h"

/* For how long bystanders may hold up those who are ready. */
#define PATIENCE_MS 20000

#define AGE_UNIT_MS 32

/* Equal ages can differ by one unit. */
#define AGE_GAP 2

void huddle_lobby_enter(huddle_t *h) {
    huddle_native_t *n = &h->native;
    n->stage = STAGE_LOBBY;
    n->fate = FATE_NONE;
    n->intro.head = INTRO_KIND;
    huddle_draw(h, n->intro.id);
    huddle_roster_reset(h);
}

/* Forms the first epoch. With no launch to draw seeds at, a player's seed is its id. */
static ONE_COPY void close_roster(huddle_t *h) {
    huddle_native_t *n = &h->native;
    huddle_epoch_t epoch = {.members = h->seated, .tag = {little16(n->intro.roster), h->seated}};
    memcpy(epoch.hash, n->intro.roster, WORD_SIZE);
    for (uint8_t player = 0; player < h->players; player++) {
        huddle_seat_write(h, player, SEAT_SEED, n->peers[player].id, WORD_SIZE);
        if (huddle_roster_find(h, n->peers[player].id) != player)
            epoch.followers |= player_bit(player);
    }
    huddle_ring_begin(h, n->intro.roster[2], false);
    huddle_stream_begin(h, little16(n->intro.roster + 2), &epoch);
    huddle_dice_seed(h, n->intro.roster);
    n->stage = STAGE_FORMING;

    /* On a chip that starts alike each time, only this differs from one power-on to the next. */
    if (!h->launches)
        huddle_stream_queue(h, brings_state(n) ? COMMAND_BRING : COMMAND_STIR, (uint8_t)h->now_ms);
}

/* The others' seats for which these flags are as `wanted`. */
static ONE_COPY huddle_mask_t seats_with(const huddle_t *h, uint8_t flags, uint8_t wanted) {
    huddle_mask_t seats = 0;
    for (uint8_t player = 0; player < h->players; player++)
        if ((h->native.peers[player].flags & flags) == wanted)
            seats |= player_bit(player);
    return without(seats, h->mine);
}

static bool all_are(const huddle_t *h, uint8_t flags) {
    return (seats_with(h, flags, flags) | h->mine) == h->seated;
}

static bool has_quorum(const huddle_t *h, huddle_mask_t seats) {
    return h->quorum != 0 && seats != h->mine && count_of(seats) >= h->quorum;
}

/* ---- Bystanders: those who have not confirmed, or hear nobody ---- */

static bool is_out_of_patience(const huddle_t *h) {
    return h->native.held_up_ms >= PATIENCE_MS;
}

static huddle_mask_t bystanders(const huddle_t *h) {
    return without(h->seated, h->mine | seats_with(h, PEER_WILLING | PEER_LONELY, PEER_WILLING));
}

static bool can_do_without_bystanders(const huddle_t *h) {
    return is_out_of_patience(h) && has_quorum(h, without(h->seated, bystanders(h)));
}

/* ---- Meeting ---- */

static uint8_t seats_wanted_by(const huddle_intro_t *intro) {
    return (uint8_t)(((intro->seats & SEATS_LOCAL) >> SEATS_LOCAL_SHIFT) + 1);
}

/* Until a full roster is agreed, the first to come get the seats, so that all devices come to the
 * same choice. After that a newcomer disturbs nobody, or only bystanders. */
static huddle_mask_t seats_open_to(const huddle_t *h, const introduction_t *other) {
    huddle_mask_t seats = is_out_of_patience(h) ? bystanders(h) : 0;
    if (seats != 0 || all_are(h, PEER_AGREES))
        return seats;
    EACH_SEAT(player, without(h->seated, h->mine))
        if (huddle_roster_is_later(&h->native.peers[player], other->tail->place.ticket,
                                   other->intro->id))
            seats |= player_bit(player);
    return seats;
}

static bool make_room(huddle_t *h, const introduction_t *other) {
    uint8_t wanted = seats_wanted_by(other->intro);
    bool is_bystander = (other->intro->seats & (SEATS_WILLING | SEATS_LONELY)) != SEATS_WILLING;
    if (is_bystander && can_do_without_bystanders(h))
        return false;
    while (h->players + wanted > h->lobby_seats) {
        huddle_mask_t open = is_bystander && is_out_of_patience(h) ? 0 : seats_open_to(h, other);
        if (h->players + wanted > h->lobby_seats + count_of(open))
            return false;
        uint8_t last = 0;
        while ((open >>= 1) != 0)
            last++;
        huddle_roster_remove(h, huddle_roster_seats_of(h, last));
    }
    return true;
}

/* An age is stale by the time it is read, so of two devices at most one gives way. Close ages
 * compare now one way and now another, and a late change of order would undo a roster that others
 * have closed. So an Intro with no new member or ticket must show a wider gap. */
static void queue_behind(huddle_t *h, const huddle_intro_tail_t *other, bool is_news) {
    huddle_intro_tail_t *own = &h->native.intro_tail;
    if (other->age >= own->age + (is_news ? AGE_GAP : AGE_GAP + 1) &&
        other->place.ticket >= own->place.ticket && other->place.ticket != UINT8_MAX) {
        own->place.ticket = (uint8_t)(other->place.ticket + 1);
        huddle_roster_set_ticket(h, h->me, own->place.ticket);
    }
}

static ONE_COPY bool names_our_roster(const huddle_t *h, const huddle_intro_t *intro) {
    return memcmp(intro->roster, h->native.intro.roster, WORD_SIZE) == 0;
}

/* Such an Intro may be stale, but it does not say that this device has no seat. */
static bool names_a_roster_with_us(const huddle_t *h, const huddle_intro_t *intro) {
    return memcmp(intro->roster, h->native.told_rosters[0], WORD_SIZE) == 0 ||
           memcmp(intro->roster, h->native.told_rosters[1], WORD_SIZE) == 0;
}

static void note_intro(huddle_t *h, const introduction_t *other) {
    const huddle_intro_t *intro = other->intro;
    uint8_t flags =
        (uint8_t)((intro->head & INTRO_READY) | (intro->seats & (SEATS_WILLING | SEATS_LONELY)));
    if (names_our_roster(h, intro))
        flags |= PEER_AGREES;
    if (other->name_size == intro->name_size || other->name_size >= h->name_size)
        flags |= PEER_NAMED;
    EACH_SEAT(player, huddle_roster_seats_of(h, huddle_roster_find(h, intro->id))) {
        huddle_peer_t *peer = &h->native.peers[player];
        /* The start of a name must not replace the whole. */
        if ((flags & PEER_NAMED) || !(peer->flags & PEER_NAMED))
            huddle_seat_set_name(h, player, other->name, other->name_size);
        peer->flags = (uint8_t)((peer->flags & PEER_NAMED) | flags);
        peer->heard_ms = h->native.awake_ms;
    }
}

/* False if it has no place on our roster. */
static bool is_eligible(huddle_t *h, const introduction_t *other, bool is_seated) {
    const huddle_intro_t *intro = other->intro;

    /* With too few seats it could never agree, and would hold everyone up. */
    uint8_t most = (uint8_t)((intro->seats & SEATS_MOST) + 1);
    if (most < h->lobby_seats && most < h->players + (is_seated ? 0 : seats_wanted_by(intro))) {
        huddle_raise_about(h, HUDDLE_EVENT_MISMATCH, HUDDLE_REASON_SEATS, other->name,
                           other->name_size);
        return false;
    }
    if ((intro->head & (INTRO_FULL | INTRO_CLOSED)) && !names_a_roster_with_us(h, intro))
        huddle_raise_about(h, HUDDLE_EVENT_FULL, HUDDLE_REASON_NONE, other->name, other->name_size);
    return !(intro->head & (INTRO_CLOSED | INTRO_LEAVING));
}

static void meet(huddle_t *h, const introduction_t *other, const uint8_t *from) {
    const huddle_intro_t *intro = other->intro;
    uint8_t player = huddle_roster_find(h, intro->id);
    if (player == h->me) {
        huddle_lobby_enter(h); /* another device drew our id */
    } else if ((intro->head & INTRO_CLOSED) && names_our_roster(h, intro)) {
        close_roster(h); /* it saw us all confirm this one */
    } else if (!is_eligible(h, other, player != NOBODY)) {
        if (player != NOBODY)
            huddle_roster_remove(h, huddle_roster_seats_of(h, player));
    } else {
        bool is_news = true;
        if (player != NOBODY)
            is_news = huddle_roster_set_ticket(h, player, other->tail->place.ticket);
        else if (make_room(h, other))
            huddle_roster_add(h, intro->id, other->tail->place, seats_wanted_by(intro));
        else
            return;
        queue_behind(h, other->tail, is_news);
        note_intro(h, other);
        huddle_link_keep(h, from);
    }
}

bool huddle_lobby_receive(huddle_t *h, const introduction_t *other, const uint8_t *from) {
    if (!is_of_our_room(h, other))
        return false;
    if (h->native.stage != STAGE_LOBBY)
        return !(other->intro->head & (INTRO_CLOSED | INTRO_LEAVING)) &&
               huddle_lobby_answer(h, from);
    huddle_reason_t reason = huddle_identity_compare(h, other);
    if (reason != HUDDLE_REASON_NONE) {
        huddle_raise_about(h, HUDDLE_EVENT_MISMATCH, reason, other->name, other->name_size);
        return false;
    }
    meet(h, other, from);
    return true;
}

bool huddle_lobby_take_name(huddle_t *h, const name_head_t *head, postcard_reader_t name) {
    uint8_t first = h->native.stage == STAGE_LOBBY ? huddle_roster_find(h, head->id) : NOBODY;
    if (first == NOBODY || first == h->me)
        return false;
    EACH_SEAT(player, huddle_roster_seats_of(h, first)) {
        huddle_seat_set_name(h, player, name.at, name.left);
        h->native.peers[player].flags |= PEER_NAMED;
    }
    return true;
}

bool huddle_lobby_answer(huddle_t *h, const uint8_t *to) {
    if (!huddle_may_answer(h))
        return false;
    huddle_send_intro(h, to);
    return true;
}

/* ---- The poll ---- */

/* By the clock itself, or a device that stalled would look younger than it is. */
void huddle_lobby_age(huddle_t *h) {
    huddle_native_t *n = &h->native;
    if (n->intro_tail.age != UINT8_MAX)
        n->intro_tail.age = at_most((uint16_t)(h->now_ms - n->opened_ms) / AGE_UNIT_MS, UINT8_MAX);
}

static void keep_time(huddle_t *h, uint8_t elapsed_ms) {
    huddle_native_t *n = &h->native;
    if (h->quorum == 0 || h->seated == h->mine)
        n->held_up_ms = 0;
    else if (has_quorum(h, h->seated))
        n->held_up_ms = longer_ms(n->held_up_ms, elapsed_ms);

    huddle_mask_t gone = can_do_without_bystanders(h) ? bystanders(h) : 0;
    EACH_SEAT(player, without(h->seated, h->mine))
        if ((uint16_t)(n->awake_ms - n->peers[player].heard_ms) > LOBBY_TIMEOUT_MS)
            gone |= player_bit(player);
    if (gone != 0)
        huddle_roster_remove(h, gone);
}

static void introduce(huddle_t *h) {
    huddle_native_t *n = &h->native;
    n->since_sent_ms = 0;
    if (h->link->advertise)
        h->link->advertise(h->link);
    /* By turns, since a link may have room for only one. */
    n->intro_went = !n->intro_went || !huddle_name_overflows(h);
    if (n->intro_went)
        huddle_send_intro(h, NULL);
    else
        huddle_send_name(h);
}

void huddle_lobby_poll(huddle_t *h, uint8_t elapsed_ms) {
    huddle_native_t *n = &h->native;
    keep_time(h, elapsed_ms);
    n->intro.head = INTRO_KIND;
    if (h->players == h->lobby_seats && all_are(h, PEER_AGREES))
        n->intro.head |= INTRO_FULL;
    if (has_quorum(h, h->seated) && all_are(h, PEER_NAMED))
        n->intro.head |= INTRO_READY;
    if ((n->intro.head & INTRO_READY) && all_are(h, PEER_READY | PEER_AGREES))
        close_roster(h);
    else if (n->since_sent_ms >= INTRO_MS)
        introduce(h);
}

huddle_reason_t huddle_lobby_reason(const huddle_t *h, uint8_t player) {
    if (h->mine & player_bit(player))
        return has_quorum(h, h->seated) ? HUDDLE_REASON_NONE : HUDDLE_REASON_UNCONFIRMED;
    uint8_t flags = h->native.peers[player].flags;
    if ((flags & PEER_WILLING) && !(flags & PEER_AGREES))
        return flags & PEER_LONELY ? HUDDLE_REASON_DEAF : HUDDLE_REASON_OTHER_ROSTER;
    return flags & PEER_READY ? HUDDLE_REASON_NONE : HUDDLE_REASON_UNCONFIRMED;
}
