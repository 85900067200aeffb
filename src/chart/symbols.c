#include "chart/symbols.h"

#include "base/bytes.h"
#include "base/number.h"
#include "base/text.h"
#include "chart/extend.h"
#include "chart/texts.h"

#include <math.h>
#include <string.h>

const stn_symbol *stn_chart_find_symbol(const stance_chart *chart, const char *name, size_t size) {
    uint32_t number = chart->ignore_case
                          ? stn_names_find_folded(&chart->names, STN_SCOPE_SYMBOLS, name, size)
                          : stn_names_find(&chart->names, STN_SCOPE_SYMBOLS, name, size);
    return number ? &chart->symbols[number - 1] : NULL;
}

/* Checks the name and makes room, so that commit_symbol cannot fail. */
static stance_result prepare_symbol(stance_chart *chart, stn_symbol *symbol) {
    const char *name = symbol->name;
    if (!name)
        return stn_null_argument(chart, "the name");
    if (!stn_expression_name_is_valid(name))
        return stn_refuse(STANCE_BAD_NAME,
                          "\"%s\" cannot be a name in expressions: use letters, digits and '_', "
                          "and none of the words and, or, not, mod",
                          stn_utf8_valid(name, strlen(name)) ? name : "?");
    if (stn_names_find(&chart->names, STN_SCOPE_SYMBOLS, name, strlen(name)))
        return stn_refuse(STANCE_DUPLICATE_NAME, "\"%s\" is already declared", name);
    symbol->name = stn_chart_copy_text(chart, name);
    if (!symbol->name || !stn_names_reserve(&chart->names, &chart->allocator, 1) ||
        !stn_reserve(&chart->allocator, &chart->symbols, &chart->symbol_capacity,
                     (size_t)chart->symbol_count + 1, sizeof *chart->symbols))
        return stn_out_of_memory();
    return stn_ok();
}

static void commit_symbol(stance_chart *chart, const stn_symbol *symbol) {
    chart->symbols[chart->symbol_count++] = *symbol;
    stn_names_add(&chart->names, &chart->allocator, STN_SCOPE_SYMBOLS, symbol->name,
                  chart->symbol_count);
}

static stance_result add_variable_column(stance_chart *chart, const stn_variable *variable) {
    if (chart->variable_count >= STANCE_MAX_VARIABLES)
        return stn_refuse(STANCE_TOO_LARGE, "a chart has at most %d variables",
                          STANCE_MAX_VARIABLES);
    if (chart->users > 0 && !chart->owner)
        return stn_refuse(
            STANCE_IN_USE,
            "the variable \"%s\" comes too late; add variables before making machines",
            variable->name);
    size_t count = (size_t)chart->variable_count + 1;
    if (!stn_reserve(&chart->allocator, &chart->variables, &chart->variable_capacity, count,
                     sizeof *chart->variables))
        return stn_out_of_memory();
    if (chart->owner && !chart->owner_calls->add_variable(chart->owner, variable->initial))
        return stn_out_of_memory();
    chart->variables[chart->variable_count++] = *variable;
    stn_chart_revise(chart, stn_hash_bytes(variable->integer + variable->shared, variable->name,
                                           strlen(variable->name)));
    return stn_ok();
}

static stance_result give_first_value(stance_chart *chart, const stance_variable_desc *given,
                                      stn_variable *variable, stn_symbol *symbol) {
    if (given->shared && given->constant)
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT,
                         "\"%s\" cannot be both a constant and shared", symbol->name);
    if (given->text) {
        variable->integer = variable->textual = true;
        STN_TRY(stn_chart_add_text(chart, given->text, &variable->initial.integer));
        symbol->text = stn_chart_find_text(chart, variable->initial.integer);
        return stn_ok();
    }
    if (isnan(given->value) && (given->integer || given->constant))
        return stn_fault(&chart->faults, STANCE_BAD_ARGUMENT, "the value of \"%s\" is not a number",
                         symbol->name);
    variable->initial = stn_value_from_number(given->integer, given->value);
    return stn_ok();
}

