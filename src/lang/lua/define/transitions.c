#include "lang/lua/define/transitions.h"

#include "lang/lua/define/cues.h"
#include "lang/lua/define/deeds.h"
#include "lang/lua/define/hooks.h"
#include "lang/lua/define/posing.h"
#include "lang/lua/define/statements.h"
#include "lang/lua/payload.h"

#include <stdio.h>

static const stn_field trigger_fields[] = {
    {.name = "events"},
    {.name = "after"},
    {.name = "every"},
    {.name = "held", .kind = STN_FIELD_TEXT, .offset = offsetof(stance_rule_desc, when)},
    {0}};

static const stn_field transition_fields[] = {
    {.name = "from"},
    {.name = "to"},
    {.name = "when"},
    {.name = "condition"},
    {.name = "action", .kind = STN_FIELD_ACTION},
    {STN_FIELD(stance_rule_desc, priority, STN_FIELD_INT)},
    {STN_FIELD(stance_rule_desc, force, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, reenter, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, internal, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, late, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, immediate, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, push, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, pop, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, disabled, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, buffer, STN_FIELD_FLAG)},
    {.name = "lifetime",
     .kind = STN_FIELD_TIME,
     .offset = offsetof(stance_rule_desc, buffer_seconds),
     .second = offsetof(stance_rule_desc, buffer_updates)},
    {.name = "payload"},
    {.name = "values"},
    {STN_FIELD(stance_rule_desc, arguments, STN_FIELD_TEXT)},
    {STN_FIELD(stance_rule_desc, overall, STN_FIELD_FLAG)},
    {STN_FIELD(stance_rule_desc, buffer_while, STN_FIELD_TEXT)},
    STN_LUA_DEED_FIELDS,
    {.name = "fade"},
    {.name = "inertial"},
    STN_LUA_CUE_FIELDS,
    {0}};

const char *stn_lua_read_event(const stn_lua_author *author, int table, const char *key) {
    const stn_reading *reading = &author->reading;
    int count, field = stn_push_field(reading, table, key);
    if (!field)
        return NULL;
    if (lua_type(reading->lua, field) == LUA_TSTRING)
        return stn_lua_text(reading->lua, field, "an event's name");
    const char **events = stn_push_names(reading, field, "events", &count);
    if (count != 1)
        stn_reading_reject(reading, table, key,
                           "\"%s\" must be one event, such as state.marker(\"recover\")", key);
    return events[0];
}

/* Inside a state, a name is looked for in that state, beside it, outward, and then anywhere. */
static const char **read_state_names(const stn_lua_author *author, int table, const char *key,
                                     stance_state_id scope, int *count) {
    const stn_reading *reading = &author->reading;
    const char **names = stn_push_names(reading, table, key, count);
    if (names && *count == 0)
        stn_reading_reject(reading, table, key, "\"%s\" names no state", key);
    for (int i = 0; names && i < *count; i++) {
        size_t size = strlen(names[i]);
        if (scope && strcmp(names[i], "*") == 0) {
            names[i] = lua_pushfstring(reading->lua, "/%s/*",
                                       stance_chart_state_path(author->chart, scope));
        } else if (size == 0 || names[i][size - 1] != '*') {
            stance_state_id state = stance_chart_find_state_near(author->chart, scope, names[i]);
            if (!state)
                stn_reading_reject(reading, table, key, "%s", stance_last_error());
            names[i] = stance_chart_state(author->chart, state).full_path;
        }
        luaL_checkstack(reading->lua, LUA_MINSTACK, "the list is too long");
    }
    return names;
}

static void read_ends(const stn_lua_author *author, int table, stance_state_id scope,
                      stance_rule_desc *rule) {
    int count;
    const char **names = read_state_names(author, table, "from", scope, &count);
    if (count > 1)
        rule->sources = names;
    else if (names)
        rule->from = names[0];
    else if (scope)
        rule->from = stance_chart_state(author->chart, scope).full_path;
    names = read_state_names(author, table, "to", scope, &count);
    if (count > 1)
        rule->targets = names;
    else if (names)
        rule->to = names[0];
}

