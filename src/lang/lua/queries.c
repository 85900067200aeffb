#include "lang/lua/queries.h"

#include "lang/lua/define/hooks.h"
#include "lang/lua/finalizers.h"
#include "lang/lua/module.h"

const char *stn_lua_state_argument(lua_State *lua, const stn_lua_self *self, int index) {
    const stance_chart *chart = stance_machine_chart(self->machine);
    const char *name = stn_lua_optional_text(lua, index, "the state");
    stance_state_id state =
        name ? stance_chart_find_state(chart, name) : stance_machine_current_id(self->machine);
    if (!state && name)
        stn_lua_raise_last(lua);
    if (!state)
        stn_lua_raise(lua, "the machine is stopped, so the state must be named");
    return stance_chart_state(chart, state).full_path;
}

static const stance_machine *asked_machine(lua_State *lua) {
    return stn_lua_check_machine(lua, 1).machine;
}

static int machine_exists(lua_State *lua) {
    stn_lua_self self;
    if (!stn_lua_to_self(lua, 1, &self))
        self = stn_lua_check_any_machine(lua, 1);
    return stn_lua_return_flag(
        lua, self.machine || (self.stage && stn_lua_target_lives(self.stage, self.target)));
}

static int machine_current(lua_State *lua) {
    lua_pushstring(lua, stance_machine_current(asked_machine(lua)));
    return 1;
}

static int machine_path(lua_State *lua) {
    lua_pushstring(lua, stance_machine_current_path(asked_machine(lua)));
    return 1;
}

static int ask_about_state(lua_State *lua, bool (*question)(const stance_machine *, const char *)) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_state_argument(lua, &self, 2);
    return stn_lua_return_flag(lua, question(self.machine, state));
}

static int machine_is_active(lua_State *lua) {
    return ask_about_state(lua, stance_machine_is_active);
}

static int machine_was_in(lua_State *lua) {
    return ask_about_state(lua, stance_machine_was_in);
}

static int machine_is_locked(lua_State *lua) {
    return ask_about_state(lua, stance_machine_is_locked);
}

static int machine_active_states(lua_State *lua) {
    const stance_machine *machine = asked_machine(lua);
    stance_state_id states[STANCE_MAX_ACTIVE];
    size_t count = stance_machine_active_states(machine, states, STANCE_MAX_ACTIVE);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(lua, stance_chart_state_path(stance_machine_chart(machine), states[i]));
        lua_rawseti(lua, -2, (int)i + 1);
    }
    return 1;
}

static int machine_time(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    if (lua_isnoneornil(lua, 2))
        return stn_lua_return_number(lua, stance_machine_state_time(self.machine));
    const char *state = stn_lua_state_argument(lua, &self, 2);
    return stn_lua_return_number(lua, stance_machine_time_in(self.machine, state));
}

static int machine_ticks(lua_State *lua) {
    return stn_lua_return_number(lua, stance_machine_state_updates(asked_machine(lua)));
}

static int machine_previous(lua_State *lua) {
    const stance_machine *machine = asked_machine(lua);
    double steps = lua_isnoneornil(lua, 2) ? 1 : stn_lua_whole(lua, 2, "the steps", 1, UINT32_MAX);
    return stn_lua_return_text(lua, stance_machine_previous(machine, (uint32_t)steps));
}

static int machine_stack_depth(lua_State *lua) {
    return stn_lua_return_number(lua, stance_machine_stack_depth(asked_machine(lua)));
}

static int machine_time_scale(lua_State *lua) {
    return stn_lua_return_number(lua, stance_machine_time_scale(asked_machine(lua)));
}

static int machine_is_paused(lua_State *lua) {
    return stn_lua_return_flag(lua, stance_machine_is_paused(asked_machine(lua)));
}

static int machine_has_lock(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_state_argument(lua, &self, 2);
    const char *lock = stn_lua_optional_text(lua, 3, "the lock");
    return stn_lua_return_flag(lua, stance_machine_has_lock(self.machine, state, lock));
}

