/* Charts from an AntBASIC script. */
#include "source/source.h"

#include "cli.h"

#include <stdio.h>

typedef struct {
    const cli_source *source;
    bool lacked_function;
} function_search;

static bool find_function(stance_script_function *function, void *data) {
    (void)function;
    const function_search *search = data;
    return search->source->desc.any_function;
}

static bool write_error(const void *bytes, size_t size, void *data) {
    static const char lack[] = ": no function named ";
    function_search *search = data;
    const char *text = bytes;
    for (size_t at = 0; at + sizeof lack <= size && text[at] != '\n'; at++)
        search->lacked_function |= memcmp(text + at, lack, sizeof lack - 1) == 0;
    cli_fail("%.*s", (int)size - 1, text);
    return true;
}

static bool read_included_file(const char *path, stance_sink sink, void *files) {
    cli_file file;
    return cli_files_read(files, path, STANCE_MAX_SCRIPT_SIZE, &file) &&
           sink.write(file.bytes, file.size, sink.data);
}

static bool load_basic(cli_source *source) {
    function_search search = {source, false};
    stance_script_desc desc = {
        .file = source->file.path,
        .functions = source->functions,
        .function_count = source->function_count,
        .find_function = find_function,
        .function_data = &search,
        .load_model = cli_source_load_model,
        .model_data = source,
        .model = source->desc.model,
        .clips = source->clips,
        .on_warning = cli_print_warning,
        .read_file = read_included_file,
        .read_data = source->desc.files,
        .errors = {write_error, &search},
        .on_fault = source->desc.on_fault,
        .fault_data = source->desc.data,
    };
    source->script = stance_script_load(source->file.bytes, source->file.size, &desc);
    if (!source->script) {
        if (search.lacked_function)
            cli_fail("This program has none of the game's functions. Name them with --functions.");
        return false;
    }
    for (size_t i = 0; i < stance_script_chart_count(source->script); i++)
        if (!cli_source_add_chart(source, stance_script_chart(source->script, i)))
            return false;
    return true;
}

static void destroy_basic(void *script) {
    stance_script_destroy(script);
}

static bool link_basic(const cli_source *source, stance_stage *stage) {
    return stance_script_link_all(source->script, stage).ok;
}

const cli_language cli_basic_language = {
    .load = load_basic, .destroy = destroy_basic, .link = link_basic};
