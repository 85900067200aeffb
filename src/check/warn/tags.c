/* Tags that nothing has, things that can never touch or be struck, and others' names. */
#include "check/warn/warnings.h"

#include "base/text.h"
#include "stage/cues/box.h"
#include "stage/cues/defaults.h"

#include <string.h>

#define LIST_THE_TAG "or if the game makes such targets, list their tag with --tags"

static const char *chart_tag(const stance_chart *chart) {
    const char *tag = stn_cues_of(chart)->defaults.tag;
    return tag && *tag ? tag : chart->name;
}

static const char *chart_title(const stance_chart *chart) {
    return *chart->name ? chart->name : "this chart";
}

static bool has_a_shape(const stance_chart *chart) {
    const stance_shape *shape = &stn_cues_of(chart)->defaults.shape;
    return shape->radius > 0 || shape->size.x > 0;
}

static bool has_a_hitbox(const stance_chart *chart) {
    return stn_cues_of(chart)->boxes.hits_in_windows ||
           stn_cues_of(chart)->boxes.hits_without_windows;
}

static void index_text(stn_warner *warner, uint32_t scope, const char *name) {
    stn_warner_add(warner, scope, name, strlen(name));
}

/* The empty name stands for any tag. */
static void index_bearer(stn_warner *warner, uint32_t scope, const char *tag) {
    index_text(warner, scope, "");
    index_text(warner, scope, warner->chart->name);
    stn_warner_add_stems(warner, scope, tag);
}

static void index_given_tag(stn_warner *warner, const char *tag) {
    const stance_chart *chart = warner->chart;
    const stn_chart_cues *cues = stn_cues_of(chart);
    stn_warner_add_stems(warner, STN_MEET_TAGS, tag);
    if (has_a_shape(chart))
        index_bearer(warner, STN_MEET_SHAPED, tag);
    if (has_a_shape(chart) && !cues->defaults.shape.passive)
        index_bearer(warner, STN_MEET_ACTIVE, tag);
    if (has_a_shape(chart) || cues->boxes.hurtbox_count > 0)
        index_bearer(warner, STN_MEET_STRIKABLE, tag);
    if (has_a_hitbox(chart))
        index_bearer(warner, STN_MEET_HITTERS, tag);
}

static void index_retag(void *warner, const stn_statement *statement, stn_statement_owner owner) {
    (void)owner;
    if (statement->kind != STANCE_DO_RETAG || !statement->name)
        return;
    index_given_tag(warner, statement->name);
    stn_warner_add_stems(warner, STN_MEET_RETAGS, statement->name);
}

void stn_index_tags(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    const stn_chart_cues *cues = stn_cues_of(chart);
    index_given_tag(warner, chart_tag(chart));
    stn_visit_chart_statements(chart, index_retag, warner);
    index_text(warner, STN_MEET_CHARTS, chart->name);
    for (uint32_t i = 0; i < cues->cue_count; i++)
        if (stn_cue_is_box(cues->cues[i], STANCE_HURTBOX))
            index_text(warner, STN_MEET_HURTBOXES, cues->cues[i]->name);
    for (uint32_t i = 0; i < chart->symbol_count; i++)
        index_text(warner, STN_MEET_FIELDS, chart->symbols[i].name);
    for (uint32_t id = 1; id <= chart->state_count; id++)
        index_text(warner, STN_MEET_STATES, chart->states[id]->name);
}

/* Whether the game says that it adds targets of its own, of which nothing is known. */
static bool has_strangers(const stn_warner *warner) {
    return warner->desc->tags && *warner->desc->tags;
}

