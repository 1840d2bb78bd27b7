/* The program that the bus's tests run, on the host and on emulated boards. It
 * plays on the bare bus, with the core or through the front door, and reports what it sees. */
#ifndef PLAYER_H
#define PLAYER_H

#include "huddle.h"
#include "huddle_arduboy.h"
#include "huddle_bus.h"
#include "huddle_bus_link.h"
#include "huddle_door.h"

/* The session's. The default would make each emulated fault ten times as long. */
#define PLAYER_TIMEOUT_MS 1000

typedef enum way {
    LATEST,
    LOCKSTEP,
    CORE,
    CABLE
} way_t;

enum {
    NO_DOOR,
    DOOR_OPEN,
    DOOR_JOINS,
    DOOR_WATCHES
};

/* Bytes only, here and in a report, so that both sides lay them out alike. */
typedef struct settings {
    uint8_t way, players, record_size, hundreds_of_khz, entropy;
    uint8_t drawing_ms;     /* it makes no calls for this long after a frame */
    uint8_t calls_every_ms; /* 0 for as often as it can */
    uint8_t frame_ms;       /* 0 for the default */
    uint8_t looks_for_flip;
    uint8_t door; /* on the host only */

    /* For the front door, whose record_size is 2 if it is checked. */
    uint8_t fps, timeout_tenths; /* 0 for the defaults */
    uint8_t stash_size;
    char game[12];
} settings_t;

/* The only buttons that it has. */
enum {
    PLAYER_FIRE = 0x10,
    PLAYER_START = 0x20, /* through the front door, a press restarts at once */
    PLAYER_END = 0x40,
    PLAYER_DAWDLE = 0x80 /* call only every 16 ms */
};

/* What a test can have it do. All but the first two are for the front door. */
enum {
    ORDER_BUSY = 0x01, /* make no calls */
    ORDER_CLOSED = 0x02,
    ORDER_PAUSED = 0x04,
    ORDER_LOCKED = 0x08,
    ORDER_RESTART = 0x10,   /* once, after a frame */
    ORDER_STRAY = 0x20,     /* give a wrong hash of the state */
    ORDER_INCURIOUS = 0x40, /* do not ask for the status */
    ORDER_AGE = 0x80        /* once, after a frame: it has run 65,536 */
};

#define PLAYER_STASH_MAX 4

enum {
    REPORT_FRAME = 0x01, /* else only the status or those present have changed */
    REPORT_BEGINS = 0x02,
    REPORT_BAD_RECORD = 0x04, /* torn, garbled, or an absent player's is not zero */
    REPORT_FLIPPED = 0x08
};

typedef struct report {
    uint8_t flags;
    uint8_t status; /* a huddle_bus_status_t, with the core too; or a huddle_arduboy_status_t */
    uint8_t me, present;
    uint8_t firing;     /* the players whose record has PLAYER_FIRE */
    uint8_t history[4]; /* a hash of all frames since they began */

    /* For the front door. */
    uint8_t players, awaited, differing;
    uint8_t leaving; /* present, but letting frames pass */
} report_t;

typedef struct player {
    settings_t settings;
    report_t report;
    uint32_t history;
    uint16_t last_frame_ms, last_call_ms;
    uint8_t count, orders, last_orders, last_buttons;
    union {
        HUDDLE_BUS_FOR(HUDDLE_BUS_PLAYERS_MAX, HUDDLE_BUS_RECORD_MAX) bare;
        struct {
            huddle_t h;
            huddle_bus_link_t cable;
            uint8_t storage[HUDDLE_STORAGE_FOR(8, HUDDLE_INPUT_MAX, 0, 0, 8)];
            uint8_t inbox[255];
        } core;
        struct {
            HUDDLE_ARDUBOY_FOR(HUDDLE_ARDUBOY_PLAYERS_MAX) room;
            huddle_arduboy_stash_t stash;
            uint8_t mine[PLAYER_STASH_MAX],
                everyones[HUDDLE_ARDUBOY_PLAYERS_MAX * PLAYER_STASH_MAX];
            uint8_t inputs[HUDDLE_ARDUBOY_PLAYERS_MAX];
            uint32_t number;
            bool closing;
        } front;
    } on;
#ifndef __AVR__
    uint8_t room[HUDDLE_DOOR_STORAGE(204, 512)];
    huddle_door_t door;
#endif
} player_t;

/* False if the library refused the settings. */
bool player_begin(player_t *player, const settings_t *settings);

/* One turn of the main loop. */
void player_loop(player_t *player, uint16_t now_ms, uint8_t buttons);

/* The same two for the front door, in player_on_cable.c. The second returns whether a frame ran. */
bool player_begin_on_cable(player_t *player);
bool player_play_on_cable(player_t *player, uint16_t now_ms, uint8_t input, report_t *report);

/* The platform supplies this. */
void player_report(const report_t *report);

#endif
