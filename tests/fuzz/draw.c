#include "draw.h"

#include <math.h>

bool is_long_input(const fuzz_dice *dice) {
    return dice->size > 2000;
}

uint32_t draw_below(fuzz_dice *dice, uint32_t bound) {
    return dice->at < dice->size ? dice->bytes[dice->at++] % bound : 0;
}

bool draw_flag(fuzz_dice *dice) {
    return draw_below(dice, 4) == 3;
}

double draw_number(fuzz_dice *dice) {
    static const double ordinary[] = {1, 0.02, 0.05, 0.1, 0.5, 2, 5, 0};
    static const double odd[] = {-1, -0.0, 1e-300, 1e-9, 1e6, 3e9, 3e38, 1e308, INFINITY, NAN};
    return draw_below(dice, 8) == 7 ? DRAW_FROM(dice, odd) : DRAW_FROM(dice, ordinary);
}

double draw_option(fuzz_dice *dice) {
    return draw_flag(dice) ? draw_number(dice) : 0;
}

static float draw_float(fuzz_dice *dice) {
    double number = draw_option(dice);
    return number > 3.4e38 ? INFINITY : (float)number;
}

stance_vec3 draw_point(fuzz_dice *dice) {
    stance_vec3 point = {.x = draw_float(dice)};
    point.y = draw_float(dice);
    point.z = draw_float(dice);
    return point;
}

const char *draw_state(fuzz_dice *dice) {
    static const char *const names[] = {"A", "B", "C", "D", "E", "F", "G", "A/*", NULL};
    return DRAW_FROM(dice, names);
}

const char *draw_event(fuzz_dice *dice) {
    static const char *const names[] = {"hit",    "hit.fire", "done",     "pressed.up",
                                        "marker", "collide",  "separate", "*",
                                        NULL,     "strike",   "cue.lost"};
    return DRAW_FROM(dice, names);
}

const char *draw_variable(fuzz_dice *dice) {
    static const char *const names[] = {"a", "n", "foe", "x", "yaw", NULL, "pool", "mood"};
    return DRAW_FROM(dice, names);
}

const char *draw_expression(fuzz_dice *dice) {
    static const char *const texts[] = {
        "a + 1",    "n < 3", "rnd < 0.5",         "time > 0.05", "1 / a",         "other",
        "held(up)", "foe",   "distance(foe) < 2", "a * a * 1e9", "n * 65536 - 1", "1 +"};
    static const char *const looks[] = {
        "foe.a",     "nearest(Two, a).n",     "count(up)",         "in(foe, B)", "angle(foe)",
        "exists(n)", "touching(One)",         "other.x + foe.yaw", "pool + 1",   "mood == \"calm\"",
        "\"wary\"",  "going(B) or coming(A)", "during(swing)",     "phase",      "jointy(\"Head\")",
        "b"};
    return draw_flag(dice) ? DRAW_FROM(dice, looks) : DRAW_FROM(dice, texts);
}

const char *draw_clip(fuzz_dice *dice) {
    static const char *const names[] = {"Punch", "Walk_RM", "Idle", "Travel", "Run", "Gone"};
    return DRAW_FROM(dice, names);
}

const char *draw_layer(fuzz_dice *dice) {
    static const char *const names[] = {NULL, "arms", NULL, "lean", NULL, "gone"};
    return DRAW_FROM(dice, names);
}

const char *draw_word(fuzz_dice *dice) {
    static const char *const names[] = {"up", "down", "up", "\xff", NULL};
    return DRAW_FROM(dice, names);
}

static const char payload[80] = "payload";

stance_request draw_request(fuzz_dice *dice) {
    stance_request request = {.force = draw_flag(dice), .payload = payload};
    request.reenter = draw_flag(dice);
    request.payload_size = draw_flag(dice) ? draw_below(dice, sizeof payload) : 0;
    request.lifetime = draw_option(dice);
    request.lifetime_updates = draw_flag(dice) ? 2 : 0;
    request.values[0] = draw_option(dice);
    return request;
}

stance_message draw_message(fuzz_dice *dice) {
    stance_message message = {.payload = payload, .other = (int32_t)draw_below(dice, 4)};
    message.payload_size = draw_flag(dice) ? draw_below(dice, sizeof payload) : 0;
    message.delay = draw_option(dice);
    message.delay_updates = draw_flag(dice) ? 2 : 0;
    message.values[1] = draw_option(dice);
    return message;
}

stance_shape draw_shape(fuzz_dice *dice) {
    stance_shape shape = {.offset = draw_point(dice)};
    float size = draw_flag(dice) ? draw_float(dice) : 1;
    if (draw_flag(dice))
        shape.size = (stance_vec3){size, 1, 2};
    else
        shape.radius = size;
    shape.passive = draw_flag(dice);
    return shape;
}

stance_play draw_play(fuzz_dice *dice) {
    stance_play play = {.clip = draw_clip(dice)};
    play.mode = (stance_play_mode)draw_below(dice, 3);
    play.layer = draw_layer(dice);
    play.fade = draw_option(dice);
    play.rate = draw_option(dice);
    play.start = draw_option(dice);
    play.priority = (int)draw_below(dice, 3);
    play.chained = draw_flag(dice);
    play.detached = draw_flag(dice);
    if (draw_below(dice, 2) == 0)
        return play;
    play.rate = draw_flag(dice) ? -play.rate : play.rate;
    play.end = draw_option(dice);
    play.fade_out = draw_option(dice);
    play.yoyo = draw_flag(dice);
    play.inertial = draw_below(dice, 2);
    play.whole_travel = draw_flag(dice);
    play.rate_each_tick = draw_flag(dice);
    return play;
}

stance_tween draw_tween(fuzz_dice *dice) {
    stance_tween tween = {.value = draw_variable(dice)};
    tween.to = draw_number(dice);
    tween.seconds = draw_number(dice);
    tween.delay = draw_option(dice);
    tween.curve = (stance_curve)draw_below(dice, 12);
    tween.relative = draw_flag(dice);
    tween.yoyo = draw_flag(dice);
    tween.forever = draw_flag(dice);
    tween.repeat = draw_flag(dice) ? 2 : 0;
    tween.chained = draw_flag(dice);
    tween.detached = draw_flag(dice);
    tween.accumulate = tween.relative && !tween.yoyo && draw_flag(dice);
    return tween;
}

stance_motion draw_motion(fuzz_dice *dice) {
    static const stance_vec3 path[] = {{0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 1}};
    stance_motion motion = {0};
    uint32_t kind = draw_below(dice, 4);
    if (kind == 0)
        motion.to = draw_point(dice);
    else if (kind == 1)
        motion.toward = (stance_target)draw_below(dice, 6);
    else if (kind == 2)
        motion = (stance_motion){.path = path, .path_count = draw_below(dice, 5)};
    motion.root = kind == 3;
    if (motion.root && draw_below(dice, 2)) {
        motion.toward = 1 + (stance_target)draw_below(dice, 5);
        motion.marker = draw_flag(dice) ? "hit" : NULL;
    }
    motion.speed = motion.root ? 0 : draw_number(dice);
    motion.distance = draw_option(dice);
    motion.turn_speed = draw_option(dice);
    motion.forever = draw_flag(dice);
    motion.chained = draw_flag(dice);
    motion.detached = draw_flag(dice);
    motion.away = kind < 2 && draw_flag(dice);
    return motion;
}
