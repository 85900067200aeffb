#include "lang/basic/declarations/mixing.h"

#include "base/text.h"
#include "lang/basic/declarations/model.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/body_names.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <string.h>

typedef struct stn_blend_draft {
    const char *name;
    stance_blend_point *points;
    stance_blend_phase phases[STANCE_MAX_BLEND_POINTS];
    size_t count;
    stn_line line;
    int column;
    bool flawed;
} blend_draft;

static blend_draft *find_blend_draft(stn_loader *loader, const char *name, const stn_token *token) {
    stn_block_body *body = &loader->body;
    uint32_t number = stn_names_find_folded(&body->names, STN_BODY_BLENDS, name, strlen(name));
    if (number)
        return &body->blends[number - 1];
    blend_draft *draft = stn_load_append(loader, &body->blends, &body->blend_count, sizeof *draft);
    if (!draft || !stn_names_add(&body->names, loader->allocator, STN_BODY_BLENDS, name,
                                 (uint32_t)body->blend_count)) {
        stn_load_run_out(loader);
        return NULL;
    }
    *draft = (blend_draft){.name = name, .line = loader->line, .column = token->column};
    return draft;
}

static void add_blend_point(stn_loader *loader, blend_draft *draft, stance_blend_point point,
                            const stn_token *token) {
    if (draft->count == STANCE_MAX_BLEND_POINTS) {
        stn_load_error(loader, token, "a blend space has at most %d clips",
                       STANCE_MAX_BLEND_POINTS);
        return;
    }
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->points[i].x == point.x && draft->points[i].y == point.y) {
            stn_load_error(loader, token, "\"%s\" is already at this point of \"%s\"",
                           draft->points[i].clip, draft->name);
            return;
        }
    }
    stance_blend_point *added =
        stn_load_append(loader, &draft->points, &draft->count, sizeof point);
    if (added)
        *added = point;
}

void stn_load_blend_line(stn_loader *loader) {
    static const char *const options[] = {"IN", "AT", "PHASE", "OWN", NULL};
    enum { BLEND_IN, BLEND_AT, BLEND_PHASE, BLEND_OWN };
    stance_blend_phase phase = {0};
    const stn_token *start = loader->token;
    stance_blend_point point = {.clip = stn_load_clip(loader)};
    blend_draft *draft = NULL;
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        const stn_token *token = loader->token;
        if (option == BLEND_PHASE)
            phase.phase = (float)stn_load_constant(loader, "the phase", STN_NOT_NEGATIVE);
        else if (option == BLEND_OWN)
            phase.own_pace = stn_load_need(loader, "PACE");
        if (phase.phase > 1 || (phase.phase > 0 && phase.own_pace))
            stn_load_fail(loader, token, "a PHASE is from 0 to 1, and cannot go with OWN PACE");
        if (option >= BLEND_PHASE)
            continue;
        if (option == BLEND_IN) {
            draft = find_blend_draft(loader, stn_load_name(loader, "a name for the blend space"),
                                     token);
            continue;
        }
        point.x = (float)stn_load_constant(loader, "the point", STN_ANY_SIGN);
        if (stn_token_is_decimal_comma(loader->token))
            stn_load_fail(
                loader, loader->token,
                "write a decimal point for one number, or a space after the comma for two");
        if (stn_load_take(loader, ","))
            point.y = (float)stn_load_constant(loader, "the point", STN_ANY_SIGN);
    }
    if (draft && draft->count < STANCE_MAX_BLEND_POINTS)
        draft->phases[draft->count] = phase;
    if ((seen & 3) != 3)
        stn_load_expected(loader, seen & 1 ? "AT and a number or two" : "IN and a blend space");
    if (draft && point.clip && !loader->lost)
        add_blend_point(loader, draft, point, start);
    else if (draft)
        draft->flawed = true;
}

void stn_load_finish_blends(stn_loader *loader) {
    for (size_t i = 0; i < loader->body.blend_count && !loader->stopped; i++) {
        const blend_draft *draft = &loader->body.blends[i];
        stance_blend_space_desc space = {draft->name, (int)draft->count, draft->points};
        if (!draft->flawed)
            stn_load_check(
                loader, draft->line, draft->column,
                stance_rig_add_phased_blend_space(loader->body.rig, &space, draft->phases));
    }
}

static const char *const *read_joint_list(stn_loader *loader, int *count) {
    const char **joints = NULL;
    size_t size = 0;
    do {
        const char *name = stn_load_joint(loader);
        const char **added =
            name ? stn_load_append(loader, (void *)&joints, &size, sizeof name) : NULL;
        if (added)
            *added = name;
    } while (stn_load_take(loader, ","));
    *count = (int)size;
    return joints;
}

/* After MARKERS. */
static double read_marker_weight(stn_loader *loader) {
    stn_load_need(loader, "FROM");
    stn_load_take(loader, "WEIGHT");
    const stn_token *token = loader->token;
    double weight = stn_load_constant(loader, "the weight", STN_ABOVE_ZERO);
    if (weight > 1)
        stn_load_error(loader, token, "a weight is at most 1");
    return weight > 1 ? 1 : weight;
}

