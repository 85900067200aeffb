/* state.define, and the methods of a chart. */
#include "lang/lua/animation/animation.h"
#include "lang/lua/animation/animator.h"
#include "lang/lua/changes.h"
#include "lang/lua/define/body.h"
#include "lang/lua/define/extend.h"
#include "lang/lua/define/hooks.h"
#include "lang/lua/define/states.h"
#include "lang/lua/define/transitions.h"
#include "lang/lua/methods.h"
#include "lang/lua/module.h"

#include <stdlib.h>

const char *const stn_lua_gates[] = {"exit", "enter", NULL};

void stn_lua_release_chart(void *record) {
    stn_lua_chart *chart = record;
    if (--chart->references == 0)
        stance_chart_destroy(chart->chart);
}

static void clean_up_chart(void *data) {
    stn_lua_chart *record = data;
    stance_rig_destroy(record->rig);
    stn_lua_release(record->binding);
}

stn_lua_chart *stn_lua_to_chart(lua_State *lua, int index) {
    return stn_lua_to_record(lua, index, stn_lua_release_chart);
}

stn_lua_chart *stn_lua_check_chart(lua_State *lua, int index) {
    stn_lua_chart *record = stn_lua_to_chart(lua, index);
    if (!record)
        stn_lua_raise(lua, "expected a chart from state.define, not %s%s",
                      stn_lua_type_name(lua, index),
                      index == 1 ? "; call its methods with ':'" : "");
    return record;
}

bool stn_lua_push_chart(lua_State *lua, const stn_lua *binding, const stance_chart *chart) {
    if (!stn_lua_push_filed(lua, binding, STN_LUA_OBJECTS, chart))
        return false;
    const stn_lua_chart *record = stn_lua_to_chart(lua, -1);
    if (record && record->chart == chart)
        return true;
    lua_pop(lua, 1);
    return false;
}

int stn_lua_author_keep(const stn_lua_author *author, int index) {
    lua_State *lua = author->reading.lua;
    if (!index)
        return 0;
    stn_lua_push_slot_table(lua, author->object, STN_SLOT_KEPT);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, ++author->record->kept);
    lua_pop(lua, 1);
    return author->record->kept;
}

void stn_lua_start_author(stn_lua_author *author, lua_State *lua, const char *function, int table) {
    stn_lua_self self;
    if (stn_lua_to_self(lua, 1, &self)) {
        self = stn_lua_check_machine(lua, 1);
        if (!stn_lua_push_chart(lua, self.binding, stance_machine_chart(self.machine)))
            stn_lua_raise(lua, "this machine's chart is the game's, and a script cannot add to it");
    } else {
        stn_lua_check_chart(lua, 1);
        lua_pushvalue(lua, 1);
    }
    author->object = lua_gettop(lua);
    author->record = stn_lua_check_chart(lua, author->object);
    author->chart = author->record->chart;
    stn_reading_start(&author->reading, lua, author->record->binding, function, table);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Calls `add` for each entry of a map, by name: Lua's own order differs from run to run. */
static void read_map(stn_lua_author *author, int table, const char *key,
                     void (*add)(stn_lua_author *author, int map, const char *name, int value)) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int map = stn_push_table(reading, table, key);
    size_t count = 0;
    if (!map)
        return;
    for (lua_pushnil(lua); lua_next(lua, map); lua_pop(lua, 1), count++)
        if (lua_type(lua, -2) != LUA_TSTRING ||
            strlen(lua_tostring(lua, -2)) != stn_lua_length(lua, -2))
            stn_reading_reject(reading, table, key, "\"%s\" must be like { name = value }", key);
    const char **names = stn_push_scratch(lua, count, sizeof *names);
    size_t found = 0;
    for (lua_pushnil(lua); lua_next(lua, map); lua_pop(lua, 1))
        if (found < count)
            names[found++] = lua_tostring(lua, -2);
    qsort(names, found, sizeof *names, compare_keys);
    for (size_t i = 0; i < found; i++) {
        add(author, map, names[i], stn_push_field(reading, map, names[i]));
        lua_settop(lua, map + 1);
    }
    lua_settop(lua, map - 1);
}

