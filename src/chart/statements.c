#include "chart/statements.h"

#include "base/assert.h"
#include "base/bytes.h"
#include "chart/events.h"
#include "chart/expression/print.h"
#include "chart/extend.h"
#include "chart/lookup.h"
#include "chart/symbols.h"
#include "chart/values.h"
#include "chart/vocabulary.h"

#include <stdio.h>
#include <string.h>

/* In the order of stance_queue_phase. */
static const char *const queue_phase_names[] = {"before", "after", "manual", NULL};

static const stn_statement_form statement_forms[] = {
#define STN_STATEMENT(kind, runner, ...) [kind] = {__VA_ARGS__},
#define STN_STAGE_STATEMENT(kind, runner, ...) [kind] = {__VA_ARGS__, .on_stage = true},
#include "chart/statement_rows.h"
};

const stn_statement_form *stn_statement_form_of(stance_statement_kind kind) {
    STN_ASSERT((size_t)kind < STN_COUNT(statement_forms) && statement_forms[kind].verb);
    return &statement_forms[kind];
}

typedef struct {
    stance_chart *chart;
    stance_state_id scope;
    int depth;
} statement_compiler;

static stance_result compile_statement_list(statement_compiler *compiler,
                                            stance_statements statements, stn_statement **first);

static stance_result key_as_call(stance_chart *chart, const char *function,
                                 const stn_expression **value) {
    size_t size = strlen(function) + strlen((*value)->text) + strlen("()");
    char *call = stn_chart_allocate(chart, size + 1, 1);
    stn_expression *keyed = stn_chart_allocate(chart, 1, sizeof *keyed);
    if (!call || !keyed)
        return stn_out_of_memory();
    (void)snprintf(call, size + 1, "%s(%s)", function, (*value)->text);
    *keyed = **value;
    keyed->key = (uint32_t)stn_hash_bytes(0, call, size);
    *value = keyed;
    return stn_ok();
}

static stance_result compile_value(const statement_compiler *compiler,
                                   const stance_statement *given, stn_statement *statement) {
    const stn_statement_form *form = stn_statement_form_of(given->kind);
    if (!given->value && form->fewest > 0)
        return stn_null_argument(compiler->chart, "the statement's value");
    if (!given->value || form->most == 0)
        return stn_ok();
    stn_parse_options options = {.scope = compiler->scope,
                                 .draws = true,
                                 .print = form->traits & STN_STATEMENT_PRINTS,
                                 .list = form->most > 1,
                                 .place = given->place};
    STN_TRY(stn_expression_parse(compiler->chart, given->value, &options, &statement->value));
    if (form->hashed_as)
        STN_TRY(key_as_call(compiler->chart, form->hashed_as, &statement->value));
    uint32_t count = options.list ? stn_list_length(statement->value) : 1;
    if (count >= form->fewest && count <= form->most)
        return stn_ok();
    return stn_refuse(STANCE_BAD_EXPRESSION, "%s takes at %s %u values, and \"%s\" has %u",
                      form->verb, count < form->fewest ? "least" : "most",
                      count < form->fewest ? form->fewest : form->most, given->value,
                      (unsigned)count);
}

static stance_result compile_short_name(stance_chart *chart, const char *what, const char *name,
                                        const char **copy) {
    STN_TRY(stn_check_short_name(&chart->faults, what, name));
    *copy = stn_chart_copy_text(chart, name);
    return *copy ? stn_ok() : stn_out_of_memory();
}

static stance_result compile_release(stance_chart *chart, const char *event, uint32_t *id) {
    *id = stn_names_find(&chart->names, STN_SCOPE_RELEASES, event, strlen(event));
    if (*id)
        return stn_ok();
    stance_event_id number;
    STN_TRY(compile_short_name(chart, "event", event, &event));
    STN_TRY(stn_chart_number_pattern(chart, event, &number));
    *id = chart->release_count + 1;
    if (!stn_reserve(&chart->allocator, &chart->releases, &chart->release_capacity, *id,
                     sizeof *chart->releases) ||
        !stn_names_add(&chart->names, &chart->allocator, STN_SCOPE_RELEASES, event, *id))
        return stn_out_of_memory();
    chart->releases[chart->release_count++] = event;
    stn_chart_revise(chart, *id);
    return stn_ok();
}

static stance_result compile_branches(statement_compiler *compiler, const stance_statement *given,
                                      stn_statement *statement) {
    if (compiler->depth >= STANCE_MAX_NESTING)
        return stn_refuse(STANCE_TOO_LARGE, "IF statements are nested past the limit of %d",
                          STANCE_MAX_NESTING);
    compiler->depth++;
    STN_TRY(compile_statement_list(compiler, given->then, &statement->then));
    STN_TRY(compile_statement_list(compiler, given->otherwise, &statement->otherwise));
    compiler->depth--;
    return stn_ok();
}

