/* An Arduboy2 for up to 8 players on the I2C cable.
 *
 *     HuddleLink<4> arduboy;
 *
 *     void setup() {
 *         arduboy.begin();
 *         arduboy.open("my game 1");
 *     }
 *
 *     void loop() {
 *         if (!arduboy.nextFrame())
 *             return;
 *         if (arduboy.begins())
 *             newGame();
 *         for (uint8_t player = 0; player < arduboy.players(); player++)
 *             arduboy.asPlayer(player, [&] { move(ships[player]); });
 *         draw();
 *     }
 *
 * While it is closed, it is just its base class. In a match, every board has the same frames,
 * frameCount, random(), rand() and buttons, which are everyone's together except inside asPlayer.
 * Code that goes round it, by `Arduboy2::` or an `Arduboy2 &`, gets this board's own `pressed`,
 * pollButtons and nextFrame, and drifts apart.
 *
 * huddle_arduboy.h has the rules of a match, and is all that C gets from this file. */
#ifndef HUDDLE_LINK_CLASS_H
#define HUDDLE_LINK_CLASS_H

#include "huddle_arduboy.h"

#ifdef __cplusplus

#include <Arduboy2.h>

/* Whether the game has delayed or shown a screen since it last read the buttons. */
inline bool &huddle_link_delayed() {
    static bool delayed;
    return delayed;
}

/* Arduino's delay() calls this, so a sketch cannot have a yield() of its own. */
extern "C" __attribute__((used)) inline void yield() {
    huddle_link_delayed() = true;
}

/* `Base` may also be Arduboy2Base, or a class of your own that is made from either. The tag goes
 * into the object's name, so that `extern Arduboy2 arduboy` in another file fails to link. */
template <uint8_t PLAYERS, class Base = Arduboy2>
class __attribute__((abi_tag("HuddleLink"))) HuddleLink : public Base {
    static_assert(PLAYERS >= 2 && PLAYERS <= HUDDLE_ARDUBOY_PLAYERS_MAX, "2 to 8 players");

  public:
    /* ---- The cable ---- */

    /* Begins to look for friends with the same `game`, at the frame rate that was last set. Call
     * it after begin or boot. It takes 7 ms, and does nothing if the cable is open. False if a
     * setting is outside the limits of huddle_arduboy_config_t. */
    bool open(const char *game) {
        return open(defaults(game));
    }

    /* The same, and each board brings `mine` to every match. When begins() is true, `everyones`
     * holds each seat's. Both must stay in place for as long as the cable is open. */
    template <class Saved>
    bool open(const char *game, const Saved &mine, Saved (&everyones)[PLAYERS]) {
        static_assert(sizeof mine <= HUDDLE_STASH_MAX, "a stash has 80 bytes at most");
        static huddle_arduboy_stash_t stash;
        if (!opened)
            stash = {&mine, everyones, sizeof mine, 0, nullptr};
        return open(defaults(game), &stash);
    }

    template <class Saved> bool open(const char *, const Saved &&, Saved (&)[PLAYERS]) = delete;

    /* The same, with other settings. Start from defaults(). */
    bool open(const huddle_arduboy_config_t &config, huddle_arduboy_stash_t *stash = nullptr) {
        if (opened)
            return true;
        if (huddle_arduboy_init(cable(), sizeof room, &config) != HUDDLE_OK ||
            (stash && huddle_arduboy_share(cable(), stash) != HUDDLE_OK))
            return false;
        huddle_arduboy_open(cable());
        return opened = true;
    }

    huddle_arduboy_config_t defaults(const char *game) const {
        huddle_arduboy_config_t config = huddle_arduboy_defaults(game, PLAYERS);
        config.fps = fps;
        return config;
    }

    /* Leaves the match and lets go of the cable. It takes a few frames' time, and 32 at most. */
    void close() {
        while (opened && !huddle_arduboy_close(cable(), millis())) {
        }
        opened = held_up = shared = unasked = false;
        current = huddle_frame_t();
    }

    /* Lets nobody else into this match. Call it in the same frame on every board. */
    void lock() {
        if (shared)
            huddle_arduboy_lock(cable());
    }

    /* Within a few frames, begins() is true on every board. */
    void restart() {
        if (opened)
            huddle_arduboy_restart(cable());
    }

    /* These two differ between boards: show them, and let no rule depend on them. */
    huddle_arduboy_status_t status() {
        return opened ? huddle_arduboy_status(cable()) : HUDDLE_ARDUBOY_CLOSED;
    }

