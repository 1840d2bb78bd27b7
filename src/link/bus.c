/* Records on the wire. In a round, the controller reads each target's record and
 * broadcasts them all as the next frame. If one who was present has not given a good
 * record, it broadcasts the last frame again instead, until its patience runs out.
 *
 * In lockstep a record's check is seeded with the head of the last frame. So a record
 * is good only from a device that has run that very frame.
 *
 * A device that is new, was dropped or has missed a frame is out, and gives no good
 * record. It probes its role, takes the lead, and brings itself
 * in with a frame that begins the game afresh. */
#include "../huddle_bus.h"

#include <string.h>

#include "wire.h"

#ifdef HUDDLE_TWI

/* A frame is these two bytes, then every player's record. */
enum {
    HEAD,
    PRESENT,
    RECORDS
};

enum {
    HEAD_STARTED = 0x01,
    HEAD_BEGINS = 0x02,
    HEAD_NUMBER = 0xfc,
    NUMBER_STEP = 0x04,
    LOBBY_NUMBERS = 0x80 /* set before the start, when a head is even and must not be small */
};

enum {
    OPTION_LOCKSTEP = 0x01,
    OPTION_START = 0x02
};

/* huddle_wire_t.standing. */
enum {
    OUT,
    IN = 0x01,
    HAS_GIVEN = 0x02 /* its record, since the last frame */
};

/* huddle_bus_t.arrived. */
enum {
    NO_FRAME,
    HEARD_FRAME,
    OWN_FRAME
};

#define REPEATS_MAX 5
#define BEHIND_MAX 8

/* The frame on its way. */
static uint8_t *next_frame(const huddle_bus_t *bus) {
    return (uint8_t *)bus + sizeof *bus;
}

static uint8_t *last_frame(const huddle_bus_t *bus) {
    return next_frame(bus) + bus->frame_size;
}

static uint8_t *own_record(const huddle_bus_t *bus) {
    return last_frame(bus) + bus->frame_size;
}

static uint8_t *record_in(const huddle_bus_t *bus, uint8_t *frame, uint8_t role) {
    return frame + (uint8_t)(RECORDS + role * bus->record_size);
}

/* ---- In the interrupt ---- */

static void prepare_record(huddle_bus_t *bus, uint8_t *record, uint8_t role) {
    const uint8_t *last = last_frame(bus);
    uint8_t present = UINT8_MAX;
    if ((bus->options & OPTION_LOCKSTEP) && (last[HEAD] & HEAD_STARTED)) {
        role = (uint8_t)(role ^ (last[HEAD] & HEAD_NUMBER));
        present = last[PRESENT];
    }
    uint16_t agreed = (uint16_t)((uint16_t)present << 8 | role);
    wire_prepare(&bus->wire, record, bus->record_size, wire_seed(agreed));
}

static ONE_COPY void prepare_frame(huddle_bus_t *bus) {
    wire_prepare(&bus->wire, next_frame(bus), bus->frame_size, UINT16_MAX);
}

static void compose_frame(huddle_bus_t *bus) {
    uint8_t *frame = next_frame(bus);
    const uint8_t *last = last_frame(bus);
    uint8_t present = frame[PRESENT];
    if ((last[PRESENT] & (uint8_t)~present) && bus->repeats < REPEATS_MAX) {
        memcpy(frame, last, bus->frame_size);
        return;
    }
    uint8_t head = (uint8_t)(last[HEAD] + NUMBER_STEP) | HEAD_BEGINS;
    if ((head & HEAD_STARTED) && (bus->wire.standing & IN) && !(present & (uint8_t)~last[PRESENT]))
        head &= (uint8_t)~HEAD_BEGINS;
    if (present == bus->everyone || (bus->options & OPTION_START))
        head |= HEAD_STARTED;
    if (!(head & HEAD_STARTED))
        head |= LOBBY_NUMBERS;
    frame[HEAD] = head;
}

/* Starts the transfer that follows the read of `role`. */
static void go_on_from(huddle_bus_t *bus, uint8_t role) {
    huddle_wire_t *wire = &bus->wire;
    huddle_twi_control(TWI_START);
    while (role-- != 0) {
        uint8_t *record = record_in(bus, next_frame(bus), role);
        if (role != wire->me) {
            wire->address = read_address(role);
            prepare_record(bus, record, role);
            return;
        }
        memcpy(record, own_record(bus), bus->record_size);
    }
    wire->address = BROADCAST;
    compose_frame(bus);
    prepare_frame(bus);
}

static void end_read(huddle_bus_t *bus) {
    uint8_t role = wire_peer(&bus->wire);
    if (wire_checks_out(&bus->wire))
        next_frame(bus)[PRESENT] |= role_bit(role);
    else
        memset(record_in(bus, next_frame(bus), role), 0, bus->record_size);
    go_on_from(bus, role);
}

