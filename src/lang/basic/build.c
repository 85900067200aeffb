#include "lang/basic/build.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/declarations/declare.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/inherit.h"
#include "lang/basic/statements/branches.h"
#include "lang/basic/statements/rules.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/include.h"
#include "lang/basic/text/problems.h"

#include <stance/prove.h>
#include <string.h>

static const stn_state *add_section_state(stn_loader *loader, const stn_section *section,
                                          const stn_state *parent, stance_state_desc desc) {
    stance_chart *chart = loader->chart;
    desc.name = section->name;
    desc.parent = parent ? stn_state_full_path(parent) : NULL;
    desc.place = (stance_place){section->line.number, section->column};
    stance_state_id twin = stn_names_find(&chart->names, parent ? parent->id : 0, section->name,
                                          strlen(section->name));
    if (twin) {
        stn_set_error("there is already a %s named \"%s\" here, on %s",
                      section->is_label ? "label" : "block", section->name,
                      stn_load_line_name(loader, chart->states[twin]->place.line));
        stn_load_report_at(loader, section->line, section->column);
        return section->is_label && section->first_child ? NULL : chart->states[twin];
    }
    stance_result result = stance_chart_add_state(chart, &desc);
    if (stn_load_check(loader, section->line, section->column, result))
        return chart->states[chart->state_count];
    loader->stopped |= result.status == STANCE_TOO_LARGE;
    return NULL;
}

static void add_block_states(stn_loader *loader, stn_section *block);

static void add_label_states(stn_loader *loader, stn_section *label) {
    const stn_section *only = label->first_child == label->last_child ? label->first_child : NULL;
    stance_state_desc desc = {.final = label->final,
                              .values = label->values,
                              .parallel = label->first_child && !only,
                              .remember = only ? only->remember : STANCE_HISTORY_NONE};
    if (*label->name)
        label->state = add_section_state(loader, label, label->parent->state, desc);
    for (stn_section *block = label->first_child; block && label->state && !loader->stopped;
         block = block->next) {
        if (only) {
            block->state = label->state;
        } else if (*block->name) {
            block->state = add_section_state(loader, block, label->state,
                                             (stance_state_desc){.remember = block->remember});
        } else {
            stn_set_error("blocks that run side by side each need a name");
            stn_load_report_at(loader, block->line, block->column);
        }
        if (block->state)
            add_block_states(loader, block);
    }
}

static void add_block_states(stn_loader *loader, stn_section *block) {
    if (!block->first_child) {
        stn_set_error("this block has no states; give it a label, such as Idle:");
        stn_load_report_at(loader, block->line, block->column);
    }
    for (stn_section *label = block->first_child; label && !loader->stopped; label = label->next)
        add_label_states(loader, label);
}

static void read_guard_line(stn_loader *loader, stance_gate gate, const stn_token *keyword) {
    const stn_state *state = loader->section->state;
    stance_guard_desc guard = {.gate = gate, .place = stn_load_place(loader, keyword)};
    if (!loader->section->is_label)
        stn_load_error(loader, keyword, "a guard belongs to a state, so put it under a label");
    const stn_token *name = loader->token;
    if (STN_TOKEN_IN(name, "ONLY", "IF") && !stn_token_is(name + 1, "ONLY"))
        stn_load_expected(loader, "a name for the guard");
    guard.name = stn_load_name(loader, "a name for the guard");
    stn_load_take(loader, "ONLY");
    if (!stn_load_take(loader, "IF") && !stn_load_take(loader, "WHEN"))
        stn_load_expected(loader, "ONLY IF and a condition");
    guard.when = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    stn_load_need_end(loader);
    if (loader->slips != loader->slips_before || !state)
        return;
    guard.state = stn_state_full_path(state);
    stn_load_check(loader, loader->line, name->column,
                   stance_chart_add_guard(loader->chart, &guard));
}

