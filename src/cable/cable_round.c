/* The transfers of a round, from either end. */
#include "cable.h"

#ifdef HUDDLE_ARDUBOY

/* Spoils the seed of a record. It is not HEAD_BEGINS, or having missed a beginning could undo it.
 */
#define SPOILER HEAD_ALONE

static ONE_COPY void prepare_record(huddle_arduboy_t *cable, uint8_t *record, uint8_t role) {
    uint16_t agreed = cable->mark ^ word_at(last_frame(cable) + HEAD) ^ role;
    wire_prepare(&cable->wire, record, cable->record_size, wire_seed(agreed));
}

static void prepare_frame(huddle_arduboy_t *cable) {
    wire_prepare(&cable->wire, next_frame(cable), cable->frame_size, cable->game);
}

/* Starts the read of the first board from `role` on or, after the last, the broadcast. */
static void go_on_from(huddle_arduboy_t *cable, uint8_t role) {
    huddle_wire_t *wire = &cable->wire;
    huddle_twi_control(TWI_START);
    for (; role < wire->roles; role++) {
        uint8_t *record = next_frame(cable) + BODY + (uint8_t)(role * cable->record_size);
        if (role == wire->me) {
            if (cable->record_size > 1)
                record[1] = cable->record[1];
            record[0] = cable->record[0];
        } else if (last_frame(cable)[PRESENT] & role_bit(role)) {
            wire->address = read_address(role);
            prepare_record(cable, record, role);
            return;
        }
    }
    wire->address = BROADCAST;
    huddle_cable_compose(cable);
    prepare_frame(cable);
}

ONE_COPY void huddle_cable_run_round(huddle_arduboy_t *cable) {
    uint8_t present = cable->wire.my_bit;
    if (cable->wire.standing & HAS_FRAME)
        present = 0;
    next_frame(cable)[PRESENT] = present;
    go_on_from(cable, 0);
}

/* A newcomer's frame needs no records, and need not wait for a busy board: an answer will do. So it
 * will for a board that insists, or two such would wait for each other. */
static void end_read(huddle_arduboy_t *cable) {
    huddle_wire_t *wire = &cable->wire;
    uint8_t role = wire_peer(wire);
    if (wire->left == 0 &&
        (wire_checks_out(wire) || !(wire->standing & (IN | COMPANY)) || (wire->standing & INSISTS)))
        next_frame(cable)[PRESENT] |= role_bit(role);
    go_on_from(cable, (uint8_t)(role + 1));
}

static void prepare_reply(huddle_arduboy_t *cable) {
    huddle_wire_t *wire = &cable->wire;
    uint8_t role = wire->me;
    if ((wire->standing & (COMPANY | HAS_FRAME | INSISTS)) == COMPANY)
        wire->standing |= HAS_GIVEN;
    else
        role ^= SPOILER;
    prepare_record(cable, cable->record, role);
}

void huddle_cable_interrupt(huddle_wire_t *wire) {
    huddle_arduboy_t *cable = (huddle_arduboy_t *)wire;
    switch (huddle_wire_interrupt(wire)) {
    case WIRE_READ:
        end_read(cable);
        break;
    case WIRE_ASKED:
        prepare_reply(cable);
        /* fall through */
    case WIRE_MORE:
        huddle_wire_send(wire);
        break;
    case WIRE_CALLED:
        cable->calls++;
        prepare_frame(cable);
        break;
    case WIRE_TAKEN:
        /* A player keeps its seat: its twin will hear a frame, and give way. */
        if (!has_company(cable)) {
            wire_try_role(wire, (uint8_t)(wire_peer(wire) + 1));
            break;
        }
        /* fall through */
    case WIRE_LEADS:
        huddle_cable_run_round(cable);
        break;
    case WIRE_SENT:
        wire_stop(wire, true);
        /* fall through */
    case WIRE_HEARD:
        huddle_cable_take(cable);
        break;
    default:
        break;
    }
}

#endif
