/* Events that are sent and never heard, or heard under another spelling or with other values. */
#include "check/warn/warnings.h"

#include "base/text.h"
#include "stage/cues/cue.h"
#include "stage/cues/defaults.h"

#include <string.h>

#define COLLIDE_EVENT "collide."

static bool sends_an_event(const stn_statement *statement) {
    stance_statement_kind kind = statement->kind;
    return (kind == STANCE_DO_SEND || kind == STANCE_DO_POST || kind == STANCE_DO_BROADCAST) &&
           statement->name && *statement->name;
}

static void index_heard(stn_warner *warner, const char *pattern) {
    size_t size = strlen(pattern);
    while (size > 1 && (pattern[size - 1] == '*' || pattern[size - 1] == '.'))
        size--;
    const char *tag = stn_cues_of(warner->chart)->defaults.tag;
    uint32_t bearer =
        stn_warner_find(warner, STN_MEET_TAGS, tag && *tag ? tag : warner->chart->name);
    stn_warner_add(warner, STN_MEET_HEARD, pattern, size);
    stn_warner_add(warner, stn_scope_of_chart(warner->chart_number, STN_CHART_HEARS), pattern,
                   size);
    if (bearer)
        stn_warner_add(warner, stn_scope_of_chart(bearer, STN_CHART_TAG_HEARS), pattern, size);
}

static void index_sent(void *warner, const stn_statement *statement, stn_statement_owner owner) {
    (void)owner;
    if (!sends_an_event(statement))
        return;
    uint32_t scope = STN_MEET_SENT;
    stn_warner_add_stems(warner, scope, statement->name);
    for (const stn_node *value = statement->arguments ? statement->arguments->root : NULL;
         value && scope < STN_MEET_SENT + STANCE_MAX_VALUES; value = value->next)
        stn_warner_add_stems(warner, ++scope, statement->name);
}

void stn_index_events(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    for (uint32_t rule = 0; rule < chart->rule_count; rule++)
        for (uint32_t event = 0; event < chart->rules[rule]->event_count; event++)
            index_heard(warner, chart->rules[rule]->events[event]);
    for (uint32_t lock = 0; lock < chart->release_count; lock++)
        index_heard(warner, chart->releases[lock]);
    if (chart->features & STN_HAS_EVENT_CALLBACKS)
        index_heard(warner, "*");
    stn_visit_chart_statements(chart, index_sent, warner);
}

/* "hit" hears "hit.fire". */
static bool is_heard_in(const stn_warner *warner, uint32_t scope, const char *event) {
    for (size_t size = 1; event[size - 1]; size++)
        if ((event[size] == '.' || event[size] == '\0') &&
            (stn_names_find(&warner->names, scope, event, size) ||
             stn_is_listed(warner->desc->events, event, size)))
            return true;
    return stn_warner_find(warner, scope, event) || stn_warner_find(warner, scope, "*");
}

/* Those that an event can reach. */
typedef struct {
    uint32_t scope;   /* of what they hear */
    const char *name; /* NULL where it may be anyone */
} audience;

static const audience anyone = {STN_MEET_HEARD, NULL};

static audience audience_of_chart(const stn_warner *warner, uint32_t number) {
    const char *name = number ? warner->charts[number - 1]->name : NULL;
    if (!name)
        return anyone;
    return (audience){stn_scope_of_chart(number, STN_CHART_HEARS), *name ? name : "this chart"};
}

static audience audience_of_tag(const stn_warner *warner, const char *tag) {
    uint32_t bearer = stn_warner_find(warner, STN_MEET_TAGS, tag);
    uint32_t block = stn_warner_find(warner, STN_MEET_CHARTS, tag);
    if (stn_warner_find(warner, STN_MEET_RETAGS, tag))
        return anyone;
    if (!bearer)
        return audience_of_chart(warner, block);
    const char *own_tag = stn_cues_of(warner->charts[(block ? block : bearer) - 1])->defaults.tag;
    bool is_exact = !own_tag || !*own_tag || strcmp(own_tag, tag) == 0;
    return is_exact ? (audience){stn_scope_of_chart(bearer, STN_CHART_TAG_HEARS), tag} : anyone;
}

