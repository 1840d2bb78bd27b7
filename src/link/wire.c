#include "wire.h"

#ifdef HUDDLE_TWI

#define CRC_POLYNOMIAL 0x8408

#define CLEARING_PULSES 9

static void take_role(huddle_wire_t *wire, uint8_t role) {
    wire->me = role;
    wire->my_bit = role == NO_ROLE ? 0 : role_bit(role);
    huddle_twi_listen((uint8_t)(FIRST_ADDRESS + role));
}

void huddle_wire_drop_role(huddle_wire_t *wire) {
    take_role(wire, NO_ROLE);
    wire->standing = 0;
    wire->leading = false;
}

void huddle_wire_begin(huddle_wire_t *wire) {
    huddle_wire_drop_role(wire);
    huddle_twi_control(TWI_GO);
}

/* The specification's bus clear, for a target that was left in the middle of a byte. Each pulse
 * ends in a try at a STOP, since at the next the target might hold SDA again. */
static void clear_bus(void) {
    for (uint8_t left = CLEARING_PULSES; left != 0; left--) {
        huddle_twi_pull(TWI_SCL | TWI_SDA);
        huddle_twi_pull(TWI_SDA);
        if (huddle_twi_pull(0) & TWI_SDA)
            break;
    }
}

/* Another device leads, and the bus works. */
static void follow(huddle_wire_t *wire) {
    wire->leading = false;
    wire->tries = 0;
}

void huddle_wire_end(huddle_wire_t *wire) {
    uint8_t before = huddle_twi_lock();
    huddle_twi_control(TWI_OFF);
    if (wire->tries != 0)
        clear_bus(); /* or the others would wait for the end of our round */
    wire->tries = wire->standing = 0;
    huddle_twi_unlock(before);
}

void huddle_wire_probe(huddle_wire_t *wire, uint8_t role) {
    huddle_twi_control(TWI_START);
    wire->address = (uint8_t)((FIRST_ADDRESS + role) << 1);
}

bool huddle_wire_tick(huddle_wire_t *wire, uint8_t now_ms, uint8_t period_ms, uint8_t first_role) {
    /* The serial number parts devices that were given the same entropy. */
    wire->entropy = (uint8_t)(wire->entropy * 77 + 2 * huddle_twi_serial(now_ms / 2) + 1);
    if (!wire->leading)
        period_ms = (uint8_t)(period_ms + PATIENCE_MS + (wire->entropy >> 4));
    /* An order to the unit would wipe out a status that is waiting for the interrupt. */
    if ((uint8_t)(now_ms - wire->mark_ms) < period_ms || huddle_twi_status() != TWI_IDLE)
        return false;
    wire->mark_ms = now_ms;
    uint8_t failed = wire->tries;
    wire->tries = (uint8_t)(failed * 2 + 1);
    if (failed != 0)
        huddle_twi_control(TWI_OFF);
    if (failed > 1)
        clear_bus();
    if (wire->leading)
        return true;
    huddle_wire_probe(wire, wire->me != NO_ROLE ? wire->me : first_role);
    return false;
}

static uint8_t end_probe(huddle_wire_t *wire, bool answered) {
    uint8_t role = wire_peer(wire);
    if (role == NO_ROLE) {
        wire_stop(wire, false);
        return WIRE_NOTHING;
    }
    if (answered)
        return WIRE_TAKEN;
    take_role(wire, role);
    return WIRE_LEADS;
}

uint16_t huddle_wire_crc(uint16_t check, uint8_t byte) {
    check ^= byte;
    for (uint8_t bits = 8; bits != 0; bits--) {
        uint8_t lowest = (uint8_t)check;
        check >>= 1;
        if (lowest & 1)
            check ^= CRC_POLYNOMIAL;
    }
    return check;
}

/* Takes note of a byte that has gone either way. Sent low byte first, a check brings itself to 0.
 */
static uint8_t pass_byte(huddle_wire_t *wire, uint8_t byte) {
    wire->check = huddle_wire_crc(wire->check, byte);
    uint8_t left = wire->left;
    if (left != 0)
        wire->left = (uint8_t)(left - 1);
    if (left > CHECK_SIZE)
        *wire->at++ = byte;
    return left;
}

/* The clock is stretched until the unit is told to go on, so that comes first. */
void huddle_wire_send(huddle_wire_t *wire) {
    uint8_t byte = (uint8_t)wire->check;
    if (wire->left > CHECK_SIZE)
        byte = *wire->at;
    huddle_twi_put(byte);
    huddle_twi_control(TWI_GO);
    pass_byte(wire, byte);
}

uint8_t huddle_wire_interrupt(huddle_wire_t *wire) {
    uint8_t status = huddle_twi_status();
    uint8_t byte = huddle_twi_get();
    uint8_t left = wire->left;
    if (status == TWI_CALL_GOT) {
        huddle_twi_control(TWI_GO);
        if (byte != 0) /* zeros may be no more than a bus clear on a held SDA */
            follow(wire);
        return pass_byte(wire, byte) == 1 && wire_checks_out(wire) ? WIRE_HEARD : WIRE_NOTHING;
    }
    bool writing = status >= TWI_WRITE_ACKED && status <= TWI_SENT_NACKED;
    if (writing && wire->address != BROADCAST) {
        return end_probe(wire, status == TWI_WRITE_ACKED);
    } else if (writing && left == 0) {
        return WIRE_SENT;
    } else if (writing || status == TWI_ASKED_FOR_MORE) {
        return WIRE_MORE;
    } else if (status == TWI_GOT) {
        uint8_t action = TWI_GO;
        if (left <= 2)
            action = TWI_NACK; /* the next byte is the last */
        huddle_twi_control(action);
        pass_byte(wire, byte);
    } else if (status == TWI_GOT_LAST) {
        pass_byte(wire, byte);
        return WIRE_READ;
    } else if (status == TWI_READ_NACKED) {
        return WIRE_READ;
    } else if (status == TWI_BUS_ERROR) {
        huddle_twi_control(TWI_STOP);
    } else if (status <= TWI_RESTARTED) {
        huddle_twi_put(wire->address);
        huddle_twi_control(TWI_GO);
    } else if (status == TWI_ASKED || status == TWI_LOST_AND_ASKED) {
        follow(wire);
        return WIRE_ASKED;
    } else if (status == TWI_CALLED || status == TWI_LOST_AND_CALLED) {
        huddle_twi_control(TWI_GO); /* a START that was waiting would find its bytes replaced */
        wire->left = 0;
        wire->leading = false;
        return WIRE_CALLED;
    } else {
        huddle_twi_go_on();
    }
    return WIRE_NOTHING;
}

#endif
