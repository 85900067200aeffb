/* Charts from a Lua or Luau script. */
#include "source/source.h"

#ifdef STANCE_HAS_LUA

#include "cli.h"
#include "play/live.h"

#include <stance/lua.h>

static void print_for_source(const char *text, void *data) {
    const cli_source *source = data;
    source->desc.print(text, source->desc.data);
}

/* Through the source's files, so that a recording carries modules and --watch sees them change. */
static const void *read_module(const char *path, size_t *size, void *data) {
    const cli_source *source = data;
    cli_file file;
    if (!cli_files_read(source->desc.files, path, STANCE_MAX_SCRIPT_SIZE, &file))
        return NULL;
    *size = file.size;
    return file.bytes;
}

static bool load_lua(cli_source *source) {
    stance_lua_desc desc = {
        .functions = source->functions,
        .function_count = source->function_count,
        .load_model = cli_source_load_model,
        .model_data = source,
        .model = source->desc.model,
        .clips = source->clips,
        .on_warning = cli_print_warning,
        .on_fault = source->desc.on_fault,
        .fault_data = source->desc.data,
        .file = source->file.path,
        .stage = source->desc.stage,
        .seed = (uint32_t)(source->desc.seed ^ source->desc.seed >> 32),
        .print = print_for_source,
        .read = read_module,
        .data = source,
        .open_lens = live_open_for_script,
    };
    source->script = stance_lua_script_load(source->file.bytes, source->file.size, &desc);
    if (!source->script) {
        cli_fail("%s", stance_last_error());
        return false;
    }
    size_t count = stance_lua_script_chart_count(source->script);
    if (count == 0)
        cli_fail("%s:1:1: the script returns no chart; end it with `return` and what state.define "
                 "gave",
                 source->file.path);
    for (size_t i = 0; i < count; i++)
        if (!cli_source_add_chart(source, stance_lua_script_chart(source->script, i)))
            return false;
    return count > 0;
}

static void destroy_lua(void *script) {
    stance_lua_script_destroy(script);
}

static bool add_lua_charts(const cli_source *source, stance_stage *stage) {
    return stance_lua_script_add_charts(source->script, stage).ok;
}

const cli_language cli_lua_language = {
    .load = load_lua, .destroy = destroy_lua, .add_own_charts = add_lua_charts};

#endif
