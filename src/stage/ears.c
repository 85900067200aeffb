/* Which of the stage's events a chart listens for, so that the others wake nobody. */
#include "base/text.h"
#include "stage/group.h"

static bool could_be_stage_event(const char *pattern) {
    static const char *const families[] = {"*",       "pressed",  "released", "marker",
                                           "collide", "separate", "done"};
    for (size_t i = 0; i < STN_COUNT(families); i++)
        if (strncmp(pattern, families[i], strlen(families[i])) == 0)
            return true;
    return false;
}

/* With no memory to keep a pattern, the chart hears everything until it can be kept. */
static void add_ear(stn_ears *ears, stn_names *seen, const stance_allocator *allocator,
                    const char *pattern) {
    if (!could_be_stage_event(pattern) || stn_names_find(seen, 0, pattern, strlen(pattern)))
        return;
    if (stn_names_add(seen, allocator, 0, pattern, 1) &&
        stn_reserve(allocator, &ears->patterns, &ears->capacity, (size_t)ears->count + 1,
                    sizeof *ears->patterns)) {
        ears->patterns[ears->count++] = pattern;
        return;
    }
    ears->all = true;
    ears->known = false;
}

void stn_group_tune_ears(stn_group *group) {
    const stance_chart *chart = group->chart;
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    stn_ears *ears = &group->ears;
    if (ears->known && ears->revision == chart->revision)
        return;
    *ears = (stn_ears){.patterns = ears->patterns,
                       .capacity = ears->capacity,
                       .revision = chart->revision,
                       .known = true};
    stn_names seen = {0};
    for (uint32_t id = 1; id <= chart->state_count; id++)
        ears->all |= chart->states[id]->event != NULL;
    for (uint32_t i = 0; i < chart->rule_count; i++)
        for (uint32_t event = 0; event < chart->rules[i]->event_count; event++)
            add_ear(ears, &seen, allocator, chart->rules[i]->events[event]);
    for (uint32_t i = 0; i < chart->release_count; i++)
        add_ear(ears, &seen, allocator, chart->releases[i]);
    stn_names_release(&seen, allocator);
}

bool stn_group_hears(stn_group *group, const char *prefix, const char *name, char *event) {
    stn_group_tune_ears(group);
    bool heard = group->ears.all;
    if (!heard && group->ears.count == 0)
        return false;
    size_t size = stn_text_copy(event, STN_EVENT_NAME_SIZE, prefix);
    if (*name) {
        event[size++] = '.';
        size += stn_text_copy(event + size, STN_EVENT_NAME_SIZE - size, name);
    }
    const char *spelling = NULL;
    uint32_t spellings = 0;
    for (uint32_t i = 0; i < group->ears.count; i++) {
        const char *pattern = group->ears.patterns[i];
        if (strcmp(pattern, event) == 0)
            return true;
        heard |= stn_event_matches(pattern, event);
        if (group->chart->ignore_case &&
            stn_text_equal_folded(pattern, strlen(pattern), event, size)) {
            spelling = pattern;
            spellings++;
        }
    }
    if (spellings == 1)
        stn_text_copy(event, STN_EVENT_NAME_SIZE, spelling);
    return heard || spellings == 1;
}
