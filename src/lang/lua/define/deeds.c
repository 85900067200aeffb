#include "lang/lua/define/deeds.h"

#include "base/number.h"

#include <stdlib.h>

stn_lua_formula_time stn_lua_read_formula_time(const stn_reading *reading, int table,
                                               const char *key) {
    lua_State *lua = reading->lua;
    stn_lua_formula_time time = {0};
    int field = stn_push_field(reading, table, key);
    if (!field)
        return time;
    time.in_updates = lua_istable(lua, field);
    int amount = time.in_updates ? stn_push_field(reading, field, "ticks") : field;
    int type = amount ? lua_type(lua, amount) : LUA_TNIL;
    if (type == LUA_TSTRING)
        time.text = stn_lua_text(lua, amount, "a time");
    else if (type != LUA_TNUMBER)
        stn_reading_reject(reading, table, key, "\"%s\" must be seconds or state.ticks(n)", key);
    else if (time.in_updates)
        time.updates = (uint32_t)stn_lua_whole(lua, amount, "a count of ticks", 1, UINT32_MAX);
    else
        time.seconds = lua_tonumber(lua, amount);
    return time;
}

static stance_statement timed_deed(const stn_reading *reading, int table, const char *key,
                                   stance_statement_kind kind) {
    stn_lua_formula_time time = stn_lua_read_formula_time(reading, table, key);
    return (stance_statement){.kind = kind,
                              .seconds = time.seconds,
                              .updates = time.updates,
                              .time = time.text,
                              .time_in_updates = time.in_updates,
                              .place = stn_reading_place(reading, table, key)};
}

/* A number or text, as an expression. NULL for nil. */
static const char *read_formula(const stn_reading *reading, int table, const char *key) {
    lua_State *lua = reading->lua;
    luaL_checkstack(lua, LUA_MINSTACK, "the definition is too long");
    int field = stn_push_field(reading, table, key);
    if (field && lua_type(lua, field) == LUA_TNUMBER)
        return lua_pushfstring(lua, "%s", stn_number_text(lua_tonumber(lua, field)).text);
    if (field && lua_type(lua, field) != LUA_TSTRING)
        stn_reading_reject(reading, table, key, "\"%s\" must be a number or text", key);
    return field ? stn_lua_text(lua, field, key) : NULL;
}

static stance_statement read_send_deed(const stn_reading *reading, int table) {
    static const stn_field fields[] = {
        {.name = "event", .kind = STN_FIELD_TEXT, .offset = offsetof(stance_statement, name)},
        {STN_FIELD(stance_statement, tag, STN_FIELD_TEXT)},
        {.name = "arguments"},
        {.name = "to"},
        {.name = "all"},
        {.name = "within"},
        {.name = "after"},
        {0}};
    lua_State *lua = reading->lua;
    if (lua_type(lua, table) == LUA_TSTRING)
        return (stance_statement){.kind = STANCE_DO_SEND,
                                  .name = stn_lua_text(lua, table, "an event")};
    stance_statement send = timed_deed(reading, table, "after", STANCE_DO_SEND);
    stn_read_fields(reading, table, "\"send\"", fields, &send);
    send.arguments = read_formula(reading, table, "arguments");
    const char *to = read_formula(reading, table, "to"),
               *within = read_formula(reading, table, "within");
    int all = stn_push_field(reading, table, "all");
    bool broadcasts = (all && lua_toboolean(lua, all)) || within || send.tag;
    bool waits = stn_push_field(reading, table, "after");
    if (!send.name || (to != NULL) + broadcasts + waits > 1)
        stn_reading_reject(reading, table, NULL,
                           "\"send\" needs an \"event\", and goes \"to\" one, to \"all\", or to "
                           "itself \"after\" a time");
    send.value = to ? to : within;
    if (broadcasts || waits)
        send.kind = waits ? STANCE_DO_POST : STANCE_DO_BROADCAST;
    return send;
}

static int compare_variable_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In the order of their names, since each runtime walks a table in its own. */
static void read_spawned_variables(const stn_reading *reading, int table, stance_statement *spawn) {
    lua_State *lua = reading->lua;
    const char **names = stn_push_scratch(lua, STANCE_MAX_ARGUMENTS + 1, sizeof *names);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (count == STANCE_MAX_ARGUMENTS || lua_type(lua, -2) != LUA_TSTRING)
            stn_reading_reject(reading, table, NULL,
                               "\"vars\" sets at most %d variables, by their names",
                               STANCE_MAX_ARGUMENTS);
        names[count++] = lua_tostring(lua, -2);
    }
    qsort((void *)names, count, sizeof *names, compare_variable_names);
    spawn->variables = names;
    for (size_t i = 0; i < count; i++) {
        const char *value = read_formula(reading, table, names[i]);
        spawn->arguments = lua_pushfstring(lua, "%s%s(%s)", i > 0 ? spawn->arguments : "",
                                           i > 0 ? ", " : "", value);
    }
}

/* Text as it is, or a point as text. NULL for nil. */
static const char *read_spawn_place(const stn_reading *reading, int table) {
    lua_State *lua = reading->lua;
    int at = stn_push_field(reading, table, "at");
    if (!at || lua_type(lua, at) == LUA_TSTRING)
        return read_formula(reading, table, "at");
    stance_vec3 point;
    const char *texts[3] = {0};
    if (!stn_lua_to_vector(lua, at, &point, texts))
        stn_reading_reject(reading, table, "at", "\"at\" must be text, or " STN_VECTOR_FORMS);
    const float numbers[] = {point.x, point.y, point.z};
    for (size_t i = 0; i < STN_COUNT(texts); i++)
        if (!texts[i])
            texts[i] = lua_pushfstring(lua, "%s", stn_float_text(numbers[i]).text);
    return lua_pushfstring(lua, "(%s), (%s), (%s)", texts[0], texts[1], texts[2]);
}

