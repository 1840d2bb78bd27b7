/* Arduboys on the I2C cable, in two calls. The game plays alone until a friend is plugged in, and
 * alone again when the friend goes. HuddleLink.h is the same in Arduboy2's manner.
 *
 *     huddle_arduboy_t cable;
 *
 *     void setup() {
 *         arduboy.begin();
 *         huddle_arduboy_begin(&cable, "my game 1", 60);
 *     }
 *
 *     void loop() {
 *         huddle_frame_t frame;
 *         if (!huddle_arduboy_next_frame(&cable, millis(), arduboy.buttonsState(), &frame))
 *             return;
 *         step(&frame);
 *         draw();
 *     }
 *
 * It needs an ATmega32U4, and does not link into a sketch with Wire. On the older FX, whose flash
 * chip is selected by SDA, it leaves the cable alone and the game plays alone. Interrupts must be
 * on, and only huddle_arduboy_keep_pace may be called from one. `now_ms` is any millisecond clock,
 * and may wrap. */
#ifndef HUDDLE_ARDUBOY_H
#define HUDDLE_ARDUBOY_H

#include "huddle.h"
#include "huddle_wire.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HUDDLE_ARDUBOY_PLAYERS_MAX 8

/* The most that players times fps may be. */
#define HUDDLE_ARDUBOY_LOAD_MAX 500

/* Private: two frames of the cable, and each player's input and previous input. */
#define HUDDLE_ARDUBOY_FRAME_SIZE(players, record_size)                                            \
    (5 + ((players) * (record_size) > 4 ? (players) * (record_size) : 4))
#define HUDDLE_ARDUBOY_STORAGE(players, record_size)                                               \
    (2 * (size_t)(HUDDLE_ARDUBOY_FRAME_SIZE(players, record_size) + (players)))

typedef struct huddle_arduboy huddle_arduboy_t;
typedef struct huddle_arduboy_stash huddle_arduboy_stash_t;

/* It has room for two players. The fields are private; src/cable/cable.h has their words. */
struct huddle_arduboy {
    huddle_wire_t wire;
    uint16_t game; /* a hash of all that must be alike, which seeds each frame's check */
    uint16_t mark; /* that the next frame must have */
    uint8_t record_size, frame_size;
    uint8_t record[2]; /* the buttons, then the digest that goes with them */
    uint8_t digest;
    uint8_t port, locked;
    uint8_t leaving;            /* for how many frames it has been */
    uint16_t patience, timeout; /* in frames: what is left since the last one, and all of it */

    uint8_t fps, now_ms, ticks;
    uint16_t credit;

    huddle_dice_t dice;
    uint32_t number;
    uint8_t players;

    huddle_arduboy_stash_t *stash;
    void (*watch)(huddle_arduboy_t *cable); /* in place of idling */
    uint8_t calls;                          /* broadcasts since it understood one */
    uint8_t reversed;                       /* frames for which to go on saying so */

    uint8_t storage[HUDDLE_ARDUBOY_STORAGE(2, 1)];
};

/* ---- The two calls ------------------------------------------------------ */

/* Powers the TWI up and begins to look for one friend with the same `game` and `fps`: it is
 * huddle_arduboy_init with the defaults for two, and then huddle_arduboy_open. */
huddle_result_t huddle_arduboy_begin(huddle_arduboy_t *cable, const char *game, uint8_t fps);

/* Does the cable's work, offers this board's buttons, and returns true with the next frame if it is
 * due. It keeps the frame clock: call it as often as you can, in place of Arduboy2's nextFrame. A
 * match takes two calls a frame, so behind nextFrame it would run at half the rate, and a friend
 * could take many seconds to get in. It may idle the CPU until the next interrupt, if Timer0's is
 * on to end that within a millisecond. The frame's pointers are good until the next frame.
 *
 * Whenever a board comes in, all begin again: frame->begins is set, frame->number is 1, and the
 * random seed is new. The board that was there first has seat 0, a newcomer takes the first free
 * seat, and frame->players counts the seats up to the last that is taken. A player who goes is
 * no longer in frame->present, and the rest play on. The last one left begins again alone, as in
 * the first frame: frame->players is then 1. The inputs of empty seats, up to the most players,
 * may be read and are zero.
 *
 * A board that is unplugged, or does not call this, holds the game up until it is back, when the
 * match goes on where it was, or for the timeout, when it has gone. A call counts at most a frame's
 * time towards that, so a board loses nothing by being busy itself.
 *
 * A board that timed out or was reset comes back as a newcomer. If the match is full or locked,
 * a newcomer plays alone until a seat is free or the match restarts. Otherwise all begin again,
 * without any player who is unplugged just then. Two matches that are plugged together become
 * one, unless both are locked or their games differ. They then hold each other up until one times
 * out or, if they have no seat in common, take turns at a lower frame rate. */
bool huddle_arduboy_next_frame(huddle_arduboy_t *cable, uint32_t now_ms, uint8_t buttons,
                               huddle_frame_t *frame);

/* ---- More players, and other settings ----------------------------------- */

/* A type that holds a cable and, after it, the room for more players or for checks:
 *
 *     static HUDDLE_ARDUBOY_FOR(4) link;
 *     huddle_arduboy_init(&link.cable, sizeof link, &config);
 */
#define HUDDLE_ARDUBOY_FOR(players)                                                                \
    struct {                                                                                       \
        huddle_arduboy_t cable;                                                                    \
        uint8_t storage[HUDDLE_ARDUBOY_STORAGE(players, 2) - HUDDLE_ARDUBOY_STORAGE(2, 1)];        \
    }

