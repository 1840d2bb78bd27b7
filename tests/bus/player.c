#include "player.h"

#include <string.h>

#define COUNT_BITS 0x0f

/* Firmware is built for one way, as a game would be. The bus's two are one build. */
static way_t way_of(const settings_t *settings) {
#ifdef ONLY_WAY
    (void)settings;
    return ONLY_WAY;
#else
    return (way_t)settings->way;
#endif
}

static bool on_core(const settings_t *settings) {
    return way_of(settings) == CORE;
}

#ifdef __AVR__
#define open_door(player) false
#else
static void save(const void *history, uint8_t *snapshot) {
    memcpy(snapshot, history, sizeof(uint32_t));
}

static bool load(void *history, const uint8_t *snapshot) {
    memcpy(history, snapshot, sizeof(uint32_t));
    return true;
}

/* With a snapshot as large as the maze's. */
static bool open_door(player_t *player) {
    huddle_game_t game = {&player->history, 204, save, load};
    if (huddle_door(&player->on.core.h, &player->door, game, player->room, sizeof player->room))
        return false;
    return player->settings.door == DOOR_OPEN ||
           (player->settings.door == DOOR_JOINS ? huddle_join : huddle_watch)(&player->door) ==
               HUDDLE_OK;
}
#endif

bool player_begin(player_t *player, const settings_t *settings) {
    memset(player, 0, sizeof *player);
    player->settings = *settings;
    player->count = settings->entropy;
    if (way_of(settings) == CABLE)
        return player_begin_on_cable(player);
    uint16_t khz = (uint16_t)(settings->hundreds_of_khz * 100);
    if (!on_core(settings)) {
        huddle_bus_config_t config = huddle_bus_defaults(settings->players, settings->record_size);
        config.lockstep = settings->way == LOCKSTEP;
        config.entropy = settings->entropy;
        config.khz = khz;
        if (settings->frame_ms != 0)
            config.frame_ms = settings->frame_ms;
        return huddle_bus_begin(&player->on.bare.bus, sizeof player->on.bare, &config);
    }
    huddle_config_t config = huddle_defaults(settings->players, settings->record_size);
    config.entropy = settings->entropy;
    config.timeout_ms = PLAYER_TIMEOUT_MS;
    config.name_size = 0;
    config.delay = settings->drawing_ms > 12 ? 3 : 2;
    config.link =
        huddle_bus_link(&player->on.core.cable, khz, settings->entropy, player->on.core.inbox,
                        HUDDLE_BUS_INBOX(settings->players, settings->record_size));
    return huddle_start(&player->on.core.h, &config, player->on.core.storage,
                        sizeof player->on.core.storage) == HUDDLE_OK &&
           (settings->door == NO_DOOR || open_door(player));
}

/* Every byte of a record follows from its first. */
static uint8_t record_byte(uint8_t first, uint8_t at) {
    return at == 0 ? first : (uint8_t)(first * 29 + at * 7);
}

static void take_record(player_t *player, report_t *report, uint8_t owner, const uint8_t *record) {
    bool present = report->present >> owner & 1;
    /* The core fills the first frames with whatever it has. */
    bool blank = !present || (on_core(&player->settings) && record[0] == 0);
    for (uint8_t at = 0; at < player->settings.record_size; at++)
        if (record[at] != (blank ? 0 : record_byte(record[0], at)))
            report->flags |= REPORT_BAD_RECORD;
    if (!blank && record[0] >> 6 != 1)
        report->flags |= REPORT_BAD_RECORD;
    if (record[0] & PLAYER_FIRE)
        report->firing |= (uint8_t)(1 << owner);
    player->history = huddle_hash(player->history, record, player->settings.record_size);
}

static void report_frame(player_t *player, report_t *report, bool begins, const uint8_t *records) {
    report->flags = begins ? REPORT_FRAME | REPORT_BEGINS : REPORT_FRAME;
    report->firing = 0;
    player->history = huddle_hash(begins ? 1 : player->history, &report->present, 1);
    for (uint8_t owner = 0; owner < player->settings.players; owner++)
        take_record(player, report, owner, records + (size_t)owner * player->settings.record_size);
    memcpy(report->history, &player->history, sizeof report->history);
    player_report(report);
}

