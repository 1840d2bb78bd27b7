/* What every user of the wire owes to the rest of the cable, by the I2C specification and the
 * TWI's datasheet. A table's last unit is no board, and the tests work it by hand. */
#include "port/twi.h"
#include "table.h"

#define EVERY_WAY(way) for (way_t(way) = LOCKSTEP; (way) <= CABLE; (way)++)
#define STRANGER (&table.cable->units[table.count - 1])

static void let_stranger(uint8_t action, uint8_t byte) {
    twi_write(STRANGER, TWI_TWDR, byte);
    twi_write(STRANGER, TWI_TWCR, action);
    boards_run_us(action == TWI_GO ? 130 : 30);
}

/* With the read bit. */
static bool is_answered(uint8_t address) {
    twi_write(STRANGER, TWI_TWBR, 72);
    let_stranger(TWI_START, 0);
    assert_int_equal(twi_read(STRANGER, TWI_TWSR), TWI_STARTED);
    let_stranger(TWI_GO, address);
    uint8_t status = twi_read(STRANGER, TWI_TWSR);
    let_stranger(TWI_STOP, 0);
    let_stranger(TWI_OFF, 0);
    return status != TWI_WRITE_NACKED && status != TWI_READ_NACKED;
}

TEST(a_board_that_has_left_answers_no_address_and_holds_no_line) {
    EVERY_WAY(way) {
        for (uint32_t pulse = 0; pulse < 120; pulse += stride(13, 61)) {
            uint8_t leaver = pulse % 2;
            table_open(3, settings_for(way, 2), pulse + 1);
            table_play();
            run_into_round(pulse);
            if (pulse % 3 == 0)
                cable_hold(table.cable, LINE_SDA);
            boards_set_orders(leaver, ORDER_CLOSED);
            boards_power_off(!leaver);
            run_ms(way == CORE ? 1300 : 600);
            cable_hold(table.cable, 0);
            run_ms(1);

            uint64_t pulses = table.cable->pulses;
            run_ms(60);
            assert_int_equal(table.cable->pulses, pulses);
            assert_int_equal(table.cable->lines, LINE_BOTH);
            for (uint16_t address = 0; address <= UINT8_MAX; address++)
                assert_false(is_answered((uint8_t)address));
            table_close();
        }
    }
}

/* The stranger has the bus when a round is due, so the controller's START is waiting. */
TEST(a_general_call_with_no_bytes_does_no_harm) {
    EVERY_WAY(way) {
        table_open(4, settings_for(way, 3), 2);
        table.settings.record_size = 2;
        table_play();
        uint32_t beginnings = table.seen[0].beginnings;
        for (uint8_t turn = 0; turn < 16; turn += (uint8_t)stride(1, 4)) {
            run_into_round(0);
            run_to_pause();
            twi_write(STRANGER, TWI_TWBR, 72);
            let_stranger(TWI_START, 0);
            run_ms(16);
            let_stranger(TWI_GO, 0);
            let_stranger(TWI_STOP, 0);
            let_stranger(TWI_OFF, 0);
            run_ms(100);
            assert_together(0x7);
        }
        assert_int_equal(table.seen[0].beginnings, beginnings);
        table_close();
    }
}

/* The stranger is a target with no game behind it, which was left in the middle of a byte of zeros.
 * Only the clock will make it let go. */
static void leave_stranger_holding_sda(uint8_t bits_sent) {
    twi_t *controller = &table.cable->units[0];
    twi_write(STRANGER, TWI_TWAR, 0x50 << 1);
    let_stranger(TWI_GO, 0);
    twi_write(controller, TWI_TWBR, 72);
    twi_write(controller, TWI_TWCR, TWI_START);
    boards_run_us(30);
    twi_write(controller, TWI_TWDR, 0x50 << 1 | 1);
    twi_write(controller, TWI_TWCR, TWI_GO);
    boards_run_us(130);
    assert_int_equal(twi_read(STRANGER, TWI_TWSR), TWI_ASKED);
    let_stranger(TWI_NACK, 0);
    uint64_t goal = table.cable->pulses + bits_sent;
    twi_write(controller, TWI_TWCR, TWI_NACK);
    while (table.cable->pulses < goal)
        boards_run_us(1);
    twi_write(controller, TWI_TWCR, TWI_OFF);
    boards_run_us(100);
    assert_int_equal(table.cable->lines, LINE_SCL);
}

