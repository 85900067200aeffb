#include "lang/scxml/session/run.h"

#include "base/error.h"
#include "lang/scxml/session/memory.h"

bool stn_run_open(stn_run *run, const stn_model *model, stance_machine *machine, bool read_only) {
    memset(run, 0, offsetof(stn_run, heap));
    run->model = model;
    run->machine = machine;
    stn_es_heap_open(&run->heap, &model->allocator);
    run->cells = stn_es_allocate(&run->heap, model->cell_count, sizeof *run->cells);
    if (run->cells && stn_model_keeps_memory(model))
        stn_memory_load(run);
    run->heap.read_only = read_only || run->heap.outcome != STN_ES_FINE;
    if (run->heap.outcome != STN_ES_FINE)
        stn_run_report(run, (stance_place){0}, "");
    return run->heap.outcome == STN_ES_FINE;
}

void stn_run_close(stn_run *run) {
    if (!run->heap.read_only && stn_model_keeps_memory(run->model)) {
        run->heap.outcome = STN_ES_FINE;
        stn_memory_store(run);
        if (run->heap.outcome != STN_ES_FINE)
            stn_run_report(run, (stance_place){0}, ", so the last changes to it are lost");
    }
    stn_es_heap_close(&run->heap);
}

void stn_run_report(stn_run *run, stance_place place, const char *more) {
    stn_set_error("%s", run->model->file);
    if (place.line > 0)
        stn_append_error(":%d", place.line);
    stn_append_error(": %s%s", run->heap.message, more);
    stance_machine_report_fault(run->machine, STANCE_SCRIPT_ERROR, stance_last_error());
}

/* What the chart's variable holds for a value. */
static double shown_form(const stn_datum *datum, stn_es_value value) {
    if (datum->first_text)
        return value.type == STN_ES_STRING ? stance_text_id(value.text) : 0;
    bool numeric = value.type == STN_ES_NUMBER || value.type == STN_ES_BOOLEAN;
    return numeric ? (double)(float)value.number : (double)NAN;
}

static stn_es_value value_shown(stn_run *run, const stn_datum *datum, stn_es_type before) {
    double shown = stance_machine_get_id(run->machine, datum->id);
    if (datum->first_text) {
        const char *text = stance_machine_text(run->machine, shown);
        return text ? stn_es_string(text)
                    : stn_es_give_up(&run->heap, "the text in \"%s\" is not known", datum->name);
    }
    if (before == STN_ES_BOOLEAN && (shown == 0 || shown == 1))
        return stn_es_boolean(shown == 1);
    return stn_es_number(datum->integer ? shown : stn_es_widen(shown));
}

bool stn_run_was_set(const stn_run *run, const stn_datum *datum) {
    if (!datum->id)
        return false;
    const stn_cell *cell = &run->cells[datum->cell];
    double shown = stance_machine_get_id(run->machine, datum->id);
    double expected = cell->bound ? shown_form(datum, cell->value) : datum->first;
    return shown != expected && !(isnan(shown) && isnan(expected));
}

bool stn_run_exists(const stn_run *run, const stn_datum *datum) {
    return !datum->dynamic || datum->declared || run->cells[datum->cell].bound ||
           stn_run_was_set(run, datum);
}

stn_es_value stn_run_read(stn_run *run, const stn_datum *datum) {
    if (!datum->dynamic)
        return value_shown(run, datum, datum->type);
    const stn_cell *cell = &run->cells[datum->cell];
    if (cell->bound)
        return stn_run_was_set(run, datum) ? value_shown(run, datum, cell->value.type)
                                           : cell->value;
    /* A machine that was loaded or changed without its start has only the chart's variable. */
    bool has_first = datum->first_text ? *datum->first_text : !isnan(datum->first);
    if ((datum->id && has_first) || stn_run_was_set(run, datum))
        return value_shown(run, datum, datum->type);
    return datum->declared ? STN_ES_NOTHING
                           : stn_es_throw(&run->heap, "\"%s\" is not defined", datum->name);
}

/* The value for one of the chart's own, whose type the game may have chosen. */
static stn_es_value converted(stn_run *run, const stn_datum *datum, stn_es_value value) {
    if (datum->first_text)
        return stn_es_string(stn_es_to_text(&run->heap, value));
    double number = stn_es_to_number(&run->heap, value);
    if (datum->integer && isnan(number))
        stn_es_give_up(&run->heap, "\"%s\" holds an integer, so it cannot be NaN", datum->name);
    return stn_es_number(number);
}

void stn_run_write(stn_run *run, const stn_datum *datum, stn_es_value value) {
    if (run->heap.read_only)
        stn_es_give_up(&run->heap, "a condition cannot set \"%s\"", datum->name);
    if (!datum->dynamic)
        value = converted(run, datum, value);
    if (run->heap.outcome != STN_ES_FINE)
        return;
    if (datum->dynamic)
        run->cells[datum->cell] = (stn_cell){value, true};
    /* Past the chart's limits the game cannot read the spelling, but the memory still has it. */
    if (datum->first_text && value.type == STN_ES_STRING)
        (void)stance_chart_add_text(stance_machine_chart(run->machine), value.text);
    if (datum->id)
        stance_machine_set_id(run->machine, datum->id,
                              datum->integer ? value.number : shown_form(datum, value));
}
