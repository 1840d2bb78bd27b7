/* Listing rooms. An Intro has only hashes, so a device that hears one asks its sender for a card.
 */
#include "../huddle_rooms.h"

#include "../session/names.h"
#include "admission.h"

/* Intros are answered with an ask for the first part of each period. */
#define PERIOD_MS 1000
#define ASKING_MS 300
#define ASKS_PER_PERIOD 96

/* A party rations its answers, and lobbies say HELLO too, so it takes many to be sure of one. A
 * lobby answers them all, and is asked for a shorter time. */
#define HELLO_MS 19
#define ASKING_LOBBIES_MS 120

/* Besides the session's own, which may be in step with another lobby's. Every player may be
 * looking, so they are fewer. */
#define LOBBY_HELLO_MS 67

#define FORGOTTEN_MS 4000

/* An ask is padded to the size of the largest card, so that nobody gains by forging one. */
#define ASK_KIND 0x32
#define CARD_KIND 0x33

/* The room, the game and the player follow, each as a list of bytes. */
typedef struct card_head {
    uint8_t kind, state, players, seats, marks[4];
    uint8_t game_hash[WIDE_HASH_SIZE], party[WORD_SIZE]; /* the latter is 0 in a lobby */
} card_head_t;

static huddle_rooms_t *rooms_of(huddle_link_t *link) {
    return (huddle_rooms_t *)link;
}

static bool rooms_send(huddle_link_t *link, const uint8_t *to, const uint8_t *data, uint8_t size) {
    huddle_link_t *inner = rooms_of(link)->inner;
    bool taken = inner->send(inner, to, data, size);
    link->unsent = inner->unsent;
    return taken;
}

/* ---- Being listed ---- */

static card_head_t describe(const huddle_rooms_t *rooms) {
    const huddle_t *h = rooms->h;
    card_head_t head = {CARD_KIND, HUDDLE_ROOM_OPEN, h->players, h->lobby_seats, {0}, {0}, {0}};
    memcpy(head.marks, rooms->marks, sizeof head.marks);
    memcpy(head.game_hash, rooms->game_hash, sizeof head.game_hash);
    if (h->native.stage == STAGE_LOBBY) {
        if (head.players >= head.seats)
            head.state = HUDDLE_ROOM_FULL;
        return head;
    }
    huddle_mask_t open = h->native.admission ? huddle_away_open_seats(h) : 0;
    memcpy(head.party, h->native.intro.roster, WORD_SIZE);
    head.players = count_of(h->present);
    head.seats = count_of(open | h->present);
    head.state = open == 0                        ? HUDDLE_ROOM_CLOSED
                 : without(open, h->present) == 0 ? HUDDLE_ROOM_FULL
                                                  : HUDDLE_ROOM_JOINABLE;
    return head;
}

static void put_text(postcard_writer_t *writer, const char *text, uint8_t most) {
    uint8_t size = 0;
    while (size < most && text[size] != '\0')
        size++;
    huddle_put_bytes(writer, (postcard_bytes_t){(const uint8_t *)text, size});
}

static void send_card(huddle_rooms_t *rooms, const uint8_t *to) {
    const huddle_t *h = rooms->h;
    if (!h || h->source != &huddle_native_source || h->leaving ||
        (h->native.stage != STAGE_LOBBY && h->native.stage != STAGE_FORMED))
        return;
    uint8_t data[HUDDLE_ROOMS_MTU_MIN], first = 0;
    char player[HUDDLE_NAME_MAX + 1];
    while (first < h->me && !(h->present & player_bit(first)))
        first++;
    card_head_t head = describe(rooms);
    postcard_writer_t writer = {data, sizeof data, false};
    huddle_put_array(&writer, (const uint8_t *)&head, sizeof head);
    put_text(&writer, rooms->room, HUDDLE_ROOM_NAME_MAX);
    put_text(&writer, rooms->title ? rooms->title : rooms->game, HUDDLE_ROOM_GAME_MAX);
    put_text(&writer, huddle_name(h, first, player), HUDDLE_NAME_MAX);
    rooms_send(&rooms->link, to, data, (uint8_t)(sizeof data - writer.left));
}

/* ---- Looking ---- */

static bool is_asking(const huddle_rooms_t *rooms, uint16_t for_ms) {
    return rooms->capacity != 0 && (uint16_t)(rooms->now_ms - rooms->asked_ms) < for_ms;
}

