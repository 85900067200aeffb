/* Compiles cues into a chart. */
#include "base/number.h"
#include "base/text.h"
#include "stage/cues/instance_format.h"

#include <string.h>

typedef struct {
    char text[400];
    size_t size;
} cue_caption;

static void caption_add(cue_caption *caption, const char *before, const char *text) {
    caption->size +=
        stn_text_copy(caption->text + caption->size, sizeof caption->text - caption->size, before);
    caption->size +=
        stn_text_copy(caption->text + caption->size, sizeof caption->text - caption->size, text);
}

static void caption_number(cue_caption *caption, const char *before, const stn_cue *cue,
                           unsigned number) {
    const stn_expression *expression = cue->expressions[number];
    stn_digits digits = stn_float_text((float)cue->plan.numbers[number]);
    caption_add(caption, before, expression ? expression->text : digits.text);
}

static void caption_motion(cue_caption *caption, const stn_cue *cue) {
    if (cue->plan.mode == STN_GO_ROOT) {
        caption_add(caption, "move by root motion", "");
        return;
    }
    if (cue->plan.mode == STN_GO_PATH) {
        caption_add(caption, "move along a path", "");
    } else if (cue->plan.mode == STN_GO_TOWARD) {
        caption_number(caption, "move toward ", cue, STN_MOTION_TOWARD);
    } else {
        caption_number(caption, "move to ", cue, STN_MOTION_X);
        caption_number(caption, ", ", cue, STN_MOTION_Y);
        caption_number(caption, ", ", cue, STN_MOTION_Z);
    }
    caption_number(caption, " at ", cue, STN_MOTION_SPEED);
}

static void caption_cue(cue_caption *caption, const stn_cue *cue) {
    static const char *const play_modes[] = {"", " and hold", " in a loop"};
    caption_add(caption, cue->plan.flags & STN_PLAN_CHAINED ? "then " : "", "");
    if (cue->plan.kind == STN_CUE_PLAY) {
        caption_add(caption, "play ", cue->name);
        caption_add(caption, *cue->layer ? " on " : "", cue->layer);
        caption_add(caption, play_modes[cue->plan.mode], "");
    } else if (cue->plan.kind == STN_CUE_GAIT) {
        const char *clips[] = {cue->gaits.idle, cue->gaits.walk, cue->gaits.run};
        caption_add(caption, "gait", "");
        for (size_t i = 0; i < STN_COUNT(clips); i++)
            if (clips[i])
                caption_add(caption, caption->size > strlen("gait") ? ", " : " ", clips[i]);
        if (cue->expressions[STN_GAIT_SPEED])
            caption_number(caption, " by ", cue, STN_GAIT_SPEED);
    } else if (cue->plan.kind == STN_CUE_TWEEN) {
        caption_add(caption, "tween ", cue->name);
        caption_number(caption, cue->plan.flags & STN_PLAN_RELATIVE ? " by " : " to ", cue,
                       STN_TWEEN_TO);
        caption_number(caption, " in ", cue, STN_TWEEN_SECONDS);
    } else {
        caption_motion(caption, cue);
    }
}

static uint64_t cue_key(const stn_cue *cue, const stn_state *scope) {
    stn_writer writer = {.hash_only = true};
    const char *names[] = {scope->path,     cue->name,       cue->layer,
                           cue->gaits.idle, cue->gaits.walk, cue->gaits.run};
    for (size_t i = 0; i < STN_COUNT(names); i++)
        stn_write_text(&writer, names[i] ? names[i] : "");
    stn_write_cue_plan(&writer, &cue->plan);
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++)
        stn_write_text(&writer, cue->expressions[number] ? cue->expressions[number]->text : "");
    for (uint32_t i = 0; i < cue->path_count; i++)
        stn_write_vec3(&writer, cue->path[i]);
    for (uint32_t i = 0; cue->path_expressions && i < 3 * cue->path_count; i++)
        stn_write_text(&writer, cue->path_expressions[i] ? cue->path_expressions[i]->text : "");
    stn_write_uint(&writer, cue->gaits.share_phase);
    stn_write_double(&writer, cue->gaits.walk_clip_speed);
    stn_write_double(&writer, cue->gaits.run_clip_speed);
    return writer.hash | 1;
}

static stance_result parse_cue_texts(stance_chart *chart, const stance_cue_desc *desc,
                                     const char *const *texts, size_t count,
                                     const stn_expression **expressions) {
    stn_parse_options options = {.scope = desc->scope, .place = desc->place};
    for (size_t i = 0; i < count; i++)
        if (texts[i])
            STN_TRY(stn_expression_parse(chart, texts[i], &options, &expressions[i]));
    return stn_ok();
}

