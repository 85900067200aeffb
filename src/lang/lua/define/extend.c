/* A definition's `extends`. The two tables are merged by their shapes before either is read, so a
 * new field is inherited with no more ado. */
#include "lang/lua/define/extend.h"

#include <string.h>

static const char definition_key[] = "definition";

static bool key_is(lua_State *lua, int key, const char *name) {
    return lua_type(lua, key) == LUA_TSTRING && strcmp(lua_tostring(lua, key), name) == 0;
}

/* Pushes a copy, which has the same place in the file. */
static int push_copy(const stn_reading *reading, int table) {
    lua_State *lua = reading->lua;
    lua_newtable(lua);
    int copy = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, copy);
    }
    if (reading->places) {
        lua_pushvalue(lua, copy);
        lua_pushvalue(lua, table);
        lua_rawget(lua, reading->places);
        lua_rawset(lua, reading->places);
    }
    return copy;
}

/* A list of names or of tables, as opposed to a point. */
static bool is_list_of_items(lua_State *lua, int value) {
    if (!lua_istable(lua, value))
        return false;
    lua_rawgeti(lua, value, 1);
    bool has_items = lua_istable(lua, -1) || lua_type(lua, -1) == LUA_TSTRING;
    lua_pop(lua, 1);
    return has_items;
}

static bool is_empty_table(lua_State *lua, int value) {
    int top = lua_gettop(lua);
    lua_pushnil(lua);
    bool is_empty = lua_istable(lua, value) && !lua_next(lua, value);
    lua_settop(lua, top);
    return is_empty;
}

/* Pushes what an item is replaced by: its name, with its clip if it has one. Nil if it has no name.
 */
static void push_item_name(const stn_reading *reading, int item) {
    lua_State *lua = reading->lua;
    int top = lua_gettop(lua);
    bool is_table = lua_istable(lua, item);
    int name = is_table ? stn_push_field(reading, item, "name") : item;
    int clip = is_table ? stn_push_field(reading, item, "clip") : 0;
    if (name && lua_type(lua, name) == LUA_TSTRING)
        lua_pushfstring(lua, "%s\n%s", lua_tostring(lua, name),
                        clip && lua_type(lua, clip) == LUA_TSTRING ? lua_tostring(lua, clip) : "");
    else
        lua_pushnil(lua);
    lua_insert(lua, top + 1);
    lua_settop(lua, top + 1);
}

/* Pushes its own items, and then those of the base that they do not replace. */
static void push_merged_list(const stn_reading *reading, int own, int base) {
    lua_State *lua = reading->lua;
    int merged = push_copy(reading, own), count = (int)stn_lua_length(lua, own);
    int names = merged + 1, item = merged + 2;
    lua_newtable(lua);
    for (int i = 1; i <= count; i++, lua_settop(lua, names)) {
        lua_rawgeti(lua, own, i);
        push_item_name(reading, item);
        lua_pushboolean(lua, true);
        if (!lua_isnil(lua, -2))
            lua_rawset(lua, names);
    }
    for (int i = 1, own_count = count; i <= (int)stn_lua_length(lua, base); i++) {
        lua_rawgeti(lua, base, i);
        push_item_name(reading, item);
        lua_rawget(lua, names);
        bool is_replaced = lua_toboolean(lua, -1);
        lua_settop(lua, item);
        if (own_count > 0 && lua_istable(lua, item)) {
            push_copy(reading, item);
            lua_pushnil(lua);
            lua_setfield(lua, -2, "initial");
        }
        if (!is_replaced)
            lua_rawseti(lua, merged, ++count);
        lua_settop(lua, names);
    }
    lua_settop(lua, merged);
}

static const char *const symbol_maps[] = {"vars", "shared", "constants", "functions"};

