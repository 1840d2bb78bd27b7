/* The native protocol, as a source: what its files share. docs/protocol.md has the rules.
 *
 * From the moment a roster closes, a party is one stream of rows. Launching, seeds, stashes,
 * restart, exit, and a player's coming and going are all commands in it, so devices that run the
 * same rows agree on everything. An epoch is the members who have entries in a stretch of rows. The
 * live peers are the members that a device still listens to.
 *
 * Each file calls only those below it:
 *
 *   native.c     setting up, the poll and requests
 *   receive.c    datagrams in                   leave.c      leaving cleanly
 *   lobby.c      agreeing on a roster           party.c      launching apps
 *   pace.c       when to ask, and to sleep      parts.c      those who play on elsewhere
 *   liveness.c   who is silent, and who goes    stream.c     making and running rows
 *   send.c       datagrams out                  roster.c     the lobby's order
 *   epoch.c      membership                     reports.c    round trips
 *   identity.c   who may play with whom         steer.c      keeping clocks in step
 *
 * admission.h has the files that only a door links in. auto_delay.c, votes.c and waits.c are above
 * them all, and are linked only if the game calls them. */
#ifndef HUDDLE_NATIVE_H
#define HUDDLE_NATIVE_H

#include "../detail/admission.h"
#include "../session/session.h"
#include "messages.h"

enum {
    STAGE_OPENED, /* it draws its id at the next poll, when it has a clock */
    STAGE_LOBBY,
    STAGE_FORMING, /* closed here; the first confirmed row will prove it closed everywhere */
    STAGE_FORMED
};

/* What has been found out, for the poll to act on. */
enum {
    FATE_NONE,
    FATE_LOBBY,    /* the roster did not form */
    FATE_DROPPED,  /* the others go on without this device */
    FATE_YIELDS,   /* another part is the match */
    FATE_STEPS_OUT /* this device lacks the match's state */
};

/* huddle_peer_t.flags. */
enum {
    PEER_READY = INTRO_READY,
    PEER_AGREES = 0x02, /* its last Intro named the roster that we see */
    PEER_NAMED = 0x04,  /* all of its name has come */
    PEER_REPORTED = 0x08,
    PEER_PINGED = 0x10,
    PEER_WILLING = SEATS_WILLING,
    PEER_LONELY = SEATS_LONELY
};

/* In place of a huddle_cause_t, for a datagram that was of use. */
#define TAKEN HUDDLE_CAUSES

/* A device is never more rows than this ahead of the last that it ran. */
#define LEAD_MAX (HUDDLE_DELAY_MAX + 1)

/* Loading an app may keep a device from polling, up to its first frame. */
#define OPENING_FRAMES (LEAD_MAX + 1)

#define INTRO_MS 100
#define LOBBY_TIMEOUT_MS 1300
#define FAREWELL_MS 5
#define ASK_AGAIN_MS 4

/* Datagrams are built on the stack, which is scarce where addresses have 16 bits. */
#define PACKET_ROOM (sizeof(size_t) > 2 ? HUDDLE_MTU_MAX : HUDDLE_MTU_MIN)

static inline uint8_t packet_room(const huddle_t *h) {
    return PACKET_ROOM > HUDDLE_MTU_MIN ? h->link->mtu : HUDDLE_MTU_MIN;
}

/* Declares `player`, and sets it to each seat of a mask in turn. */
#define EACH_SEAT(player, seats)                                                                   \
    for (huddle_mask_t left_ = (seats); left_ != 0; left_ = 0)                                     \
        for (uint8_t(player) = 0; left_ != 0; left_ >>= 1, (player)++)                             \
            if (left_ & 1)

/* A device is known by its first seat. */
static inline huddle_mask_t devices_in(const huddle_t *h, huddle_mask_t seats) {
    return without(seats, h->native.epoch.followers);
}

static inline huddle_mask_t other_devices(const huddle_t *h) {
    return without(h->native.live, h->mine | h->native.epoch.followers);
}

