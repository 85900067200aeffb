#include "lang/lua/define/states.h"

#include "lang/lua/define/cues.h"
#include "lang/lua/define/deeds.h"
#include "lang/lua/define/hooks.h"
#include "lang/lua/define/statements.h"
#include "lang/lua/define/transitions.h"
#include <stance/prove.h>

static const char *const history_names[] = {"none", "shallow", "deep", NULL};

static const stn_field state_fields[] = {
    {STN_FIELD(stance_state_desc, name, STN_FIELD_TEXT)},
    {.name = "enter", .kind = STN_FIELD_ACTION},
    {.name = "update", .kind = STN_FIELD_ACTION},
    {.name = "exit", .kind = STN_FIELD_ACTION},
    {.name = "event", .kind = STN_FIELD_FUNCTION},
    {.name = "states"},
    {.name = "transitions"},
    {STN_FIELD(stance_state_desc, parent, STN_FIELD_TEXT)},
    {STN_FIELD(stance_state_desc, initial, STN_FIELD_FLAG)},
    {STN_FIELD(stance_state_desc, parallel, STN_FIELD_FLAG)},
    {STN_FIELD(stance_state_desc, final, STN_FIELD_FLAG)},
    {STN_FIELD(stance_state_desc, remember, STN_FIELD_CHOICE), .choices = history_names},
    {STN_FIELD(stance_state_desc, history, STN_FIELD_CHOICE), .choices = history_names},
    {.name = "lock"},
    {.name = "always"},
    {.name = "exit_guards"},
    {.name = "enter_guards"},
    {.name = "values"},
    STN_LUA_DEED_FIELDS,
    STN_LUA_CUE_FIELDS,
    {0}};

static const char *absolute_path(const stn_lua_author *author, stance_state_id state) {
    return state ? stance_chart_state(author->chart, state).full_path : NULL;
}

static void hook_up_state(const stn_lua_author *author, int table, stance_state_desc *desc) {
    const stn_reading *reading = &author->reading;
    int enter = stn_push_function(reading, table, "enter");
    int update = stn_push_function(reading, table, "update");
    int leave = stn_push_function(reading, table, "exit");
    int event = stn_push_function(reading, table, "event");
    if (!enter && !update && !leave && !event)
        return;
    stn_lua_hooks *hooks = stn_lua_make_hooks(author);
    hooks->enter = stn_lua_author_keep(author, enter);
    hooks->update = stn_lua_author_keep(author, update);
    hooks->exit = stn_lua_author_keep(author, leave);
    hooks->event = stn_lua_author_keep(author, event);
    desc->enter = enter ? stn_lua_on_enter : NULL;
    desc->update = update ? stn_lua_on_update : NULL;
    desc->exit = leave ? stn_lua_on_exit : NULL;
    desc->event = event ? stn_lua_on_event : NULL;
    desc->data = hooks;
}

static void add_children(stn_lua_author *author, int table, stance_state_id parent, int added);

/* Appends the state's table, or its name, to the list at `added`. */
static void add_state(stn_lua_author *author, int owner, int table, stance_state_id parent,
                      int added) {
    stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    stance_state_desc desc = {.parent = absolute_path(author, parent)};
    bool is_name = lua_type(lua, table) == LUA_TSTRING;
    int about = lua_istable(lua, table) ? table : owner;
    reading->item = "state";
    reading->item_name = NULL;
    if (is_name) {
        desc.name = stn_lua_text(lua, table, "a state's name");
    } else if (!lua_istable(lua, table)) {
        stn_reading_reject(reading, owner, NULL, "a state is a name or a table, not %s",
                           stn_lua_type_name(lua, table));
    } else {
        int name = stn_push_field(reading, table, "name");
        if (name && lua_type(lua, name) == LUA_TSTRING)
            reading->item_name = lua_tostring(lua, name);
        stn_read_fields(reading, table, "a state", state_fields, &desc);
        if (!desc.name)
            stn_reading_reject(reading, table, NULL, "a state needs a \"name\"");
        int count;
        desc.values = stn_push_names(reading, table, "values", &count);
        hook_up_state(author, table, &desc);
    }
    desc.place = stn_reading_place(reading, about, NULL);
    STN_LUA_AUTHOR(author, about, "name", stance_chart_add_state(author->chart, &desc));
    stance_state_id id = stance_chart_state_count(author->chart);
    lua_pushvalue(lua, table);
    lua_rawseti(lua, added, (int)id);
    add_children(author, table, id, added);
}

static void add_children(stn_lua_author *author, int table, stance_state_id parent, int added) {
    stn_reading *reading = &author->reading;
    int count, top = lua_gettop(reading->lua);
    int list = stn_push_list(reading, table, "states", false, &count);
    for (int i = 1; i <= count; i++) {
        reading->item_number = (size_t)i;
        add_state(author, list, stn_push_item(reading, list, i), parent, added);
        lua_settop(reading->lua, list);
    }
    lua_settop(reading->lua, top);
}