static stance_statement read_spawn_deed(const stn_reading *reading, int table) {
    static const stn_field fields[] = {
        {.name = "chart", .kind = STN_FIELD_TEXT, .offset = offsetof(stance_statement, name)},
        {.name = "at"},
        {.name = "vars"},
        {0}};
    stance_statement spawn = {.kind = STANCE_DO_SPAWN};
    if (lua_type(reading->lua, table) == LUA_TSTRING) {
        spawn.name = stn_lua_text(reading->lua, table, "a chart's name");
        return spawn;
    }
    stn_read_fields(reading, table, "\"spawn\"", fields, &spawn);
    if (!spawn.name)
        stn_reading_reject(reading, table, NULL, "\"spawn\" needs the name of a \"chart\"");
    spawn.value = read_spawn_place(reading, table);
    int variables = stn_push_table(reading, table, "vars");
    if (variables)
        read_spawned_variables(reading, variables, &spawn);
    return spawn;
}

static stance_statement read_choice(const stn_lua_author *author, int list, int table,
                                    stance_state_id scope) {
    static const stn_field fields[] = {
        {.name = "to", .kind = STN_FIELD_TEXT, .offset = offsetof(stance_statement, name)},
        {STN_FIELD(stance_statement, force, STN_FIELD_FLAG)},
        {.name = "weight"},
        {.name = "arguments"},
        {0}};
    const stn_reading *reading = &author->reading;
    stance_statement choice = {.kind = STANCE_DO_CHANGE};
    if (lua_type(reading->lua, table) == LUA_TSTRING) {
        choice.name = stn_lua_text(reading->lua, table, "a state's name");
    } else {
        stn_read_fields(reading, table, "a choice", fields, &choice);
        choice.value = read_formula(reading, table, "weight");
        choice.arguments = read_formula(reading, table, "arguments");
    }
    if (!choice.name)
        stn_reading_reject(reading, list, NULL, "a choice needs a \"to\"");
    stance_state_id state = stance_chart_find_state_near(author->chart, scope, choice.name);
    if (!state)
        stn_reading_reject(reading, list, NULL, "%s", stance_last_error());
    choice.name = stance_chart_state(author->chart, state).full_path;
    return choice;
}

static stance_statement read_choose_deed(const stn_lua_author *author, int list, int count,
                                         stance_state_id scope) {
    stance_statement *choices =
        stn_push_scratch(author->reading.lua, (size_t)count, sizeof *choices);
    for (int i = 0; i < count; i++) {
        luaL_checkstack(author->reading.lua, LUA_MINSTACK, "there are too many choices");
        choices[i] = read_choice(author, list, stn_push_item(&author->reading, list, i + 1), scope);
    }
    return (stance_statement){.kind = STANCE_DO_CHOOSE, .then = {choices, (size_t)count}};
}

stance_statements stn_lua_read_deeds(const stn_lua_author *author, int table, stance_state_id scope,
                                     stance_statements before) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    luaL_checkstack(lua, LUA_MINSTACK, "the definition is too long");
    int send_count, spawn_count, choice_count;
    int sends = stn_push_list(reading, table, "send", true, &send_count);
    int spawns = stn_push_list(reading, table, "spawn", true, &spawn_count);
    int choices = stn_push_list(reading, table, "choose", false, &choice_count);
    bool cools = stn_push_field(reading, table, "cooldown"),
         freezes = stn_push_field(reading, table, "freeze");
    int tag = stn_push_field(reading, table, "retag");
    int removal = stn_push_field(reading, table, "remove");
    bool removes = removal && lua_toboolean(lua, removal);
    if (removal && lua_type(lua, removal) != LUA_TBOOLEAN)
        stn_reading_reject(reading, table, "remove", "\"remove\" must be true or false");
    size_t count = before.count;
    size_t total = count + (size_t)(send_count + spawn_count) + (choices != 0) + cools + freezes +
                   (tag != 0) + removes;
    if (total == count)
        return before;
    stance_statement *items = stn_push_scratch(lua, total, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = before.items[i];
    if (cools)
        items[count++] = timed_deed(reading, table, "cooldown", STANCE_DO_COOLDOWN);
    if (freezes)
        items[count++] = timed_deed(reading, table, "freeze", STANCE_DO_FREEZE);
    if (tag) {
        const char *name = stn_lua_text(lua, tag, "\"retag\"");
        items[count++] = (stance_statement){.kind = STANCE_DO_RETAG,
                                            .name = *name ? name : NULL,
                                            .place = stn_reading_place(reading, table, "retag")};
    }
    for (int i = 1; i <= send_count + spawn_count; i++, count++) {
        bool is_send = i <= send_count;
        luaL_checkstack(lua, LUA_MINSTACK, "the list is too long");
        items[count] =
            is_send ? read_send_deed(reading, stn_push_item(reading, sends, i))
                    : read_spawn_deed(reading, stn_push_item(reading, spawns, i - send_count));
        items[count].place = stn_reading_place(reading, table, is_send ? "send" : "spawn");
    }
    if (removes)
        items[count++] = (stance_statement){.kind = STANCE_DO_REMOVE,
                                            .place = stn_reading_place(reading, table, "remove")};
    if (choices) {
        items[count] = read_choose_deed(author, choices, choice_count, scope);
        items[count++].place = stn_reading_place(reading, table, "choose");
    }
    return (stance_statements){items, count};
}
