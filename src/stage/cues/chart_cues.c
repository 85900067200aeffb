#include "stage/cues/chart_cues.h"

#include "base/number.h"
#include "base/text.h"
#include "chart/expression/words.h"
#include "chart/extend.h"
#include "chart/lookup.h"
#include "chart/vocabulary.h"
#include "stage/cues/defaults.h"
#include "stage/cues/instance_format.h"
#include "stage/cues/kinds.h"

#include <string.h>

void stn_caption_add(stn_caption *caption, const char *before, const char *text) {
    caption->size +=
        stn_text_copy(caption->text + caption->size, sizeof caption->text - caption->size, before);
    caption->size +=
        stn_text_copy(caption->text + caption->size, sizeof caption->text - caption->size, text);
}

void stn_caption_number(stn_caption *caption, const char *before, const stn_cue *cue,
                        unsigned number) {
    const stn_expression *expression = cue->expressions[number];
    stn_digits digits = stn_float_text((float)cue->plan.numbers[number]);
    stn_caption_add(caption, before, expression ? expression->text : digits.text);
}

void stn_caption_point(stn_caption *caption, const char *before, const stn_cue *cue,
                       unsigned first) {
    for (unsigned axis = 0; axis < 3; axis++)
        stn_caption_number(caption, axis == 0 ? before : ", ", cue, first + axis);
}

static uint64_t cue_key(const stn_cue *cue, const stn_state *scope) {
    stn_writer writer = {.hash_only = true};
    const char *names[] = {scope->path,     cue->name,       cue->layer,
                           cue->gaits.idle, cue->gaits.walk, cue->gaits.run};
    for (size_t i = 0; i < STN_COUNT(names); i++)
        stn_write_text(&writer, names[i] ? names[i] : "");
    stn_write_cue_plan(&writer, &cue->plan);
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++) {
        const stn_expression *expression = cue->expressions[number];
        if (expression && number >= STN_FIRST_VERSION_NUMBERS)
            stn_write_uint(&writer, number);
        if (expression || number < STN_FIRST_VERSION_NUMBERS)
            stn_write_text(&writer, expression ? expression->text : "");
    }
    stn_write_more_cue_names(&writer, cue);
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

static stance_result keep_cue_path(stance_chart *chart, const stance_cue_desc *desc,
                                   const stn_cue_texts *texts, stn_cue *cue) {
    if (cue->path_count == 0)
        return stn_ok();
    stance_vec3 *path = stn_chart_allocate(chart, cue->path_count, sizeof *path);
    if (!path)
        return stn_out_of_memory();
    if (cue->path)
        memcpy(path, cue->path, cue->path_count * sizeof *path);
    cue->path = path;
    if (!texts->path)
        return stn_ok();
    size_t count = (size_t)3 * cue->path_count;
    const stn_expression **expressions = stn_chart_allocate(chart, count, sizeof(void *));
    if (!expressions)
        return stn_out_of_memory();
    cue->path_expressions = expressions;
    return parse_cue_texts(chart, desc, texts->path, count, expressions);
}

static uint16_t varying_expressions(const stn_cue *cue) {
    uint16_t varying = 0;
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++)
        if (cue->expressions[number] &&
            (stn_node_reads(cue->expressions[number]->root) & ~(unsigned)STN_READS_IDENTITY))
            varying |= (uint16_t)(1U << number);
    return varying;
}

static bool keep_cue_names(stance_chart *chart, stn_cue *cue) {
    bool kept = stn_chart_keep_text(chart, &cue->name) && stn_chart_keep_text(chart, &cue->layer) &&
                stn_chart_keep_gaits(chart, &cue->gaits);
    for (size_t i = 0; kept && i < STN_CUE_MORE_NAMES; i++)
        kept = stn_chart_keep_text(chart, &cue->more_names[i]);
    return kept;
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
    stn_cue_texts texts;
    STN_TRY(stn_cue_describe(&chart->faults, desc, &cue, &texts));
    const stn_cue_type *type = stn_cue_types[cue.plan.kind];
    if (desc->scope > chart->state_count)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT,
                         "a cue's scope is not a state of the chart");
    if (type->resolve)
        STN_TRY(type->resolve(chart, &cue, &cue.what));
    STN_TRY(parse_cue_texts(chart, desc, texts.numbers, STN_PLAN_NUMBERS, cue.expressions));
    STN_TRY(keep_cue_path(chart, desc, &texts, &cue));
    cue.varying = varying_expressions(&cue);

    stn_caption caption = {0};
    stn_caption_add(&caption, cue.plan.flags & STN_PLAN_CHAINED ? "then " : "", "");
    type->caption(&caption, &cue);
    cue.base.label = stn_chart_copy_text(chart, caption.text);
    stn_chart_cues *cues = stn_cues_open(chart);
    *made = stn_chart_allocate(chart, 1, sizeof cue);
    if (!cues || !*made || !cue.base.label || !make_room_for_cue(chart, cues) ||
        !keep_cue_names(chart, &cue) || (type->reserve_in_chart && !type->reserve_in_chart(chart)))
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
    stn_cue_apply_default_fade(cue, &cues->defaults);
    cues->moves |= stn_kind_moves(plan->kind, cue->what);
    cues->kinds |= 1U << plan->kind;
    cues->has_paths |= cue->path_count > 0;
    if (!cues->first_clip && stn_plan_needs_rig(plan))
        cues->first_clip = cue;
    if (stn_cue_types[plan->kind]->enrol)
        stn_cue_types[plan->kind]->enrol(cues, cue);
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

stance_result stn_chart_add_cue(stance_chart *chart, const char *state, stance_cue_desc desc) {
    stn_state *owner;
    stn_cue *cue;
    if (stn_chart_replaces_state(chart, state))
        return stn_ok();
    STN_TRY(stn_chart_resolve(chart, state, &owner));
    desc.scope = owner->id;
    STN_TRY(compile_cue(chart, &desc, &cue));
    STN_TRY(
        stance_chart_add_statement(chart, state, STANCE_ON_ENTER,
                                   &(stance_statement){.kind = STANCE_DO_CUE, .cue = &cue->base}));
    enrol_cue(chart, cue);
    return stn_ok();
}