void stn_lua_read_guard(stn_lua_author *author, int table, const char *state, stance_gate gate) {
    static const stn_field fields[] = {
        {STN_FIELD(stance_guard_desc, name, STN_FIELD_TEXT)}, {.name = "when"}, {0}};
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    stance_guard_desc desc = {.state = state, .gate = gate};
    stn_read_fields(reading, table, "a guard", fields, &desc);
    desc.place = stn_reading_place(reading, table, NULL);
    int when = stn_push_field(reading, table, "when");
    if (!desc.name || !when || (!lua_isfunction(lua, when) && lua_type(lua, when) != LUA_TSTRING))
        stn_reading_reject(reading, table, "when",
                           "a guard needs a \"name\", and a \"when\" that is text or a function");
    if (lua_isfunction(lua, when)) {
        stn_lua_hooks *hooks = stn_lua_make_hooks(author);
        hooks->test = stn_lua_author_keep(author, when);
        desc.guard = stn_lua_on_guard;
        desc.data = hooks;
    } else {
        desc.when = stn_lua_text(lua, when, "a condition");
    }
    STN_LUA_AUTHOR(author, table, "when", stance_chart_add_guard(author->chart, &desc));
}

static void read_guards(stn_lua_author *author, int table, const char *state, stance_gate gate) {
    const char *key = gate == STANCE_GATE_EXIT ? "exit_guards" : "enter_guards";
    int count, list = stn_push_list(&author->reading, table, key, true, &count);
    for (int i = 1; i <= count; i++) {
        stn_lua_read_guard(author, stn_push_item(&author->reading, list, i), state, gate);
        lua_settop(author->reading.lua, list);
    }
}

static void read_locks(stn_lua_author *author, int table, const char *state) {
    static const stn_field fields[] = {{STN_FIELD(stance_lock_desc, name, STN_FIELD_TEXT)},
                                       {.name = "time",
                                        .kind = STN_FIELD_TIME,
                                        .offset = offsetof(stance_lock_desc, seconds),
                                        .second = offsetof(stance_lock_desc, updates)},
                                       {.name = "release"},
                                       {0}};
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int count, list = stn_push_list(reading, table, "lock", true, &count);
    for (int i = 1; i <= count; i++) {
        stance_lock_desc desc = {.state = state};
        int item = stn_push_item(reading, list, i);
        if (lua_type(lua, item) == LUA_TSTRING) {
            desc.name = stn_lua_text(lua, item, "a lock's name");
        } else {
            stn_read_fields(reading, item, "a lock", fields, &desc);
            desc.until = stn_lua_read_event(author, item, "release");
        }
        STN_LUA_AUTHOR(author, table, "lock", stance_chart_add_lock(author->chart, &desc));
        lua_settop(lua, list);
    }
}

static void add_statements(const stn_lua_author *author, int table, const char *state,
                           stance_moment moment, stance_statements cues) {
    static const char *const keys[] = {"enter", "update", "exit"};
    stance_statements all = stn_lua_read_statements(&author->reading, table, keys[moment], cues);
    for (size_t i = 0; i < all.count; i++)
        STN_LUA_AUTHOR(author, table, keys[moment],
                       stance_chart_add_statement(author->chart, state, moment, &all.items[i]));
}

/* Gives the states from `first` on everything else that their tables say. */
/* `state` is NULL for the chart's own. */
static void read_invariants(stn_lua_author *author, int table, const char *state) {
    const stn_reading *reading = &author->reading;
    int count, list = stn_push_list(reading, table, "always", true, &count);
    for (int i = 1; i <= count; i++) {
        stance_invariant_desc desc = {
            .when = stn_lua_text(reading->lua, stn_push_item(reading, list, i), "\"always\""),
            .state = state,
            .place = stn_reading_place(reading, table, "always")};
        STN_LUA_AUTHOR(author, table, "always", stance_chart_add_invariant(author->chart, &desc));
        lua_settop(reading->lua, list);
    }
}

static void furnish_states(stn_lua_author *author, stance_state_id first, int added) {
    stn_reading *reading = &author->reading;
    int top = lua_gettop(reading->lua);
    for (stance_state_id id = first; id <= stance_chart_state_count(author->chart); id++) {
        int table = stn_push_item(reading, added, (int)id);
        const char *path = absolute_path(author, id);
        reading->item = "state";
        reading->item_name = path + 1;
        read_guards(author, table, path, STANCE_GATE_EXIT);
        read_guards(author, table, path, STANCE_GATE_ENTER);
        read_locks(author, table, path);
        add_statements(author, table, path, STANCE_ON_ENTER,
                       stn_lua_read_deeds(author, table, id, stn_lua_read_cues(author, table, id)));
        read_invariants(author, table, path);
        add_statements(author, table, path, STANCE_ON_UPDATE, (stance_statements){0});
        add_statements(author, table, path, STANCE_ON_EXIT, (stance_statements){0});
        stn_lua_read_transitions(author, table, id);
        lua_settop(reading->lua, top);
    }
    reading->item_name = NULL;
}

void stn_lua_read_states(stn_lua_author *author, int table) {
    lua_State *lua = author->reading.lua;
    lua_newtable(lua);
    int added = lua_gettop(lua);
    add_children(author, table, 0, added);
    furnish_states(author, 1, added);
    read_invariants(author, table, NULL);
    stn_lua_read_transitions(author, table, 0);
}

int stn_lua_add_state(lua_State *lua) {
    stn_lua_author author;
    lua_settop(lua, 2);
    stn_lua_start_author(&author, lua, "add_state", 2);
    stance_state_id first = stance_chart_state_count(author.chart) + 1;
    lua_newtable(lua);
    int added = lua_gettop(lua);
    add_state(&author, 2, 2, 0, added);
    furnish_states(&author, first, added);
    return 0;
}