static void add_symbol(stn_lua_author *author, int map, const char *name, int value,
                       stance_variable_desc desc) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int whole = stn_push_field(reading, value, "integer");
    bool is_flag = lua_isboolean(lua, value);
    bool is_text = lua_type(lua, value) == LUA_TSTRING;
    if (!is_flag && !is_text && lua_type(lua, whole ? whole : value) != LUA_TNUMBER)
        stn_reading_reject(reading, map, name,
                           "\"%s\" must be a number, a boolean, a string or state.integer(n); keep "
                           "other values in m.data",
                           name);
    desc.name = name;
    desc.integer = whole || is_flag;
    desc.place = stn_reading_place(reading, map, name);
    if (is_text)
        desc.text = stn_lua_text(lua, value, "a variable's text");
    else
        desc.value = stn_lua_to_variable(lua, whole ? whole : value, name);
    STN_LUA_AUTHOR(author, map, name, stance_chart_add_variable(author->chart, &desc));
    if (is_flag) {
        stn_lua_push_slot_table(lua, author->object, STN_SLOT_BOOLEANS);
        stn_lua_put_flag(lua, name, true);
    }
}

static void add_variable(stn_lua_author *author, int map, const char *name, int value) {
    add_symbol(author, map, name, value, (stance_variable_desc){0});
}

static void add_shared(stn_lua_author *author, int map, const char *name, int value) {
    add_symbol(author, map, name, value, (stance_variable_desc){.shared = true});
}

static void add_constant(stn_lua_author *author, int map, const char *name, int value) {
    add_symbol(author, map, name, value, (stance_variable_desc){.constant = true});
}

static void add_function(stn_lua_author *author, int map, const char *name, int value) {
    if (!lua_isfunction(author->reading.lua, value))
        stn_reading_reject(&author->reading, map, name, "\"%s\" must be a function", name);
    stn_lua_hooks *hooks = stn_lua_make_hooks(author);
    hooks->test = stn_lua_author_keep(author, value);
    STN_LUA_AUTHOR(author, map, name,
                   stance_chart_add_function(author->chart, name, stn_lua_on_function, hooks));
}

/* A script's own function or variable of the same name comes first. */
static void add_game_functions(const stn_lua_author *author, int table) {
    const stance_lua_desc *desc = &author->record->binding->desc;
    for (size_t i = 0; i < desc->function_count; i++) {
        const stance_script_function *function = &desc->functions[i];
        if (!stance_chart_find_symbol(author->chart, function->name).name)
            STN_LUA_AUTHOR(author, table, NULL,
                           stance_chart_add_function(author->chart, function->name,
                                                     function->function, function->data));
    }
}

typedef struct {
    const char *name;
    uint32_t payload_size, event_capacity, stack_depth, recent_states;
} chart_options;

static const stn_field chart_fields[] = {
    {STN_FIELD(chart_options, name, STN_FIELD_TEXT)},
    {.name = "vars"},
    {.name = "shared"},
    {.name = "states"},
    {.name = "transitions"},
    {.name = "constants"},
    {.name = "functions"},
    {.name = "model"},
    {.name = "clips"},
    {.name = "bones"},
    {.name = "markers"},
    {.name = "windows"},
    {.name = "hitbox"},
    {.name = "hurtbox"},
    {.name = "blend_spaces"},
    {.name = "animator"},
    {.name = "fade"},
    {.name = "tag"},
    {.name = "shape"},
    {.name = "position"},
    {.name = "yaw"},
    {.name = "count"},
    {.name = "extends"},
    {.name = "always"},
    {STN_FIELD(chart_options, payload_size, STN_FIELD_COUNT)},
    {STN_FIELD(chart_options, event_capacity, STN_FIELD_COUNT)},
    {STN_FIELD(chart_options, stack_depth, STN_FIELD_COUNT)},
    {STN_FIELD(chart_options, recent_states, STN_FIELD_COUNT)},
    {0}};

/* Pushes a file's name without its folder and its ending. */
static const char *push_stem(lua_State *lua, const char *file) {
    const char *start = file;
    for (const char *at = file; *at; at++)
        if (*at == '/' || *at == '\\')
            start = at + 1;
    const char *dot = strrchr(start, '.');
    lua_pushlstring(lua, start, dot && dot > start ? (size_t)(dot - start) : strlen(start));
    return lua_tostring(lua, -1);
}

