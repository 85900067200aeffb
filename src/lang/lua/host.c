/* The calls for a game that has a Lua state of its own. */
#include "lang/lua/define/chart.h"
#include "lang/lua/module.h"

const char *stance_lua_runtime(void) {
    return STN_LUA_RUNTIME;
}

/* The upvalues are the module and the game's own `require`, if it has one. */
static int require_state(lua_State *lua) {
    const char *name = lua_type(lua, 1) == LUA_TSTRING ? lua_tostring(lua, 1) : "";
    if (strcmp(name, "state") == 0 || strcmp(name, "@state") == 0) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        return 1;
    }
    if (lua_isnil(lua, lua_upvalueindex(2)))
        stn_lua_raise(lua, "there is no module named \"%s\"", name);
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_insert(lua, 1);
    return stn_lua_tail_call(lua);
}

static void offer_module(lua_State *lua) {
    int module = lua_gettop(lua);
#ifndef STN_LUAU
    lua_getglobal(lua, "package");
    if (lua_istable(lua, -1)) {
        lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED");
        lua_pushvalue(lua, module);
        lua_setfield(lua, -2, "state");
        return;
    }
#endif
    lua_pushvalue(lua, module);
    lua_getglobal(lua, "require");
    stn_lua_push_yielding_closure(lua, require_state, "require", 2);
    lua_setglobal(lua, "require");
}

typedef struct {
    const stance_lua_desc *desc;
    stance_stage *stage;
    stance_machine *machine;
    stance_chart *chart;
    bool already;
    int reference;
} host_errand;

static int open_module(lua_State *lua) {
    host_errand *errand = lua_touserdata(lua, 1);
    errand->already = stn_lua_find(lua) != NULL;
    if (!errand->already) {
        stn_lua_push_module(lua, errand->desc);
        offer_module(lua);
    }
    return 0;
}

stance_result stance_lua_open(lua_State *lua, const stance_lua_desc *desc) {
    host_errand errand = {.desc = desc ? desc : &(stance_lua_desc){0}};
    stance_result result = stn_lua_try(lua, open_module, &errand);
    if (errand.already)
        return stn_refuse(STANCE_IN_USE, "the state module is already open in this Lua state");
    return result;
}

static int hold_chart(lua_State *lua) {
    const host_errand *errand = lua_touserdata(lua, 1);
    const stn_lua *binding = stn_lua_of(lua);
    if (!stn_lua_push_chart(lua, binding, errand->chart))
        stn_lua_raise(lua, "this chart is not one of this Lua state's");
    if (errand->already)
        lua_pushnil(lua);
    stn_lua_file(lua, binding, STN_LUA_HELD, errand->chart);
    return 0;
}

stance_chart *stance_lua_hold_chart(lua_State *lua, int index) {
    const stn_lua_chart *record =
        lua && lua_checkstack(lua, 2) ? stn_lua_to_chart(lua, index) : NULL;
    if (!record) {
        stn_set_error("that value is not a chart from state.define");
        return NULL;
    }
    host_errand errand = {.chart = record->chart};
    return stn_lua_try(lua, hold_chart, &errand).ok ? errand.chart : NULL;
}

stance_result stance_lua_release_chart(lua_State *lua, stance_chart *chart) {
    return stn_lua_try(lua, hold_chart, &(host_errand){.chart = chart, .already = true});
}

/* A protected call gives no results, so the handle leaves through the registry. */
static int make_handle(lua_State *lua) {
    host_errand *errand = lua_touserdata(lua, 1);
    stn_lua *binding = stn_lua_of(lua);
    if (errand->stage)
        stn_lua_push_stage(lua, binding, errand->stage);
    else
        stn_lua_push_machine(lua, binding, errand->machine);
    errand->reference = stn_lua_keep(lua);
    return 0;
}

static stance_result push_handle(lua_State *lua, host_errand errand) {
    if (!errand.stage && !errand.machine)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "a null stage or machine cannot be pushed");
    stance_result result = stn_lua_try(lua, make_handle, &errand);
    if (result.ok)
        stn_lua_take(lua, errand.reference);
    return result;
}

stance_result stance_lua_push_stage(lua_State *lua, stance_stage *stage) {
    return push_handle(lua, (host_errand){.stage = stage});
}

stance_result stance_lua_push_machine(lua_State *lua, stance_machine *machine) {
    return push_handle(lua, (host_errand){.machine = machine});
}

stance_machine *stance_lua_to_machine(lua_State *lua, int index) {
    stn_lua_self self;
    if (lua && lua_checkstack(lua, 2) && stn_lua_to_self(lua, index, &self) && self.machine)
        return self.machine;
    stn_set_error("that value is not a machine or a target that still exists");
    return NULL;
}
