/* Events that nothing hears, and tags that nothing has. */
#include "check/warnings.h"

#include "base/text.h"
#include "stage/cues/box.h"

#include <string.h>

/* A value in the first three is a chart's index + 1. A chart's own patterns are in the last plus
 * its index, and "*" there stands for an event callback too. */
enum { MEET_TAGS, MEET_CHARTS, MEET_ANY_PATTERNS, MEET_OWN_PATTERNS };

/* Spelling each against every name would cost their product. */
enum { MOST_WARNINGS_SPELT = 100 };

static const char *chart_tag(const stance_chart *chart) {
    const char *tag = stn_cues_of(chart)->defaults.tag;
    return tag && *tag ? tag : chart->name;
}

static void index_meeting(stn_warner *warner, uint32_t scope, const char *name, size_t size,
                          size_t chart) {
    if (stn_names_find(&warner->names, scope, name, size))
        return;
    const char *copy = stn_arena_copy(&warner->arena, warner->allocator, name, size);
    warner->out_of_memory |= !copy || !stn_names_add(&warner->names, warner->allocator, scope, copy,
                                                     (uint32_t)chart + 1);
}

static void index_pattern(stn_warner *warner, const char *pattern, size_t chart) {
    size_t size = strlen(pattern);
    while (size > 1 && (pattern[size - 1] == '*' || pattern[size - 1] == '.'))
        size--;
    index_meeting(warner, MEET_ANY_PATTERNS, pattern, size, chart);
    index_meeting(warner, MEET_OWN_PATTERNS + (uint32_t)chart, pattern, size, chart);
}

void stn_index_meetings(stn_warner *warner) {
    for (size_t i = 0; i < warner->chart_count; i++) {
        const stance_chart *chart = warner->charts[i];
        index_meeting(warner, MEET_TAGS, chart_tag(chart), strlen(chart_tag(chart)), i);
        index_meeting(warner, MEET_CHARTS, chart->name, strlen(chart->name), i);
        for (uint32_t rule = 0; rule < chart->rule_count; rule++)
            for (uint32_t event = 0; event < chart->rules[rule]->event_count; event++)
                index_pattern(warner, chart->rules[rule]->events[event], i);
        for (uint32_t lock = 0; lock < chart->release_count; lock++)
            index_pattern(warner, chart->releases[lock], i);
        if (chart->features & STN_HAS_EVENT_CALLBACKS)
            index_pattern(warner, "*", i);
    }
}

static bool is_listed(const char *const *list, const char *name, size_t size) {
    for (; list && *list; list++)
        if (stn_text_equal_folded(*list, strlen(*list), name, size))
            return true;
    return false;
}

static void suggest_from(stn_warner *warner, uint32_t scope, const char *name, size_t size) {
    stn_speller speller = stn_speller_start(name, size);
    for (uint32_t i = 0; i < warner->names.capacity && warner->warnings < MOST_WARNINGS_SPELT; i++)
        if (warner->names.entries[i].value && warner->names.entries[i].scope == scope)
            stn_speller_offer(&speller, warner->names.entries[i].name);
    stn_speller_suggest(&speller);
}

static const stance_chart *chart_under(const stn_warner *warner, uint32_t scope, const char *name,
                                       size_t size) {
    uint32_t number = stn_names_find_folded(&warner->names, scope, name, size);
    return number ? warner->charts[number - 1] : NULL;
}

/* Gives a chart that has the tag. `takes_block` is for the words that also take a block's name. */
static const stance_chart *check_tag(stn_warner *warner, const char *tag, size_t size,
                                     stance_place place, bool takes_block) {
    const stance_chart *bearer = chart_under(warner, MEET_TAGS, tag, size);
    const stance_chart *block = chart_under(warner, MEET_CHARTS, tag, size);
    if (bearer || (block && takes_block) || is_listed(warner->desc->tags, tag, size))
        return bearer;
    stn_set_error("nothing here has the tag \"%.*s\"", (int)size, tag);
    if (block)
        stn_append_error("; the tag of %s is \"%s\"", block->name, chart_tag(block));
    else
        suggest_from(warner, MEET_TAGS, tag, size);
    stn_add_warning(warner, STANCE_FINDING_UNKNOWN_TAG, place,
                    "correct the name, or if the game gives that tag, list it with --tags");
    return NULL;
}

static bool has_a_shape(const stance_chart *chart) {
    const stance_shape *shape = &stn_cues_of(chart)->defaults.shape;
    return shape->radius > 0 || shape->size.x > 0;
}

/* Where neither has a shape, the game's own physics must be making the contacts. */
static void check_contact(stn_warner *warner, const char *tag, stance_place place) {
    const stance_chart *own = warner->chart;
    const stance_chart *other = check_tag(warner, tag, strlen(tag), place, false);
    if (!other)
        return;
    if (has_a_shape(own) != has_a_shape(other))
        stn_set_error("%s and %s never touch, since %s has no SHAPE", own->name, other->name,
                      has_a_shape(own) ? other->name : own->name);
    else if (stn_cues_of(own)->defaults.shape.passive && stn_cues_of(other)->defaults.shape.passive)
        stn_set_error("%s and %s never touch, since both shapes are PASSIVE", own->name,
                      other->name);
    else
        return;
    stn_add_warning(warner, STANCE_FINDING_UNKNOWN_TAG, place,
                    "give both a shape, of which at most one is passive");
}

