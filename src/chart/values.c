#include "chart/values.h"

#include "base/text.h"

#include <string.h>

static stance_result check_value_name(const char *const *names, uint32_t index) {
    const char *name = names[index];
    if (index == STANCE_MAX_VALUES)
        return stn_refuse(STANCE_TOO_LARGE, "an event or a state takes at most %d values",
                          STANCE_MAX_VALUES);
    if (!stn_expression_name_is_valid(name))
        return stn_refuse(
            STANCE_BAD_NAME,
            "\"%s\" cannot name a value: use letters, digits and '_', and none of the "
            "words and, or, not, mod",
            stn_utf8_valid(name, strlen(name)) ? name : "?");
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(names[i], name) == 0)
            return stn_refuse(STANCE_DUPLICATE_NAME, "two values are named \"%s\"", name);
    return stn_ok();
}

stance_result stn_chart_name_values(stance_chart *chart, const char *const *names,
                                    stance_state_id state, stn_value_names *values) {
    uint32_t count = 0;
    *values = (stn_value_names){0};
    for (; names && names[count]; count++)
        STN_TRY(check_value_name(names, count));
    if (count == 0)
        return stn_ok();
    stn_symbol *symbols = stn_chart_allocate(chart, count, sizeof *symbols);
    if (!symbols)
        return stn_out_of_memory();
    for (uint32_t i = 0; i < count; i++) {
        symbols[i] = (stn_symbol){.name = stn_chart_copy_text(chart, names[i]),
                                  .op = STN_OP_VALUE,
                                  .id = state * STANCE_MAX_VALUES + i};
        if (!symbols[i].name)
            return stn_out_of_memory();
    }
    *values = (stn_value_names){symbols, count};
    return stn_ok();
}

static const stn_symbol *find_among_values(const stance_chart *chart, stn_value_names values,
                                           const char *name, size_t size) {
    const stn_symbol *folded = NULL;
    for (uint32_t i = 0; i < values.count; i++) {
        const stn_symbol *symbol = &values.names[i];
        size_t length = strlen(symbol->name);
        if (length == size && memcmp(symbol->name, name, size) == 0)
            return symbol;
        if (chart->ignore_case && stn_text_equal_folded(symbol->name, length, name, size))
            folded = symbol;
    }
    /* As everywhere, an exact spelling comes before one that differs in case. */
    return folded && !stn_names_find(&chart->names, STN_SCOPE_SYMBOLS, name, size) ? folded : NULL;
}

const stn_symbol *stn_chart_find_value(const stance_chart *chart, stance_state_id scope,
                                       const char *name, size_t size) {
    const stn_symbol *found = find_among_values(chart, chart->open_values, name, size);
    scope = chart->open_state ? chart->open_state : scope;
    for (const stn_state *state = chart->states[scope]; state && !found; state = state->parent)
        found = find_among_values(chart, state->values, name, size);
    return found;
}

stance_result stn_check_state_arguments(const stn_state *target, const stn_expression *arguments) {
    uint32_t count = stn_list_length(arguments);
    if (count <= target->values.count)
        return stn_ok();
    return stn_refuse(STANCE_BAD_EXPRESSION, "\"%s\" takes %u value%s, and is given %u",
                      target->path, (unsigned)target->values.count,
                      target->values.count == 1 ? "" : "s", (unsigned)count);
}
