/* Charts from an SCXML document. */
#include "source/source.h"

#ifdef STANCE_HAS_SCXML

#include "base/error.h"
#include "cli.h"

#include <stance/scxml.h>
#include <string.h>

static void destroy_rig(void *rig) {
    stance_rig_destroy(rig);
}

static stance_result add_model(stance_chart *chart, cli_source *source) {
    stance_rig *rig =
        cli_assemble_model(cli_source_load_model, source, source->desc.model, &source->desc.clips);
    if (!rig)
        return stn_failure(STANCE_BAD_FILE);
    stance_result result = stance_chart_add_cleanup(chart, destroy_rig, rig);
    if (result.ok)
        return stance_chart_set_target_defaults(chart, &(stance_target_defaults){.rig = rig});
    stance_rig_destroy(rig);
    return result;
}

static stance_result prepare_chart(stance_chart *chart, void *data) {
    cli_source *source = data;
    stance_result result = source->desc.model ? add_model(chart, source) : stn_ok();
    for (size_t i = 0; result.ok && i < source->function_count; i++) {
        const stance_script_function *function = &source->functions[i];
        result =
            stance_chart_add_function(chart, function->name, function->function, function->data);
    }
    return result;
}

static void report_problem(stance_place place, const char *message, void *source) {
    cli_source_complain(source, place, message);
}

static void report_warning(stance_place place, const char *message, void *data) {
    cli_source *source = data;
    /* Each is shown with its line, which is searched for from the top of the file. */
    enum { MOST_SHOWN = 200 };
    if (++source->warning_count <= MOST_SHOWN)
        cli_source_warn(source, place, message);
}

static bool load_scxml(cli_source *source) {
    const char *path = source->file.path, *slash = strrchr(path, '/');
    stance_scxml_import_desc desc = {
        .chart = {.name = source->stem,
                  .file = source->file.path,
                  .on_fault = source->desc.on_fault,
                  .fault_data = source->desc.data},
        .prepare = prepare_chart,
        .on_problem = report_problem,
        .data = source,
        .on_warning = report_warning,
        .partial = source->desc.partial,
        .any_function = source->desc.any_function,
        .folder =
            stn_arena_copy(&source->arena, &cli_heap, path, slash ? (size_t)(slash + 1 - path) : 0),
    };
    source->script = stance_scxml_import(source->file.bytes, source->file.size, &desc);
    return source->script && cli_source_add_chart(source, source->script);
}

static void destroy_scxml(void *chart) {
    stance_chart_destroy(chart);
}

const cli_language cli_scxml_language = {.load = load_scxml, .destroy = destroy_scxml};

#endif