/* Returns whether only these charts have the tag. Some words also take a block's name for one. */
static bool check_tag(stn_warner *warner, const char *tag, stance_place place, bool takes_block) {
    uint32_t block = stn_warner_find(warner, STN_MEET_CHARTS, tag);
    if (stn_is_listed(warner->desc->tags, tag, strlen(tag)))
        return false;
    if (stn_warner_find(warner, STN_MEET_TAGS, tag) || (block && takes_block))
        return true;
    stn_speller speller = stn_warner_spell(warner, STN_MEET_TAGS, tag, strlen(tag));
    stn_set_error("nothing here has the tag \"%s\"", tag);
    if (block)
        stn_append_error("; the tag of %s is \"%s\"", tag, chart_tag(warner->charts[block - 1]));
    else
        stn_speller_suggest(&speller);
    stn_add_warning(warner, STANCE_FINDING_UNKNOWN_TAG, place, "correct the name, " LIST_THE_TAG);
    return false;
}

/* An empty tag is any. */
static void check_contact(stn_warner *warner, const char *tag, stance_place place,
                          bool takes_block) {
    const stance_chart *own = warner->chart;
    if (*tag ? !check_tag(warner, tag, place, takes_block) : has_strangers(warner))
        return;
    const char *other = *tag ? tag : "anything";
    if (!has_a_shape(own))
        stn_set_error("%s has no SHAPE, so it can never COLLIDE with %s", chart_title(own), other);
    else if (!stn_warner_find(warner, STN_MEET_SHAPED, tag))
        stn_set_error("%s has no SHAPE, so %s can never COLLIDE with it", other, chart_title(own));
    else if (stn_cues_of(own)->defaults.shape.passive &&
             !stn_warner_find(warner, STN_MEET_ACTIVE, tag))
        stn_set_error("%s can never COLLIDE with %s, since both shapes are PASSIVE",
                      chart_title(own), other);
    else
        return;
    stn_add_warning(warner, STANCE_FINDING_UNKNOWN_TAG, place,
                    "give both a shape, with at most one passive, " LIST_THE_TAG);
}

/* What follows the family's name and its dot, or NULL for another event or a wildcard. */
static const char *event_detail(const char *event, const char *family) {
    size_t size = strlen(family);
    if (strncmp(event, family, size) != 0 || (event[size] && event[size] != '.') ||
        strchr(event, '*'))
        return NULL;
    return event + size + (event[size] == '.');
}

static void check_awaited_strike(stn_warner *warner, const char *boxes, stance_place place) {
    const char *hurtbox = strchr(boxes, '.');

    if (!has_a_hitbox(warner->chart)) {
        /* Where nothing has a hitbox, it may be an event that is sent like any other. */
        if (!stn_warner_find(warner, STN_MEET_HITTERS, "") ||
            stn_warner_find(warner, STN_MEET_SENT, "strike") ||
            stn_is_listed(warner->desc->events, "strike", strlen("strike")))
            return;
        stn_set_error("this waits for a STRIKE, but %s has no HITBOX", chart_title(warner->chart));
        stn_add_warning(
            warner, STANCE_FINDING_UNKNOWN_TAG, place,
            "have the attacker SEND an event TO OTHER, since only it hears of a strike");
    } else if (hurtbox && !has_strangers(warner) &&
               !stn_warner_find(warner, STN_MEET_HURTBOXES, ++hurtbox)) {
        stn_speller speller =
            stn_warner_spell(warner, STN_MEET_HURTBOXES, hurtbox, strlen(hurtbox));
        stn_set_error("nothing here has a hurtbox named \"%s\"", hurtbox);
        stn_speller_suggest(&speller);
        stn_add_warning(warner, STANCE_FINDING_UNKNOWN_TAG, place,
                        "correct the name, " LIST_THE_TAG);
    }
}

static void check_awaited_meeting(stn_warner *warner, const char *event, stance_place place) {
    const char *tag = event_detail(event, "collide"), *boxes = event_detail(event, "strike");
    tag = tag ? tag : event_detail(event, "separate");
    if (tag && !stn_warner_find(warner, STN_MEET_SENT, event))
        check_contact(warner, tag, place, false);
    if (boxes)
        check_awaited_strike(warner, boxes, place);
}

