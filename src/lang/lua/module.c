#include "lang/lua/module.h"

#include "lang/lua/animation/animation.h"
#include "lang/lua/animation/animator.h"
#include "lang/lua/changes.h"
#include "lang/lua/chunks.h"
#include "lang/lua/finalizers.h"
#include "lang/lua/methods.h"
#include "lang/lua/queries.h"
#include "lang/lua/saves.h"
#include "lang/lua/stage.h"
#include "lang/lua/tally.h"

#include <stance/debugger.h>

static const char binding_key[] = "stance.binding";

void stn_lua_release(stn_lua *binding) {
    if (--binding->references)
        return;
    stance_allocator allocator = binding->desc.allocator;
    (void)stance_debugger_close(binding->debugger);
    stance_rig_cache_destroy(binding->rigs);
    stn_arena_release(&binding->arena, &allocator);
    stn_release(&allocator, binding);
}

static void close_binding(void *record) {
    stn_lua *binding = record;
    binding->closed = true;
    stn_lua_release(binding);
}

stn_lua *stn_lua_find(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, binding_key);
    const stn_lua_box *box = stn_lua_to_box(lua, -1);
    lua_pop(lua, 1);
    return box ? box->pointer : NULL;
}

stn_lua *stn_lua_of(lua_State *lua) {
    stn_lua *binding = stn_lua_find(lua);
    if (!binding)
        stn_lua_raise(lua, "the state module is not open in this Lua state");
    return binding;
}

static const char *copy_name(lua_State *lua, stn_lua *binding, const char *text) {
    const char *copy =
        text ? stn_arena_copy(&binding->arena, &binding->desc.allocator, text, strlen(text)) : NULL;
    if (text && !copy)
        stn_lua_raise_last(lua);
    return copy;
}

static void copy_description(lua_State *lua, stn_lua *binding) {
    stance_lua_desc *desc = &binding->desc;
    desc->model = copy_name(lua, binding, desc->model);
    desc->file = copy_name(lua, binding, desc->file);
    if (desc->function_count == 0)
        return;
    stance_script_function *functions = stn_arena_allocate(&binding->arena, &desc->allocator,
                                                           desc->function_count, sizeof *functions);
    if (!functions)
        stn_lua_raise_last(lua);
    for (size_t i = 0; i < desc->function_count; i++) {
        if (!desc->functions || !desc->functions[i].name || !desc->functions[i].function)
            stn_lua_raise(lua, "the game's function at index %zu has no name or no function", i);
        functions[i] = desc->functions[i];
        functions[i].name = copy_name(lua, binding, functions[i].name);
    }
    desc->functions = functions;
}

/* The upvalues of each of these are the table of methods, and what the object is called. */
static bool push_method(lua_State *lua) {
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(1));
    return lua_isfunction(lua, -1);
}

static const char *class_noun(lua_State *lua) {
    return lua_tostring(lua, lua_upvalueindex(2));
}

static int index_object(lua_State *lua) {
    if (!push_method(lua))
        stn_lua_raise_no_member(lua, class_noun(lua), lua_upvalueindex(1));
    return 1;
}

static int index_machine(lua_State *lua) {
    stn_lua_self self;
    if (push_method(lua) || !stn_lua_to_self(lua, 1, &self))
        return 1;
    if (lua_isnil(lua, -1))
        stn_lua_raise_no_member(lua, class_noun(lua), lua_upvalueindex(1));
    /* A field's entry among the methods is the number of its slot. */
    int slot = (int)lua_tointeger(lua, -1);
    if (slot == STN_SLOT_VARS)
        stn_lua_push_vars(lua, self.binding);
    else if (slot == STN_SLOT_DATA)
        stn_lua_push_slot_table(lua, 1, STN_SLOT_DATA);
    else
        lua_rawgeti(lua, 1, slot);
    return 1;
}

static int refuse_assignment(lua_State *lua) {
    stn_lua_raise(lua,
                  "\"%s\" cannot be set here; a machine's variables are in m.vars, and anything "
                  "else can go in m.data",
                  stn_lua_text(lua, 2, "a field's name"));
}

static int describe_object(lua_State *lua) {
    stn_lua_self self;
    const stn_lua_chart *record = stn_lua_to_chart(lua, 1);
    if (record)
        lua_pushfstring(lua, "chart %s", stance_chart_name(record->chart));
    else if (!stn_lua_to_self(lua, 1, &self))
        lua_pushstring(lua, stn_lua_to_animator(lua, 1) ? "animator" : "pose");
    else if (!self.machine && !self.stage)
        lua_pushstring(lua, "destroyed");
    else if (self.target)
        lua_pushfstring(lua, "target %d", (int)self.target);
    else if (self.machine)
        lua_pushfstring(lua, "machine of %s",
                        stance_chart_name(stance_machine_chart(self.machine)));
    else
        lua_pushstring(lua, "stage");
    return 1;
}

/* Takes the methods from the top of the stack. */
static void keep_class(lua_State *lua, stn_lua *binding, stn_lua_value value, const char *noun) {
    static const stn_lua_function shared[] = {
        {"__newindex", refuse_assignment}, {"__tostring", describe_object}, {0}};
    stn_lua_guard_methods(lua, binding);
    lua_pushstring(lua, noun);
    stn_lua_push_closure(lua, value == STN_LUA_MACHINE_CLASS ? index_machine : index_object,
                         "__index", 2);
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    stn_lua_add_functions(lua, shared);
    stn_lua_put_text(lua, "__metatable", "state");
    binding->values[value] = stn_lua_keep(lua);
}

