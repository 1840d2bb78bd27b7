/* Checked transfers, roles, and one controller at a time.
 *
 * A device's role is its address. It gets one by probing, in some order, for an
 * address that nobody answers. One device leads: it is the controller, and runs a
 * round of transfers at a set period. A device that is left in silence probes its own
 * address, and then either takes the lead or finds that it has a twin and gives the
 * role up. A device that cannot get the bus resets its own unit and, if that does not
 * help, clocks out whoever holds SDA.
 *
 * The datasheet forbids a STOP to meet another controller's repeated START. Controllers stay in
 * step only while they send the same, so what follows a transfer depends on its address alone.
 *
 * Every transfer ends in a CRC-16. The layer above picks its seed, and so can make a
 * transfer count only between devices that agree on something. */
#ifndef HUDDLE_LINK_WIRE_H
#define HUDDLE_LINK_WIRE_H

#include "../port/one_copy.h"
#include "../port/twi.h"

#define NO_ROLE HUDDLE_BUS_PLAYERS_MAX
#define FIRST_ADDRESS 0x10
#define CHECK_SIZE 2

/* A follower waits this much longer than the leader would, and up to 15 ms more. */
#define PATIENCE_MS 17

/* What huddle_wire_interrupt leaves to the layer above, and what that must then do. */
enum {
    WIRE_NOTHING,
    WIRE_ASKED,  /* prepare a reply, then huddle_wire_send */
    WIRE_MORE,   /* huddle_wire_send again */
    WIRE_CALLED, /* a broadcast begins: prepare to take it, or it is ignored */
    WIRE_TAKEN,  /* the role that it probed is another's: try another, or lead all the same */
    WIRE_LEADS,  /* its role is its own, and it has the bus: run a round, or give way */
    WIRE_HEARD,  /* it has come whole */
    WIRE_READ,   /* a read has ended, well if it checks out: start another transfer, or stop */
    WIRE_SENT    /* a broadcast has ended: start another transfer, or stop */
};

/* 0 if the speed is refused. */
static inline uint8_t wire_divider(uint16_t khz) {
    return khz == 100   ? TWI_DIVIDER(HUDDLE_TWI_CPU_KHZ, 100)
           : khz == 200 ? TWI_DIVIDER(HUDDLE_TWI_CPU_KHZ, 200)
           : khz == 400 ? TWI_DIVIDER(HUDDLE_TWI_CPU_KHZ, 400)
                        : 0;
}

static inline bool wire_is_jammed(const huddle_wire_t *wire) {
    return wire->tries > 0x07;
}

/* After huddle_twi_power_up, and under the lock: starts to listen, with no role.
 * `on_interrupt`, `roles` and `entropy` must be set. */
void huddle_wire_begin(huddle_wire_t *wire);

/* From then on it answers no address and holds no line. */
void huddle_wire_end(huddle_wire_t *wire);

/* Has no role from now on. */
void huddle_wire_drop_role(huddle_wire_t *wire);

/* Starts a write of no bytes. */
void huddle_wire_probe(huddle_wire_t *wire, uint8_t role);

/* After a probe: lets go of the bus. */
static inline void wire_give_way(huddle_wire_t *wire) {
    huddle_wire_probe(wire, NO_ROLE);
}

/* After WIRE_TAKEN: gives its role up and probes this one, or gives way if there is none such. */
static inline void wire_try_role(huddle_wire_t *wire, uint8_t role) {
    huddle_wire_drop_role(wire);
    huddle_wire_probe(wire, role < wire->roles ? role : NO_ROLE);
}

/* Call it under the lock. True if this device is to run a round now. A round that
 * has not ended by then is given up, unless `leading` is cleared while it runs.
 * A device with no role probes `first_role` first. */
bool huddle_wire_tick(huddle_wire_t *wire, uint8_t now_ms, uint8_t period_ms, uint8_t first_role);

/* Does what the unit's status calls for. */
uint8_t huddle_wire_interrupt(huddle_wire_t *wire);

/* Says where the next transfer's bytes are, or go. With a seed of 0, a read that nobody answers
 * checks out. */
static inline void wire_prepare(huddle_wire_t *wire, uint8_t *bytes, uint8_t size, uint16_t seed) {
    wire->at = bytes;
    wire->left = (uint8_t)(size + CHECK_SIZE);
    wire->check = seed;
}

static inline bool wire_checks_out(const huddle_wire_t *wire) {
    return wire->check == 0;
}

/* Folds a byte into a check: CRC-16/CCITT, lowest bit first. */
uint16_t huddle_wire_crc(uint16_t check, uint8_t byte);

/* A seed that stands for what two devices must agree on. Used as it is, a difference in one bit
 * would be undone by a glitch in that bit of the first byte. */
static inline uint16_t wire_seed(uint16_t agreed) {
    return huddle_wire_crc(huddle_wire_crc(agreed, 0), 0);
}

/* Sends the transfer's next byte. */
void huddle_wire_send(huddle_wire_t *wire);

/* To start a transfer, give TWI_START. Then, before the lock or the interrupt ends,
 * prepare it and set `address` to one of these. A broadcast must not begin with 00, which the
 * I2C specification forbids, nor with 04 or 06, which other chips take as orders. */
#define BROADCAST 0

static inline uint8_t read_address(uint8_t role) {
    return (uint8_t)((uint8_t)(FIRST_ADDRESS + role) << 1 | 1);
}

/* 0 for NO_ROLE. */
static inline uint8_t role_bit(uint8_t role) {
    uint8_t bit = 1;
    for (; role != 0; role--)
        bit = (uint8_t)(bit << 1);
    return bit;
}

/* The role of the last read or probe. */
static inline uint8_t wire_peer(const huddle_wire_t *wire) {
    return (uint8_t)((wire->address >> 1) - FIRST_ADDRESS);
}

/* Gives the next tick an even chance of finding that the silence has been 128 ms longer.
 * Were it certain, twins would probe as one, and neither would answer. */
static inline void wire_hurry(huddle_wire_t *wire) {
    wire->mark_ms = (uint8_t)(wire->mark_ms ^ (wire->entropy & 0x80));
}

/* Ends a round. */
static inline void wire_stop(huddle_wire_t *wire, bool keep_leading) {
    huddle_twi_control(TWI_STOP);
    wire->leading = keep_leading;
    wire->tries = 0;
}

#endif
