#include "chart/lookup.h"

#include "base/text.h"

#include <string.h>

enum { MOST_CANDIDATES_LISTED = 8 };

typedef struct {
    stn_state *state;
    bool ambiguous; /* then `state` is the first of its namesakes */
} state_match;

static stn_state *named_in_scope(const stance_chart *chart, uint32_t scope, const char *name,
                                 size_t size, bool folded) {
    stance_state_id id = folded ? stn_names_find_folded(&chart->names, scope, name, size)
                                : stn_names_find(&chart->names, scope, name, size);
    return id ? chart->states[id] : NULL;
}

static stn_state *follow_path(const stance_chart *chart, stn_state *from, const char *path,
                              size_t size, bool folded) {
    const char *end = path + size;
    for (;;) {
        const char *slash = memchr(path, '/', (size_t)(end - path));
        from =
            named_in_scope(chart, from->id, path, (size_t)((slash ? slash : end) - path), folded);
        if (!from || !slash)
            return from;
        path = slash + 1;
    }
}

/* A bare name that is unique, a path from the top, or a path from a state whose name is unique. */
static state_match match_anywhere(const stance_chart *chart, const char *name, size_t size,
                                  bool folded) {
    const char *slash = memchr(name, '/', size);
    size_t head = slash ? (size_t)(slash - name) : size;
    stn_state *root = stn_chart_root(chart);
    if (slash && head == 0)
        return (state_match){follow_path(chart, root, name + 1, size - 1, folded), false};
    stn_state *from_top = slash ? follow_path(chart, root, name, size, folded) : NULL;
    if (from_top)
        return (state_match){from_top, false};
    stn_state *first = named_in_scope(chart, STN_SCOPE_BARE, name, head, folded);
    if (!first || first->namesake || !slash)
        return (state_match){first, first && first->namesake};
    return (state_match){follow_path(chart, first, slash + 1, size - head - 1, folded), false};
}

static state_match match_state(const stance_chart *chart, stance_state_id scope, const char *name,
                               size_t size) {
    state_match match = {0};
    for (int folded = 0; folded <= (int)chart->ignore_case && !match.state; folded++) {
        for (stn_state *outer = scope ? chart->states[scope] : NULL; outer && !match.state;
             outer = outer->parent)
            match.state = follow_path(chart, outer, name, size, folded);
        if (!match.state)
            match = match_anywhere(chart, name, size, folded);
    }
    return match;
}

static stance_result refuse_ambiguous_state(const stance_chart *chart, const stn_state *state) {
    stn_set_error("several states are named \"%s\"; use one of", state->name);
    for (int listed = 0; state->id != 0; state = chart->states[state->namesake]) {
        if (listed++ == MOST_CANDIDATES_LISTED) {
            stn_append_error(" and others");
            break;
        }
        stn_append_error("%s \"%s\"", listed > 1 ? "," : "",
                         state->depth > 1 ? state->path : stn_state_full_path(state));
    }
    return stn_failure(STANCE_AMBIGUOUS_NAME);
}

static stance_result refuse_unknown_state(const stance_chart *chart, const char *name,
                                          size_t size) {
    stn_speller speller = stn_speller_start(name, size);
    bool is_path = memchr(name, '/', size) != NULL;
    for (uint32_t id = 1; id <= chart->state_count; id++)
        stn_speller_offer(&speller, is_path ? chart->states[id]->path : chart->states[id]->name);
    stn_set_error("no state named \"%.*s\"", (int)(size < 1024 ? size : 1024), name);
    stn_speller_suggest(&speller);
    return stn_failure(STANCE_UNKNOWN_STATE);
}

stance_result stn_chart_resolve_near(const stance_chart *chart, stance_state_id scope,
                                     const char *name, size_t size, stn_state **state) {
    state_match match = match_state(chart, scope, name, size);
    if (match.ambiguous)
        return refuse_ambiguous_state(chart, match.state);
    if (!match.state)
        return refuse_unknown_state(chart, name, size);
    *state = match.state;
    return stn_ok();
}

stance_result stn_chart_resolve(const stance_chart *chart, const char *name, stn_state **state) {
    if (!chart || !name)
        return stn_null_argument(chart, "the state's name");
    return stn_chart_resolve_near(chart, 0, name, strlen(name), state);
}

stn_state *stn_chart_lookup(const stance_chart *chart, const char *name) {
    state_match match = match_state(chart, 0, name, strlen(name));
    return match.ambiguous ? NULL : match.state;
}

stn_state *stn_chart_at_path(const stance_chart *chart, const char *path) {
    return follow_path(chart, stn_chart_root(chart), path, strlen(path), false);
}

stance_state_id stance_chart_find_state(const stance_chart *chart, const char *state) {
    stn_state *found = NULL;
    stn_chart_resolve(chart, state, &found);
    return found ? found->id : 0;
}

uint32_t stance_chart_state_count(const stance_chart *chart) {
    return stn_chart_given(chart) ? chart->state_count : 0;
}

static const stn_state *numbered_state(const stance_chart *chart, stance_state_id state) {
    return stn_chart_given(chart) && stn_chart_has_state(chart, state) ? chart->states[state]
                                                                       : NULL;
}

const char *stance_chart_state_name(const stance_chart *chart, stance_state_id state) {
    const stn_state *found = numbered_state(chart, state);
    return found ? found->name : "";
}

const char *stance_chart_state_path(const stance_chart *chart, stance_state_id state) {
    const stn_state *found = numbered_state(chart, state);
    return found ? found->path : "";
}

stance_state_id stance_chart_state_parent(const stance_chart *chart, stance_state_id state) {
    const stn_state *found = numbered_state(chart, state);
    return found ? found->parent->id : 0;
}

int stance_chart_state_key(const stance_chart *chart, stance_state_id state) {
    const stn_state *found = numbered_state(chart, state);
    return found ? found->key : -1;
}