/* Numbers the chart among those of its name, so that a load can tell them apart. */
static void enrol_chart(const stn_lua_author *author) {
    lua_State *lua = author->reading.lua;
    stn_lua_chart *record = author->record;
    const char *name = stance_chart_name(record->chart);
    stn_lua_push_value(lua, record->binding, STN_LUA_NAMESAKES);
    lua_getfield(lua, -1, name);
    record->serial = (uint32_t)lua_tonumber(lua, -1) + 1;
    lua_pop(lua, 1);
    stn_lua_put_number(lua, name, record->serial);
    stance_chart_set_serial(record->chart, record->serial);
    stn_lua_push_value(lua, record->binding, STN_LUA_DEFINED);
    lua_pushvalue(lua, author->object);
    lua_rawseti(lua, -2, ++record->binding->defined);
    lua_pop(lua, 2);
}

static void create_chart(stn_lua_author *author, stn_lua *binding, int table) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    chart_options options = {0};
    stn_read_fields(reading, table, "a chart", chart_fields, &options);
    if (options.payload_size && options.payload_size < STN_LUA_LEAST_PAYLOAD)
        stn_reading_reject(reading, table, "payload_size", "\"payload_size\" is at least %d",
                           STN_LUA_LEAST_PAYLOAD);
    stance_chart_desc desc = {.name = options.name,
                              .payload_size = options.payload_size,
                              .event_capacity = options.event_capacity,
                              .stack_depth = options.stack_depth,
                              .recent_states = options.recent_states,
                              .allocator = binding->desc.allocator,
                              .on_fault = stn_lua_on_fault,
                              .fault_data = binding,
                              .file = reading->caller.file};
    if (desc.file) {
        if (!desc.name)
            desc.name = push_stem(lua, desc.file);
        stn_lua_push_value(lua, binding, STN_LUA_SOURCES);
        lua_getfield(lua, -1, desc.file);
        desc.source = lua_tostring(lua, -1);
    }
    stn_lua_box *box =
        stn_lua_push_object(lua, binding, STN_LUA_CHART_CLASS, stn_lua_release_chart);
    author->object = lua_gettop(lua);

    stn_lua_call call;
    stn_lua_begin(&call, lua, binding);
    stance_chart *chart = stance_chart_create(&desc);
    stn_lua_chart *record = chart ? stance_chart_allocate(chart, 1, sizeof *record) : NULL;
    if (record && stance_chart_add_cleanup(chart, clean_up_chart, record).ok) {
        *record = (stn_lua_chart){.binding = binding, .chart = chart, .references = 1};
        binding->references++;
        box->pointer = record;
        stance_chart_set_local_payloads(chart, stn_lua_payload_is_local);
    } else {
        stance_chart_destroy(chart);
        record = NULL;
    }
    stn_lua_end(&call);
    if (!record)
        stn_reading_reject(reading, table, NULL, "%s", stance_last_error());
    author->record = record;
    author->chart = chart;
    lua_pushvalue(lua, author->object);
    stn_lua_file(lua, binding, STN_LUA_OBJECTS, chart);
    enrol_chart(author);
}

stn_lua_chart *stn_lua_define(lua_State *lua, const char *function, int table) {
    stn_lua *binding = stn_lua_of(lua);
    stn_lua_author author;
    int top = lua_gettop(lua);
    stn_reading_start(&author.reading, lua, binding, function, table);
    table = stn_lua_push_extended(&author.reading, table);
    create_chart(&author, binding, table);
    if (table)
        stn_lua_keep_definition(&author, table);
    read_map(&author, table, "constants", add_constant);
    read_map(&author, table, "vars", add_variable);
    read_map(&author, table, "shared", add_shared);
    read_map(&author, table, "functions", add_function);
    add_game_functions(&author, table);
    stn_lua_read_target_defaults(&author, table);
    stn_lua_read_states(&author, table);
    lua_pushvalue(lua, author.object);
    lua_insert(lua, top + 1);
    lua_settop(lua, top + 1);
    return author.record;
}

static int define_chart(lua_State *lua) {
    lua_settop(lua, 1);
    stn_lua_define(lua, "define", 1);
    return 1;
}

