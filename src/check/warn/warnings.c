#include "check/warn/warnings.h"

#include "base/text.h"
#include "stage/cues/cue.h"
#include "stage/cues/defaults.h"

#include <string.h>

/* Spelling each name against every other would cost their product. */
enum { MOST_WARNING_SPELLINGS = 2000000 };

void stn_warner_add(stn_warner *warner, uint32_t scope, const char *name, size_t size) {
    if (stn_names_find(&warner->names, scope, name, size))
        return;
    const char *copy = stn_arena_copy(&warner->arena, warner->allocator, name, size);
    warner->out_of_memory |= !copy || !stn_names_add(&warner->names, warner->allocator, scope, copy,
                                                     warner->chart_number);
}

void stn_warner_add_stems(stn_warner *warner, uint32_t scope, const char *name) {
    for (size_t size = 1; name[size - 1]; size++)
        if (name[size] == '.' || name[size] == '\0')
            stn_warner_add(warner, scope, name, size);
}

uint32_t stn_warner_find(const stn_warner *warner, uint32_t scope, const char *name) {
    if (warner->chart->ignore_case)
        return stn_names_find_folded(&warner->names, scope, name, strlen(name));
    return stn_names_find(&warner->names, scope, name, strlen(name));
}

stn_speller stn_warner_spell(stn_warner *warner, uint32_t scope, const char *name, size_t size) {
    stn_speller speller = stn_speller_start(name, size);
    if (warner->spellings > MOST_WARNING_SPELLINGS)
        return speller;
    warner->spellings += warner->names.capacity;
    for (uint32_t i = 0; i < warner->names.capacity; i++)
        if (warner->names.entries[i].value && warner->names.entries[i].scope == scope)
            stn_speller_offer(&speller, warner->names.entries[i].name);
    return speller;
}

bool stn_is_listed(const char *const *list, const char *name, size_t size) {
    for (; list && *list; list++)
        if (stn_text_equal_folded(*list, strlen(*list), name, size))
            return true;
    return false;
}

static void count_chart(stn_chart_tally *tally, uint32_t number) {
    tally->count += tally->latest != number;
    tally->latest = number;
}

/* Leaves the place's key as the last error. NULL when out of memory. */
static stn_shared_place *find_shared_place(stn_warner *warner, stance_place place) {
    stn_set_error("%d:%d:%s", place.line, place.column,
                  warner->chart->file ? warner->chart->file : "");
    size_t size = strlen(stn_error_text);
    uint32_t number = stn_names_find(&warner->names, STN_MEET_PLACES, stn_error_text, size);
    if (number)
        return &warner->places[number - 1];
    const char *key = stn_arena_copy(&warner->arena, warner->allocator, stn_error_text, size);
    number = warner->place_count + 1;
    if (!key ||
        !stn_reserve(warner->allocator, &warner->places, &warner->place_capacity, number,
                     sizeof *warner->places) ||
        !stn_names_add(&warner->names, warner->allocator, STN_MEET_PLACES, key, number)) {
        warner->out_of_memory = true;
        return NULL;
    }
    warner->places[warner->place_count++] = (stn_shared_place){0};
    return &warner->places[number - 1];
}

static void hold_place(stn_warner *warner, stance_place place) {
    stn_shared_place *shared = find_shared_place(warner, place);
    if (shared)
        count_chart(&shared->holders, warner->chart_number);
}

static void hold_statement_place(void *warner, const stn_statement *statement,
                                 stn_statement_owner owner) {
    (void)owner;
    hold_place(warner, statement->place);
}

static void index_places(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    if (warner->chart_count == 1)
        return;
    stn_visit_chart_statements(chart, hold_statement_place, warner);
    for (uint32_t i = 0; i < chart->rule_count; i++)
        hold_place(warner, chart->rules[i]->place);
    for (uint32_t i = 0; i < stn_cues_of(chart)->cue_count; i++)
        hold_place(warner, stn_cues_of(chart)->cues[i]->place);
}

/* A line of a base is in many charts, and may be meant for only some. So it is named once, when it
 * has proved suspect in them all. A line of a SUB is in one chart many times. */
static bool is_worth_saying(stn_warner *warner, const stance_finding *finding) {
    if (finding->place.line == 0)
        return true;
    stn_shared_place *shared = find_shared_place(warner, finding->place);
    if (!shared)
        return false;
    count_chart(&shared->suspects, warner->chart_number);
    if (shared->suspects.count != (shared->holders.count ? shared->holders.count : 1))
        return false;
    stn_append_error(":%s", finding->message);
    bool is_new =
        !stn_names_find(&warner->names, STN_MEET_SAID, stn_error_text, strlen(stn_error_text));
    stn_warner_add(warner, STN_MEET_SAID, stn_error_text, strlen(stn_error_text));
    return is_new;
}