/* Gives the index of the condition if that is a function, and otherwise 0. */
static int read_condition(const stn_lua_author *author, int table, const char *key, int index,
                          stance_rule_desc *rule) {
    lua_State *lua = author->reading.lua;
    if (lua_isfunction(lua, index))
        return index;
    if (lua_type(lua, index) != LUA_TSTRING)
        stn_reading_reject(&author->reading, table, key,
                           "\"%s\" must be text such as \"dist < 10\", or a function; this is a %s",
                           key, stn_lua_type_name(lua, index));
    const char *text = stn_lua_text(lua, index, "a condition");
    rule->when = rule->when ? lua_pushfstring(lua, "%s and (%s)", rule->when, text) : text;
    return 0;
}

static void read_timers(const stn_reading *reading, int trigger, stance_rule_desc *rule) {
    stn_lua_formula_time after = stn_lua_read_formula_time(reading, trigger, "after");
    stn_lua_formula_time every = stn_lua_read_formula_time(reading, trigger, "every");
    rule->after = after.seconds;
    rule->after_updates = after.updates;
    rule->after_time = after.text;
    rule->every = every.seconds;
    rule->every_updates = every.updates;
    rule->every_time = every.text;
    rule->time_in_updates = after.in_updates || every.in_updates;
}

/* The same, for `when` and `condition` together. */
static int read_when(const stn_lua_author *author, int table, stance_rule_desc *rule) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int when = stn_push_field(reading, table, "when");
    int condition = stn_push_field(reading, table, "condition");
    if (when && !lua_istable(lua, when)) {
        if (condition)
            stn_reading_reject(reading, table, "condition",
                               "\"condition\" goes with a trigger, such as when = state.after(1)");
        return read_condition(author, table, "when", when, rule);
    }
    int count;
    stn_read_fields(reading, when, "a trigger", trigger_fields, rule);
    read_timers(reading, when, rule);
    rule->events = stn_push_names(reading, when, "events", &count);
    if (rule->when) {
        const char *action = rule->when;
        if (strchr(action, '"'))
            stn_reading_reject(reading, table, "when", "a held action's name cannot hold a quote");
        rule->when = lua_pushfstring(lua, "held(\"%s\")", action);
    }
    return condition ? read_condition(author, table, "condition", condition, rule) : 0;
}

static void read_transition(stn_lua_author *author, int table, stance_state_id scope) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    stance_rule_desc rule = {0};
    stn_read_fields(reading, table, "a transition", transition_fields, &rule);
    rule.place = stn_reading_place(reading, table, NULL);
    read_ends(author, table, scope, &rule);
    int test = read_when(author, table, &rule);
    int action = stn_push_function(reading, table, "action");
    if (test || action) {
        stn_lua_hooks *hooks = stn_lua_make_hooks(author);
        hooks->test = stn_lua_author_keep(author, test);
        hooks->enter = stn_lua_author_keep(author, action);
        rule.condition = test ? stn_lua_on_condition : NULL;
        rule.action = action ? stn_lua_on_enter : NULL;
        rule.data = hooks;
    }
    stn_lua_payload payload = {0};
    int value = stn_push_field(reading, table, "payload");
    if (value && !stn_lua_payload_copy(
                     lua, value, stance_chart_description(author->chart).payload_size, &payload))
        stn_lua_payload_refer(&payload, -stn_lua_author_keep(author, value));
    rule.payload = payload.bytes;
    rule.payload_size = payload.size;
    int count;
    rule.values = stn_push_names(reading, table, "values", &count);
    STN_LUA_AUTHOR(author, table, "values", stance_chart_name_values(author->chart, rule.values));
    rule.statements = stn_lua_read_statements(
        reading, table, "action",
        stn_lua_read_deeds(author, table, scope, stn_lua_read_cues(author, table, scope)));
    rule.statements = stn_lua_read_fade(author, table, rule.statements);
    const char *blamed = stn_push_field(reading, table, "condition") ? "condition" : "when";
    STN_LUA_AUTHOR(author, table, rule.when && !rule.statements.count ? blamed : NULL,
                   stance_chart_add_rule(author->chart, &rule));
}

void stn_lua_read_transitions(stn_lua_author *author, int table, stance_state_id scope) {
    stn_reading *reading = &author->reading;
    int count, list = stn_push_list(reading, table, "transitions", false, &count);
    for (int i = 1; i <= count; i++) {
        if (!scope) {
            reading->item = "transition";
            reading->item_number = (size_t)i;
        }
        read_transition(author, stn_push_item(reading, list, i), scope);
        lua_settop(reading->lua, list);
    }
}

