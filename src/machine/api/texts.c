/* The public calls on variables that hold text. */
#include "chart/texts.h"
#include "chart/symbols.h"
#include "machine/frame.h"

static stance_result find_text_variable(const stance_machine *machine, const char *name,
                                        stance_variable_id *variable) {
    if (!machine)
        return stn_null_machine();
    const stance_chart *chart = stn_machine_store(machine)->chart;
    STN_TRY(stn_chart_resolve_variable(chart, name, variable));
    if (!chart->variables[*variable - 1].textual)
        return stn_refuse(STANCE_MISMATCH, "the variable \"%s\" holds a number, not text", name);
    return stn_ok();
}

stance_result stance_machine_set_text(stance_machine *machine, const char *variable,
                                      const char *text) {
    stance_variable_id id = 0;
    STN_TRY(find_text_variable(machine, variable, &id));
    STN_TRY(stance_chart_add_text(stn_machine_store(machine)->chart, text));
    return stance_machine_set_id(machine, id, stance_text_id(text));
}

const char *stance_machine_get_text(const stance_machine *machine, const char *variable) {
    stance_variable_id id = 0;
    if (!find_text_variable(machine, variable, &id).ok)
        return NULL;
    return stance_machine_text(machine, stance_machine_get_id(machine, id));
}

const char *stance_machine_text(const stance_machine *machine, double id) {
    if (machine)
        return stn_store_text(stn_machine_store(machine), id);
    (void)stn_null_machine();
    return NULL;
}
