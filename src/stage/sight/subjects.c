#include "stage/sight/subjects.h"

#include "base/text.h"
#include "chart/expression/words.h"
#include "chart/lookup.h"
#include "stage/world/body.h"

static uint64_t view_signature(const stn_group *group) {
    const stance_chart *chart = group->chart;
    return stn_hash_mix((uint64_t)chart->look_count << 32 | chart->state_count,
                        (uintptr_t)stn_group_defaults(group)->tag + chart->variable_count);
}

bool stn_sight_fits(const stn_sight *sight, const stance_stage *stage) {
    bool fits = sight->view_count == stage->group_count;
    for (uint32_t i = 0; fits && i < stage->group_count; i++)
        fits = sight->views[i].signature == view_signature(stage->groups[i]);
    return fits;
}

bool stn_subject_is_named(const stn_subject *subject, const char *name) {
    const char *own = subject->look.name;
    return subject->ignore_case ? stn_text_equal_folded(own, strlen(own), name, strlen(name))
                                : strcmp(own, name) == 0;
}

/* As in the chart's own expressions, a variable comes before the coordinate of its name. */
static uint32_t field_in(const stn_subject *subject, const stance_chart *chart) {
    const char *name = subject->look.name;
    uint32_t symbol = (subject->ignore_case || chart->ignore_case
                           ? stn_names_find_folded
                           : stn_names_find)(&chart->names, STN_SCOPE_SYMBOLS, name, strlen(name));
    if (symbol && chart->symbols[symbol - 1].op == STN_OP_VARIABLE)
        return chart->symbols[symbol - 1].id;
    if (symbol && chart->symbols[symbol - 1].op == STN_OP_NUMBER)
        return STN_FIRST_CONSTANT_FIELD + symbol - 1;
    const stn_word *word = stn_find_word(name, strlen(name));
    uint32_t axis = word ? (uint32_t)stn_word_op(word) - STN_OP_X : STN_AXES;
    return axis < STN_AXES ? STN_FIRST_AXIS_FIELD + axis : 0;
}

static uint32_t meaning_in(const stn_subject *subject, const stn_group *group) {
    const stn_state *state;
    switch (subject->look.kind) {
    case STN_LOOK_FIELD:
        return field_in(subject, group->chart);
    case STN_LOOK_STATE:
        state = stn_chart_lookup(group->chart, subject->look.name);
        return state ? state->id : 0;
    case STN_LOOK_PLACE:
        return 1;
    default:
        return (stn_subject_is_named(subject, stance_chart_name(group->chart)) ? STN_NAMED_BY_CHART
                                                                               : 0U) |
               (stn_subject_is_named(subject, stn_group_tag(group)) ? STN_TAGGED_BY_CHART : 0U);
    }
}

static void bind_meanings(stn_sight *sight, stn_view *view, const stn_group *group) {
    for (uint32_t i = 0; i < sight->subject_count; i++) {
        stn_look_kind kind = sight->subjects[i].look.kind;
        uint32_t meaning = view->meaning[i] = meaning_in(&sight->subjects[i], group);
        if (meaning == 0)
            continue;
        view->shows_rows = true;
        if (kind != STN_LOOK_FIELD)
            view->shows_places |= kind == STN_LOOK_TAG || kind == STN_LOOK_PLACE;
        else if (meaning >= STN_FIRST_AXIS_FIELD)
            view->shows_places |= meaning < STN_FIRST_CONSTANT_FIELD;
        else if (!view->column_of[meaning] && !group->chart->variables[meaning - 1].shared)
            view->column_of[meaning] = ++view->column_count;
    }
}

static bool bind_looks(stn_sight *sight, stn_view *view, const stance_chart *chart,
                       stn_names *known, const stance_allocator *allocator) {
    for (uint32_t i = 0; i < chart->look_count; i++) {
        stn_look look = chart->looks[i];
        uint32_t scope = 2 * look.kind + chart->ignore_case;
        uint32_t number = stn_names_find(known, scope, look.name, strlen(look.name));
        if (!number) {
            sight->subjects[sight->subject_count] =
                (stn_subject){.look = look, .ignore_case = chart->ignore_case};
            number = ++sight->subject_count;
            if (!stn_names_add(known, allocator, scope, look.name, number))
                return false;
        }
        view->subject_of[i] = number - 1;
        sight->has_tags |= look.kind == STN_LOOK_TAG || look.kind == STN_LOOK_TOUCH;
    }
    view->look_count = chart->look_count;
    return true;
}

static uint32_t *sight_numbers(stn_sight *sight, const stance_stage *stage, size_t count) {
    return stn_arena_allocate(&sight->arena, stn_stage_allocator(stage), count + 1,
                              sizeof(uint32_t));
}

bool stn_sight_bind(stn_sight *sight, const stance_stage *stage) {
    const stance_allocator *allocator = stn_stage_allocator(stage);
    size_t looks = 0;
    for (uint32_t i = 0; i < stage->group_count; i++)
        looks += stage->groups[i]->chart->look_count;
    sight->subjects = stn_arena_allocate(&sight->arena, allocator, looks, sizeof(stn_subject));
    sight->views =
        stn_arena_allocate(&sight->arena, allocator, stage->group_count, sizeof(stn_view));
    bool bound = sight->subjects && sight->views;
    sight->view_count = bound ? stage->group_count : 0;
    stn_names known = {0};
    for (uint32_t i = 0; bound && i < stage->group_count; i++) {
        const stance_chart *chart = stage->groups[i]->chart;
        stn_view *view = &sight->views[i];
        view->subject_of = sight_numbers(sight, stage, chart->look_count);
        bound = view->subject_of && bind_looks(sight, view, chart, &known, allocator);
    }
    stn_names_release(&known, allocator);
    for (uint32_t i = 0; bound && i < stage->group_count; i++) {
        stn_view *view = &sight->views[i];
        view->signature = view_signature(stage->groups[i]);
        view->meaning = sight_numbers(sight, stage, sight->subject_count);
        view->column_of = sight_numbers(sight, stage, stage->groups[i]->chart->variable_count);
        bound = view->meaning && view->column_of;
        if (bound)
            bind_meanings(sight, view, stage->groups[i]);
    }
    return bound;
}