stance_result stance_chart_add_variable(stance_chart *chart, const stance_variable_desc *variable) {
    if (!chart || !variable)
        return stn_null_argument(chart, "the variable's description");
    if (stn_chart_replaces_symbol(chart, variable->name))
        return stn_ok();
    stn_symbol symbol = {.name = variable->name, .op = STN_OP_NUMBER, .number = variable->value};
    STN_TRY(prepare_symbol(chart, &symbol));
    stn_variable made = {.holds_target = variable->holds_target && variable->integer,
                         .name = symbol.name,
                         .integer = variable->integer,
                         .place = variable->place};
    STN_TRY(give_first_value(chart, variable, &made, &symbol));
    if (variable->shared)
        made.shared = stn_hash_bytes(0, symbol.name, strlen(symbol.name)) | 1;
    if (!variable->constant) {
        STN_TRY(add_variable_column(chart, &made));
        symbol.op = STN_OP_VARIABLE;
        symbol.id = chart->variable_count;
        chart->features |= variable->shared ? STN_HAS_SHARED : 0U;
    } else if (made.integer) {
        symbol.number = made.initial.integer;
    }
    commit_symbol(chart, &symbol);
    return stn_ok();
}

stance_result stance_chart_add_function(stance_chart *chart, const char *name,
                                        stance_function_fn *function, void *data) {
    if (!chart || !function)
        return stn_null_argument(chart, "the function");
    if (stn_chart_replaces_symbol(chart, name))
        return stn_ok();
    stn_symbol symbol = {.name = name, .op = STN_OP_CALL, .function = function, .data = data};
    STN_TRY(prepare_symbol(chart, &symbol));
    commit_symbol(chart, &symbol);
    return stn_ok();
}

/* A game asks by name on every frame, and among a few names a plain search beats a hash. */
static stance_variable_id find_among_few(const stance_chart *chart, const char *name) {
    enum { FEW_VARIABLES = 12 };
    for (uint32_t i = 0; chart->variable_count <= FEW_VARIABLES && i < chart->variable_count; i++) {
        const char *known = chart->variables[i].name;
        for (size_t at = 0; known[at] == name[at]; at++)
            if (known[at] == '\0')
                return i + 1;
    }
    return 0;
}

stance_result stn_chart_resolve_variable(const stance_chart *chart, const char *name,
                                         stance_variable_id *variable) {
    if (!chart || !name)
        return stn_null_argument(chart, "the variable's name");
    stance_variable_id exact = find_among_few(chart, name);
    if (exact) {
        *variable = exact;
        return stn_ok();
    }
    const stn_symbol *symbol = stn_chart_find_symbol(chart, name, strlen(name));
    if (symbol && symbol->op == STN_OP_VARIABLE) {
        *variable = symbol->id;
        return stn_ok();
    }
    if (symbol)
        return stn_refuse(STANCE_UNKNOWN_NAME, "\"%s\" is a %s, not a variable", name,
                          symbol->op == STN_OP_CALL ? "function" : "constant");
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < chart->variable_count; i++)
        stn_speller_offer(&speller, chart->variables[i].name);
    stn_set_error("no variable named \"%s\"", name);
    stn_speller_suggest(&speller);
    return stn_failure(STANCE_UNKNOWN_NAME);
}

uint32_t stance_chart_variable_count(const stance_chart *chart) {
    return stn_chart_given(chart) ? chart->variable_count : 0;
}

stance_variable_id stance_chart_find_variable(const stance_chart *chart, const char *name) {
    stance_variable_id variable = 0;
    stn_chart_resolve_variable(chart, name, &variable);
    return variable;
}

const char *stance_chart_variable_name(const stance_chart *chart, stance_variable_id variable) {
    return stn_chart_given(chart) && variable - 1 < chart->variable_count
               ? chart->variables[variable - 1].name
               : "";
}