void stn_load_layer_line(stn_loader *loader) {
    enum { LAYER_FROM, LAYER_EXCEPT, LAYER_ADDITIVE, LAYER_KEYED, LAYER_MARKERS };
    static const char *const options[] = {"FROM", "EXCEPT", "ADDITIVE", "KEYED", "MARKERS", NULL};
    stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    stance_layer_desc layer = {.name = stn_load_name(loader, "a name for the layer")};
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == LAYER_FROM)
            layer.joints = read_joint_list(loader, &layer.joint_count);
        else if (option == LAYER_EXCEPT)
            layer.except = read_joint_list(loader, &layer.except_count);
        else if (option == LAYER_KEYED)
            layer.keyed_only = true;
        else if (option == LAYER_MARKERS)
            layer.marker_weight = read_marker_weight(loader);
        else
            layer.additive = true;
        if (option != LAYER_ADDITIVE || !stn_load_take(loader, "TO"))
            continue;
        layer.reference_is_rest = stn_load_take(loader, "REST");
        layer.reference = layer.reference_is_rest ? NULL : stn_load_clip(loader);
    }
    int *count = &body->defaults.animator.layer_count;
    for (int i = 0; i < *count; i++)
        if (strcmp(body->layers[i].name, layer.name) == 0)
            stn_load_error(loader, token, "there is already a layer named \"%s\"", layer.name);
    if (*count == STANCE_MAX_LAYERS)
        stn_load_error(loader, token, "a block has at most %d layers", STANCE_MAX_LAYERS);
    else
        body->layers[(*count)++] = layer;
}

void stn_load_root_line(stn_loader *loader) {
    static const char *const axes[] = {"X", "Y", "Z", "YAW", NULL};
    stn_load_need(loader, "MOTION");
    stn_load_take(loader, "FROM");
    if (!loader->body.has_model)
        stn_load_error(loader, loader->token,
                       "root motion comes from a joint, so it needs a MODEL");
    const char *joint = stn_load_joint(loader);
    uint32_t seen = 0;
    if (stn_load_take(loader, "ON")) {
        do {
            if (stn_load_option(loader, axes, &seen) < 0)
                stn_load_expected(loader, "X, Y, Z or YAW");
        } while (stn_load_take(loader, ","));
    }
    loader->body.has_root = true;
    loader->body.defaults.animator.root_motion =
        (stance_root_motion_desc){joint, seen & 1, seen >> 1 & 1, seen >> 2 & 1, seen >> 3 & 1};
}

static void ignore_trial_fault(stance_status status, const char *message, void *data) {
    (void)status;
    (void)message;
    (void)data;
}

/* The animator knows which speeds contradict each other, and it is better heard now than at spawn.
 */
static void try_gait_speeds(stn_loader *loader, const stn_token *token, stance_animator_desc desc) {
    desc.no_gaits = true;
    desc.allocator = *loader->allocator;
    desc.on_fault = ignore_trial_fault;
    stance_animator *animator = stance_animator_create(loader->body.rig, &desc);
    if (!animator)
        stn_load_report(loader, token);
    stance_animator_destroy(animator);
}

void stn_load_gaits_line(stn_loader *loader) {
    enum { GAITS_WALK, GAITS_RUN, GAITS_MARGIN, GAITS_FADE, GAITS_INERTIAL, GAITS_MARKERS };
    static const char *const options[] = {"WALK",     "RUN",     "MARGIN", "FADE",
                                          "INERTIAL", "MARKERS", NULL};
    const stn_token *start = loader->token;
    stance_animator_desc desc = {0};
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == GAITS_FADE) {
            desc.fade = stn_load_fixed_seconds(loader);
            desc.no_fade = desc.fade == 0;
        } else if (option == GAITS_INERTIAL) {
            desc.inertial = true;
        } else if (option == GAITS_MARKERS) {
            desc.marker_weight = read_marker_weight(loader);
        } else if (option == GAITS_MARGIN) {
            desc.hysteresis = stn_load_constant(loader, "the margin", STN_NOT_NEGATIVE);
            desc.no_hysteresis = desc.hysteresis == 0;
        } else {
            stn_load_take(loader, "AT");
            *(option == GAITS_WALK ? &desc.walk_speed : &desc.run_speed) =
                stn_load_constant(loader, "the speed", STN_ABOVE_ZERO);
        }
    }
    if (seen == 0)
        stn_load_expected(loader, "WALK AT, RUN AT, MARGIN or FADE");
    stn_load_need_end(loader);
    if (loader->body.rig && !loader->lost)
        try_gait_speeds(loader, start, desc);
    stance_animator_desc *kept = &loader->body.defaults.animator;
    desc.layer_count = kept->layer_count;
    desc.root_motion = kept->root_motion;
    *kept = desc;
}