static audience find_audience(const stn_warner *warner, const stn_statement *statement,
                              const stn_rule *rule) {
    if (statement->kind == STANCE_DO_BROADCAST)
        return statement->tag ? audience_of_tag(warner, statement->tag) : anyone;
    const stn_node *target = statement->value ? statement->value->root : NULL;
    if (statement->kind == STANCE_DO_POST || !target || target->op == STN_OP_SELF)
        return audience_of_chart(warner, warner->chart_number);
    if (target->op == STN_OP_NEAREST)
        return audience_of_tag(warner, target->text);
    if (target->op == STN_OP_VARIABLE)
        return audience_of_chart(warner, stn_names_find(&warner->names, STN_MEET_CHARTS,
                                                        target->name, strlen(target->name)));
    if (target->op == STN_OP_OTHER && rule && rule->event_count == 1 &&
        strncmp(rule->events[0], COLLIDE_EVENT, strlen(COLLIDE_EVENT)) == 0)
        return audience_of_tag(warner, rule->events[0] + strlen(COLLIDE_EVENT));
    return anyone;
}

static void check_sent_event(void *data, const stn_statement *statement,
                             stn_statement_owner owner) {
    stn_warner *warner = data;
    if (!sends_an_event(statement))
        return;
    audience hearers = find_audience(warner, statement, owner.rule);
    const char *event = statement->name;
    if (is_heard_in(warner, hearers.scope, event))
        return;
    stn_speller speller = stn_warner_spell(warner, hearers.scope, event, strlen(event));
    if (hearers.name)
        stn_set_error("%s never listens for \"%s\"", hearers.name, event);
    else
        stn_set_error("nothing here listens for \"%s\"", event);
    stn_speller_suggest(&speller);
    stn_add_warning(warner, STANCE_FINDING_UNHEARD_EVENT, statement->place,
                    is_heard_in(warner, STN_MEET_HEARD, event)
                        ? "send it TO the block that does listen for it"
                        : "add a rule for it, or if the game listens, list it with --events");
}

/* The game may send anything, so only one slip away from an event that is in use is suspect. */
static void check_heard_spelling(stn_warner *warner, const char *event, stance_place place) {
    enum { SHORTEST_SUSPECT = 3 };
    size_t size = strlen(event);
    if (size < SHORTEST_SUSPECT || strpbrk(event, ".*0123456789") || strcmp(event, "done") == 0 ||
        stn_is_listed(warner->desc->events, event, size))
        return;
    stn_speller speller = stn_warner_spell(warner, STN_MEET_SENT, event, size);
    if (speller.distance > 1 || !stn_warner_find(warner, STN_MEET_HEARD, speller.best))
        return;
    stn_set_error("nothing here sends \"%s\"", event);
    stn_speller_suggest(&speller);
    stn_add_warning(warner, STANCE_FINDING_UNHEARD_EVENT, place,
                    "correct the name, or if the game sends it, list it with --events");
}

static void check_heard_event(stn_warner *warner, const stn_rule *rule, const char *event) {
    if (!stn_warner_find(warner, STN_MEET_SENT, event)) {
        check_heard_spelling(warner, event, rule->place);
        return;
    }
    uint32_t sent = 0;
    while (sent < rule->values.count && stn_warner_find(warner, STN_MEET_SENT + sent + 1, event))
        sent++;
    if (sent == rule->values.count || rule->event_count > 1 ||
        stn_is_listed(warner->desc->events, event, strlen(event)))
        return;
    stn_set_error("nothing here sends \"%s\" with a value for \"%s\", so that is always 0", event,
                  rule->values.names[sent].name);
    stn_add_warning(warner, STANCE_FINDING_UNHEARD_EVENT, rule->place,
                    "send the value, or if the game does, list the event with --events");
}

void stn_warn_of_events(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    stn_visit_chart_statements(chart, check_sent_event, warner);
    for (uint32_t i = 0; i < chart->rule_count; i++)
        for (uint32_t event = 0; event < chart->rules[i]->event_count; event++)
            check_heard_event(warner, chart->rules[i], chart->rules[i]->events[event]);
}