static void check_contact_event(stn_warner *warner, const char *event, stance_place place) {
    static const char *const families[] = {"collide.", "separate."};
    for (size_t i = 0; i < STN_COUNT(families); i++) {
        size_t size = strlen(families[i]);
        if (strncmp(event, families[i], size) == 0 && event[size] && !strchr(event, '*'))
            check_contact(warner, event + size, place);
    }
}

static void check_asked_tags(stn_warner *warner, const stn_node *first, stance_place place) {
    for (const stn_node *node = first; node; node = node->next) {
        if (node->op == STN_OP_TOUCHING &&
            !chart_under(warner, MEET_CHARTS, node->text, strlen(node->text)))
            check_contact(warner, node->text, place);
        else if (node->op == STN_OP_NEAREST || node->op == STN_OP_COUNT)
            (void)check_tag(warner, node->text, strlen(node->text), place, true);
        check_asked_tags(warner, node->first, place);
    }
}

static void check_tags_in(stn_warner *warner, const stn_expression *expression,
                          stance_place place) {
    if (expression)
        check_asked_tags(warner, expression->root, place);
}

/* "hit" hears "hit.fire". */
static bool is_heard_in(const stn_warner *warner, uint32_t scope, const char *event) {
    for (size_t size = 1; event[size - 1]; size++)
        if ((event[size] == '.' || event[size] == '\0') &&
            (stn_names_find_folded(&warner->names, scope, event, size) ||
             is_listed(warner->desc->events, event, size)))
            return true;
    return stn_names_find(&warner->names, scope, "*", 1) != 0;
}

/* The number of the one chart that a statement's event can reach, or 0 if that is not known. */
static uint32_t find_receiver(const stn_warner *warner, const stn_statement *statement) {
    const stance_chart *chart = warner->chart;
    const char *name = chart->name;
    if (statement->kind == STANCE_DO_BROADCAST)
        return 0;
    if (statement->kind == STANCE_DO_SEND && statement->value) {
        const stn_node *target = statement->value->root;
        if (target->op != STN_OP_VARIABLE)
            return 0;
        name = chart->variables[target->id - 1].name;
    }
    return stn_names_find(&warner->names, MEET_CHARTS, name, strlen(name));
}

static void check_sent_event(stn_warner *warner, const stn_statement *statement) {
    uint32_t receiver = find_receiver(warner, statement);
    uint32_t scope = receiver ? MEET_OWN_PATTERNS + receiver - 1 : MEET_ANY_PATTERNS;
    const char *event = statement->name;
    if (is_heard_in(warner, scope, event))
        return;
    if (receiver && *warner->charts[receiver - 1]->name)
        stn_set_error("%s never listens for \"%s\"", warner->charts[receiver - 1]->name, event);
    else
        stn_set_error("nothing here listens for \"%s\"", event);
    suggest_from(warner, scope, event, strlen(event));
    stn_add_warning(warner, STANCE_FINDING_UNHEARD_EVENT, statement->place,
                    is_heard_in(warner, MEET_ANY_PATTERNS, event)
                        ? "send it TO the block that does listen for it"
                        : "add a rule for it, or if the game listens, list it with --events");
}

static void check_box_tags(stn_warner *warner, const stn_cue *box, stance_place place) {
    for (const char *tags = box->more_names[STN_BOX_AGAINST]; tags && *tags;) {
        size_t size = strcspn(tags, ",");
        (void)check_tag(warner, tags, size, place, false);
        tags += size + strspn(tags + size, ", ");
    }
}

static void check_statement_meetings(void *data, const stn_statement *statement,
                                     stn_statement_owner owner) {
    (void)owner;
    stn_warner *warner = data;
    stance_statement_kind kind = statement->kind;
    if (kind == STANCE_DO_SEND || kind == STANCE_DO_POST || kind == STANCE_DO_BROADCAST)
        check_sent_event(warner, statement);
    if (statement->tag)
        (void)check_tag(warner, statement->tag, strlen(statement->tag), statement->place, true);
    check_tags_in(warner, statement->value, statement->place);
}

void stn_warn_of_meetings(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    stn_visit_chart_statements(chart, check_statement_meetings, warner);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        for (uint32_t event = 0; event < rule->event_count; event++)
            check_contact_event(warner, rule->events[event], rule->place);
        check_tags_in(warner, rule->when, rule->place);
    }
    const stn_chart_cues *cues = stn_cues_of(chart);
    for (uint32_t i = 0; i < cues->cue_count; i++)
        if (cues->cues[i]->plan.kind == STN_CUE_BOX)
            check_box_tags(warner, cues->cues[i], cues->cues[i]->place);
}