void stn_add_warning(stn_warner *warner, stance_finding_kind kind, stance_place place,
                     const char *advice) {
    /* The callback may well make calls that replace the last error. */
    char message[STN_ERROR_SIZE];
    stn_text_copy(message, sizeof message, stn_error_text);
    stance_finding finding = {
        .kind = kind, .place = place, .message = message, .advice = advice, .chart = warner->chart};
    if (warner->desc->on_warning && is_worth_saying(warner, &finding) && !warner->out_of_memory)
        warner->desc->on_warning(&finding, warner->desc->data);
}

typedef struct {
    stn_node_visitor *visit;
    void *data;
    const stn_state *state;
    stance_place place;
} node_walk;

static void walk_nodes(const node_walk *walk, const stn_node *first) {
    for (const stn_node *node = first; node; node = node->next) {
        walk->visit(walk->data, node, walk->state, walk->place);
        walk_nodes(walk, node->first);
    }
}

static void walk_expression(const node_walk *walk, const stn_expression *expression) {
    if (expression)
        walk_nodes(walk, expression->root);
}

static void walk_statement_nodes(void *data, const stn_statement *statement,
                                 stn_statement_owner owner) {
    (void)owner;
    node_walk *walk = data;
    walk->place = statement->place;
    walk_expression(walk, statement->value);
    walk_expression(walk, statement->arguments);
    walk_expression(walk, statement->time);
    for (size_t i = 0; statement->kind == STANCE_DO_CUE && i < STN_PLAN_NUMBERS; i++)
        walk_expression(walk, stn_cue_of(statement->cue)->expressions[i]);
}

void stn_visit_chart_nodes(const stance_chart *chart, stn_node_visitor *visit, void *data) {
    stn_visit_chart_statements(chart, walk_statement_nodes,
                               &(node_walk){.visit = visit, .data = data});
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        bool is_own = !rule->any && rule->source_count == 1;
        node_walk walk = {visit, data, is_own ? chart->states[rule->sources[0]] : NULL,
                          rule->place};
        walk_expression(&walk, rule->when);
        walk_expression(&walk, rule->arguments);
        walk_expression(&walk, rule->buffer_while);
    }
    for (uint32_t id = 1; id <= chart->state_count; id++)
        for (size_t gate = 0; gate < STN_COUNT(chart->states[id]->guards); gate++)
            for (const stn_guard *guard = chart->states[id]->guards[gate]; guard;
                 guard = guard->next)
                walk_expression(&(node_walk){visit, data, NULL, guard->place}, guard->when);
}

static void warn_of_declarations(stn_warner *warner) {
    for (const stn_misplaced *line = warner->chart->misplaced; line; line = line->next) {
        stn_set_error("this %s line is under a label, but it holds for the whole block, from its "
                      "first tick",
                      line->keyword);
        stn_add_warning(warner, STANCE_FINDING_MISPLACED, line->place,
                        "move it above the first label");
    }
}

stance_result stance_charts_find_warnings(const stance_chart *const *charts, size_t count,
                                          const stance_warning_desc *desc) {
    static void (*const passes[])(stn_warner *) = {
        index_places,     stn_index_tags,     stn_index_events,   warn_of_declarations,
        stn_warn_of_tags, stn_warn_of_events, stn_warn_of_timing, stn_warn_of_rivals};
    for (size_t i = 0; i < count; i++)
        if (!charts || !charts[i])
            return stn_null_argument(NULL, "");
    if (count == 0)
        return stn_ok();
    stn_warner warner = {.charts = charts,
                         .chart_count = (uint32_t)count,
                         .desc = desc ? desc : &(stance_warning_desc){0},
                         .allocator = &charts[0]->allocator};
    for (size_t pass = 0; pass < STN_COUNT(passes); pass++) {
        for (uint32_t i = 0; i < warner.chart_count && !warner.out_of_memory; i++) {
            warner.chart = charts[i];
            warner.chart_number = i + 1;
            passes[pass](&warner);
        }
    }
    stn_names_release(&warner.names, warner.allocator);
    stn_release(warner.allocator, warner.places);
    stn_arena_release(&warner.arena, warner.allocator);
    if (warner.out_of_memory)
        return stn_out_of_memory();
    stn_clear_error();
    return stn_ok();
}