static bool has_symbol(const stn_reading *reading, int definition, int key) {
    lua_State *lua = reading->lua;
    int top = lua_gettop(lua);
    bool found = false;
    for (size_t i = 0; !found && i < STN_COUNT(symbol_maps); i++, lua_settop(lua, top)) {
        int map = stn_push_table(reading, definition, symbol_maps[i]);
        lua_pushvalue(lua, key);
        if (map)
            lua_rawget(lua, map);
        found = map && !lua_isnil(lua, -1);
    }
    return found;
}

/* Pushes its own map, if `own` is not nil, with the base's names that the definition lacks. */
static void push_merged_symbols(const stn_reading *reading, int definition, int own, int base) {
    lua_State *lua = reading->lua;
    if (lua_istable(lua, own))
        push_copy(reading, own);
    else
        lua_newtable(lua);
    int merged = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, base); lua_settop(lua, merged + 1)) {
        lua_pushvalue(lua, merged + 1);
        lua_pushvalue(lua, merged + 2);
        if (!has_symbol(reading, definition, merged + 1))
            lua_rawset(lua, merged);
    }
}

/* The base's key and value are on top. Pushes the merged value. */
static void push_merged_field(const stn_reading *reading, int definition) {
    lua_State *lua = reading->lua;
    int key = lua_gettop(lua) - 1, base = key + 1, own = key + 2;
    bool holds_symbols = false;
    for (size_t i = 0; i < STN_COUNT(symbol_maps); i++)
        holds_symbols |= key_is(lua, key, symbol_maps[i]) && lua_istable(lua, base);
    lua_pushvalue(lua, key);
    lua_rawget(lua, definition);
    if (holds_symbols)
        push_merged_symbols(reading, definition, own, base);
    else if (is_list_of_items(lua, base) &&
             (is_list_of_items(lua, own) || is_empty_table(lua, own)))
        push_merged_list(reading, own, base);
    else if (lua_isnil(lua, own) && !key_is(lua, key, "name"))
        lua_pushvalue(lua, base);
}

static int push_base_definition(const stn_reading *reading, int table, int base) {
    lua_State *lua = reading->lua;
    if (stn_lua_to_chart(lua, base)) {
        stn_lua_push_slot_table(lua, base, STN_SLOT_KEPT);
        lua_getfield(lua, -1, definition_key);
        base = lua_gettop(lua);
    }
    if (!lua_istable(lua, base))
        stn_reading_reject(reading, table, "extends",
                           "\"extends\" must be a definition, or a chart from state.define");
    return base;
}

static int push_extended(const stn_reading *reading, int table, int depth) {
    lua_State *lua = reading->lua;
    luaL_checkstack(lua, 2 * LUA_MINSTACK, "extending a definition");
    int base = lua_istable(lua, table) ? stn_push_field(reading, table, "extends") : 0;
    if (!base)
        return table;
    if (depth == STANCE_MAX_BASES)
        stn_reading_reject(
            reading, table, "extends",
            "a chart extends at most %d bases, one after another; they may go in a circle",
            STANCE_MAX_BASES);
    base = push_extended(reading, push_base_definition(reading, table, base), depth + 1);
    int merged = push_copy(reading, table);
    for (lua_pushnil(lua); lua_next(lua, base); lua_settop(lua, merged + 1)) {
        push_merged_field(reading, table);
        lua_pushvalue(lua, merged + 1);
        lua_insert(lua, -2);
        lua_rawset(lua, merged);
    }
    lua_pushnil(lua);
    lua_setfield(lua, merged, "extends");
    return merged;
}

int stn_lua_push_extended(const stn_reading *reading, int table) {
    return push_extended(reading, table, 0);
}

void stn_lua_keep_definition(const stn_lua_author *author, int table) {
    lua_State *lua = author->reading.lua;
    stn_lua_push_slot_table(lua, author->object, STN_SLOT_KEPT);
    lua_pushvalue(lua, table);
    lua_setfield(lua, -2, definition_key);
    lua_pop(lua, 1);
}