    uint8_t awaited() {
        return opened ? huddle_arduboy_awaited(cable()) : 0;
    }

    /* Once a frame is a third of a second late, `show` is called over and over until it comes,
     * in the game's own loops too. It sees this board's own buttons, and may call close(). It must
     * leave the game's state alone. If it takes longer than a frame, the timeout stretches. */
    void whileHeldUp(void (*show)()) {
        show_hold_up = show;
    }

    /* For the calls of huddle_arduboy.h, while it is open. */
    huddle_arduboy_t *cable() {
        return &room.cable;
    }

    /* ---- Frames ---- */

    /* For an open cable, these count from the next open(). */
    void setFrameRate(uint8_t rate) {
        Base::setFrameRate(rate);
        fps = rate;
    }

    void setFrameDuration(uint8_t duration_ms) {
        Base::setFrameDuration(duration_ms);
        fps = (uint8_t)(duration_ms < 4 ? 0 : 1000 / duration_ms);
    }

    /* While the cable is open, it waits for the frame, or the code before it would run more often
     * on one board than on another. It is false only while the match is held up: from a third of a
     * second on, and if whileHeldUp has not been given a function. */
    bool nextFrame() {
        if (!opened)
            return Base::nextFrame();
        shared = false;
        bool ready = true;
        if (keepsFriendsWaiting()) {
            do
                huddle_arduboy_pause(cable(), millis());
            while (!Base::nextFrame());
        } else {
            ready = takeFrame();
        }
        spin.reset();
        return ready;
    }

    bool nextFrameDEV() {
        return opened ? nextFrame() : Base::nextFrameDEV();
    }

    /* For a loop of the game's own, such as a menu: waits for the next frame, open or not. */
    void waitFrame() {
        while (!nextFrame()) {
        }
    }

    /* Waits with no frame passing. The other boards wait too, however long it is. */
    void delay(uint32_t duration_ms) {
        if (!opened)
            return ::delay(duration_ms);
        for (uint32_t start_ms = millis(); millis() - start_ms < duration_ms;)
            huddle_arduboy_pause(cable(), millis());
        huddle_link_delayed() = true;
    }

    void delayShort(uint16_t duration_ms) {
        delay(duration_ms);
    }

    template <class... Clear> void display(Clear... clear) {
        Base::display(clear...);
        huddle_link_delayed() = true;
    }

    /* Whether to set the game up afresh, as in the first frame and whenever a friend comes in. If
     * you do not ask in that frame, it stays true until the one in which you do. Until then this
     * board plays by itself and its friends wait, so that all set up in the match's first frame. */
    bool begins() {
        if (keepsFriendsWaiting())
            shareFrame();
        current.begins |= unasked;
        unasked = false;
        return current.begins;
    }

    /* Whether begins() has news, without asking it: the cue to leave a loop of the game's own. */
    bool aboutToBegin() const {
        return unasked;
    }

    /* Seats, which is this board's, and whether one's player is still here. */
    uint8_t players() const {
        return current.players != 0 ? current.players : 1;
    }

    uint8_t me() const {
        return current.me;
    }

    bool present(uint8_t player) const {
        return player < players() && (current.players == 0 || (current.present >> player & 1));
    }

    /* The last frame, for a `step` function that the session can run too. It is good from the
     * first nextFrame after open(). Ask begins() all the same. */
    const huddle_frame_t &frame() const {
        return current;
    }

    unsigned long generateRandomSeed() {
        return shared ? huddle_random(&current) : Base::generateRandomSeed();
    }

    void initRandomSeed() {
        if (shared)
            seedGenerators();
        else
            Base::initRandomSeed();
    }

    /* ---- Buttons ---- */

    /* Runs `code()` with the buttons of one player. An empty seat holds none. */
    template <class Code> void asPlayer(uint8_t player, Code code) {
        uint8_t outer = seats;
        showSeats((uint8_t)(player < PLAYERS ? 1 << player : 0));
        code();
        showSeats(outer);
    }

    bool pressed(uint8_t player, uint8_t buttons) {
        bool result = false;
        asPlayer(player, [&] { result = pressed(buttons); });
        return result;
    }

    bool justPressed(uint8_t player, uint8_t button) {
        bool result = false;
        asPlayer(player, [&] { result = justPressed(button); });
        return result;
    }

