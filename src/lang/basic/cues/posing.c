#include "lang/basic/cues/posing.h"

#include "anim/playback/goal_joints.h"
#include "base/number.h"
#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/body_names.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <stance/posing.h>

/* Now is a better time than the spawn to hear that the rig cannot do it. */
static void check_ik_joints(stn_loader *loader, const stn_token *keyword, const stance_ik *ik) {
    const stn_block_body *body = &loader->body;
    if (body->model_failed || loader->lost || loader->slips > loader->slips_before)
        return;
    int joints[STANCE_MAX_FEET], count;
    stance_result result;
    if (!body->has_model)
        result = stn_refuse(STANCE_UNKNOWN_NAME, "%.*s moves joints, so it needs a MODEL",
                            (int)keyword->size, keyword->text);
    else if (ik->feet)
        result = stn_find_feet(body->rig, ik->feet->joints, &count, joints);
    else if (ik->look)
        result = stn_find_goal_joint(body->rig, STN_GOAL_LOOK, ik->look->joint, joints);
    else
        result = stn_find_goal_joint(body->rig, STN_GOAL_REACH, ik->reach->joint, joints);
    stn_load_check(loader, loader->line, keyword->column, result);
}

static void add_ik_cue(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                       const stance_ik *ik) {
    check_ik_joints(loader, keyword, ik);
    if (keyword != loader->tokens.items || loader->open_blocks > 0)
        stn_load_need_state(loader, keyword);
    stn_load_add_cue(loader, draft, keyword, (stance_cue_desc){.ik = ik});
}

static stance_vec3 read_ik_point(stn_loader *loader, stance_ik *ik) {
    const char *parts[3];
    stance_vec3 point = stn_load_varying_point(loader, parts);
    ik->expressions.x = parts[0];
    ik->expressions.y = parts[1];
    ik->expressions.z = parts[2];
    return point;
}

/* x, y, z, or a target and perhaps an OFFSET from it. */
static stance_vec3 read_ik_goal(stn_loader *loader, stance_ik *ik) {
    if (stn_load_at_point(loader))
        return read_ik_point(loader, ik);
    ik->expressions.toward = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    if (!stn_load_take(loader, "OFFSET"))
        return (stance_vec3){0};
    stance_vec3 point = read_ik_point(loader, ik);
    if (!ik->expressions.y && point.y == 0) /* or a look would go to the head */
        ik->expressions.y = "0";
    return point;
}

/* Every list of options starts with these three. The numbers go as text, since a zero would mean
 * the default. Gives the next option of the statement's own, counted from 0, or -1. */
static int next_ik_option(stn_loader *loader, const char *const *options, uint32_t *seen,
                          stance_ik *ik) {
    enum { IK_WORD_WEIGHT, IK_WORD_FADE, IK_WORD_DETACHED, IK_OWN_WORDS };
    for (;;) {
        int option = stn_load_option(loader, options, seen);
        if (option == IK_WORD_WEIGHT)
            ik->expressions.weight = stn_load_amount_text(
                loader, stn_load_amount(loader, "the weight", STN_NOT_NEGATIVE));
        else if (option == IK_WORD_FADE)
            ik->expressions.fade = stn_load_amount_text(loader, stn_load_seconds(loader));
        else if (option == IK_WORD_DETACHED)
            ik->detached = true;
        else
            return option < 0 ? -1 : option - IK_OWN_WORDS;
    }
}

static double read_look_limit(stn_loader *loader) {
    const stn_token *token = loader->token;
    double angle = stn_load_constant(loader, "the limit", STN_ABOVE_ZERO);
    if (angle > 3.15)
        stn_load_error(loader, token, "a limit is in radians, so at most PI; 60 degrees is PI / 3");
    return angle;
}