static void ask(huddle_rooms_t *rooms, const uint8_t *to) {
    const uint8_t data[HUDDLE_ROOMS_MTU_MIN] = {ASK_KIND};
    if (rooms->link.unsent != 0 || rooms->asks == ASKS_PER_PERIOD)
        return;
    rooms->asks++;
    rooms_send(&rooms->link, to, data, sizeof data);
}

/* A party takes the place of the lobby that it was. */
static bool is_same_room(const huddle_room_t *known, const huddle_room_t *room) {
    static const uint8_t in_lobby[WORD_SIZE];
    const uint8_t *party = known->identity + WIDE_HASH_SIZE;
    return memcmp(known->identity, room->identity, WIDE_HASH_SIZE) == 0 &&
           strcmp(known->name, room->name) == 0 &&
           (memcmp(party, room->identity + WIDE_HASH_SIZE, WORD_SIZE) == 0 ||
            (memcmp(party, in_lobby, WORD_SIZE) == 0 && strcmp(known->player, room->player) == 0));
}

/* NULL if it is new, and the list is full. */
static huddle_room_t *place_for(huddle_rooms_t *rooms, const huddle_room_t *room) {
    for (huddle_room_t *known = rooms->list; known != rooms->list + rooms->count; known++)
        if (is_same_room(known, room))
            return known;
    return rooms->count != rooms->capacity ? &rooms->list[rooms->count++] : NULL;
}

/* False if it is no card. */
static bool take_card(huddle_rooms_t *rooms, postcard_reader_t reader, const uint8_t *from) {
    const card_head_t *head = (const card_head_t *)huddle_get_array(&reader, sizeof *head);
    postcard_bytes_t name = huddle_get_bytes(&reader, HUDDLE_ROOM_NAME_MAX);
    postcard_bytes_t game = huddle_get_bytes(&reader, HUDDLE_ROOM_GAME_MAX);
    postcard_bytes_t player = huddle_get_bytes(&reader, HUDDLE_NAME_MAX);
    if (!head || reader.failed || head->kind != CARD_KIND || head->state > HUDDLE_ROOM_CLOSED ||
        head->players > 16 || head->seats > 16)
        return false;
    if (rooms->capacity == 0)
        return true;
    bool is_our_game = memcmp(head->game_hash, rooms->game_hash, sizeof head->game_hash) == 0;
    huddle_room_t room = {.players = head->players,
                          .seats = head->seats,
                          .state = is_our_game ? (huddle_room_state_t)head->state
                                               : HUDDLE_ROOM_OTHER_GAME,
                          .heard_ms = rooms->now_ms};
    memcpy(room.identity, head->game_hash, WIDE_HASH_SIZE);
    memcpy(room.identity + WIDE_HASH_SIZE, head->party, WORD_SIZE);
    room.is_own = rooms->h && rooms->h->online && huddle_state(rooms->h) > HUDDLE_LOBBY &&
                  memcmp(head->party, rooms->h->native.intro.roster, WORD_SIZE) == 0;
    if (from)
        memcpy(room.address, from, at_most(rooms->link.address_size, sizeof room.address));
    memcpy(room.marks, head->marks, sizeof room.marks);
    memcpy(room.name, name.at, name.size);
    huddle_printable(room.label, name.at, name.size);
    huddle_printable(room.game, game.at, game.size);
    huddle_printable(room.player, player.at, player.size);
    huddle_room_t *place = place_for(rooms, &room);
    if (place)
        *place = room;
    return true;
}

static void keep_time(huddle_rooms_t *rooms, uint16_t now_ms) {
    uint8_t count = 0;
    rooms->now_ms = now_ms;
    for (uint8_t at = 0; at < rooms->count; at++)
        if ((uint16_t)(now_ms - rooms->list[at].heard_ms) < FORGOTTEN_MS && count++ != at)
            rooms->list[count - 1] = rooms->list[at];
    rooms->count = count;
}

static void search(huddle_rooms_t *rooms) {
    huddle_link_t *inner = rooms->inner;
    if ((uint16_t)(rooms->now_ms - rooms->asked_ms) >= PERIOD_MS || rooms->is_new_search) {
        rooms->is_new_search = false;
        rooms->asked_ms = rooms->now_ms;
        rooms->advertised_ms = (uint16_t)(rooms->now_ms - LOBBY_HELLO_MS); /* so one is due */
        rooms->asks = 0;
        if (!inner->advertise)
            ask(rooms, NULL);
    }
    bool is_in_lobby = rooms->h && huddle_state(rooms->h) == HUDDLE_LOBBY;
    uint16_t quiet_ms = (uint16_t)(rooms->now_ms - rooms->advertised_ms);
    if (inner->advertise && is_asking(rooms, ASKING_MS) &&
        quiet_ms >= (is_in_lobby ? LOBBY_HELLO_MS : HELLO_MS)) {
        rooms->advertised_ms = rooms->now_ms;
        inner->advertise(inner);
    }
}