static inline bool has_confirmed_row(const huddle_t *h) {
    return (uint8_t)h->native.confirmed != h->ran;
}

static inline bool brings_state(const huddle_native_t *n) {
    return n->admission && n->admission->brings_state;
}

static inline void step_out(huddle_t *h, huddle_reason_t reason) {
    h->native.fate = FATE_STEPS_OUT;
    h->native.fate_reason = (uint8_t)reason;
    huddle_set_leaving(h, true);
}

/* What a door does beside the protocol, on the same link. */
struct huddle_host_calls {
    /* Has the first look at each datagram of a formed party. True if it was for the door. */
    bool (*receive)(huddle_t *h, const huddle_datagram_t *datagram);

    /* In each poll of a formed party. True if a packet that was held back can go now. */
    bool (*tick)(huddle_t *h, uint8_t elapsed_ms);

    /* Whether the protocol's next datagram would replace one of the door's, and must not go. */
    bool (*holds_link)(huddle_t *h);

    /* Whether a device that leaves should stay a little, for its guests. */
    bool (*has_guests)(const huddle_t *h);

    /* This device is a guest now. It has lost its seat for `reason`, or with none, the seat that it
     * was taking. */
    void (*take_back)(huddle_t *h, huddle_reason_t reason);
};

/* ---- native.c ---- */

extern const huddle_source_t huddle_native_source;

/* huddle_init, with what runs the rows between matches. If that is NULL, there is one match. */
huddle_result_t huddle_native_set_up(huddle_t *h, const huddle_config_t *config, uint8_t *storage,
                                     size_t storage_size, void (*run_party)(huddle_t *h));

/* ---- receive.c ---- */

void huddle_receive(huddle_t *h, const huddle_datagram_t *datagram);

/* ---- leave.c ---- */

/* For a device that is leaving: whether the others still need it to go on as usual. */
bool huddle_leave_lingers(huddle_t *h, uint8_t elapsed_ms);

/* After that, in place of the poll. True once its farewells and any guests are done. */
bool huddle_leave_says_farewell(huddle_t *h);

/* ---- lobby.c ---- */

/* Under a new id. */
void huddle_lobby_enter(huddle_t *h);

/* These return false if the datagram was of no use, or came too soon after others. */
bool huddle_lobby_receive(huddle_t *h, const introduction_t *other, const uint8_t *from);
bool huddle_lobby_take_name(huddle_t *h, const name_head_t *head, postcard_reader_t name);
bool huddle_lobby_answer(huddle_t *h, const uint8_t *to);

/* Before the poll reads anything. An age that lagged behind the others' would send this device to
 * the back of the queue. */
void huddle_lobby_age(huddle_t *h);

/* Unseats those who have gone, closes the roster if all have confirmed it, and sends the Intro. */
void huddle_lobby_poll(huddle_t *h, uint8_t elapsed_ms);

/* Why the lobby waits for this seat, if it does. */
huddle_reason_t huddle_lobby_reason(const huddle_t *h, uint8_t player);

/* ---- party.c ---- */

/* Starts on the record that goes before this command, in place of any other. */
static inline void send_record(huddle_native_t *n, uint8_t command) {
    n->sending = command;
    n->record_at = 0;
    n->record[0] = n->record[1] = 0;
}

/* ---- pace.c ---- */

/* Sends what the timers call for: an ask, an answer or a heartbeat. */
void huddle_pace_speak(huddle_t *h);

uint16_t huddle_pace_sleep_ms(const huddle_t *h);

/* ---- parts.c ---- */

/* Answers a packet with this tag from a device that is not a live peer. */
void huddle_parts_answer(huddle_t *h, const huddle_tag_t *tag, const uint8_t *to);

/* Returns TAKEN, or why it is of no use. */
uint8_t huddle_parts_receive(huddle_t *h, const standing_t *standing, const uint8_t *from);

/* For a Standing under a tag from before this device joined, to which the seats `unknown` are new.
 * Returns true if it is another part's echo of this part's rank, and so is taken. */