static int machine_locks(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = lua_isnoneornil(lua, 2) ? NULL : stn_lua_state_argument(lua, &self, 2);
    uint32_t count = stance_machine_lock_count(self.machine, state);
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        stn_lua_return_text(lua, stance_machine_lock_name(self.machine, state, i));
        lua_rawseti(lua, -2, (int)i + 1);
    }
    return 1;
}

static int machine_queued(lua_State *lua) {
    const stance_machine *machine = asked_machine(lua);
    stance_request request;
    stn_lua_return_text(lua, stance_machine_queued(machine));
    if (!stance_machine_queued_request(machine, &request))
        return 1;
    lua_newtable(lua);
    stn_lua_put_flag(lua, "force", request.force);
    stn_lua_put_flag(lua, "reenter", request.reenter);
    stn_lua_put_values(lua, request.values);
    stn_lua_payload_push(lua, 1, request.payload, request.payload_size);
    lua_setfield(lua, -2, "payload");
    if (request.lifetime_updates) {
        lua_newtable(lua);
        stn_lua_put_number(lua, "ticks", request.lifetime_updates);
        lua_setfield(lua, -2, "lifetime");
    } else if (request.lifetime > 0) {
        stn_lua_put_number(lua, "lifetime", request.lifetime);
    }
    return 2;
}

static int machine_is_frozen(lua_State *lua) {
    return stn_lua_return_flag(lua, stance_machine_is_frozen(asked_machine(lua)));
}

static int machine_cooldown(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_state_argument(lua, &self, 2);
    return stn_lua_return_number(lua, stance_machine_cooldown(self.machine, state));
}

static int machine_state_value(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_state_argument(lua, &self, 2);
    const char *name = stn_lua_text(lua, 3, "the value's name");
    stn_clear_error();
    double value = stance_machine_state_value(self.machine, state, name);
    if (*stance_last_error())
        stn_lua_raise_last(lua);
    return stn_lua_return_number(lua, value);
}

static int machine_transition(lua_State *lua) {
    const stance_transition *transition = stance_machine_transition(asked_machine(lua));
    if (!transition)
        return stn_lua_return_text(lua, NULL);
    stn_lua_push_transition(lua, 1, transition);
    return 1;
}

static int machine_event(lua_State *lua) {
    const stance_event *event = stance_machine_event(asked_machine(lua));
    if (!event)
        return stn_lua_return_text(lua, NULL);
    stn_lua_push_event(lua, 1, event);
    return 1;
}

static int machine_chart(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    if (!stn_lua_push_chart(lua, self.binding, stance_machine_chart(self.machine)))
        lua_pushnil(lua);
    return 1;
}

const stn_lua_function stn_lua_query_methods[] = {{"exists", machine_exists},
                                                  {"chart", machine_chart},
                                                  {"current", machine_current},
                                                  {"path", machine_path},
                                                  {"is_active", machine_is_active},
                                                  {"active_states", machine_active_states},
                                                  {"time", machine_time},
                                                  {"ticks", machine_ticks},
                                                  {"previous", machine_previous},
                                                  {"was_in", machine_was_in},
                                                  {"stack_depth", machine_stack_depth},
                                                  {"time_scale", machine_time_scale},
                                                  {"is_paused", machine_is_paused},
                                                  {"is_locked", machine_is_locked},
                                                  {"has_lock", machine_has_lock},
                                                  {"locks", machine_locks},
                                                  {"queued", machine_queued},
                                                  {"is_frozen", machine_is_frozen},
                                                  {"cooldown", machine_cooldown},
                                                  {"state_value", machine_state_value},
                                                  {"transition", machine_transition},
                                                  {"event", machine_event},
                                                  {0}};

void stn_lua_push_vars(lua_State *lua, const stn_lua *binding) {
    lua_rawgeti(lua, 1, STN_SLOT_VARS);
    if (!lua_isnil(lua, -1))
        return;
    lua_createtable(lua, 1, 0);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, STN_VARS_MACHINE);
    stn_lua_push_value(lua, binding, STN_LUA_VARS_CLASS);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, 1, STN_SLOT_VARS);
}