static stance_result compile_expression(const statement_compiler *compiler, const char *text,
                                        bool list, stance_place place,
                                        const stn_expression **expression) {
    stn_parse_options options = {
        .scope = compiler->scope, .draws = true, .list = list, .place = place};
    return text ? stn_expression_parse(compiler->chart, text, &options, expression) : stn_ok();
}

static stance_result compile_choices(statement_compiler *compiler, const stance_statement *given,
                                     stn_statement *statement) {
    stance_statements choices = given->then;
    if (choices.count == 0 || choices.count > STANCE_MAX_CHOICES)
        return stn_refuse(choices.count ? STANCE_TOO_LARGE : STANCE_EMPTY,
                          "CHOOSE takes from 1 to %d states", STANCE_MAX_CHOICES);
    for (size_t i = 0; choices.items && i < choices.count; i++)
        if (choices.items[i].kind != STANCE_DO_CHANGE)
            return stn_fault(&compiler->chart->faults, STANCE_BAD_ARGUMENT,
                             "each choice must be a STANCE_DO_CHANGE");
    STN_TRY(compile_statement_list(compiler, choices, &statement->then));
    const stance_statement *written = choices.items;
    STN_ASSERT(written);
    for (stn_statement *choice = statement->then; choice; choice = choice->next, written++) {
        choice->reenter = true;
        STN_TRY(
            compile_expression(compiler, written->value, false, written->place, &choice->value));
    }
    return stn_ok();
}

static stance_result compile_arguments(const statement_compiler *compiler,
                                       const stance_statement *given, stn_statement *statement) {
    const stn_statement_form *form = stn_statement_form_of(given->kind);
    STN_TRY(
        compile_expression(compiler, given->arguments, true, given->place, &statement->arguments));
    uint32_t count = stn_list_length(statement->arguments);
    if (count > form->most_arguments)
        return stn_refuse(STANCE_TOO_LARGE, "%s carries at most %u values, and \"%s\" has %u",
                          form->verb, form->most_arguments, given->arguments, (unsigned)count);
    if (form->subject == STN_NAMES_STATE)
        return stn_check_state_arguments(compiler->chart->states[statement->id],
                                         statement->arguments);
    return stn_ok();
}

static stance_result compile_spawn(stance_chart *chart, const stance_statement *given,
                                   stn_statement *statement) {
    uint32_t count = 0, values = stn_list_length(statement->value);
    while (given->variables && given->variables[count])
        count++;
    if (count != stn_list_length(statement->arguments) || (values > 0 && values < 3))
        return stn_refuse(STANCE_BAD_EXPRESSION,
                          "a spawn needs a value for each of its variables, and "
                          "x, y and z for its place if it has one");
    const char **names = stn_chart_allocate(chart, (size_t)count + 1, sizeof *names);
    statement->variables = names;
    for (uint32_t i = 0; names && i < count; i++)
        if ((names[i] = stn_chart_copy_text(chart, given->variables[i])) == NULL)
            return stn_out_of_memory();
    return names ? stn_ok() : stn_out_of_memory();
}

static stance_result compile_choice(const stance_statement *given, stn_statement *statement) {
    const stn_statement_form *form = stn_statement_form_of(given->kind);
    for (uint32_t i = 0; given->name && form->choices[i]; i++) {
        if (strcmp(form->choices[i], given->name) == 0) {
            statement->name = form->choices[i];
            statement->id = i;
            return stn_ok();
        }
    }
    stn_set_error("%s takes one of", form->verb);
    for (uint32_t i = 0; form->choices[i]; i++)
        stn_append_error("%s \"%s\"", i > 0 ? "," : "", form->choices[i]);
    return stn_failure(STANCE_UNKNOWN_NAME);
}

static stance_result compile_subject(stance_chart *chart, const stance_statement *given,
                                     stn_statement *statement) {
    stn_state *state = NULL;
    switch (stn_statement_form_of(given->kind)->subject) {
    case STN_NAMES_NOTHING:
        break;
    case STN_NAMES_VARIABLE:
        return stn_chart_resolve_variable(chart, given->name, &statement->id);
    case STN_NAMES_STATE:
        STN_TRY(stn_chart_resolve(chart, given->name, &state));
        statement->id = state->id;
        break;
    case STN_NAMES_EVENT:
        STN_TRY(compile_short_name(chart, "event", given->name, &statement->name));
        return stn_chart_number_event(chart, given->name, strlen(given->name), &statement->id);
    case STN_NAMES_LOCK:
        STN_TRY(compile_short_name(chart, "lock", given->name ? given->name : STN_DEFAULT_LOCK,
                                   &statement->name));
        STN_TRY(stn_chart_number_lock(chart, statement->name, &statement->lock));
        return given->until ? compile_release(chart, given->until, &statement->id) : stn_ok();
    case STN_NAMES_TEXT:
        statement->name = given->name ? stn_chart_copy_text(chart, given->name) : NULL;
        return given->name && !statement->name ? stn_out_of_memory() : stn_ok();
    case STN_NAMES_CHOICE:
        return compile_choice(given, statement);
    case STN_NAMES_CHART:
        if (!given->name)
            return stn_null_argument(chart, "the name of the chart to spawn");
        statement->name = stn_chart_copy_text(chart, given->name);
        return statement->name ? stn_ok() : stn_out_of_memory();
    case STN_NAMES_CUE:
        return given->cue ? stn_ok() : stn_null_argument(chart, "the statement's cue");
    }
    return stn_ok();
}