void stn_load_look(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    enum { LOOK_WITH, LOOK_CHAIN, LOOK_LIMIT };
    static const char *const options[] = {"WEIGHT", "FADE",  "DETACHED", "WITH",
                                          "CHAIN",  "LIMIT", NULL};
    stance_look look = {0};
    stance_ik ik = {.look = &look};
    stn_load_need(loader, "AT");
    look.point = read_ik_goal(loader, &ik);
    uint32_t seen = 0;
    for (int option; (option = next_ik_option(loader, options, &seen, &ik)) >= 0;) {
        const stn_token *token = loader->token;
        if (option == LOOK_WITH) {
            look.joint = stn_load_model_joint(loader);
        } else if (option == LOOK_CHAIN) {
            double count = stn_load_constant(loader, "the chain", STN_ABOVE_ZERO);
            look.chain = (int)stn_load_whole(loader, token, "the chain", count, 1);
        } else {
            look.max_yaw = look.max_pitch = read_look_limit(loader);
            if (!stn_token_is_decimal_comma(loader->token) && stn_load_take(loader, ","))
                look.max_pitch = read_look_limit(loader);
        }
    }
    add_ik_cue(loader, draft, keyword, &ik);
}

void stn_load_reach(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"WEIGHT", "FADE", "DETACHED", "POLE", "SOFTNESS", NULL};
    stance_reach reach = {.joint = stn_load_model_joint(loader)};
    stance_ik ik = {.reach = &reach};
    stn_load_need(loader, "TO");
    reach.point = read_ik_goal(loader, &ik);
    uint32_t seen = 0;
    for (int option; (option = next_ik_option(loader, options, &seen, &ik)) >= 0;) {
        if (option == 0)
            reach.pole = stn_load_fixed_point(loader, STN_ANY_SIGN);
        else /* a zero would mean the default */
            reach.softness = stn_load_constant(loader, "the softness", STN_NOT_NEGATIVE) + 1e-9;
    }
    add_ik_cue(loader, draft, keyword, &ik);
}

void stn_load_plant(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"WEIGHT", "FADE", "DETACHED", "STEP", NULL};
    stance_feet feet = {0};
    stance_ik ik = {.feet = &feet};
    stn_load_need(loader, "FEET");
    for (int count = 0;
         count ? stn_load_take(loader, ",") : loader->token->kind == STN_TOKEN_TEXT;) {
        if (count == STANCE_MAX_FEET)
            stn_load_fail(loader, loader->token, "at most %d feet can be planted", STANCE_MAX_FEET);
        if (loader->lost)
            break;
        feet.joints[count++] = stn_load_model_joint(loader);
    }
    uint32_t seen = 0;
    while (next_ik_option(loader, options, &seen, &ik) >= 0)
        feet.max_step = stn_load_constant(loader, "the step", STN_ABOVE_ZERO);
    add_ik_cue(loader, draft, keyword, &ik);
}

void stn_load_seek(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stance_statement statement = {.kind = STANCE_DO_SEEK};
    if (!stn_load_symbol(loader, loader->token))
        stn_load_take(loader, "TO");
    statement.value = stn_load_amount_text(loader, stn_load_seconds(loader));
    statement.name = stn_load_take(loader, "ON") ? stn_load_layer(loader) : NULL;
    stn_load_add(loader, draft, keyword, statement);
}

void stn_load_change_fade(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    bool inertial = stn_token_is(keyword, "INERTIAL");
    double usual = loader->body.defaults.fade;
    const char *seconds =
        usual > 0 ? stn_load_format(loader, "%s", stn_number_text(usual).text) : "0.15";
    if (!inertial || stn_load_take(loader, "FADE"))
        seconds = stn_load_amount_text(loader, stn_load_seconds(loader));
    inertial = inertial || stn_load_take(loader, "INERTIAL");
    stn_load_add(loader, draft, keyword,
                 (stance_statement){.kind = inertial ? STANCE_DO_INERTIAL_FADE : STANCE_DO_FADE,
                                    .value = seconds});
}
