/* A script's errors, findings and warnings, as data. */
#include "base/text.h"
#include "lang/basic/script.h"
#include "lang/editor/names.h"

#include <stance/check.h>
#include <string.h>

typedef struct {
    stance_diagnostic_fn *visit;
    void *data;
    const stance_script *script;
    stance_severity severity;
    stance_warning_desc game;
    bool was_read;
} diagnosis;

static void give_diagnostic(const diagnosis *found, stance_place place, const char *message,
                            const char *advice) {
    const char *file = stn_script_locate(found->script, &place);
    found->visit(&(stance_diagnostic){found->severity, file, place, message, advice}, found->data);
}

static void give_errors(stn_loader *loader) {
    diagnosis *found = loader->listener->data;
    found->script = loader->script;
    found->was_read = true;
    for (uint32_t i = 0; i < loader->problem_count; i++) {
        const stn_script_problem *problem = &loader->problems[i];
        give_diagnostic(found, (stance_place){problem->line.number, problem->column},
                        problem->message, "");
    }
}

static void give_finding(const stance_finding *finding, void *found) {
    give_diagnostic(found, finding->place, finding->message, finding->advice);
}

static stance_result give_findings(diagnosis *found) {
    const stance_script *script = found->script;
    const stance_chart **charts =
        stn_allocate(&script->allocator, script->block_count, sizeof(stance_chart *));
    stance_result result = charts ? stn_ok() : stn_out_of_memory();
    found->severity = STANCE_SEVERITY_PROBLEM;
    for (size_t i = 0; result.ok && i < script->block_count; i++) {
        charts[i] = script->blocks[i].chart;
        result = stance_chart_check(
            charts[i], &(stance_check_desc){.on_finding = give_finding, .data = found}, NULL);
    }
    found->severity = STANCE_SEVERITY_WARNING;
    if (result.ok)
        result = stance_charts_find_warnings(
            charts, script->block_count,
            &(stance_warning_desc){give_finding, found, found->game.tags, found->game.events});
    stn_release(&script->allocator, (void *)charts);
    return result;
}

stance_result stance_script_diagnose(const char *text, const stance_script_desc *desc,
                                     stance_diagnostic_fn *visit, void *data) {
    return stance_script_diagnose_in_game(text, desc, NULL, NULL, visit, data);
}

stance_result stance_script_diagnose_in_game(const char *text, const stance_script_desc *desc,
                                             const char *const *tags, const char *const *events,
                                             stance_diagnostic_fn *visit, void *data) {
    if (!text || !visit)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the text or the callback is null");
    diagnosis found = {.visit = visit,
                       .data = data,
                       .severity = STANCE_SEVERITY_ERROR,
                       .game = {.tags = tags, .events = events}};
    stance_script *script = stn_script_load(
        text, strlen(text), desc, &(stn_load_listener){.ends_load = give_errors, .data = &found});
    stance_result result = script ? give_findings(&found) : stn_ok();
    stance_script_destroy(script);
    if (!found.was_read) {
        char message[STN_ERROR_SIZE];
        stn_text_copy(message, sizeof message, stance_last_error());
        const char *file = desc && desc->file ? desc->file : "script";
        visit(&(stance_diagnostic){STANCE_SEVERITY_ERROR, file, {1, 1}, message, ""}, data);
    }
    return result;
}