static stance_result check_assigned_type(const stance_chart *chart,
                                         const stn_statement *statement) {
    const stn_variable *variable = &chart->variables[statement->id - 1];
    STN_ASSERT(statement->value);
    const stn_node *value = statement->value->root;
    if (value->textual && !variable->textual)
        return stn_refuse(STANCE_BAD_EXPRESSION,
                          "\"%s\" holds a number, so it cannot be set to text; give it text as its "
                          "first value",
                          variable->name);
    bool is_number =
        value->op == STN_OP_VARIABLE || value->op == STN_OP_NUMBER || stn_operator_sign(value);
    if (variable->textual && !value->textual && is_number)
        return stn_refuse(STANCE_BAD_EXPRESSION,
                          "\"%s\" holds text, so it cannot be set to a number", variable->name);
    return stn_ok();
}

static stance_result compile_by_form(statement_compiler *compiler, const stance_statement *given,
                                     stn_statement *statement) {
    if ((size_t)given->kind >= STN_COUNT(statement_forms))
        return stn_fault(&compiler->chart->faults, STANCE_BAD_ARGUMENT,
                         "%d is not a stance_statement_kind", (int)given->kind);
    STN_TRY(compile_subject(compiler->chart, given, statement));
    STN_TRY(compile_value(compiler, given, statement));
    if (given->kind == STANCE_DO_SET)
        return check_assigned_type(compiler->chart, statement);
    STN_TRY(compile_arguments(compiler, given, statement));
    STN_TRY(compile_expression(compiler, given->time, false, given->place, &statement->time));
    statement->time_in_updates = given->time_in_updates;
    if (given->tag)
        STN_TRY(compile_short_name(compiler->chart, "tag", given->tag, &statement->tag));
    if (stn_statement_form_of(given->kind)->subject == STN_NAMES_CHART)
        return compile_spawn(compiler->chart, given, statement);
    if (stn_statement_has(statement, STN_STATEMENT_CHOOSES))
        return compile_choices(compiler, given, statement);
    if (stn_statement_has(statement, STN_STATEMENT_BRANCHES))
        return compile_branches(compiler, given, statement);
    return stn_ok();
}

static stance_result compile_statement_list(statement_compiler *compiler,
                                            stance_statements statements, stn_statement **first) {
    stance_chart *chart = compiler->chart;
    if (statements.count > 0 && !statements.items)
        return stn_null_argument(chart, "the list of statements");
    for (size_t i = 0; i < statements.count; i++) {
        const stance_statement *given = &statements.items[i];
        STN_TRY(stn_check_seconds(&chart->faults, "a statement's time", given->seconds));
        stn_statement *statement = stn_chart_allocate(chart, 1, sizeof *statement);
        if (!statement)
            return stn_out_of_memory();
        *statement = (stn_statement){.kind = given->kind,
                                     .force = given->force,
                                     .reenter = given->reenter,
                                     .duration = {given->seconds, given->updates},
                                     .cue = given->cue,
                                     .place = given->place};
        STN_TRY(compile_by_form(compiler, given, statement));
        *first = statement;
        first = &statement->next;
    }
    return stn_ok();
}

stance_result stn_statements_compile(stance_chart *chart, stance_state_id scope,
                                     stance_statements statements, stn_statement **first) {
    statement_compiler compiler = {.chart = chart, .scope = scope};
    *first = NULL;
    return compile_statement_list(&compiler, statements, first);
}

stance_result stance_chart_add_statement(stance_chart *chart, const char *state,
                                         stance_moment moment, const stance_statement *statement) {
    stn_state *owner = NULL;
    stn_statement *compiled = NULL;
    if (stn_chart_replaces_state(chart, state))
        return stn_ok();
    STN_TRY(stn_chart_resolve(chart, state, &owner));
    if ((unsigned)moment > STANCE_ON_EXIT)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "%d is not a stance_moment",
                         (int)moment);
    STN_TRY(stn_statements_compile(chart, owner->id, (stance_statements){statement, 1}, &compiled));
    if (owner->last_statements[moment])
        owner->last_statements[moment]->next = compiled;
    else
        owner->statements[moment] = compiled;
    owner->last_statements[moment] = compiled;
    chart->features |= STN_HAS_STATEMENTS | (moment == STANCE_ON_UPDATE ? STN_HAS_UPDATES : 0U);
    chart->revision++;
    return stn_ok();
}