static void check_victim(stn_warner *warner, const stn_cue *hitbox, const char *tag) {
    if (*tag ? !check_tag(warner, tag, hitbox->place, true) : has_strangers(warner))
        return;
    if (stn_warner_find(warner, STN_MEET_STRIKABLE, tag))
        return;
    stn_set_error("the hitbox \"%s\" can never strike: %s has %s HURTBOX or SHAPE", hitbox->name,
                  *tag ? tag : "nothing here", *tag ? "no" : "a");
    stn_add_warning(warner, STANCE_FINDING_UNKNOWN_TAG, hitbox->place,
                    "give the victim one, " LIST_THE_TAG);
}

static void check_victims(stn_warner *warner, const stn_cue *hitbox) {
    const char *tags = hitbox->more_names[STN_BOX_AGAINST];
    tags = tags ? tags : "";
    do {
        char tag[STANCE_MAX_TAG + 1];
        size_t size = strcspn(tags, ",");
        stn_text_copy(tag, size < sizeof tag ? size + 1 : sizeof tag, tags);
        check_victim(warner, hitbox, tag);
        tags += size + strspn(tags + size, ", ");
    } while (*tags);
}

static void check_foreign_name(stn_warner *warner, uint32_t scope, const char *name,
                               stance_place place) {
    static const char *const coordinates[] = {"x", "y", "z", "yaw", NULL};
    bool is_field = scope == STN_MEET_FIELDS;
    if (has_strangers(warner) || stn_names_find_folded(&warner->names, scope, name, strlen(name)) ||
        (is_field && stn_is_listed(coordinates, name, strlen(name))))
        return;
    stn_speller speller = stn_warner_spell(warner, scope, name, strlen(name));
    stn_set_error("nothing here has a %s named \"%s\", so this is always 0",
                  is_field ? "variable" : "state", name);
    stn_speller_suggest(&speller);
    stn_add_warning(warner, STANCE_FINDING_UNKNOWN_TAG, place, "correct the name, " LIST_THE_TAG);
}

static void check_look(void *warner, const stn_node *node, const stn_state *state,
                       stance_place place) {
    (void)state;
    if (node->op == STN_OP_TOUCHING) {
        check_contact(warner, node->text, place, true);
    } else if (node->op == STN_OP_NEAREST || node->op == STN_OP_COUNT) {
        (void)check_tag(warner, node->text, place, true);
    } else if (node->op == STN_OP_FIELD) {
        check_foreign_name(warner, STN_MEET_FIELDS, node->text, place);
    } else if (node->op == STN_OP_OTHER_IN) {
        const char *slash = strrchr(node->text, '/');
        check_foreign_name(warner, STN_MEET_STATES, slash ? slash + 1 : node->text, place);
    }
}

static void check_statement_tag(void *data, const stn_statement *statement,
                                stn_statement_owner owner) {
    (void)owner;
    stn_warner *warner = data;
    if (statement->kind == STANCE_DO_BROADCAST && statement->tag)
        (void)check_tag(warner, statement->tag, statement->place, true);
    if (statement->kind == STANCE_DO_LOCK && statement->id)
        check_awaited_meeting(warner, warner->chart->releases[statement->id - 1], statement->place);
}

void stn_warn_of_tags(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    stn_visit_chart_statements(chart, check_statement_tag, warner);
    stn_visit_chart_nodes(chart, check_look, warner);
    for (uint32_t i = 0; i < chart->rule_count; i++)
        for (uint32_t event = 0; event < chart->rules[i]->event_count; event++)
            check_awaited_meeting(warner, chart->rules[i]->events[event], chart->rules[i]->place);
    const stn_chart_cues *cues = stn_cues_of(chart);
    for (uint32_t i = 0; i < cues->cue_count; i++)
        if (stn_cue_is_box(cues->cues[i], STANCE_HITBOX))
            check_victims(warner, cues->cues[i]);
}
