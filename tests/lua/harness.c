#include "harness.h"

#include <stance/figure.h>

static size_t eager_collections;

static int collect(lua_State *lua) {
    lua_gc(lua, LUA_GCCOLLECT, 0);
    lua_gc(lua, LUA_GCCOLLECT, 0);
    return 0;
}

static int scratch(lua_State *lua) {
    lua_pushstring(lua, test_scratch_path("file"));
    return 1;
}

static int read_file(lua_State *lua) {
    size_t size;
    const char *bytes = test_read_file(lua_tostring(lua, 1), &size);
    lua_pushlstring(lua, bytes, size);
    return 1;
}

stance_rig *test_load_figure(const char *path, void *data) {
    test_host *host = data;
    stance_figure_desc desc = {.allocator = test_allocator(&host->memory)};
    return strcmp(path, "figure") == 0 ? stance_figure_create(&desc) : NULL;
}

#ifdef STN_LUAU
static void collect_eagerly(lua_State *lua, int collecting) {
    if (collecting >= 0)
        return;
#else
static void collect_eagerly(lua_State *lua, lua_Debug *debug) {
    (void)debug;
#endif
    eager_collections++;
    lua_gc(lua, LUA_GCCOLLECT, 0);
}

size_t test_eager_collections(void) {
    return eager_collections;
}

void test_host_create(test_host *host, bool eager) {
    *host = (test_host){.lua = luaL_newstate()};
    luaL_openlibs(host->lua);
    stn_lua_push_closure(host->lua, collect, "collect", 0);
    lua_setglobal(host->lua, "collect");
    stn_lua_push_closure(host->lua, scratch, "scratch", 0);
    lua_setglobal(host->lua, "scratch");
    stn_lua_push_closure(host->lua, read_file, "read_file", 0);
    lua_setglobal(host->lua, "read_file");
    if (!eager)
        return;
#ifdef STN_LUAU
    lua_callbacks(host->lua)->interrupt = collect_eagerly;
#else
    /* Compiled code calls no hooks. */
    test_host_run(host, "if jit then jit.off() end", 0);
    lua_pop(host->lua, 1);
    lua_sethook(host->lua, collect_eagerly, LUA_MASKCALL, 0);
#endif
}

void test_host_open(test_host *host) {
    assert_ok(
        stance_lua_open(host->lua, &(stance_lua_desc){.allocator = test_allocator(&host->memory),
                                                      .load_model = test_load_figure,
                                                      .model_data = host,
                                                      .on_fault = test_on_fault,
                                                      .fault_data = &host->faults}));
}

void test_host_close(test_host *host) {
    lua_close(host->lua);
    assert_int_equal(host->memory.live_blocks, 0);
}

const char *test_host_try(test_host *host, const char *name, const char *text, int arguments) {
    if (stn_lua_compile(host->lua, text, strlen(text), test_format("@%s", name))) {
        lua_insert(host->lua, -1 - arguments);
        if (lua_pcall(host->lua, arguments, 1, 0) == 0)
            return NULL;
    }
    return test_format("%s", lua_tostring(host->lua, -1));
}

void test_host_run(test_host *host, const char *text, int arguments) {
    const char *error = test_host_try(host, "game.lua", text, arguments);
    if (error)
        fail_msg("%s", error);
}

void test_host_collect(test_host *host) {
    collect(host->lua);
}
