/* Setting a cable up, and opening it. */
#include "cable.h"

#include <string.h>

#ifdef HUDDLE_ARDUBOY

huddle_arduboy_config_t huddle_arduboy_defaults(const char *game, uint8_t players) {
    return (huddle_arduboy_config_t){
        .game = game, .players = players, .fps = 60, .khz = 100, .timeout_ms = 10000};
}

static bool within_limits(const huddle_arduboy_config_t *config) {
    return config->players >= 2 && config->players <= HUDDLE_ARDUBOY_PLAYERS_MAX &&
           config->fps >= HUDDLE_FPS_MIN && config->fps <= HUDDLE_FPS_MAX &&
           config->players * config->fps <= HUDDLE_ARDUBOY_LOAD_MAX &&
           config->timeout_ms >= HUDDLE_TIMEOUT_MIN && config->timeout_ms <= HUDDLE_TIMEOUT_MAX &&
           wire_divider(config->khz) != 0;
}

static uint16_t hash_game(const huddle_arduboy_config_t *config) {
    uint16_t hash =
        (uint16_t)((uint16_t)(2 * config->players + config->checked) << 8 | config->fps);
    const char *letter = config->game ? config->game : "";
    while (*letter)
        hash = huddle_wire_crc(hash, (uint8_t)*letter++);
    return hash;
}

huddle_result_t huddle_arduboy_init(huddle_arduboy_t *cable, size_t size,
                                    const huddle_arduboy_config_t *config) {
    if (!cable || !config || !within_limits(config))
        return HUDDLE_ERROR_RANGE;
    uint8_t players = config->players, record_size = config->checked ? 2 : 1;
    if (size < offsetof(huddle_arduboy_t, storage) + HUDDLE_ARDUBOY_STORAGE(players, record_size))
        return HUDDLE_ERROR_STORAGE;

    uint8_t before = huddle_twi_lock();
    memset(cable, 0, size);
    bool has_port = huddle_twi_power_up(&cable->wire, wire_divider(config->khz));
    huddle_twi_unlock(before);

    KEEP_IN_REGISTER(cable);
    huddle_board_noise(cable->dice.seed);
    cable->wire.on_interrupt = huddle_cable_interrupt;
    cable->wire.roles = players;
    cable->wire.entropy = cable->dice.seed[0];
    cable->game = hash_game(config);
    cable->record_size = record_size;
    cable->frame_size = (uint8_t)HUDDLE_ARDUBOY_FRAME_SIZE(players, record_size);
    cable->fps = config->fps;
    /* A frame more for the one that has begun, and another for a board to take the lead in. */
    cable->timeout = (uint16_t)(((uint32_t)config->timeout_ms * config->fps + 999) / 1000 + 2);
    cable->port = has_port ? PORT_CLOSED : NO_PORT;
    return HUDDLE_OK;
}

void huddle_arduboy_open(huddle_arduboy_t *cable) {
    KEEP_IN_REGISTER(cable);
    if (cable->port != PORT_CLOSED)
        return;
    uint8_t before = huddle_twi_lock();
    cable->port = PORT_OPEN;
    huddle_wire_begin(&cable->wire);
    huddle_twi_unlock(before);
}

huddle_result_t huddle_arduboy_begin(huddle_arduboy_t *cable, const char *game, uint8_t fps) {
    huddle_arduboy_config_t config = huddle_arduboy_defaults(game, 2);
    config.fps = fps;
    huddle_result_t result = huddle_arduboy_init(cable, sizeof *cable, &config);
    if (result == HUDDLE_OK)
        huddle_arduboy_open(cable);
    return result;
}

#endif