static void run_round(huddle_bus_t *bus) {
    next_frame(bus)[PRESENT] = bus->wire.my_bit;
    go_on_from(bus, bus->wire.roles);
}

static void prepare_reply(huddle_bus_t *bus) {
    huddle_wire_t *wire = &bus->wire;
    uint8_t role = wire->me;
    /* After a frame of its own that nobody heard, another record could make a rival of it. */
    if (!(wire->standing & IN) || (bus->arrived == OWN_FRAME && (bus->options & OPTION_LOCKSTEP)))
        role ^= 1; /* the wrong seed spoils it */
    prepare_record(bus, own_record(bus), role);
    wire->standing |= HAS_GIVEN;
}

static void on_interrupt(huddle_wire_t *wire) {
    huddle_bus_t *bus = (huddle_bus_t *)wire;
    switch (huddle_wire_interrupt(wire)) {
    case WIRE_READ:
        end_read(bus);
        break;
    case WIRE_ASKED:
        prepare_reply(bus);
        /* fall through */
    case WIRE_MORE:
        huddle_wire_send(wire);
        break;
    case WIRE_CALLED:
        /* A player keeps a frame that its game has not taken. One who is out needs the latest. */
        if (!(wire->standing & IN))
            bus->arrived = NO_FRAME;
        if (bus->arrived == NO_FRAME)
            prepare_frame(bus);
        break;
    case WIRE_TAKEN:
        wire_try_role(wire, (uint8_t)(wire_peer(wire) - 1));
        break;
    case WIRE_LEADS:
        if (bus->arrived == NO_FRAME)
            run_round(bus);
        else
            wire_give_way(wire);
        break;
    case WIRE_SENT:
        /* Before the start nobody keeps the lead, so twins cannot stay in step. */
        wire_stop(wire, next_frame(bus)[HEAD] & HEAD_STARTED);
        bus->arrived = OWN_FRAME;
        break;
    case WIRE_HEARD:
        bus->arrived = HEARD_FRAME;
        break;
    default:
        break;
    }
}

/* ---- In the game's time ---- */

/* IN if this device, having run the last frame, can run the one that has arrived. */
static uint8_t standing_in_next(const huddle_bus_t *bus, uint8_t step) {
    const uint8_t *frame = next_frame(bus);
    if (bus->arrived == OWN_FRAME)
        return IN;
    if (bus->wire.standing != (IN | HAS_GIVEN) || !(frame[PRESENT] & bus->wire.my_bit))
        return OUT;
    if (frame[HEAD] & HEAD_BEGINS)
        return IN;
    if (frame[PRESENT] & (uint8_t)~last_frame(bus)[PRESENT])
        return OUT;
    if (step != NUMBER_STEP && (bus->options & OPTION_LOCKSTEP))
        return OUT;
    return IN;
}

/* Just after a frame is the time to probe, since the cable is free. Those who wait to
 * start take turns at it, so that twins are found. */
static void end_silence(huddle_bus_t *bus, uint8_t now_ms) {
    huddle_wire_t *wire = &bus->wire;
    uint8_t head = next_frame(bus)[HEAD];
    if (wire->standing & IN) {
        if ((head & HEAD_STARTED) || head / NUMBER_STEP % HUDDLE_BUS_PLAYERS_MAX != wire->me) {
            wire->mark_ms = now_ms;
            return;
        }
    } else if (wire->me == NO_ROLE && next_frame(bus)[PRESENT] == bus->everyone) {
        wire->mark_ms = now_ms;
        return;
    }
    wire_hurry(wire);
}

/* Returns nonzero if the frame that has arrived is one for the game to run. */
static uint8_t take_frame(huddle_bus_t *bus, uint8_t now_ms) {
    uint8_t *last = last_frame(bus);
    uint8_t head = next_frame(bus)[HEAD];
    uint8_t step = (uint8_t)((head & HEAD_NUMBER) - (last[HEAD] & HEAD_NUMBER));
    uint8_t runs = 0;

    /* A controller that is behind gets no heed, so that one of us takes over. */
    if ((last[HEAD] & HEAD_STARTED) &&
        (!(head & HEAD_STARTED) || step >= (uint8_t)(-BEHIND_MAX * NUMBER_STEP)))
        return 0;
    bus->repeats++;
    if (head != last[HEAD] || next_frame(bus)[PRESENT] != last[PRESENT]) {
        bus->wire.standing = standing_in_next(bus, step);
        if (head & HEAD_STARTED)
            runs = bus->wire.standing;
        bus->repeats = 0;
        bus->wire.check++; /* spoils a reply that is half sent */
        memcpy(last, next_frame(bus), bus->frame_size);
    }
    if (!bus->wire.leading)
        end_silence(bus, now_ms);

    return runs;
}