int stn_lua_add_transition(lua_State *lua) {
    stn_lua_author author;
    lua_settop(lua, 2);
    stn_lua_start_author(&author, lua, "add_transition", 2);
    read_transition(&author, 2, 0);
    return stn_lua_return_number(lua, stance_chart_rule_count(author.chart));
}

/* Each argument is one event, after the prefix. With none, the prefix alone matches them all. */
static int make_event_trigger(lua_State *lua, const char *prefix) {
    int count = lua_gettop(lua);
    lua_createtable(lua, 0, 1);
    lua_createtable(lua, count, 0);
    for (int i = 1; i <= count; i++) {
        const char *name = stn_lua_text(lua, i, "the name");
        lua_pushfstring(lua, "%s%s%s", prefix, *prefix ? "." : "", name);
        lua_rawseti(lua, -2, i);
    }
    if (count == 0) {
        lua_pushstring(lua, prefix);
        lua_rawseti(lua, -2, 1);
    }
    lua_setfield(lua, -2, "events");
    return 1;
}

static int trigger_event(lua_State *lua) {
    stn_lua_text(lua, 1, "the event's name");
    return make_event_trigger(lua, "");
}

static int trigger_pressed(lua_State *lua) {
    return make_event_trigger(lua, "pressed");
}

static int trigger_released(lua_State *lua) {
    return make_event_trigger(lua, "released");
}

static int trigger_collide(lua_State *lua) {
    return make_event_trigger(lua, "collide");
}

static int trigger_separate(lua_State *lua) {
    return make_event_trigger(lua, "separate");
}

static int trigger_strike(lua_State *lua) {
    return make_event_trigger(lua, "strike");
}

static int trigger_marker(lua_State *lua) {
    return make_event_trigger(lua, "marker");
}

/* The first argument is the layer, and nil is the base. */
static int trigger_marker_on(lua_State *lua) {
    const char *layer = stn_lua_optional_text(lua, 1, "the layer");
    char prefix[STANCE_MAX_NAME + 1];
    (void)snprintf(prefix, sizeof prefix, "marker@%s", layer ? layer : "");
    if (lua_gettop(lua) > 0)
        lua_remove(lua, 1);
    return make_event_trigger(lua, prefix);
}

static int trigger_done(lua_State *lua) {
    lua_settop(lua, 0);
    return make_event_trigger(lua, "done");
}

static int trigger_lost(lua_State *lua) {
    lua_settop(lua, 0);
    return make_event_trigger(lua, "cue.lost");
}

static int wrap_argument(lua_State *lua, const char *key) {
    lua_createtable(lua, 0, 1);
    lua_pushvalue(lua, 1);
    lua_setfield(lua, -2, key);
    return 1;
}

static int trigger_held(lua_State *lua) {
    stn_lua_text(lua, 1, "the action");
    return wrap_argument(lua, "held");
}

/* A count of ticks, or an expression. */
static bool is_time_as_it_stands(lua_State *lua) {
    return lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING;
}

static int trigger_after(lua_State *lua) {
    if (!is_time_as_it_stands(lua))
        stn_lua_number(lua, 1, "the time");
    return wrap_argument(lua, "after");
}

static int trigger_every(lua_State *lua) {
    if (!is_time_as_it_stands(lua) && !(stn_lua_number(lua, 1, "the interval") > 0))
        stn_lua_raise(lua, "the interval must be above zero");
    return wrap_argument(lua, "every");
}

static int make_ticks(lua_State *lua) {
    if (lua_type(lua, 1) != LUA_TSTRING)
        stn_lua_whole(lua, 1, "a count of ticks", 1, UINT32_MAX);
    return wrap_argument(lua, "ticks");
}

const stn_lua_function stn_lua_trigger_functions[] = {
    {"event", trigger_event},   {"pressed", trigger_pressed}, {"released", trigger_released},
    {"held", trigger_held},     {"collide", trigger_collide}, {"separate", trigger_separate},
    {"strike", trigger_strike}, {"marker", trigger_marker},   {"marker_on", trigger_marker_on},
    {"done", trigger_done},     {"lost", trigger_lost},       {"after", trigger_after},
    {"every", trigger_every},   {"ticks", make_ticks},        {0}};