static int chart_name(lua_State *lua) {
    lua_pushstring(lua, stance_chart_name(stn_lua_check_chart(lua, 1)->chart));
    return 1;
}

static int return_names(lua_State *lua, const stance_chart *chart, uint32_t count,
                        const char *(*name_of)(const stance_chart *, uint32_t)) {
    lua_createtable(lua, (int)count, 0);
    for (uint32_t id = 1; id <= count; id++) {
        lua_pushstring(lua, name_of(chart, id));
        lua_rawseti(lua, -2, (int)id);
    }
    return 1;
}

static int chart_states(lua_State *lua) {
    const stance_chart *chart = stn_lua_check_chart(lua, 1)->chart;
    return return_names(lua, chart, stance_chart_state_count(chart), stance_chart_state_path);
}

static int chart_variables(lua_State *lua) {
    const stance_chart *chart = stn_lua_check_chart(lua, 1)->chart;
    return return_names(lua, chart, stance_chart_variable_count(chart), stance_chart_variable_name);
}

static int chart_enable_transition(lua_State *lua) {
    const stn_lua_chart *record = stn_lua_check_chart(lua, 1);
    double rule =
        stn_lua_whole(lua, 2, "the transition", 1, stance_chart_rule_count(record->chart));
    bool enabled = stn_lua_flag(lua, 3, "whether it is enabled");
    stn_lua_require(lua, stance_chart_enable_rule(record->chart, (stance_rule_id)rule, enabled));
    return 0;
}

static stance_gate gate_argument(lua_State *lua) {
    return (stance_gate)stn_lua_choice(lua, 3, "the gate", stn_lua_gates);
}

static int chart_add_guard(lua_State *lua) {
    stn_lua_author author;
    lua_settop(lua, 4);
    stn_lua_start_author(&author, lua, "add_guard", 4);
    const char *state = stn_lua_text(lua, 2, "the state");
    stn_lua_read_guard(&author, 4, state, gate_argument(lua));
    return 0;
}

/* With no name it removes them all. */
static int chart_remove_guard(lua_State *lua) {
    const stn_lua_chart *record = stn_lua_check_chart(lua, 1);
    const char *state = stn_lua_text(lua, 2, "the state");
    stance_gate gate = gate_argument(lua);
    const char *name = stn_lua_optional_text(lua, 4, "the guard's name");
    stn_lua_call call;
    stn_lua_begin(&call, lua, record->binding);
    stn_lua_answer(&call, name ? stance_chart_remove_guard(record->chart, state, gate, name)
                               : stance_chart_clear_guards(record->chart, state, gate));
    return 0;
}

static int chart_guards(lua_State *lua) {
    const stance_chart *chart = stn_lua_check_chart(lua, 1)->chart;
    stance_state_id state = stance_chart_find_state(chart, stn_lua_text(lua, 2, "the state"));
    if (!state)
        stn_lua_raise_last(lua);
    stance_guard_list guards = stance_chart_state(chart, state).guards[gate_argument(lua)];
    stance_guard_info guard;
    lua_newtable(lua);
    for (int number = 1; stance_guard_list_next(&guards, &guard); number++) {
        lua_pushstring(lua, guard.name);
        lua_rawseti(lua, -2, number);
    }
    return 1;
}

static int make_integer(lua_State *lua) {
    double value = stn_lua_whole(lua, 1, "an integer", INT32_MIN, INT32_MAX);
    lua_newtable(lua);
    stn_lua_put_number(lua, "integer", value);
    return 1;
}

const stn_lua_function stn_lua_chart_functions[] = {
    {"define", define_chart}, {"integer", make_integer}, {0}};

const stn_lua_function stn_lua_chart_methods[] = {{"machine", stn_lua_make_machine},
                                                  {"animator", stn_lua_make_animator},
                                                  {"name", chart_name},
                                                  {"states", chart_states},
                                                  {"variables", chart_variables},
                                                  {"add_state", stn_lua_add_state},
                                                  {"add_transition", stn_lua_add_transition},
                                                  {"enable_transition", chart_enable_transition},
                                                  {"add_guard", chart_add_guard},
                                                  {"remove_guard", chart_remove_guard},
                                                  {"guards", chart_guards},
                                                  {0}};