    /* A loop that only polls or reads the buttons would never see them change. So these wait for
     * the next frame: a frame's second poll, its 256th read, and the second read that follows a
     * delay or display(). */
    void pollButtons() {
        if (opened && spin.polled)
            waitFrame();
        spin.polled = opened;
        if (!shared)
            Base::pollButtons();
    }

    uint8_t buttonsState() {
        if (opened && spin.readsOnceTooOften())
            waitFrame();
        if (shared)
            return this->currentButtonState;
        return seats & 1 ? Base::buttonsState() : 0;
    }

    bool pressed(uint8_t buttons) {
        return (buttonsState() & buttons) == buttons;
    }

    bool anyPressed(uint8_t buttons) {
        return (buttonsState() & buttons) != 0;
    }

    bool notPressed(uint8_t buttons) {
        return !anyPressed(buttons);
    }

    /* A button that is held as a match begins was not just pressed. */
    bool justPressed(uint8_t button) {
        return (shared || (seats & 1)) && Base::justPressed(button);
    }

    bool justReleased(uint8_t button) {
        return (shared || (seats & 1)) && Base::justReleased(button);
    }

    void waitNoButtons() {
        if (!opened)
            return Base::waitNoButtons();
        do
            waitFrame();
        while (buttonsState() != 0);
    }

  private:
    static constexpr uint16_t HELD_UP_MS = 333;

    /* What the game has done since the last frame. Counts are alike on all boards; time is not. */
    struct Spin {
        uint8_t reads, reads_after_delay;
        bool polled;

        void reset() {
            *this = Spin();
            huddle_link_delayed() = false;
        }

        bool readsOnceTooOften() {
            reads_after_delay = (uint8_t)(reads_after_delay + huddle_link_delayed());
            huddle_link_delayed() = false;
            return ++reads == 0 || reads_after_delay == 2;
        }
    };

    HUDDLE_ARDUBOY_FOR(PLAYERS) room;
    huddle_frame_t current = {}; /* with no players, until there is one */
    void (*show_hold_up)() = nullptr;
    Spin spin = {};
    uint8_t fps = 60;
    uint8_t seats = 0xff; /* whose buttons are shown */
    bool opened = false, held_up = false;
    bool shared = false;  /* buttons and random numbers come from the frame */
    bool unasked = false; /* begins(), since the last beginning */

    bool keepsFriendsWaiting() const {
        return unasked && current.players > 1;
    }

    bool takeFrame() {
        uint16_t start_ms = (uint16_t)millis();
        while (!huddle_arduboy_next_frame(cable(), millis(), Base::buttonsState(), &current)) {
            held_up |= (uint16_t)((uint16_t)millis() - start_ms) >= HELD_UP_MS;
            if (!held_up)
                continue;
            if (!show_hold_up)
                return showNoNews();
            spin.reset();
            show_hold_up();
            if (!opened)
                return true;
        }
        held_up = false;
        unasked |= current.begins;
        if (!keepsFriendsWaiting())
            shareFrame();
        return true;
    }

    /* Code that runs between frames must see neither this board's own buttons nor a press twice. */
    bool showNoNews() {
        shared = true;
        this->previousButtonState = this->currentButtonState;
        return false;
    }

    /* It counts frames, and does not copy their number, because games set frameCount too. */
    void shareFrame() {
        shared = true;
        spin.reset();
        this->frameCount = (uint16_t)(current.begins ? 1 : this->frameCount + 1);
        seedGenerators();
        showSeats(seats);
    }

    /* In each frame, so that a draw too many cannot spread. */
    void seedGenerators() {
        uint32_t seed = huddle_random(&current);
        srandom(seed);
        srand((unsigned)seed);
    }

    /* One player's press counts even while another holds that button. */
    void showSeats(uint8_t shown) {
        seats = shown;
        if (!shared)
            return;
        uint8_t now = 0, before = 0, went_down = 0;
        for (uint8_t seat = 0; seat < PLAYERS; seat++, shown = (uint8_t)(shown >> 1)) {
            if (!(shown & 1))
                continue;
            now |= current.inputs[seat];
            before |= current.previous[seat];
            went_down = (uint8_t)(went_down | huddle_pressed(&current, seat));
        }
        this->currentButtonState = now;
        /* A match's first frame has no buttons, so its second has none to compare with. */
        this->previousButtonState = current.number <= 2 ? now : (uint8_t)(before & ~went_down);
    }
};

#endif

#endif
