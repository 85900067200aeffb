#include "chart/states.h"

#include "chart/calm.h"

#include "base/bytes.h"
#include "base/text.h"
#include "chart/extend.h"
#include "chart/lookup.h"
#include "chart/values.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_STATE_NAME = 4096, KEY_TEXT_SIZE = 16 };

const stn_state *stn_common_state(const stn_state *a, const stn_state *b) {
    while (a != b) {
        if (a->depth >= b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

static void assign_child_slots(stn_state *parent) {
    uint32_t slot = stn_inner_slot(parent);
    for (stn_state *child = parent->first_child; child; child = child->next_sibling) {
        child->slot = (uint16_t)slot;
        if (parent->parallel)
            slot += child->width;
    }
}

void stn_chart_lay_out(stance_chart *chart) {
    /* A parent always has a lower number than its children. */
    for (uint32_t id = 0; !chart->laid_out && id <= chart->state_count; id++)
        assign_child_slots(chart->states[id]);
    chart->laid_out = true;
}

/* The chart's width once `parent` has one more child. */
static uint32_t widen_for_child(stn_state *parent, bool commit) {
    uint32_t was = 0;
    uint32_t is = 1;
    for (stn_state *state = parent; state; state = state->parent) {
        uint32_t width = state->width;
        uint32_t needed = state->parallel ? width + is - was : is + (state->depth > 0);
        was = width;
        is = needed > width ? needed : width;
        if (commit)
            state->width = (uint16_t)is;
    }
    return is;
}

static stance_result check_state_name(const stance_chart *chart, const stn_state *parent,
                                      const char *name) {
    size_t size = strlen(name);
    if (size == 0)
        return stn_refuse(STANCE_BAD_NAME, "a state's name cannot be empty");
    if (size > LONGEST_STATE_NAME)
        return stn_refuse(STANCE_BAD_NAME, "a state's name has at most %d bytes, and this has %zu",
                          LONGEST_STATE_NAME, size);
    /* Each state keeps its whole path, so long names above it would multiply without this. */
    if (parent->depth > 0 && strlen(parent->path) + 1 + size > LONGEST_STATE_NAME)
        return stn_refuse(STANCE_BAD_NAME,
                          "a state's path has at most %d bytes, counting its parents' names",
                          LONGEST_STATE_NAME);
    if (!stn_utf8_valid(name, size))
        return stn_refuse(STANCE_BAD_NAME, "a state's name must be UTF-8");
    if (strcmp(name, "*") == 0)
        return stn_refuse(STANCE_BAD_NAME, "a state cannot be named \"*\", which means any state");
    if (strchr(name, '/'))
        return stn_refuse(STANCE_BAD_NAME,
                          "\"%s\" cannot name a state, because '/' separates the names in a path",
                          name);
    stance_state_id twin = stn_names_find(&chart->names, parent->id, name, size);
    if (twin)
        return stn_refuse(STANCE_DUPLICATE_NAME, "there is already a state named \"%s\"",
                          chart->states[twin]->path);
    return stn_ok();
}

static stance_result check_state_kind(const stance_chart *chart, const stn_state *parent,
                                      const stance_state_desc *desc) {
    const char *problem = NULL;
    if ((unsigned)desc->history > STANCE_HISTORY_DEEP ||
        (unsigned)desc->remember > STANCE_HISTORY_DEEP)
        problem = "its history is not a stance_history";
    else if (parent->history)
        problem = "its parent is a history, which has no children";
    else if (desc->history && parent->depth == 0)
        problem = "a history needs a parent";
    else if (desc->history &&
             (desc->initial || desc->parallel || desc->final || desc->remember || desc->values))
        problem = "a history cannot be initial, parallel or final, or remember or take values";
    if (problem)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "cannot add \"%s\": %s", desc->name,
                         problem);
    if (parent->depth >= STANCE_MAX_DEPTH && !desc->history)
        return stn_refuse(STANCE_TOO_LARGE, "\"%s\" is nested past the limit of %d levels",
                          desc->name, STANCE_MAX_DEPTH);
    if (chart->state_count >= STANCE_MAX_STATES)
        return stn_refuse(STANCE_TOO_LARGE, "a chart has at most %d states", STANCE_MAX_STATES);
    if (desc->final && strlen(STN_DONE_PREFIX) + strlen(parent->name) > STANCE_MAX_NAME)
        return stn_refuse(STANCE_BAD_NAME,
                          "the event \"" STN_DONE_PREFIX "%s\" would be longer than %d bytes",
                          parent->name, STANCE_MAX_NAME);
    return stn_ok();
}

/* A first child or a new region needs slots of its own in every machine. */
static stance_result make_room_for_region(stance_chart *chart, stn_state *parent) {
    uint32_t width = widen_for_child(parent, false);
    if (width > STANCE_MAX_ACTIVE)
        return stn_refuse(STANCE_TOO_LARGE, "more than %d states would be active at once in \"%s\"",
                          STANCE_MAX_ACTIVE, parent->path);
    if (chart->users == 0)
        return stn_ok();
    if (!chart->owner || !chart->owner_calls->can_divide(chart->owner, parent))
        return stn_refuse(STANCE_IN_USE,
                          "\"%s\" cannot get a new region while a machine uses it; add its "
                          "children before making machines",
                          parent->path);
    return chart->owner_calls->widen(chart->owner, width) ? stn_ok() : stn_out_of_memory();
}

static stn_state *make_state(stance_chart *chart, stn_state *parent,
                             const stance_state_desc *desc) {
    size_t outer = parent->depth > 0 ? strlen(parent->path) + 1 : 0;
    size_t size = strlen(desc->name);
    stn_state *state = stn_chart_allocate(chart, 1, sizeof *state);
    char *path = stn_chart_allocate(chart, outer + size + 2, 1);
    if (!state || !path)
        return NULL;
    memcpy(path, stn_state_full_path(parent), outer);
    path[outer] = '/';
    memcpy(path + outer + 1, desc->name, size + 1);
    *state = (stn_state){
        .id = chart->state_count + 1,
        .slot = (uint16_t)(desc->history ? 0 : stn_inner_slot(parent)),
        .width = 1,
        .depth = (uint8_t)(parent->depth + 1),
        .parallel = desc->parallel,
        .final = desc->final,
        .remember = (uint8_t)desc->remember,
        .records = (uint8_t)desc->remember,
        .history = (uint8_t)desc->history,
        .parent = parent,
        .enter = desc->enter,
        .exit = desc->exit,
        .update = desc->update,
        .data = desc->data,
        .event = desc->event,
        .batch_update = desc->batch_update,
        .name = path + outer + 1,
        .path = path + 1,
        .path_hash = stn_hash_bytes(0, path, outer + size + 1),
        .key = -1,
        .place = desc->place,
    };
    return state;
}

static void index_state(stance_chart *chart, stn_state *state) {
    chart->states[++chart->state_count] = state;
    stn_names_add(&chart->names, &chart->allocator, state->parent->id, state->name, state->id);
    stance_state_id first =
        stn_names_find(&chart->names, STN_SCOPE_BARE, state->name, strlen(state->name));
    if (first) {
        state->namesake = chart->states[first]->namesake;
        chart->states[first]->namesake = state->id;
    } else {
        stn_names_add(&chart->names, &chart->allocator, STN_SCOPE_BARE, state->name, state->id);
    }
}

static void join_parent(stance_chart *chart, stn_state *state, bool initial) {
    stn_state *parent = state->parent;
    if (state->history) {
        if (state->history > parent->records)
            parent->records = state->history;
        return;
    }
    widen_for_child(parent, true);
    if (parent->last_child)
        parent->last_child->next_sibling = state;
    else
        parent->first_child = state;
    parent->last_child = state;
    stn_calm_add_state(chart, state);
    if (initial || !parent->initial)
        parent->initial = state;
}

static stance_result insert_state(stance_chart *chart, const stance_state_desc *desc) {
    stn_state *parent = stn_chart_root(chart);
    if (!desc->name)
        return stn_null_argument(chart, "the state's name");
    if (desc->parent)
        STN_TRY(stn_chart_resolve(chart, desc->parent, &parent));
    STN_TRY(check_state_name(chart, parent, desc->name));
    STN_TRY(check_state_kind(chart, parent, desc));
    stn_value_names values;
    STN_TRY(stn_chart_name_values(chart, desc->values, chart->state_count + 1, &values));
    bool new_region =
        !desc->history && parent->depth > 0 && (parent->parallel || !parent->first_child);
    if (new_region)
        STN_TRY(make_room_for_region(chart, parent));

    stn_state *state = make_state(chart, parent, desc);
    if (!state || !stn_names_reserve(&chart->names, &chart->allocator, 3) ||
        !stn_reserve(&chart->allocator, &chart->states, &chart->state_capacity,
                     (size_t)chart->state_count + 2, sizeof(stn_state *)))
        return stn_out_of_memory();
    if (desc->destroy)
        STN_TRY(stance_chart_add_cleanup(chart, desc->destroy, desc->data));

    state->values = values;
    chart->features |= values.count > 0 ? STN_HAS_VALUES : 0U;
    index_state(chart, state);
    join_parent(chart, state,
                desc->initial && (parent->depth > 0 || !stn_chart_keeps_its_start(chart)));
    chart->features |=
        (parent->depth > 0 ? STN_HAS_NESTING : 0U) | (parent->parallel ? STN_HAS_REGIONS : 0U) |
        (desc->update ? STN_HAS_UPDATES : 0U) | (desc->event ? STN_HAS_EVENT_CALLBACKS : 0U) |
        (desc->batch_update ? STN_HAS_BATCHES : 0U);
    stn_chart_revise(chart, stn_hash_mix(state->path_hash, state->parallel ? 3 : state->history));
    if (new_region)
        chart->laid_out = false;
    if (new_region && chart->owner) {
        stn_chart_lay_out(chart);
        chart->owner_calls->laid_out(chart->owner);
    }
    return stn_ok();
}

stance_result stance_chart_add_state(stance_chart *chart, const stance_state_desc *state) {
    stn_clear_error();
    if (!chart || !state)
        return stn_null_argument(chart, "the state's description");
    bool is_left_out;
    STN_TRY(stn_chart_inherit_state(chart, state, &is_left_out));
    return is_left_out ? stn_ok() : insert_state(chart, state);
}

static stance_state_id lookup_key(const stance_chart *chart, int key, char *text) {
    size_t size = (size_t)snprintf(text, KEY_TEXT_SIZE, "%d", key);
    return stn_names_find(&chart->names, STN_SCOPE_KEYS, text, size);
}

stance_result stance_chart_register_state(stance_chart *chart, int key, stance_factory_fn *factory,
                                          void *context) {
    stn_clear_error();
    if (!chart || !factory)
        return stn_null_argument(chart, "the factory");
    char *text = stn_chart_allocate(chart, KEY_TEXT_SIZE, 1);
    if (!text)
        return stn_out_of_memory();
    stance_state_id twin = lookup_key(chart, key, text);
    if (twin)
        return stn_refuse(STANCE_DUPLICATE_NAME, "the number %d is already that of \"%s\"", key,
                          chart->states[twin]->path);
    stance_state_desc desc = {0};
    if (!factory(key, &desc, context))
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT,
                         "the factory does not know the state number %d", key);
    stance_result result = insert_state(chart, &desc);
    if (!result.ok) {
        if (desc.destroy)
            desc.destroy(desc.data);
        return result;
    }
    stn_state *state = chart->states[chart->state_count];
    state->has_key = true;
    state->key = key;
    stn_names_add(&chart->names, &chart->allocator, STN_SCOPE_KEYS, text, state->id);
    return result;
}

stance_state_id stance_chart_find_key(const stance_chart *chart, int key) {
    char text[KEY_TEXT_SIZE];
    if (!stn_chart_given(chart))
        return 0;
    stance_state_id state = lookup_key(chart, key, text);
    if (!state)
        stn_set_error("no state is registered under the number %d", key);
    return state;
}