bool huddle_bus_exchange(huddle_bus_t *bus, uint32_t now_ms, const void *record) {
    huddle_wire_t *wire = &bus->wire;
    if (wire->roles == 0)
        return false;
    uint8_t before = huddle_twi_lock();
    uint8_t runs = bus->arrived != NO_FRAME ? take_frame(bus, (uint8_t)now_ms) : 0;
    bus->arrived = NO_FRAME;
    if (wire->standing != (IN | HAS_GIVEN))
        memcpy(own_record(bus), record, bus->record_size);
    if (huddle_wire_tick(wire, (uint8_t)now_ms, bus->frame_ms, (uint8_t)(wire->roles - 1)))
        run_round(bus);
    huddle_twi_unlock(before);
    return runs != 0;
}

huddle_bus_config_t huddle_bus_defaults(uint8_t players, uint8_t record_size) {
    return (huddle_bus_config_t){.players = players,
                                 .record_size = record_size,
                                 .frame_ms = 16,
                                 .entropy = 0,
                                 .khz = 100,
                                 .lockstep = false};
}

/* A byte is 9 bits, and the clock is stretched after it for up to 10 us. */
static bool round_fits_frame(const huddle_bus_config_t *config) {
    uint16_t bytes = (uint16_t)((config->players - 1) * (config->record_size + 1 + CHECK_SIZE) +
                                config->players * config->record_size + 1 + RECORDS + CHECK_SIZE);
    return (uint16_t)(bytes * (9000U / config->khz + 10)) / 1000 + 1 < config->frame_ms;
}

static bool within_limits(const huddle_bus_config_t *config) {
    return config->players >= 2 && config->players <= HUDDLE_BUS_PLAYERS_MAX &&
           config->record_size >= 1 && config->record_size <= HUDDLE_BUS_RECORD_MAX &&
           config->frame_ms <= HUDDLE_BUS_FRAME_MS_MAX && wire_divider(config->khz) != 0 &&
           round_fits_frame(config);
}

bool huddle_bus_begin(huddle_bus_t *bus, size_t size, const huddle_bus_config_t *config) {
    if (!bus || !config || !within_limits(config) ||
        size < sizeof *bus + HUDDLE_BUS_STORAGE(config->players, config->record_size))
        return false;
    uint8_t before = huddle_twi_lock();
    memset(bus, 0, size);
    bus->record_size = config->record_size;
    bus->frame_size = (uint8_t)(RECORDS + config->players * config->record_size);
    bus->everyone = (uint8_t)((1U << config->players) - 1);
    bus->frame_ms = config->frame_ms;
    bus->options = config->lockstep ? OPTION_LOCKSTEP : 0;
    bus->wire.on_interrupt = on_interrupt;
    bus->wire.entropy = config->entropy;
    bool has_cable = huddle_twi_power_up(&bus->wire, wire_divider(config->khz));
    if (has_cable) {
        bus->wire.roles = config->players;
        huddle_wire_begin(&bus->wire);
    }
    huddle_twi_unlock(before);
    return has_cable;
}

void huddle_bus_end(huddle_bus_t *bus) {
    huddle_wire_end(&bus->wire);
    bus->wire.roles = 0;
}

void huddle_bus_start(huddle_bus_t *bus) {
    bus->options |= OPTION_START;
}

const uint8_t *huddle_bus_record(const huddle_bus_t *bus, uint8_t player) {
    if (player >= bus->wire.roles)
        return NULL;
    return record_in(bus, last_frame(bus), player);
}

uint8_t huddle_bus_present(const huddle_bus_t *bus) {
    return last_frame(bus)[PRESENT];
}

uint8_t huddle_bus_me(const huddle_bus_t *bus) {
    return bus->wire.me;
}

bool huddle_bus_begins(const huddle_bus_t *bus) {
    return last_frame(bus)[HEAD] & HEAD_BEGINS;
}

huddle_bus_status_t huddle_bus_status(const huddle_bus_t *bus) {
    if (wire_is_jammed(&bus->wire))
        return HUDDLE_BUS_JAMMED;
    if ((last_frame(bus)[HEAD] & HEAD_STARTED) && (bus->wire.standing & IN))
        return HUDDLE_BUS_PLAYING;
    bool full = bus->wire.me == NO_ROLE && huddle_bus_present(bus) == bus->everyone;
    return full ? HUDDLE_BUS_FULL : HUDDLE_BUS_WAITING;
}

#endif