TEST(a_held_sda_is_freed_by_up_to_nine_pulses_and_a_stop) {
    /* An AVR holds the clock once as it powers up. After the last bit, that leaves none to free. */
    uint8_t most = boards_are_emulated ? 7 : 8;
    EVERY_WAY(way) {
        for (uint8_t bits_sent = 1; bits_sent <= most; bits_sent += (uint8_t)stride(1, most - 1U)) {
            table_open(3, settings_for(way, 2), bits_sent);
            leave_stranger_holding_sda(bits_sent);
            uint64_t pulses = table.cable->pulses;
            switch_on(1);
            for (uint32_t left = 100000; table.cable->busy; left--) {
                assert_true(left != 0);
                boards_run_us(2);
            }
            assert_in_range(table.cable->pulses - pulses, 9U - bits_sent, 9);
            let_stranger(TWI_OFF, 0);
            switch_on(0);
            run_ms(700);
            assert_together(0x3);
            table_close();
        }
    }
}

/* The bare bus goes through every number of a lobby, and a spectator's HELLO has a count of 6. */
TEST(no_general_call_is_a_reserved_one_and_no_stop_meets_a_repeated_start) {
    EVERY_WAY(way) {
        for (uint64_t seed = 0; seed < 24; seed += stride(3, 23)) {
            table_open(5, settings_for(way, 4), seed);
            for (uint8_t board = 0; board < 3; board++)
                switch_on(board);
            run_ms(way == LOCKSTEP ? 2500 : 500);
            switch_on(3);
            table.settings.door = boards_are_emulated ? NO_DOOR : DOOR_WATCHES;
            switch_on(4);
            run_ms(500);
            boards_set_orders(0, ORDER_CLOSED);
            run_ms(200);
            assert_int_equal(table.cable->reserved_calls, 0);
            assert_int_equal(table.cable->forbidden_arbitrations, 0);
            table_close();
        }
    }
}

/* Counts the probes of roles, by whether a STOP or a repeated START ends them. */
static void count_probes(uint32_t duration_ms, uint32_t *stopped, uint32_t *continued) {
    const cable_t *cable = table.cable;
    uint32_t bits = 0; /* a 1, then those since a START */
    for (uint32_t left = duration_ms * 500; left != 0; left--) {
        uint8_t before = cable->lines;
        boards_run_us(2);
        if (cable->lines == before || !(cable->lines & LINE_SCL))
            continue;
        if (!(before & LINE_SCL)) {
            bits = bits < 0x1000 ? bits << 1 | cable->lines / LINE_SDA : bits;
            continue;
        }
        if (bits >> 6 == (0x80 | 0x10) >> 3 && !(bits & 0x04)) /* a write to 0x10 to 0x17 */
            ++*(cable->lines & LINE_SDA ? stopped : continued);
        bits = cable->lines & LINE_SDA ? 0 : 1;
    }
}

/* Whatever each of two controllers has learnt from one probe, they must do the same next. */
TEST(every_probe_of_a_role_ends_in_a_repeated_start) {
    for (way_t way = LOCKSTEP; way <= CABLE; way += CABLE - LOCKSTEP) {
        uint32_t stopped = 0, continued = 0;
        table_open(3, settings_for(way, 2), 2);
        table_play();
        boards_set_orders(0, ORDER_BUSY);
        boards_set_orders(1, ORDER_BUSY);
        switch_on(2);
        count_probes(150, &stopped, &continued);
        assert_int_equal(stopped, 0);
        assert_in_range(continued, 4, 10);
        table_close();
    }
}

/* Their clocks never part either, so only their serial numbers differ. */
TEST(boards_with_equal_entropy_that_are_powered_together_still_part) {
    for (way_t way = LATEST; way <= LOCKSTEP; way++) {
        for (uint8_t players = 2; players <= 4; players += 2) {
            table_open(players, settings_for(way, players), 0);
            EACH(board)
                switch_on(board);
            run_ms(700);
            assert_together(all_of(players));
            table_close();
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_board_that_has_left_answers_no_address_and_holds_no_line),
        cmocka_unit_test(a_general_call_with_no_bytes_does_no_harm),
        cmocka_unit_test(a_held_sda_is_freed_by_up_to_nine_pulses_and_a_stop),
        cmocka_unit_test(no_general_call_is_a_reserved_one_and_no_stop_meets_a_repeated_start),
        cmocka_unit_test(every_probe_of_a_role_ends_in_a_repeated_start),
        cmocka_unit_test(boards_with_equal_entropy_that_are_powered_together_still_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