bool huddle_parts_take_echo(huddle_t *h, const standing_t *standing, huddle_mask_t unknown,
                            const uint8_t *from);

/* Lets a part whose tags others may not know be found. */
void huddle_parts_send_beacon(huddle_t *h);

/* Tells the live peers that this device has gone or, with FATE_YIELDS, that they all have. */
void huddle_parts_send_farewell(huddle_t *h);

/* ---- liveness.c ---- */

/* Finds who is silent, tells the others, and stops listening to those whom the group gives up. */
void huddle_liveness_poll(huddle_t *h, uint8_t elapsed_ms);

void huddle_liveness_take_status(huddle_t *h, uint8_t sender, const huddle_mask_t *status);

/* Whether a peer that could hear this device wanted it out. */
bool huddle_liveness_was_kicked(const huddle_t *h);

/* ---- stream.c ---- */

/* Clears the stream's state, with `row` as the last one run, and all its members live. */
void huddle_stream_begin(huddle_t *h, uint16_t row, const huddle_epoch_t *epoch);

/* Whether the entry that goes with the next row has yet to be made, and has room. */
bool huddle_stream_can_make(huddle_t *h);

/* If a row is due: makes and sends this device's entries, and says whether that row can run. */
bool huddle_stream_offer(huddle_t *h, const uint8_t *input);

/* Moves on to that row, and returns its action. */
uint8_t huddle_stream_run(huddle_t *h);

/* Puts a command in the queue; false if there is one already. */
bool huddle_stream_queue(huddle_t *h, uint8_t command, uint8_t argument);

/* The peers whose entry, acknowledgement or vote is holding up a row that is due. */
huddle_mask_t huddle_stream_blockers(const huddle_t *h);

/* ---- send.c. All but an Intro go to all, and so does that if `to` is NULL ---- */

void huddle_send(huddle_t *h, const uint8_t *to, const void *data, uint8_t size);

void huddle_send_intro(huddle_t *h, const uint8_t *to);
void huddle_send_name(huddle_t *h);

/* Whether this device's name is too long for an Intro on its link. */
bool huddle_name_overflows(const huddle_t *h);

/* With the entries that are new or owed. It is PACKET_EXTRA, or 0 after making entries. */
void huddle_send_packet(huddle_t *h, uint8_t flags, huddle_mask_t wanted);

void huddle_send_status(huddle_t *h, const huddle_mask_t status[STATUS_MASKS]);

/* Passes a peer's packet on, if the link has room. */
void huddle_forward(huddle_t *h, const huddle_datagram_t *packet);

/* ---- roster.c: in the lobby, a peer for each seat ---- */

/* The first seat of the device with this id, or NOBODY; and all the seats of one. */
uint8_t huddle_roster_find(const huddle_t *h, const uint8_t *id);
huddle_mask_t huddle_roster_seats_of(const huddle_t *h, uint8_t player);

/* Leaves only this device. */
void huddle_roster_reset(huddle_t *h);

void huddle_roster_add(huddle_t *h, const uint8_t *id, huddle_place_t place, uint8_t seats);
void huddle_roster_remove(huddle_t *h, huddle_mask_t seats);

/* Returns whether that changed it. */
bool huddle_roster_set_ticket(huddle_t *h, uint8_t player, uint8_t ticket);

/* Whether a device comes after one with this ticket and id. */
bool huddle_roster_is_later(const huddle_peer_t *peer, uint8_t ticket, const uint8_t *id);

/* ---- epoch.c ---- */

/* All the seats of the devices whose first seats these are. */
static inline huddle_mask_t with_followers(const huddle_t *h, huddle_mask_t seats) {
    for (huddle_mask_t next = seats; next != 0; seats |= next)
        next = (huddle_mask_t)(next << 1) & h->native.epoch.followers;
    return seats;
}

