/* Which of the stage's events a chart listens for, so that the others wake nobody. */
#include "stage/world/event_filter.h"

#include "base/text.h"
#include "stage/world/stage.h"

static bool could_be_stage_event(const char *pattern) {
    static const char *const families[] = {"*",        "pressed", "released", "marker", "collide",
                                           "separate", "done",    "cue.lost", "strike"};
    for (size_t i = 0; i < STN_COUNT(families); i++)
        if (strncmp(pattern, families[i], strlen(families[i])) == 0)
            return true;
    return false;
}

/* With no memory to keep a pattern, the chart itself is searched until it can be kept. */
static void add_ear(stn_event_filter *event_filter, stn_names *seen,
                    const stance_allocator *allocator, const char *pattern) {
    event_filter->names_layers |=
        strncmp(pattern, STN_LAYER_MARKER_EVENT, strlen(STN_LAYER_MARKER_EVENT)) == 0;
    if (!could_be_stage_event(pattern) || stn_names_find(seen, 0, pattern, strlen(pattern)))
        return;
    if (stn_names_add(seen, allocator, 0, pattern, 1) &&
        stn_reserve(allocator, &event_filter->patterns, &event_filter->capacity,
                    (size_t)event_filter->count + 1, sizeof *event_filter->patterns)) {
        event_filter->patterns[event_filter->count++] = pattern;
        return;
    }
    event_filter->known = false;
}

void stn_group_refresh_event_filter(stn_group *group) {
    const stance_chart *chart = group->chart;
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    stn_event_filter *event_filter = &group->event_filter;
    if (event_filter->known && event_filter->revision == chart->revision)
        return;
    *event_filter = (stn_event_filter){.patterns = event_filter->patterns,
                                       .capacity = event_filter->capacity,
                                       .revision = chart->revision,
                                       .known = true};
    stn_names seen = {0};
    for (uint32_t id = 1; id <= chart->state_count; id++)
        event_filter->all |= chart->states[id]->event != NULL;
    for (uint32_t i = 0; i < chart->rule_count; i++)
        for (uint32_t event = 0; event < chart->rules[i]->event_count; event++)
            add_ear(event_filter, &seen, allocator, chart->rules[i]->events[event]);
    for (uint32_t i = 0; i < chart->release_count; i++)
        add_ear(event_filter, &seen, allocator, chart->releases[i]);
    stn_names_release(&seen, allocator);
}

typedef struct {
    const char *event;
    size_t size;
    bool ignore_case;
    bool exact, matched;
    const char *spelling; /* a pattern that differs only in case */
    bool spellings_differ;
} ear_test;

static void try_ear(ear_test *test, const char *pattern) {
    test->exact |= strcmp(pattern, test->event) == 0;
    test->matched |= stn_event_matches(pattern, test->event);
    if (test->ignore_case &&
        stn_text_equal_folded(pattern, strlen(pattern), test->event, test->size)) {
        test->spellings_differ |= test->spelling && strcmp(test->spelling, pattern) != 0;
        test->spelling = pattern;
    }
}

static void try_whole_chart(ear_test *test, const stance_chart *chart) {
    for (uint32_t i = 0; i < chart->rule_count; i++)
        for (uint32_t event = 0; event < chart->rules[i]->event_count; event++)
            if (could_be_stage_event(chart->rules[i]->events[event]))
                try_ear(test, chart->rules[i]->events[event]);
    for (uint32_t i = 0; i < chart->release_count; i++)
        if (could_be_stage_event(chart->releases[i]))
            try_ear(test, chart->releases[i]);
}

bool stn_group_hears(stn_group *group, const char *prefix, const char *name, char *event) {
    stn_group_refresh_event_filter(group);
    const stn_event_filter *event_filter = &group->event_filter;
    if (event_filter->known && !event_filter->all && event_filter->count == 0)
        return false;
    size_t size = stn_text_copy(event, STN_EVENT_NAME_SIZE, prefix);
    if (*name) {
        event[size++] = '.';
        size += stn_text_copy(event + size, STN_EVENT_NAME_SIZE - size, name);
    }
    ear_test test = {.event = event, .size = size, .ignore_case = group->chart->ignore_case};
    if (!event_filter->known)
        try_whole_chart(&test, group->chart);
    for (uint32_t i = 0; i < event_filter->count && !test.exact; i++)
        try_ear(&test, event_filter->patterns[i]);
    bool respelt = !test.exact && test.spelling && !test.spellings_differ;
    if (respelt)
        stn_text_copy(event, STN_EVENT_NAME_SIZE, test.spelling);
    return event_filter->all || test.exact || test.matched || respelt;
}
