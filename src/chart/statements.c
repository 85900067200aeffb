#include "chart/chart.h"

#include <string.h>

typedef struct {
    stance_chart *chart;
    stance_state_id scope;
    int depth;
} statement_compiler;

static stance_result compile_statement_list(statement_compiler *compiler,
                                            stance_statements statements, stn_statement **first);

static stance_result compile_value(const statement_compiler *compiler,
                                   const stance_statement *given, stn_statement *statement) {
    if (!given->value)
        return stn_null_argument(compiler->chart, "the statement's value");
    stn_parse_options options = {.scope = compiler->scope,
                                 .draws = true,
                                 .print = given->kind == STANCE_DO_PRINT,
                                 .place = given->place};
    return stn_expression_parse(compiler->chart, given->value, &options, &statement->value);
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
    STN_TRY(compile_short_name(chart, "event", event, &event));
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
    STN_TRY(compile_value(compiler, given, statement));
    compiler->depth++;
    STN_TRY(compile_statement_list(compiler, given->then, &statement->then));
    STN_TRY(compile_statement_list(compiler, given->otherwise, &statement->otherwise));
    compiler->depth--;
    return stn_ok();
}

static stance_result compile_by_kind(statement_compiler *compiler, const stance_statement *given,
                                     stn_statement *statement) {
    stance_chart *chart = compiler->chart;
    stn_state *state = NULL;
    switch (given->kind) {
    case STANCE_DO_SET:
        STN_TRY(stn_chart_resolve_variable(chart, given->name, &statement->id));
        return compile_value(compiler, given, statement);
    case STANCE_DO_EVALUATE:
    case STANCE_DO_PRINT:
        return compile_value(compiler, given, statement);
    case STANCE_DO_IF:
        return compile_branches(compiler, given, statement);
    case STANCE_DO_CHANGE:
    case STANCE_DO_PUSH:
    case STANCE_DO_QUEUE:
        STN_TRY(stn_chart_resolve(chart, given->name, &state));
        statement->id = state->id;
        return stn_ok();
    case STANCE_DO_POP:
    case STANCE_DO_STOP:
        return stn_ok();
    case STANCE_DO_SEND:
    case STANCE_DO_POST:
        if (given->value && given->kind == STANCE_DO_SEND)
            STN_TRY(compile_value(compiler, given, statement));
        return compile_short_name(chart, "event", given->name, &statement->name);
    case STANCE_DO_LOCK:
    case STANCE_DO_UNLOCK:
        STN_TRY(compile_short_name(chart, "lock", given->name ? given->name : STN_DEFAULT_LOCK,
                                   &statement->name));
        return given->until ? compile_release(chart, given->until, &statement->id) : stn_ok();
    case STANCE_DO_CUE:
        return given->cue ? stn_ok() : stn_null_argument(chart, "the statement's cue");
    }
    return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "%d is not a stance_statement_kind",
                     (int)given->kind);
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
        STN_TRY(compile_by_kind(compiler, given, statement));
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
