/* Optional: lists the rooms within reach, and lets others list this one.
 *
 *     static huddle_rooms_t rooms;
 *     static huddle_room_t heard[8];
 *     huddle_rooms_init(&rooms, config.link, &h, config.room, config.game);
 *     config.link = &rooms.link;
 *     huddle_rooms_look(&rooms, heard, 8);
 *
 * It is a link around another. A device without one is not listed. Put it around a private room,
 * and only those who have the key are told. */
#ifndef HUDDLE_ROOMS_H
#define HUDDLE_ROOMS_H

#include "huddle.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HUDDLE_ROOM_NAME_MAX 64
#define HUDDLE_ROOM_GAME_MAX 32 /* that are shown; all of it is compared */
#define HUDDLE_ROOMS_MTU_MIN 136

typedef enum huddle_room_state {
    HUDDLE_ROOM_OPEN,     /* a lobby with a free seat: huddle_open_lobby enters it */
    HUDDLE_ROOM_JOINABLE, /* a party with a free seat: huddle_join enters it */
    HUDDLE_ROOM_FULL,
    HUDDLE_ROOM_CLOSED,    /* a party that takes no joiners */
    HUDDLE_ROOM_OTHER_GAME /* its config.game is not this device's */
} huddle_room_state_t;

/* A lobby or a party. One name may have several. */
typedef struct huddle_room {
    huddle_room_state_t state;
    char name[HUDDLE_ROOM_NAME_MAX + 1]; /* for config.room; a stranger's bytes, so show `label` */

    /* These are printable. */
    char label[HUDDLE_ROOM_NAME_MAX + 1];
    char game[HUDDLE_ROOM_GAME_MAX + 1]; /* its title, or else its config.game */
    char player[HUDDLE_NAME_MAX + 1];    /* the first who is present */

    bool is_own; /* this device is in that party */
    uint8_t players, seats;
    uint8_t marks[4];    /* those of its huddle_rooms_t */
    uint8_t address[23]; /* on the link, as far as it fits, of the device that told of it last */

    /* Private. */
    uint16_t heard_ms;
    uint8_t identity[12];
} huddle_room_t;

typedef struct huddle_rooms {
    huddle_link_t link;

    /* Set it at any time, to be shown in place of config.game; NULL for none. */
    const char *title;

    /* The program's own, and 0 at first. Short hashes of the parts of config.game let another
     * device say which of them differs. */
    uint8_t marks[4];

    /* The rooms in the list, in the order in which they were found. Polls change it. */
    uint8_t count;

    /* Private. */
    uint8_t capacity, asks, game_hash[8];
    bool is_new_search;
    uint16_t now_ms, asked_ms, advertised_ms;
    huddle_link_t *inner;
    const huddle_t *h;
    const char *room, *game;
    huddle_room_t *list;
} huddle_rooms_t;

/* `room` and `game` are those of the config, and must last. `h` is the session that will use the
 * link, or NULL to only look. HUDDLE_ERROR_RANGE if the room's name is longer than
 * HUDDLE_ROOM_NAME_MAX bytes, and HUDDLE_ERROR_LINK if the MTU is under HUDDLE_ROOMS_MTU_MIN. */
huddle_result_t huddle_rooms_init(huddle_rooms_t *rooms, huddle_link_t *inner, const huddle_t *h,
                                  const char *room, const char *game);

/* From now on keeps up to `capacity` rooms in `list`, while the link is on. This device's own is
 * among them, if others are in it. A room is asked once a second, and is dropped after 4 s of
 * silence. A capacity of 0 ends that, as a match should: looking is more traffic. Poll at least
 * once a frame meanwhile, or a match that is busy answering other lobbies may be missed. */
void huddle_rooms_look(huddle_rooms_t *rooms, huddle_room_t *list, uint8_t capacity);

/* To look while no session uses the link: call link.start, then this at least ten times a second,
 * and better once a frame, and then link.stop. */
void huddle_rooms_poll(huddle_rooms_t *rooms, uint32_t now_ms);

#ifdef __cplusplus
}
#endif

#endif
