#include "lang/basic/cues/playing.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/declarations/model.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/body_names.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

typedef enum {
    PLAY_WORD_ONCE,
    PLAY_WORD_HOLD,
    PLAY_WORD_LOOP,
    PLAY_WORD_FADE,
    PLAY_WORD_RATE,
    PLAY_WORD_FROM,
    PLAY_WORD_ON,
    PLAY_WORD_WEIGHT,
    PLAY_WORD_BY,
    PLAY_WORD_DETACHED,
    PLAY_WORD_TO,
    PLAY_WORD_YOYO,
    PLAY_WORD_INERTIAL,
    PLAY_WORD_WHOLE
} play_word;

static void read_blend_parameters(stn_loader *loader, stance_play *play) {
    const stn_token *start = loader->token;
    play->expressions.x = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    if (stn_load_take(loader, ","))
        play->expressions.y = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    if (!play->clip)
        return;
    const stance_rig *rig = loader->body.rig;
    int wanted = stance_rig_clip(rig, stance_rig_find_clip(rig, play->clip)).blend_parameters;
    if (wanted == 0)
        stn_load_error(loader, start, "BY is for a blend space, and \"%s\" is a clip", play->clip);
    else if (wanted != (play->expressions.y ? 2 : 1))
        stn_load_error(loader, start, "\"%s\" is mixed by %s", play->clip,
                       wanted == 1 ? "one value" : "two values");
}

/* A variable may be named `out` or `in`, and then no time follows it. */
static bool take_fade_side(stn_loader *loader, const char *side) {
    const stn_token *next = loader->token + 1;
    if (!stn_token_is(loader->token, side))
        return false;
    bool is_side = next->kind == STN_TOKEN_NUMBER ||
                   (!stn_token_is(next, "(") && stn_load_symbol(loader, next) &&
                    !stn_token_is(loader->token, "IN")) ||
                   (stn_token_is(loader->token, "OUT") && !stn_load_symbol(loader, loader->token));
    return is_side && stn_load_take(loader, side);
}

/* FADE [IN] time, FADE OUT time, or FADE time OUT time. */
static void read_play_fades(stn_loader *loader, stance_play *play) {
    const stn_token *keyword = loader->token - 1;
    if (!take_fade_side(loader, "OUT")) {
        if (play->fade != 0 || play->no_fade || play->expressions.fade)
            stn_load_error(loader, keyword, "FADE is given twice");
        take_fade_side(loader, "IN");
        stn_amount_store(stn_load_seconds(loader), &play->fade, &play->expressions.fade);
        play->no_fade = play->fade == 0 && !play->expressions.fade;
        if (!stn_token_is(loader->token, "OUT") || !stn_load_take(loader, "OUT"))
            return;
    }
    if (play->expressions.fade_out)
        stn_load_error(loader, keyword, "FADE OUT is given twice");
    play->expressions.fade_out = stn_load_amount_text(loader, stn_load_seconds(loader));
}

static void read_play_rate_option(stn_loader *loader, stance_play *play) {
    stn_amount rate = stn_load_amount(loader, "the rate", STN_ANY_SIGN);
    stn_amount_store(rate, &play->rate, &play->expressions.rate);
    play->paused = rate.number == 0 && !rate.expression;
    if (rate.number < -1e6 || rate.number > 1e6)
        stn_load_error(loader, rate.start, "the rate must be within a million of zero");
    if (stn_load_take(loader, "EACH"))
        play->rate_each_tick = stn_load_need(loader, "TICK") && rate.expression;
}

static void read_play_option(stn_loader *loader, stance_play *play, play_word word) {
    switch (word) {
    case PLAY_WORD_ONCE:
        play->mode = STANCE_PLAY_ONCE;
        break;
    case PLAY_WORD_HOLD:
        play->mode = STANCE_PLAY_HOLD;
        break;
    case PLAY_WORD_LOOP:
        play->mode = STANCE_PLAY_LOOP;
        break;
    case PLAY_WORD_FADE:
        read_play_fades(loader, play);
        break;
    case PLAY_WORD_RATE:
        read_play_rate_option(loader, play);
        break;
    case PLAY_WORD_TO: /* as text, since a zero would mean the default */
        play->expressions.end = stn_load_amount_text(loader, stn_load_seconds(loader));
        break;
    case PLAY_WORD_YOYO:
        play->yoyo = true;
        break;
    case PLAY_WORD_INERTIAL:
        play->inertial = true;
        break;
    case PLAY_WORD_WHOLE:
        play->whole_travel = stn_load_need(loader, "TRAVEL");
        break;
    case PLAY_WORD_FROM:
        stn_amount_store(stn_load_seconds(loader), &play->start, &play->expressions.start);
        break;
    case PLAY_WORD_ON:
        play->layer = stn_load_layer(loader);
        break;
    case PLAY_WORD_WEIGHT:
        play->expressions.weight =
            stn_load_amount_text(loader, stn_load_amount(loader, "the weight", STN_NOT_NEGATIVE));
        break;
    case PLAY_WORD_BY:
        read_blend_parameters(loader, play);
        break;
    case PLAY_WORD_DETACHED:
        play->detached = true;
        break;
    }
}

void stn_load_play(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"ONCE", "HOLD", "LOOP",     "FADE",  "RATE",
                                          "FROM", "ON",   "WEIGHT",   "BY",    "DETACHED",
                                          "TO",   "YOYO", "INERTIAL", "WHOLE", NULL};
    stance_play play = {.chained = loader->chained};
    play.clip = stn_load_clip(loader);
    uint32_t seen = 0;
    int modes = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option <= PLAY_WORD_LOOP && modes++ > 0)
            stn_load_error(loader, loader->token - 1, "give only one of ONCE, HOLD and LOOP");
        read_play_option(loader, &play, (play_word)option);
        seen &= ~(1U << PLAY_WORD_FADE); /* it may come again, with OUT */
    }
    if (modes == 0 && play.expressions.x)
        play.mode = STANCE_PLAY_LOOP;
    if (play.expressions.weight && !play.layer)
        stn_load_error(loader, keyword, "WEIGHT is for a clip that plays ON a layer");
    stn_load_add_cue(loader, draft, keyword, (stance_cue_desc){.play = &play});
}

void stn_load_gait(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    enum { GAIT_WORD_BY, GAIT_WORD_IN_STEP, GAIT_WORD_MATCH };
    static const char *const options[] = {"BY", "IN", "MATCH", NULL};
    stance_gait gait = {0};
    if (keyword != loader->tokens.items || loader->open_blocks > 0)
        stn_load_need_state(loader, keyword);
    gait.clips.idle = stn_load_gait_clip(loader);
    if (!stn_load_take(loader, ","))
        stn_load_expected(loader, "a comma and the clip for walking");
    gait.clips.walk = stn_load_gait_clip(loader);
    gait.clips.run = stn_load_take(loader, ",") ? stn_load_gait_clip(loader) : gait.clips.walk;
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == GAIT_WORD_BY) {
            gait.speed = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
        } else if (option == GAIT_WORD_IN_STEP) {
            gait.clips.share_phase = stn_load_need(loader, "STEP");
        } else {
            gait.clips.walk_clip_speed = stn_load_constant(loader, "the speed", STN_ABOVE_ZERO);
            if (!stn_token_is_decimal_comma(loader->token) && stn_load_take(loader, ","))
                gait.clips.run_clip_speed = stn_load_constant(loader, "the speed", STN_ABOVE_ZERO);
        }
    }
    stn_load_add_cue(loader, draft, keyword, (stance_cue_desc){.gait = &gait});
}