static void replace_vars_by_machine(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_rawgeti(lua, 1, STN_VARS_MACHINE);
    lua_replace(lua, 1);
}

static void push_variable(lua_State *lua, const stn_lua_self *self, stance_variable_id id) {
    const stance_chart *chart = stance_machine_chart(self->machine);
    stance_symbol_info variable = stance_chart_variable(chart, id);
    double value = stance_machine_get_id(self->machine, id);
    bool is_flag = false;
    if (variable.integer && stn_lua_push_chart(lua, self->binding, chart)) {
        stn_lua_push_slot_table(lua, -1, STN_SLOT_BOOLEANS);
        lua_getfield(lua, -1, variable.name);
        is_flag = lua_toboolean(lua, -1);
        lua_pop(lua, 3);
    }
    const char *text = variable.text ? stance_machine_text(self->machine, value) : NULL;
    if (text)
        lua_pushstring(lua, text);
    else if (is_flag)
        lua_pushboolean(lua, value != 0);
    else
        stn_lua_push_number(lua, value);
}

static int vars_get(lua_State *lua) {
    replace_vars_by_machine(lua);
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *name = stn_lua_text(lua, 2, "a variable's name");
    stance_variable_id id = stance_chart_find_variable(stance_machine_chart(self.machine), name);
    if (!id)
        stn_lua_raise_last(lua);
    push_variable(lua, &self, id);
    return 1;
}

double stn_lua_value_for(lua_State *lua, stance_chart *chart, const char *name, int value) {
    if (!chart || !stance_chart_find_symbol(chart, name).text)
        return stn_lua_to_variable(lua, value, "a variable");
    const char *text = stn_lua_text(lua, value, "a variable that holds text");
    stn_lua_require(lua, stance_chart_add_text(chart, text));
    return stance_text_id(text);
}

void stn_lua_set_variable(lua_State *lua, const stn_lua_self *self, int key, int value) {
    const char *name = stn_lua_text(lua, key, "a variable's name");
    stance_chart *chart = self->machine ? stance_machine_chart(self->machine)
                                        : stance_target_chart(self->stage, self->target);
    double number = stn_lua_value_for(lua, chart, name, value);
    stn_lua_call call;
    stn_lua_begin(&call, lua, self->binding);
    stance_result result = self->machine
                               ? stance_machine_set(self->machine, name, number)
                               : stance_target_set(self->stage, self->target, name, number);
    stn_lua_end(&call);
    stn_lua_require(lua, result);
}

static int vars_set(lua_State *lua) {
    replace_vars_by_machine(lua);
    stn_lua_self self = stn_lua_check_any_machine(lua, 1);
    stn_lua_set_variable(lua, &self, 2, 3);
    return 0;
}

static int vars_next(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const stance_chart *chart = stance_machine_chart(self.machine);
    const char *last = stn_lua_optional_text(lua, 2, "a variable's name");
    stance_variable_id id = (last ? stance_chart_find_variable(chart, last) : 0) + 1;
    if (id > stance_chart_variable_count(chart))
        return stn_lua_return_text(lua, NULL);
    lua_pushstring(lua, stance_chart_variable_name(chart, id));
    push_variable(lua, &self, id);
    return 2;
}

static int vars_iterate(lua_State *lua) {
    replace_vars_by_machine(lua);
    stn_lua_push_closure(lua, vars_next, "next", 0);
    stn_lua_guard_method(lua, stn_lua_of(lua));
    lua_pushvalue(lua, 1);
    return 2;
}

const stn_lua_function stn_lua_vars_metamethods[] = {
    {"__index", vars_get},    {"__newindex", vars_set},      {"__pairs", vars_iterate},
    {"__iter", vars_iterate}, {"__variables", vars_iterate}, {0}};