static void read_always_line(stn_loader *loader, const stn_token *keyword) {
    const stn_state *state = loader->section->state;
    stance_invariant_desc invariant = {.when = stn_load_phrase(loader, STN_PHRASE_WHOLE).text,
                                       .state = state ? stn_state_full_path(state) : NULL,
                                       .place = stn_load_place(loader, keyword)};
    stn_load_need_end(loader);
    if (loader->slips == loader->slips_before)
        stn_load_check(loader, loader->line, keyword->column,
                       stance_chart_add_invariant(loader->chart, &invariant));
}

/* The statements of one clause, with those on the lines that it governs. */
typedef struct {
    const stn_clause *clause, *last;
    stance_moment moment;
    stn_draft draft;
    size_t bytes_of_subs;
} drafted_clause;

/* What a top-level block does before its first label. */
typedef struct {
    stn_draft opening; /* once, as it starts */
    drafted_clause *shared;
    size_t shared_count;
} block_doings;

static void add_drafted_statements(stn_loader *loader, const drafted_clause *drafted,
                                   const stn_state *state) {
    const stn_clause *clause = drafted->clause;
    for (size_t i = 0; i < drafted->draft.count && loader->slips == loader->slips_before; i++)
        stn_load_check(loader, clause->line, clause->column,
                       stance_chart_add_statement(loader->chart, stn_state_full_path(state),
                                                  drafted->moment, &drafted->draft.items[i]));
}

/* A top-level block is no state, so each of its labels does what it does all the time. */
static void share_among_labels(stn_loader *loader, const drafted_clause *drafted) {
    const stn_clause *first = drafted->clause;
    size_t bytes = drafted->bytes_of_subs;
    for (const stn_clause *clause = first; clause != drafted->last->next; clause = clause->next)
        bytes += clause->end - clause->start;
    loader->slips_before = loader->slips;
    for (const stn_section *label = loader->section->first_child;
         label && stn_load_repeat(loader, first->line, first->column, bytes); label = label->next)
        if (label->state && !label->final)
            add_drafted_statements(loader, drafted, label->state);
}

static void read_statement_clause(stn_loader *loader, const char *keyword, block_doings *doings) {
    stn_draft *opening = &doings->opening;
    size_t repeated = loader->repeated_bytes;
    const stn_clause *clause = loader->clause;
    const stn_state *state = loader->section->state;
    bool is_gait = stn_token_is(loader->token, "GAIT") && !stn_is_assignment(loader->token);
    bool opens = !state && loader->moment == STANCE_ON_ENTER && !(is_gait && !keyword);
    if (!state && loader->moment == STANCE_ON_EXIT)
        stn_load_error(loader, loader->token - 1,
                       "EXIT belongs to a state, so put it under a label");
    stn_draft draft = {0};
    if (keyword)
        stn_load_statement_body(loader, opens ? opening : &draft, keyword);
    else
        stn_load_statement_row(loader, opens ? opening : &draft);
    stn_load_need_end(loader);
    drafted_clause drafted = {clause, loader->clause, loader->moment, draft,
                              loader->repeated_bytes - repeated};
    if (state)
        add_drafted_statements(loader, &drafted, state);
    if (state || opens || loader->slips != loader->slips_before)
        return;
    drafted_clause *kept =
        stn_load_append(loader, &doings->shared, &doings->shared_count, sizeof *kept);
    if (kept)
        *kept = drafted;
}

static void read_behaviour_clause(stn_loader *loader, block_doings *doings) {
    static const char *const moments[] = {"ENTER", "UPDATE", "EXIT", NULL};
    const stn_token *first = loader->token;
    uint32_t seen = 0;
    loader->moment = STANCE_ON_ENTER;
    if (stn_is_assignment(first)) {
        read_statement_clause(loader, NULL, doings);
        return;
    }
    if (stn_load_refuse_stray_end(loader))
        return;
    if (stn_load_take(loader, "WHEN")) {
        stn_load_rule(loader, first);
        return;
    }
    if (stn_load_take(loader, "ALWAYS")) {
        read_always_line(loader, first);
        return;
    }
    bool guards = stn_load_take(loader, "GUARD");
    int moment = stn_load_option(loader, moments, &seen);
    bool has_gate = moment == STANCE_ON_ENTER || moment == STANCE_ON_EXIT;
    if (guards && !has_gate) {
        stn_load_expected(loader, "EXIT or ENTER");
    } else if (guards ||
               (has_gate && !stn_is_assignment(loader->token) && stn_load_take(loader, "GUARD"))) {
        read_guard_line(loader, moment == STANCE_ON_EXIT ? STANCE_GATE_EXIT : STANCE_GATE_ENTER,
                        first);
    } else {
        loader->moment = moment < 0 ? STANCE_ON_ENTER : (stance_moment)moment;
        read_statement_clause(loader, moment < 0 ? NULL : moments[moment], doings);
    }
}