/* ---- The link ---- */

/* True if it is not for the session. */
static bool take(huddle_rooms_t *rooms, const huddle_datagram_t *datagram) {
    postcard_reader_t reader = {datagram->data, datagram->size, false};
    introduction_t other;
    if (datagram->size == HUDDLE_ROOMS_MTU_MIN && datagram->data[0] == ASK_KIND) {
        send_card(rooms, datagram->from);
        return true;
    }
    if (rooms->inner->advertise && get_intro(reader, &other) && other.tail &&
        is_asking(rooms, other.intro->head & INTRO_CLOSED ? ASKING_MS : ASKING_LOBBIES_MS))
        ask(rooms, datagram->from);
    return datagram->size != 0 && datagram->data[0] == CARD_KIND &&
           take_card(rooms, reader, datagram->from);
}

static bool rooms_receive(huddle_link_t *link, uint16_t now_ms, huddle_datagram_t *datagram) {
    huddle_rooms_t *rooms = rooms_of(link);
    keep_time(rooms, now_ms);
    if (rooms->capacity != 0)
        search(rooms);
    for (uint8_t left = DATAGRAMS_PER_POLL; left != 0; left--) {
        bool has_one = rooms->inner->receive(rooms->inner, now_ms, datagram);
        link->unsent = rooms->inner->unsent;
        if (!has_one || !take(rooms, datagram))
            return has_one;
    }
    return false;
}

static bool rooms_start(huddle_link_t *link) {
    huddle_link_t *inner = rooms_of(link)->inner;
    bool has_started = !inner->start || inner->start(inner);
    link->address = inner->address;
    link->entropy = inner->entropy;
    return has_started;
}

static void rooms_stop(huddle_link_t *link) {
    huddle_link_t *inner = rooms_of(link)->inner;
    rooms_of(link)->count = 0;
    if (inner->stop)
        inner->stop(inner);
}

static void rooms_advertise(huddle_link_t *link) {
    rooms_of(link)->inner->advertise(rooms_of(link)->inner);
}

static void rooms_keep(huddle_link_t *link, const uint8_t *address) {
    rooms_of(link)->inner->keep(rooms_of(link)->inner, address);
}

huddle_result_t huddle_rooms_init(huddle_rooms_t *rooms, huddle_link_t *inner, const huddle_t *h,
                                  const char *room, const char *game) {
    if (!rooms || (room && strlen(room) > HUDDLE_ROOM_NAME_MAX))
        return HUDDLE_ERROR_RANGE;
    if (!inner || inner->mtu < HUDDLE_ROOMS_MTU_MIN)
        return HUDDLE_ERROR_LINK;
    *rooms = (huddle_rooms_t){.link = {.start = rooms_start,
                                       .stop = rooms_stop,
                                       .send = rooms_send,
                                       .receive = rooms_receive,
                                       .advertise = inner->advertise ? rooms_advertise : NULL,
                                       .keep = inner->keep ? rooms_keep : NULL,
                                       .address = inner->address,
                                       .address_size = inner->address_size,
                                       .mtu = inner->mtu,
                                       .seldom_loses = inner->seldom_loses,
                                       .spare_rate = inner->spare_rate,
                                       .entropy = inner->entropy},
                              .inner = inner,
                              .h = h,
                              .room = room ? room : "",
                              .game = game ? game : ""};
    huddle_wide_hash_begin(rooms->game_hash);
    huddle_wide_hash(rooms->game_hash, rooms->game, strlen(rooms->game));
    return HUDDLE_OK;
}

void huddle_rooms_look(huddle_rooms_t *rooms, huddle_room_t *list, uint8_t capacity) {
    rooms->list = list;
    rooms->capacity = list ? capacity : 0;
    rooms->count = 0;
    rooms->is_new_search = true;
}

void huddle_rooms_poll(huddle_rooms_t *rooms, uint32_t now_ms) {
    huddle_datagram_t unwanted;
    uint8_t left = DATAGRAMS_PER_POLL;
    while (left != 0 && rooms_receive(&rooms->link, (uint16_t)now_ms, &unwanted))
        left--;
}