static void make_classes(lua_State *lua, stn_lua *binding) {
    lua_newtable(lua);
    stn_lua_add_functions(lua, stn_lua_chart_methods);
    keep_class(lua, binding, STN_LUA_CHART_CLASS, "a chart");

    lua_newtable(lua);
    stn_lua_add_functions(lua, stn_lua_animator_methods);
    stn_lua_add_functions(lua, stn_lua_animator_questions);
    keep_class(lua, binding, STN_LUA_ANIMATOR_CLASS, "an animator");

    lua_newtable(lua);
    stn_lua_add_functions(lua, stn_lua_pose_methods);
    keep_class(lua, binding, STN_LUA_POSE_CLASS, "a pose");

    lua_newtable(lua);
    stn_lua_add_functions(lua, stn_lua_stage_methods);
    stn_lua_add_functions(lua, stn_lua_debugging_methods);
    stn_lua_add_functions(lua, stn_lua_recording_methods);
    keep_class(lua, binding, STN_LUA_STAGE_CLASS, "a stage");

    lua_newtable(lua);
    stn_lua_add_functions(lua, stn_lua_change_methods);
    stn_lua_add_functions(lua, stn_lua_query_methods);
    stn_lua_add_functions(lua, stn_lua_target_methods);
    stn_lua_add_functions(lua, stn_lua_strike_methods);
    stn_lua_add_functions(lua, stn_lua_steering_methods);
    stn_lua_add_functions(lua, stn_lua_animator_questions);
    stn_lua_add_functions(lua, stn_lua_debugging_methods);
    stn_lua_put_number(lua, "vars", STN_SLOT_VARS);
    stn_lua_put_number(lua, "data", STN_SLOT_DATA);
    stn_lua_put_number(lua, "stage", STN_SLOT_STAGE);
    stn_lua_put_number(lua, "id", STN_SLOT_ID);
    keep_class(lua, binding, STN_LUA_MACHINE_CLASS, "a machine");

    lua_newtable(lua);
    stn_lua_add_functions(lua, stn_lua_vars_metamethods);
    stn_lua_guard_methods(lua, binding);
    binding->values[STN_LUA_VARS_CLASS] = stn_lua_keep(lua);
}

static void keep_closure(lua_State *lua, stn_lua *binding, stn_lua_value value,
                         lua_CFunction function) {
    lua_pushlightuserdata(lua, binding);
    stn_lua_push_closure(lua, function, "callback", 1);
    binding->values[value] = stn_lua_keep(lua);
}

static void make_tables(lua_State *lua, stn_lua *binding) {
    for (int value = STN_LUA_OBJECTS; value <= STN_LUA_SOURCES; value++) {
        lua_newtable(lua);
        binding->values[value] = stn_lua_keep(lua);
    }
    for (int value = STN_LUA_OBJECTS; value <= STN_LUA_DEFINED; value++) {
        stn_lua_push_value(lua, binding, (stn_lua_value)value);
        lua_newtable(lua);
        stn_lua_put_text(lua, "__mode", "v");
        lua_setmetatable(lua, -2);
        lua_pop(lua, 1);
    }
}

static void adapt_globals(lua_State *lua, stn_lua *binding) {
    lua_pushliteral(lua, STN_LUA_RUNTIME);
    stn_lua_push_value(lua, binding, STN_LUA_VARS_CLASS);
    stn_lua_run_chunk(lua, "adapt", 2);
    binding->values[STN_LUA_POINT_CLASS] = stn_lua_keep(lua);
}

/* The binding, whose allocator is the description's with a tally in front. */
static stn_lua *allocate_binding(const stance_lua_desc *desc) {
    stance_allocator allocator;
    stn_lua_tally *tally = stn_lua_open_tally(&desc->allocator, &allocator);
    if (!tally)
        return NULL;
    stn_lua *binding = stn_allocate(&allocator, 1, sizeof *binding);
    if (binding) {
        *binding = (stn_lua){.references = 1, .desc = *desc, .tally = tally};
        binding->desc.allocator = allocator;
    }
    stn_lua_close_tally(tally);
    return binding;
}

stn_lua *stn_lua_push_module(lua_State *lua, const stance_lua_desc *desc) {
    static const stn_lua_function makers[] = {{"machine", stn_lua_make_machine},
                                              {"stage", stn_lua_make_stage},
                                              {"animator", stn_lua_make_animator},
                                              {"attachment", stn_lua_find_attachment},
                                              {0}};
    stn_lua *binding = stn_lua_find(lua);
    if (!binding) {
        stn_lua_box *box = stn_lua_push_box(lua, close_binding);
        binding = allocate_binding(desc);
        if (!binding)
            stn_lua_raise_last(lua);
        box->pointer = binding;
        lua_pushvalue(lua, -1);
        binding->values[STN_LUA_BINDING_BOX] = stn_lua_keep(lua);
        copy_description(lua, binding);
        make_tables(lua, binding);
        make_classes(lua, binding);
        keep_closure(lua, binding, STN_LUA_RUNNER, stn_lua_runner);
        keep_closure(lua, binding, STN_LUA_TRACER, stn_lua_tracer);
        keep_closure(lua, binding, STN_LUA_KEEPING_TRACER, stn_lua_keeping_tracer);
        adapt_globals(lua, binding);
        stn_lua_make_thread(lua, binding, 0);
        lua_setfield(lua, LUA_REGISTRYINDEX, binding_key);
    }
    lua_newtable(lua);
    stn_lua_add_functions(lua, stn_lua_chart_functions);
    stn_lua_add_functions(lua, stn_lua_trigger_functions);
    stn_lua_add_functions(lua, makers);
    stn_lua_put_text(lua, "version", stance_version());
    stn_lua_put_text(lua, "runtime", STN_LUA_RUNTIME);
    return binding;
}