/* The same from any of their seats. A first seat is one that follows no other. */
static inline huddle_mask_t whole_devices(const huddle_t *h, huddle_mask_t seats) {
    for (uint8_t left = HUDDLE_LOCAL_PLAYERS_MAX; left != 0; left--)
        seats |= (seats & h->native.epoch.followers) >> 1;
    return with_followers(h, seats);
}

/* The players whose entries keep the next row from being confirmed. */
static inline huddle_mask_t epoch_missing(const huddle_t *h) {
    const huddle_epoch_t *epoch = &h->native.epoch;
    huddle_mask_t held = ring_held(h, (uint8_t)(h->native.confirmed + 1));
    return without(epoch->members, epoch->grace != 0 ? held | epoch->newcomers : held);
}

/* The tag with this value, or NULL. */
static inline const huddle_tag_t *epoch_find_tag(const huddle_epoch_t *epoch, uint16_t value) {
    if (value == epoch->tag.value)
        return &epoch->tag;
    return epoch->old_tag.roster != 0 && value == epoch->old_tag.value ? &epoch->old_tag : NULL;
}

/* The seats of which a message with this tag says nothing. */
static inline huddle_mask_t epoch_unknown_to(const huddle_epoch_t *epoch, const huddle_tag_t *tag) {
    return tag == &epoch->tag ? 0 : epoch->newcomers;
}

/* The tag to send with. */
const huddle_tag_t *huddle_epoch_tag(huddle_t *h);

/* The last row, up to `limit`, that all the live peers hold confirmed; or all but some. */
uint8_t huddle_epoch_acknowledged(const huddle_t *h, uint8_t limit);
uint8_t huddle_epoch_acknowledged_without(const huddle_t *h, uint8_t limit, huddle_mask_t some);

/* Starts these seats' peers afresh: just heard, and holding the last confirmed row. */
void huddle_epoch_greet(huddle_t *h, huddle_mask_t seats);

/* Confirms each row that has all its entries, and makes the epochs that those call for. */
void huddle_epoch_advance(huddle_t *h);

/* From a row that is being confirmed: one device has these seats from the next row on. */
void huddle_epoch_admit(huddle_t *h, huddle_mask_t seats, uint8_t grace, uint8_t host);

/* Stops listening, for good, to these seats. True if that leaves this device newly alone. */
bool huddle_epoch_part_with(huddle_t *h, huddle_mask_t seats);

/* The same, because they go on without this device. */
void huddle_epoch_left_out_by(huddle_t *h, huddle_mask_t seats);

/* Counts what a device wants for the row after our `confirmed` as a vote, if it is one. */
void huddle_epoch_vote(huddle_t *h, huddle_mask_t voter, huddle_mask_t live, huddle_mask_t wanted);

/* Marks as gone those whose next entry no live peer has. */
void huddle_epoch_decide(huddle_t *h);

/* ---- reports.c ---- */

/* Counts a packet that is going out, and adds a report to it if one is due and fits. */
void huddle_report_add(huddle_t *h, postcard_writer_t *writer);

/* False for a repeat. Otherwise `found` is for the observers. */
bool huddle_report_take(huddle_t *h, uint8_t sender, const report_t *report,
                        huddle_report_t *found);

/* ---- steer.c ---- */

void huddle_steer_poll(huddle_t *h, uint8_t elapsed_ms);

/* This device has made its entries for a frame, or a peer's packet has its newest for this row. */
void huddle_steer_note_made(huddle_t *h);
void huddle_steer_note_entry(huddle_t *h, huddle_peer_t *peer, uint8_t row);

/* A peer says how late the others are for it. */
void huddle_steer_take(huddle_t *h, uint8_t lateness);

/* ---- identity.c ---- */

void huddle_identity_set(huddle_t *h, const huddle_config_t *config);

static inline bool is_of_our_room(const huddle_t *h, const introduction_t *other) {
    return memcmp(other->intro->room, h->native.intro.room, sizeof other->intro->room) == 0;
}

/* Why this device cannot play with another in its room, seats aside. */
huddle_reason_t huddle_identity_compare(const huddle_t *h, const introduction_t *other);

#endif
