/* The native protocol's part of a huddle_t. Its fields are private, and src/native/native.h has
 * the words that the comments use. */
#ifndef HUDDLE_DETAIL_NATIVE_H
#define HUDDLE_DETAIL_NATIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A set of players fits one register. */
#ifdef __AVR__
typedef uint8_t huddle_mask_t;
#define HUDDLE_PLAYERS_MAX 8
#else
typedef uint16_t huddle_mask_t;
#define HUDDLE_PLAYERS_MAX 16
#endif

typedef struct huddle huddle_t;
typedef struct huddle_admission huddle_admission_t;

/* What orders the lobby. */
typedef struct huddle_place {
    uint8_t ticket; /* in the order of arrival */
    uint8_t choice; /* a seat from 1, or 0 */
} huddle_place_t;

/* What is known of a seat's device. These follow the ring in the caller's storage. */
typedef struct huddle_peer {
    /* On the clock of huddle_native_t.awake_ms. */
    uint16_t heard_ms, heard_directly_ms, status_ms;
    uint16_t clock_gap; /* from the clock in its last report to ours */

    huddle_mask_t unheard, silent, objections; /* as its last status has them */
    uint8_t acknowledged;                      /* the last row that it holds confirmed */
    uint8_t earliness;       /* of its earliest entry in this window; see steer.c */
    uint8_t report, ping_ms; /* the last one's count of packets; the smoothed round trip */

    uint8_t flags;
    huddle_place_t place;
    uint8_t id[4];
} huddle_peer_t;

/* One more byte lets them be aligned. */
#define HUDDLE_PEERS_SIZE(players) ((size_t)(players) * sizeof(huddle_peer_t) + 1)

/* An Intro up to the name. Arrays of bytes only, so this is also its Postcard form. */
typedef struct huddle_intro {
    uint8_t head; /* INTRO_KIND and flags */
    uint8_t room[2];
    uint8_t version;
    uint8_t game_hint, settings_hint; /* short hashes, to say why two realms differ */
    uint8_t id[4];
    uint8_t roster[4]; /* a hash of all ids, which goes on to name the party */
    uint8_t seats;
    uint8_t name_size;
} huddle_intro_t;

/* What follows the name. */
typedef struct huddle_intro_tail {
    uint8_t realm[8]; /* a hash of the room, game and settings */
    huddle_place_t place;
    uint8_t age;
} huddle_intro_tail_t;

/* What packets go by. An epoch that brings a device in has a new one. */
typedef struct huddle_tag {
    uint16_t value;
    huddle_mask_t roster; /* the members when it was made */
} huddle_tag_t;

/* Who has entries in the rows after `confirmed`. */
typedef struct huddle_epoch {
    huddle_mask_t members;
    huddle_mask_t followers; /* the seats on the same device as the one before */
    huddle_mask_t newcomers; /* those that came with `tag`, of whom `old_tag` says nothing */
    huddle_tag_t tag, old_tag;
    uint8_t hash[4]; /* of every epoch so far */
    uint8_t grace;   /* for how many more rows the newcomers have no entries */

    /* Until all are known to hold this row, which made `tag`, packets go out with `old_tag`. */
    bool is_settling;
    uint8_t tag_row;
} huddle_epoch_t;

typedef struct huddle_liveness {
    huddle_mask_t unheard, silent, timed_out;
    huddle_mask_t lost;            /* silent for longer than chance makes anyone on a lossy link */
    huddle_mask_t overdue;         /* silent for so long that a door would keep their seats */
    huddle_mask_t skipped, kicked; /* by this device's player */
    huddle_mask_t forwarding[2];   /* as asked in this period, and in the one before */
    huddle_mask_t told_objections; /* in the last status */
    uint8_t relay_turn;
    uint8_t since_check_ms, since_status_ms, since_period_ms;
    uint16_t disputed_ms;
} huddle_liveness_t;

/* All in steer.c's steps, or as named. */
typedef struct huddle_steering {
    uint8_t rows, jitter, poll_steps, poll_ms; /* in this window */
    uint8_t lateness, tolerance;               /* in the last */
    bool has_news;                             /* `lateness` has yet to be sent */
    uint8_t debt, payment;                     /* to give up later, and in the next poll */
    uint8_t settling;                          /* windows until a lateness can be believed */
} huddle_steering_t;

typedef struct huddle_native {
    /* ---- From here to `stage`, all is cleared when a stream begins ---- */
    uint16_t confirmed;  /* the last row before the first that lacks an entry */
    uint8_t made;        /* the last row that has this device's entries */
    huddle_mask_t live;  /* the members that this device still listens to */
    huddle_mask_t unmet; /* the newcomers among them that it has yet to hear */
    huddle_mask_t votes; /* the live peers known to lack what we lack of the rest */
    huddle_mask_t owed;  /* the entries of `owed_row` that someone wants from us */
    uint8_t owed_row;
    bool answer_due, answered;   /* the latter in the last packet */
    uint8_t backoff;             /* grows with each ask, decays with each row */
    uint8_t record[2], aside[2]; /* the command queue: a launch's next, and any other */
    huddle_epoch_t epoch;
    huddle_liveness_t liveness;
    uint8_t fate, fate_reason;

    huddle_steering_t steering;
    uint8_t changes; /* a bit for each own entry, the newest lowest: it is not a repeat */
    uint8_t ask_ms;  /* the least time between two asks */
    uint8_t packets, reported_row, echoed;
    uint8_t beacon_turn;

    huddle_mask_t loading; /* the players whose seed and stash have not come */
    uint8_t sending;       /* the command that follows this device's record */
    uint8_t record_at;     /* the next byte of that record */
    uint8_t record_word[4];

    uint8_t stage;
    uint8_t farewells;              /* the number of the next one; 0 until the first is due */
    uint16_t awake_ms;              /* a clock that stands still while this device is not polled */
    uint16_t opened_ms, held_up_ms; /* when the lobby was opened, and how long it has waited */
    uint16_t lingered_ms;
    uint16_t claimed_ms, echoed_ms, live_changed_ms; /* on the clock of `awake_ms` */
    uint8_t since_sent_ms, since_asked_ms;
    uint8_t quiet_ms;           /* the longest that this device stays silent in a party */
    int16_t ask_credit;         /* from which a row that is not confirmed is asked for */
    uint8_t told_rosters[2][4]; /* the last two that its Intros have named */
    bool intro_went;            /* last, and not a packet or a Name */

    huddle_peer_t *peers;
    huddle_intro_t intro;
    huddle_intro_tail_t intro_tail;

    /* Optional parts, which only the calls that need them link in. */
    void (*run_party)(huddle_t *h);
    huddle_admission_t *admission;
} huddle_native_t;

#endif
