#include "lang/basic/cues/moving.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/declarations/model.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

typedef enum {
    TWEEN_WORD_TO,
    TWEEN_WORD_BY,
    TWEEN_WORD_OVER,
    TWEEN_WORD_FOR,
    TWEEN_WORD_IN,
    TWEEN_WORD_DELAY,
    TWEEN_WORD_EASE,
    TWEEN_WORD_REPEAT,
    TWEEN_WORD_FOREVER,
    TWEEN_WORD_YOYO,
    TWEEN_WORD_DETACHED,
    TWEEN_WORD_ACCUMULATE
} tween_word;

static bool take_curve_name(stn_loader *loader, stance_curve *curve) {
    static const char *const curves[] = {"LINEAR", "SINE", "QUAD", "CUBIC",   "QUART",  "QUINT",
                                         "EXPO",   "CIRC", "BACK", "ELASTIC", "BOUNCE", NULL};
    uint32_t seen = 0;
    int found = stn_load_option(loader, curves, &seen);
    if (found >= 0)
        *curve = (stance_curve)found;
    return found >= 0;
}

/* EASE [IN] [OUT] [curve], with the curve first or last. */
static void read_tween_easing(stn_loader *loader, stance_tween *tween) {
    tween->curve = STANCE_CURVE_QUAD;
    bool named = take_curve_name(loader, &tween->curve);
    bool starts_time = loader->token[1].kind == STN_TOKEN_NUMBER;
    bool in = !starts_time && stn_load_take(loader, "IN");
    bool out = stn_load_take(loader, "OUT");
    tween->ease = STANCE_EASE_IN_OUT;
    if (in != out)
        tween->ease = in ? STANCE_EASE_IN : STANCE_EASE_OUT;
    if (!named)
        take_curve_name(loader, &tween->curve);
}

static void read_tween_repeats(stn_loader *loader, stance_tween *tween) {
    if (stn_load_take(loader, "FOREVER")) {
        tween->forever = true;
        return;
    }
    stn_amount count = stn_load_amount(loader, "the count", STN_NOT_NEGATIVE);
    tween->repeat = (uint32_t)stn_load_whole(loader, count.start, "the count", count.number, 0);
    tween->expressions.repeat = count.expression;
}

static void read_tween_option(stn_loader *loader, stance_tween *tween, tween_word word) {
    if (word <= TWEEN_WORD_BY) {
        tween->relative = word == TWEEN_WORD_BY;
        stn_amount_store(stn_load_amount(loader, "the value", STN_ANY_SIGN), &tween->to,
                         &tween->expressions.to);
    } else if (word <= TWEEN_WORD_IN) {
        stn_amount_store(stn_load_seconds(loader), &tween->seconds, &tween->expressions.seconds);
    } else if (word == TWEEN_WORD_DELAY) {
        stn_amount_store(stn_load_seconds(loader), &tween->delay, &tween->expressions.delay);
    } else if (word == TWEEN_WORD_EASE) {
        read_tween_easing(loader, tween);
    } else if (word == TWEEN_WORD_REPEAT) {
        read_tween_repeats(loader, tween);
    }
    tween->forever |= word == TWEEN_WORD_FOREVER;
    tween->yoyo |= word == TWEEN_WORD_YOYO;
    tween->detached |= word == TWEEN_WORD_DETACHED;
    tween->accumulate |= word == TWEEN_WORD_ACCUMULATE;
}

void stn_load_tween(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"TO",       "BY",         "OVER",   "FOR",     "IN",
                                          "DELAY",    "EASE",       "REPEAT", "FOREVER", "YOYO",
                                          "DETACHED", "ACCUMULATE", NULL};
    stance_tween tween = {.chained = loader->chained};
    tween.value = stn_load_variable(loader, true);
    uint32_t seen = 0;
    int goals = 0;
    int times = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option <= TWEEN_WORD_BY ? goals++ > 0 : option <= TWEEN_WORD_IN && times++ > 0)
            stn_load_error(loader, loader->token - 1, "a tween has one goal and one time");
        read_tween_option(loader, &tween, (tween_word)option);
    }
    if (goals == 0 || times == 0)
        stn_load_expected(loader, goals == 0 ? "TO and a value" : "OVER and a time");
    else if (tween.accumulate && (!tween.relative || tween.yoyo))
        stn_load_error(loader, keyword, "ACCUMULATE needs BY, and cannot go with YOYO");
    stn_load_add_cue(loader, draft, keyword, (stance_cue_desc){.tween = &tween});
}

typedef enum {
    MOVE_WORD_TO,
    MOVE_WORD_TOWARD,
    MOVE_WORD_TOWARDS,
    MOVE_WORD_ALONG,
    MOVE_WORD_AWAY,
    MOVE_WORD_BY,
    MOVE_WORD_SPEED,
    MOVE_WORD_AT,
    MOVE_WORD_WITHIN,
    MOVE_WORD_TURN,
    MOVE_WORD_FACING,
    MOVE_WORD_LEVEL,
    MOVE_WORD_FOREVER,
    MOVE_WORD_DETACHED
} move_word;