static stance_result keep_cue_path(stance_chart *chart, const stance_cue_desc *desc, stn_cue *cue) {
    if (!desc->motion || cue->path_count == 0)
        return stn_ok();
    stance_vec3 *path = stn_chart_allocate(chart, cue->path_count, sizeof *path);
    if (!path)
        return stn_out_of_memory();
    if (cue->path)
        memcpy(path, cue->path, cue->path_count * sizeof *path);
    cue->path = path;
    if (!desc->motion->expressions.path)
        return stn_ok();
    size_t count = (size_t)3 * cue->path_count;
    const stn_expression **expressions = stn_chart_allocate(chart, count, sizeof(void *));
    if (!expressions)
        return stn_out_of_memory();
    cue->path_expressions = expressions;
    return parse_cue_texts(chart, desc, desc->motion->expressions.path, count, expressions);
}

/* The list lives in the arena, where the outgrown ones stay behind. */
static bool make_room_for_cue(stance_chart *chart, stn_chart_cues *cues) {
    if (cues->cue_count < cues->cue_capacity)
        return true;
    uint32_t capacity = cues->cue_capacity * 2 + 8;
    const stn_cue **list = stn_chart_allocate(chart, capacity, sizeof(void *));
    if (!list)
        return false;
    if (cues->cues)
        memcpy(list, cues->cues, cues->cue_count * sizeof(void *));
    cues->cues = list;
    cues->cue_capacity = capacity;
    return true;
}

/* Does everything that can be refused, and leaves the cue off the chart's list. */
static stance_result compile_cue(stance_chart *chart, const stance_cue_desc *desc, stn_cue **made) {
    stn_cue cue;
    const char *texts[STN_PLAN_NUMBERS];
    STN_TRY(stn_cue_describe(&chart->faults, desc, &cue, texts));
    if (desc->scope > chart->state_count)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT,
                         "a cue's scope is not a state of the chart");
    if (desc->tween)
        STN_TRY(stn_tween_find_value(chart, cue.name, &cue.value));
    STN_TRY(parse_cue_texts(chart, desc, texts, STN_PLAN_NUMBERS, cue.expressions));
    STN_TRY(keep_cue_path(chart, desc, &cue));

    cue_caption caption = {0};
    caption_cue(&caption, &cue);
    cue.base.label = stn_chart_copy_text(chart, caption.text);
    stn_chart_cues *cues = stn_cues_open(chart);
    *made = stn_chart_allocate(chart, 1, sizeof cue);
    if (!cues || !*made || !cue.base.label || !make_room_for_cue(chart, cues) ||
        !stn_chart_keep_text(chart, &cue.name) || !stn_chart_keep_text(chart, &cue.layer) ||
        !stn_chart_keep_gaits(chart, &cue.gaits))
        return stn_out_of_memory();
    cue.key = cue_key(&cue, chart->states[desc->scope]);
    **made = cue;
    return stn_ok();
}

static void enrol_cue(stance_chart *chart, stn_cue *cue) {
    stn_chart_cues *cues = chart->stage_data;
    const stn_cue_plan *plan = &cue->plan;
    cues->cues[cues->cue_count++] = cue;
    cue->id = cues->cue_count;
    cues->moves |= plan->kind == STN_CUE_MOTION ||
                   (plan->kind == STN_CUE_TWEEN && cue->value < STN_FIRST_VARIABLE);
    if (!cues->first_clip && stn_plan_needs_rig(plan))
        cues->first_clip = cue;
    stn_chart_revise(chart, cue->key);
}

stance_result stance_chart_make_cue(stance_chart *chart, const stance_cue_desc *desc,
                                    const stance_cue **cue) {
    if (!chart || !desc || !cue)
        return stn_null_argument(chart, desc ? "the place for the cue" : "the cue's description");
    stn_cue *made;
    STN_TRY(compile_cue(chart, desc, &made));
    enrol_cue(chart, made);
    *cue = &made->base;
    return stn_ok();
}

static stance_result add_cue_on_enter(stance_chart *chart, const char *state,
                                      stance_cue_desc desc) {
    stn_state *owner;
    stn_cue *cue;
    STN_TRY(stn_chart_resolve(chart, state, &owner));
    desc.scope = owner->id;
    STN_TRY(compile_cue(chart, &desc, &cue));
    STN_TRY(
        stance_chart_add_statement(chart, state, STANCE_ON_ENTER,
                                   &(stance_statement){.kind = STANCE_DO_CUE, .cue = &cue->base}));
    enrol_cue(chart, cue);
    return stn_ok();
}

stance_result stance_chart_add_play(stance_chart *chart, const char *state,
                                    const stance_play *play) {
    return add_cue_on_enter(chart, state, (stance_cue_desc){.play = play});
}

stance_result stance_chart_add_gait(stance_chart *chart, const char *state,
                                    const stance_gait *gait) {
    static const stance_gait usual;
    return add_cue_on_enter(chart, state, (stance_cue_desc){.gait = gait ? gait : &usual});
}

stance_result stance_chart_add_tween(stance_chart *chart, const char *state,
                                     const stance_tween *tween) {
    return add_cue_on_enter(chart, state, (stance_cue_desc){.tween = tween});
}

stance_result stance_chart_add_motion(stance_chart *chart, const char *state,
                                      const stance_motion *motion) {
    return add_cue_on_enter(chart, state, (stance_cue_desc){.motion = motion});
}