static bool play_bare(player_t *player, uint16_t now_ms, const uint8_t *record, report_t *report) {
    huddle_bus_t *bus = &player->on.bare.bus;
    bool frame = huddle_bus_exchange(bus, now_ms, record);
    report->status = (uint8_t)huddle_bus_status(bus);
    report->me = huddle_bus_me(bus);
    report->present = huddle_bus_present(bus);
    if (frame)
        report_frame(player, report, huddle_bus_begins(bus), huddle_bus_record(bus, 0));
    return frame;
}

/* A seat that is kept has no input from a few frames before it is marked as away. */
static uint8_t unmanned_in(const huddle_frame_t *frame) {
    uint8_t seats = 0;
    for (uint8_t seat = 0; seat < frame->players; seat++)
        if (frame->inputs[(size_t)seat * frame->input_size] == 0)
            seats |= (uint8_t)(1U << seat);
    return seats;
}

static bool play_core(player_t *player, uint16_t now_ms, const uint8_t *record, report_t *report) {
    huddle_t *h = &player->on.core.h;
    huddle_event_t event;
    huddle_frame_t frame;
    bool ran = false;
    huddle_poll(h, now_ms);
    if (huddle_bus_link_jammed(&player->on.core.cable))
        report->status = HUDDLE_BUS_JAMMED;
    else if (huddle_state(h) == HUDDLE_PLAYING)
        report->status = HUDDLE_BUS_PLAYING;
    else if (report->status != HUDDLE_BUS_FULL)
        report->status = HUDDLE_BUS_WAITING;
    while (huddle_next_event(h, &event))
        if (event.type == HUDDLE_EVENT_FULL)
            report->status = HUDDLE_BUS_FULL;
    report->me = huddle_me(h);
    report->present = (uint8_t)huddle_present(h);
    while (huddle_next_frame(h, record, &frame)) {
        report->present = (uint8_t)frame.present;
        if (player->settings.door)
            report->leaving = unmanned_in(&frame);
        report_frame(player, report, frame.begins, frame.inputs);
        ran = true;
    }
    return ran;
}

/* With the core, the button leaves a match that has begun. */
static void press_start(player_t *player) {
    if (way_of(&player->settings) == CABLE)
        huddle_arduboy_restart(&player->on.front.room.cable);
    else if (!on_core(&player->settings))
        huddle_bus_start(&player->on.bare.bus);
    else if (huddle_confirm(&player->on.core.h, 2) != HUDDLE_OK)
        huddle_leave(&player->on.core.h);
}

void player_loop(player_t *player, uint16_t now_ms, uint8_t buttons) {
    if ((player->orders & ORDER_BUSY) ||
        (uint16_t)(now_ms - player->last_frame_ms) < player->settings.drawing_ms ||
        (uint16_t)(now_ms - player->last_call_ms) <
            (buttons & PLAYER_DAWDLE ? 16 : player->settings.calls_every_ms))
        return;
    player->last_call_ms = now_ms;
    uint8_t first = 0x40 | (buttons & PLAYER_FIRE) | (++player->count & COUNT_BITS);
    uint8_t record[HUDDLE_INPUT_MAX];
    for (uint8_t at = 0; at < player->settings.record_size; at++)
        record[at] = record_byte(first, at);
    bool on_bare_bus = way_of(&player->settings) <= LOCKSTEP;
    bool repeats_start = way_of(&player->settings) != CABLE;
    if ((buttons & PLAYER_START) && (repeats_start || !(player->last_buttons & PLAYER_START)))
        press_start(player);
    player->last_buttons = buttons;
    if (((buttons & PLAYER_END) || (player->orders & ORDER_CLOSED)) && on_bare_bus)
        huddle_bus_end(&player->on.bare.bus);
    if ((player->orders & ORDER_CLOSED) && on_core(&player->settings))
        huddle_leave(&player->on.core.h);

    report_t report = player->report;
    report.flags = 0;
    if (on_bare_bus                  ? play_bare(player, now_ms, record, &report)
        : on_core(&player->settings) ? play_core(player, now_ms, record, &report)
                                     : player_play_on_cable(player, now_ms, first, &report))
        player->last_frame_ms = now_ms;
    else if (report.status != player->report.status || report.present != player->report.present ||
             report.awaited != player->report.awaited)
        player_report(&report);
    player->report = report;
}