static void read_motion_path(stn_loader *loader, stance_motion *motion) {
    stance_vec3 *points = NULL;
    const char **expressions = NULL;
    size_t triples = 0;
    bool varies = false;
    motion->path_count = 0;
    do {
        if (motion->path_count == STANCE_MAX_PATH_POINTS)
            stn_load_fail(loader, loader->token, "a path has at most %d points",
                          STANCE_MAX_PATH_POINTS);
        stance_vec3 *point = stn_load_append(loader, &points, &motion->path_count, sizeof *point);
        const char **triple =
            stn_load_append(loader, (void *)&expressions, &triples, 3 * sizeof *triple);
        if (!point || !triple)
            return;
        if (!stn_token_is(loader->token, "("))
            stn_load_expected(loader, "a point in brackets, such as (1, 0, 2)");
        *point = stn_load_varying_point(loader, triple);
        varies |= triple[0] || triple[1] || triple[2];
    } while (stn_load_take(loader, ","));
    motion->path = points;
    motion->expressions.path = varies ? expressions : NULL;
}

/* TO target [WITHIN distance] [BY MARKER name], after BY ROOT MOTION. */
static void read_motion_warp(stn_loader *loader, stance_motion *motion) {
    if (!stn_load_take(loader, "TO"))
        return;
    if (stn_load_at_point(loader))
        stn_load_fail(loader, loader->token, "root motion is warped to a target, not to a point");
    motion->expressions.toward = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    if (stn_load_take(loader, "WITHIN"))
        stn_amount_store(stn_load_amount(loader, "the distance", STN_NOT_NEGATIVE),
                         &motion->distance, &motion->expressions.distance);
    if (stn_load_take(loader, "BY") && stn_load_need(loader, "MARKER"))
        motion->marker = stn_load_marker(loader);
}

static void read_motion_goal(stn_loader *loader, stance_motion *motion, move_word word) {
    if (word == MOVE_WORD_AWAY)
        motion->away = stn_load_need(loader, "FROM");
    if (word == MOVE_WORD_TO || (word == MOVE_WORD_AWAY && stn_load_at_point(loader))) {
        const char *expressions[3];
        motion->to = stn_load_varying_point(loader, expressions);
        motion->expressions.x = expressions[0];
        motion->expressions.y = expressions[1];
        motion->expressions.z = expressions[2];
    } else if (word == MOVE_WORD_ALONG) {
        read_motion_path(loader, motion);
    } else if (word == MOVE_WORD_BY) {
        const stn_token *token = loader->token;
        motion->root = stn_load_need(loader, "ROOT");
        stn_load_take(loader, "MOTION");
        if (!loader->body.has_root)
            stn_load_error(loader, token,
                           "say which joint carries the motion, as in ROOT MOTION FROM \"Root\"");
        read_motion_warp(loader, motion);
    } else {
        motion->expressions.toward = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    }
}

static void read_motion_option(stn_loader *loader, stance_motion *motion, move_word word) {
    if (word <= MOVE_WORD_BY)
        read_motion_goal(loader, motion, word);
    else if (word <= MOVE_WORD_AT)
        stn_amount_store(stn_load_speed(loader, word == MOVE_WORD_AT), &motion->speed,
                         &motion->expressions.speed);
    else if (word == MOVE_WORD_WITHIN)
        stn_amount_store(stn_load_amount(loader, "the distance", STN_NOT_NEGATIVE),
                         &motion->distance, &motion->expressions.distance);
    else if (word == MOVE_WORD_TURN)
        stn_amount_store(stn_load_amount(loader, "the turning speed", STN_ABOVE_ZERO),
                         &motion->turn_speed, &motion->expressions.turn_speed);
    motion->face |= word == MOVE_WORD_FACING || word == MOVE_WORD_TURN;
    motion->level |= word == MOVE_WORD_LEVEL;
    motion->forever |= word == MOVE_WORD_FOREVER;
    motion->detached |= word == MOVE_WORD_DETACHED;
}

void stn_load_move(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"TO",     "TOWARD", "TOWARDS", "ALONG",    "AWAY",
                                          "BY",     "SPEED",  "AT",      "WITHIN",   "TURN",
                                          "FACING", "LEVEL",  "FOREVER", "DETACHED", NULL};
    stance_motion motion = {.chained = loader->chained};
    uint32_t seen = 0;
    int goals = 0;
    int speeds = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option <= MOVE_WORD_BY ? goals++ > 0 : option <= MOVE_WORD_AT && speeds++ > 0)
            stn_load_error(loader, loader->token - 1, "a motion has one goal and one speed");
        read_motion_option(loader, &motion, (move_word)option);
    }
    if (goals == 0)
        stn_load_expected(loader, "TO, TOWARD, AWAY FROM, ALONG or BY ROOT MOTION");
    else if (speeds == 0 && !motion.root)
        stn_load_expected(loader, "SPEED and a number of metres a second");
    else if (speeds > 0 && motion.root)
        stn_load_error(loader, keyword, "root motion takes its speed from the clip");
    stn_load_add_cue(loader, draft, keyword, (stance_cue_desc){.motion = &motion});
}