/* Boards meet if they have the same game, players, fps, `checked` and size of stash. Those are
 * compared by a CRC-16: it tells any two games apart that differ in one or two neighbouring
 * characters, and of others all but one pair in 65,536. */
typedef struct huddle_arduboy_config {
    const char *game;    /* always give one, with the version; read only during set-up */
    uint8_t players;     /* the most, 2 to 8 */
    uint8_t fps;         /* 4 to 200, and at most 500 / players; 60 */
    uint16_t khz;        /* 100, 200 or 400; 100 */
    uint16_t timeout_ms; /* how long a board is waited for, 100 to 60000; 10000 */
    bool checked;        /* the game calls huddle_arduboy_check; false */
} huddle_arduboy_config_t;

/* A config with the defaults given above. Always start from this. */
huddle_arduboy_config_t huddle_arduboy_defaults(const char *game, uint8_t players);

/* Sets up a cable that is closed, so the game plays alone. Call it after Arduboy2's begin, which
 * powers the TWI down. It takes 7 ms to gather entropy from the ADC, and leaves the ADC as it was.
 * `size` is that of the HUDDLE_ARDUBOY_FOR that `cable` is in, which is in use from then on.
 * HUDDLE_ERROR_RANGE if a setting is outside its limits, or HUDDLE_ERROR_STORAGE if `size` is too
 * small; `cable` must then not be used. */
huddle_result_t huddle_arduboy_init(huddle_arduboy_t *cable, size_t size,
                                    const huddle_arduboy_config_t *config);

/* Saved bytes that each board brings to a match, such as a high score from its EEPROM. */
struct huddle_arduboy_stash {
    const void *mine; /* read as each match begins */
    void *everyones;  /* room for the most players; holds each seat's from the frame that begins */
    uint8_t size;     /* 1 to HUDDLE_STASH_MAX. Each byte puts that frame off by a frame's time */

    /* Private. */
    uint8_t passed;
    void (*exchange)(huddle_arduboy_t *cable);
};

/* Shares `stash`, which is in use from then on. Call it once, before the cable is opened, or else
 * it is HUDDLE_ERROR_STATE. HUDDLE_ERROR_RANGE if a field is outside its limits. */
huddle_result_t huddle_arduboy_share(huddle_arduboy_t *cable, huddle_arduboy_stash_t *stash);

/* Begins to look for friends. It does nothing if the cable is open. */
void huddle_arduboy_open(huddle_arduboy_t *cable);

/* Leaves the match, so that the rest play on at once, and lets go of the cable. Call it as often
 * as you can, and nothing else, until it returns true, which takes a few frames' time in a match
 * and 32 at most. The game then plays alone, and the board answers no address and holds no line. If
 * another board is busy or paused for all that time, the rest wait for this one as if it were
 * unplugged. */
bool huddle_arduboy_close(huddle_arduboy_t *cable, uint32_t now_ms);

/* Lets nobody else into this match, until it begins again. Call it in the same frame on every
 * board. It does nothing alone: close the cable instead. */
void huddle_arduboy_lock(huddle_arduboy_t *cable);

/* Within a few frames, every board begins again. All first run the frame in which this was first
 * called on any of them, but a board that is busy or paused may miss the next. */
void huddle_arduboy_restart(huddle_arduboy_t *cable);

/* To pause for longer than the timeout, call this in place of huddle_arduboy_next_frame, and as
 * often: once a frame may not be enough. No frame passes, and the others wait for as long as it is
 * called, though a newcomer or a restart may give them the first frame of a new match. */
void huddle_arduboy_pause(huddle_arduboy_t *cable, uint32_t now_ms);

/* For a game that at times draws for longer than a frame. Call it every millisecond or so while it
 * draws, until it returns false, and the next frame is fetched meanwhile, with the buttons last
 * offered. It never idles, and may be called from an interrupt that is off during other calls. */
bool huddle_arduboy_keep_pace(huddle_arduboy_t *cable, uint32_t now_ms);

/* With `checked` set, call it once after each frame, with a hash of the game's state. Returns the
 * players whose state differed from this board's a frame or two ago, which means that the game is
 * not deterministic. A lasting difference is missed in one frame of 256. */
uint8_t huddle_arduboy_check(huddle_arduboy_t *cable, uint32_t state_hash);

/* ---- What to tell the player -------------------------------------------- */

typedef enum huddle_arduboy_status {
    HUDDLE_ARDUBOY_CLOSED,
    HUDDLE_ARDUBOY_LOOKING,  /* alone, and open to friends */
    HUDDLE_ARDUBOY_PLAYING,  /* in a match, or about to be */
    HUDDLE_ARDUBOY_WAITING,  /* no frame for 18 frames' time, or half the timeout if that is less */
    HUDDLE_ARDUBOY_FULL,     /* alone, beside a match that is full or locked */
    HUDDLE_ARDUBOY_MISMATCH, /* alone, beside another game or version */
    HUDDLE_ARDUBOY_REVERSED, /* SDA and SCL are swapped: turn one plug over */
    HUDDLE_ARDUBOY_JAMMED,   /* nothing gets through, as when a line is held low */
    HUDDLE_ARDUBOY_NO_CABLE  /* this is an older FX */
} huddle_arduboy_status_t;

/* It differs between boards, so show it and let no rule of the game depend on it. Ask at least
 * once in each frame's time: for that long, a board that is alone or waiting looks for a reversed
 * cable in place of idling. At times only one end sees that. */
huddle_arduboy_status_t huddle_arduboy_status(huddle_arduboy_t *cable);

/* The seats that a match which is held up is waiting for; otherwise 0. */
uint8_t huddle_arduboy_awaited(const huddle_arduboy_t *cable);

#ifdef __cplusplus
}
#endif

#endif
