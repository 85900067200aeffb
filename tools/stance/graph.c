/* The command `stance graph`. */
#include "commands.h"
#include "diagram/diagram_chart.h"
#include "source/source.h"

#include "base/error.h"
#include "diagram/dot.h"
#include "diagram/svg.h"

#include <string.h>

#ifdef STANCE_HAS_SCXML
#include <stance/scxml.h>

static bool write_to_stream(const void *bytes, size_t size, void *stream) {
    return fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0;
}

static void report_omission(stance_place place, const char *message, void *source) {
    cli_source_warn(source, place, message);
}

static bool write_scxml(cli_source *source, const stance_chart *chart) {
    stance_scxml_export_desc desc = {true, report_omission, source};
    return stance_scxml_export(chart, (stance_sink){write_to_stream, stdout}, &desc).ok;
}
#else
static bool write_scxml(cli_source *source, const stance_chart *chart) {
    (void)source, (void)chart;
    stn_set_error("this program was built without Expat, so it cannot write SCXML");
    return false;
}
#endif

static bool draw(stance_chart *const *charts, uint32_t count, const char *format) {
    chart_diagram drawing;
    bool (*write)(const diagram *, FILE *) = diagram_write_mermaid;
    if (strcmp(format, "svg") == 0)
        write = stn_diagram_write_svg;
    else if (strcmp(format, "dot") == 0)
        write = stn_diagram_write_dot;
    bool written = chart_diagram_make(&drawing, charts, count) && write(&drawing.plain, stdout);
    chart_diagram_release(&drawing);
    return written;
}

static int refuse_with_choices(const cli_source *source) {
    for (uint32_t i = 0; i < source->chart_count; i++)
        stn_append_error("%s%s", i == 0 ? "; give --chart one of " : ", ",
                         stance_chart_name(source->charts[i]));
    return cli_fail("%s: %s", source->desc.path, stance_last_error());
}

static int graph_source(cli_source *source, const char *format, const char *name) {
    stance_chart *const *charts = source->charts;
    uint32_t count = source->chart_count;
    while (name && count > 0 && strcmp(stance_chart_name(*charts), name) != 0)
        charts++, count--;
    if (count == 0) {
        stn_set_error("it has no chart named \"%s\"", name ? name : "");
        return refuse_with_choices(source);
    }
    count = name ? 1 : count;
    bool scxml = strcmp(format, "scxml") == 0;
    if (scxml && count > 1) {
        stn_set_error("an SCXML document holds one chart, and this file has %u", count);
        return refuse_with_choices(source);
    }
    if (scxml ? write_scxml(source, *charts) : draw(charts, count, format))
        return CLI_OK;
    return cli_fail("%s: %s", source->desc.path, stance_last_error());
}

static int run_graph(const cli_call *call) {
    cli_source_desc desc = {.any_function = true, .partial = true};
    const char *format = "svg";
    const char *name = NULL;
    const cli_option options[] = {
        {"format", "svg|dot|mermaid|scxml", "what to write; svg by default", .text = &format},
        {"chart", "NAME", "only this one of the file's charts", .text = &name},
        CLI_SOURCE_OPTIONS(desc)};
    desc.path = cli_parse(call, options, STN_COUNT(options));
    cli_source *source = cli_source_load(&desc);
    if (!source)
        return CLI_FAILED;
    int status = graph_source(source, format, name);
    cli_source_destroy(source);
    return status;
}

const cli_command cli_graph_command = {
    "graph", "FILE", "Draw a script's states and rules, or write them as SCXML",
    CLI_FILE_HELP
    "The result goes to standard output, as in: stance graph guard.bas > guard.svg\n"
    "What SCXML cannot hold, such as a clip or a callback, is left out with a warning.\n",
    run_graph};
