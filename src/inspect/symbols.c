/* A chart's variables, constants and functions. */
#include "chart/chart.h"

#include "chart/symbols.h"
#include "chart/texts.h"

#include <stance/inspect.h>
#include <string.h>

stance_symbol_info stance_chart_variable(const stance_chart *chart, stance_variable_id variable) {
    if (!stn_chart_given(chart) || variable == 0 || variable > chart->variable_count)
        return (stance_symbol_info){0};
    const stn_variable *found = &chart->variables[variable - 1];
    return (stance_symbol_info){
        .kind = STANCE_SYMBOL_VARIABLE,
        .name = found->name,
        .value = found->integer ? (double)found->initial.integer : (double)found->initial.real,
        .variable = variable,
        .integer = found->integer,
        .place = found->place,
        .text = found->textual ? stn_chart_find_text(chart, found->initial.integer) : NULL,
        .shared = found->shared != 0};
}

static stance_symbol_info inspect_symbol(const stance_chart *chart, const stn_symbol *symbol) {
    if (symbol->op == STN_OP_VARIABLE)
        return stance_chart_variable(chart, symbol->id);
    return (stance_symbol_info){.kind = symbol->function ? STANCE_SYMBOL_FUNCTION
                                                         : STANCE_SYMBOL_CONSTANT,
                                .name = symbol->name,
                                .value = symbol->number,
                                .function = symbol->function,
                                .data = symbol->data,
                                .text = symbol->text};
}

uint32_t stance_chart_symbol_count(const stance_chart *chart) {
    return stn_chart_given(chart) ? chart->symbol_count : 0;
}

stance_symbol_info stance_chart_symbol(const stance_chart *chart, uint32_t index) {
    if (index >= stance_chart_symbol_count(chart))
        return (stance_symbol_info){0};
    return inspect_symbol(chart, &chart->symbols[index]);
}

stance_symbol_info stance_chart_find_symbol(const stance_chart *chart, const char *name) {
    if (!chart || !name) {
        (void)stn_null_argument(chart, "the name");
        return (stance_symbol_info){0};
    }
    const stn_symbol *symbol = stn_chart_find_symbol(chart, name, strlen(name));
    return symbol ? inspect_symbol(chart, symbol) : (stance_symbol_info){0};
}