/* A block's own rules come before those of its base, and its own statements after them. */
static void read_section_clauses(stn_loader *loader, const stn_section *section,
                                 stn_draft *opening) {
    block_doings doings = {0};
    for (const stn_clause *clause = section->clauses.first; clause && !loader->stopped;
         clause = clause->next) {
        stn_load_open(loader, clause);
        loader->slips_before = loader->slips;
        if (!clause->declaration)
            read_behaviour_clause(loader, &doings);
        else if (!section->is_label && stn_token_is(loader->token, "FINAL"))
            stn_load_error(loader, loader->token, "FINAL marks a state, so put it under a label");
        clause = loader->clause;
    }
    if (section->base)
        read_section_clauses(loader, section->base, opening);
    for (size_t i = 0; i < doings.shared_count; i++)
        share_among_labels(loader, &doings.shared[i]);
    for (size_t i = 0; i < doings.opening.count; i++)
        stn_load_add(loader, opening, NULL, doings.opening.items[i]);
}

static void add_section_behaviour(stn_loader *loader, const stn_section *section) {
    uint32_t slips = loader->slips;
    stn_draft opening = {0};
    if (!section->state && section->parent)
        return;
    loader->section = section;
    loader->chart->open_state = section->state ? section->state->id : 0;
    read_section_clauses(loader, section, &opening);
    loader->chart->open_state = 0;
    const stn_section *first = section->first_child;
    if (opening.count > 0 && loader->slips == slips && first && first->state)
        stn_load_check(loader, section->line, section->column,
                       stance_chart_set_default(
                           loader->chart,
                           &(stance_rule_desc){.to = stn_state_full_path(first->state),
                                               .statements = stn_draft_statements(opening),
                                               .place = {section->line.number, section->column}}));
    for (const stn_section *child = first; child && !loader->stopped; child = child->next)
        add_section_behaviour(loader, child);
}

/* What the chart refuses while it is being built is the script's error, not the game's fault. */
static void ignore_build_fault(stance_status status, const char *message, void *data) {
    (void)status;
    (void)message;
    (void)data;
}

void stn_load_block(stn_loader *loader, size_t index, stn_script_block *built) {
    const stance_script_desc *desc = loader->desc;
    stn_section *block = loader->blocks[index];
    built->chart = stance_chart_create(&(stance_chart_desc){.name = block->name,
                                                            .ignore_case = true,
                                                            .allocator = desc->allocator,
                                                            .on_fault = ignore_build_fault,
                                                            .file = loader->source.file});
    if (!built->chart) {
        stn_load_run_out(loader);
        return;
    }
    /* Borrowed from the script, since a copy for each of many blocks would be huge. */
    built->chart->source = loader->source.text;
    loader->chart = built->chart;
    loader->block = built;
    loader->block_index = index;
    built->chart->includes = loader->script->includes;
    built->chart->include_count = loader->script->include_count;
    loader->section = block = stn_load_inherit(loader, block);
    loader->body = (stn_block_body){0};
    add_block_states(loader, block);
    stn_load_declarations(loader, block);
    add_section_behaviour(loader, block);
    if (loader->listener && loader->listener->ends_block && !loader->out_of_memory)
        loader->listener->ends_block(loader);
    built->chart->faults = (stn_faults){desc->on_fault, desc->fault_data};
    stn_names_release(&loader->body.names, loader->allocator);
    stn_arena_release(&loader->scratch, loader->allocator);
}
