#include "chart/rule_index.h"

#include "chart/events.h"

#include <string.h>

enum { RULES_BEFORE_A_RUN = 8 };

/* The links of one run whose rules name one event, in order. */
typedef struct stn_hearers {
    const stn_link **links; /* with room for `count` rounded up to a power of two */
    uint32_t count;
} stn_hearers;

static const char *family_name(const stance_chart *chart, stance_event_id family) {
    return family ? stn_chart_event(chart, family)->name : "";
}

static stn_hearers *find_hearers(const stance_chart *chart, const stn_event_run *run,
                                 stance_event_id family) {
    const stn_rule_index *index = &chart->rule_index;
    const char *name = family_name(chart, family);
    uint32_t number = stn_names_find(&index->names, run->number, name, strlen(name));
    return number ? &index->hearers[number - 1] : NULL;
}

static stn_hearers *need_hearers(stance_chart *chart, const stn_event_run *run,
                                 stance_event_id family) {
    stn_rule_index *index = &chart->rule_index;
    stn_hearers *found = find_hearers(chart, run, family);
    if (found)
        return found;
    uint32_t number = index->hearer_count + 1;
    if (!stn_reserve(&chart->allocator, &index->hearers, &index->hearer_capacity, number,
                     sizeof *index->hearers) ||
        !stn_names_add(&index->names, &chart->allocator, run->number, family_name(chart, family),
                       number))
        return NULL;
    index->hearers[index->hearer_count] = (stn_hearers){0};
    return &index->hearers[index->hearer_count++];
}

static bool make_room_to_hear(stance_chart *chart, stn_hearers *hearers) {
    size_t count = hearers->count;
    if ((count & (count - 1)) != 0)
        return true;
    const stn_link **links =
        stn_chart_allocate(chart, count > 0 ? count * 2 : 1, sizeof(stn_link *));
    if (!links)
        return false;
    if (count > 0)
        memcpy((void *)links, (const void *)hearers->links, count * sizeof(stn_link *));
    hearers->links = links;
    return true;
}

static bool join_run(stance_chart *chart, stn_event_run *run, stn_link *link) {
    const stn_rule *rule = link->rule;
    for (uint32_t i = 0; i < rule->event_count; i++) {
        stn_hearers *hearers = need_hearers(chart, run, rule->event_ids[i]);
        if (!hearers || !make_room_to_hear(chart, hearers))
            return false;
    }
    for (uint32_t i = 0; i < rule->event_count; i++) {
        stn_hearers *hearers = find_hearers(chart, run, rule->event_ids[i]);
        if (hearers->count == 0 || hearers->links[hearers->count - 1] != link)
            hearers->links[hearers->count++] = link;
    }
    link->run = run;
    link->place = run->last ? run->last->place + 1 : 0;
    run->last = link;
    return true;
}

void stn_index_rule(stance_chart *chart, stn_link *link, const stn_link *before) {
    if (link->rule->trigger != STN_TRIGGER_EVENT || !before ||
        before->rule->trigger != STN_TRIGGER_EVENT ||
        before->rule->priority != link->rule->priority)
        return;
    stn_event_run *run = before->run;
    if (!run && before->place + 1 < RULES_BEFORE_A_RUN) {
        link->place = before->place + 1;
        return;
    }
    if (!run && (run = stn_chart_allocate(chart, 1, sizeof *run)) != NULL)
        run->number = chart->rule_index.run_count++;
    STN_ASSERT(!run || !run->last || run->last == before);
    if (run)
        (void)join_run(chart, run, link);
}

static const stn_link *first_hearer_from(const stn_hearers *hearers, uint32_t place) {
    uint32_t low = 0, high = hearers->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (hearers->links[middle]->place < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low < hearers->count ? hearers->links[low] : NULL;
}

const stn_link *stn_run_find_hearer(const stance_chart *chart, const stn_link *link,
                                    stance_event_id event) {
    const stn_link *best = NULL;
    for (stance_event_id family = event;; family = stn_chart_event(chart, family)->family) {
        const stn_hearers *hearers = find_hearers(chart, link->run, family);
        const stn_link *found = hearers ? first_hearer_from(hearers, link->place) : NULL;
        if (found && (!best || found->place < best->place))
            best = found;
        if (!family)
            return best;
    }
}
