/* Loads a script of any language, by the ending of its name. */
#include "kit.h"

#include <SDL.h>
#include <stance/basic.h>
#include <stance/lua.h>
#include <stance/scxml.h>

bool kit_ends_with(const char *path, const char *ending) {
    const char *dot = SDL_strrchr(path, '.');
    return dot && SDL_strcasecmp(dot, ending) == 0;
}

/* The game's functions are not here, so each gives 0. */
static bool stand_in(stance_script_function *function, void *data) {
    (void)function, (void)data;
    return true;
}

static void destroy_basic(void *script) {
    stance_script_destroy(script);
}

#ifdef KIT_HAS_LUA
static void destroy_lua(void *script) {
    stance_lua_script_destroy(script);
}
#endif

#ifdef KIT_HAS_SCXML
static void destroy_chart(void *chart) {
    stance_chart_destroy(chart);
}
#endif

stance_chart *kit_load_chart(stance_stage *owner, const char *path, const char *model,
                             const stance_clip_sources *clips) {
    stance_clip_sources more = clips ? *clips : (stance_clip_sources){0};
    if (kit_ends_with(path, ".bas")) {
        stance_script *script = kit_need(
            stance_script_load_file(path, &(stance_script_desc){.find_function = stand_in,
                                                                .load_model = kit_load_rig,
                                                                .model = model,
                                                                .clips = more,
                                                                .allocator = kit_allocator}));
        kit_ok(stance_stage_add_cleanup(owner, destroy_basic, script));
        return stance_script_chart(script, 0);
    }
#ifdef KIT_HAS_LUA
    if (kit_ends_with(path, ".luau") || kit_ends_with(path, ".lua")) {
        stance_lua_script *script = kit_need(
            stance_lua_script_load_file(path, &(stance_lua_desc){.load_model = kit_load_rig,
                                                                 .model = model,
                                                                 .clips = more,
                                                                 .allocator = kit_allocator}));
        kit_ok(stance_stage_add_cleanup(owner, destroy_lua, script));
        if (stance_lua_script_chart_count(script) == 0)
            kit_fail("%s: it returns no chart", path);
        return stance_lua_script_chart(script, 0);
    }
#endif
#ifdef KIT_HAS_SCXML
    if (kit_ends_with(path, ".scxml")) {
        stance_chart *chart = kit_need(stance_scxml_import_file(
            path, &(stance_scxml_import_desc){.chart.allocator = kit_allocator}));
        kit_ok(stance_stage_add_cleanup(owner, destroy_chart, chart));
        return chart;
    }
#endif
    kit_fail("%s: a script is .bas, or with their libraries built in, .luau, .lua or .scxml", path);
}
