#include "lang/lua/define/fields.h"

#include "base/text.h"
#include "lang/lua/module.h"

#include <float.h>
#include <math.h>

/* Pushes `table[key]` if that is a table. */
static bool push_inner_table(lua_State *lua, int table, const char *key) {
    table = stn_lua_absolute(lua, table);
    lua_pushstring(lua, key);
    lua_rawget(lua, table);
    if (lua_istable(lua, -1))
        return true;
    lua_pop(lua, 1);
    return false;
}

/* Pairs the table beneath the top with the outline on top, and so on inward. Pops both. */
static void pair_outlines(lua_State *lua, int places) {
    int node = lua_gettop(lua), table = node - 1;
    luaL_checkstack(lua, 8, "the tables nest too deeply");
    lua_pushvalue(lua, table);
    lua_pushvalue(lua, node);
    lua_rawset(lua, places);
    if (push_inner_table(lua, node, "fields"))
        for (lua_pushnil(lua); lua_next(lua, node + 1); lua_settop(lua, node + 2)) {
            lua_pushvalue(lua, node + 2);
            lua_rawget(lua, table);
            if (!lua_istable(lua, -1))
                continue;
            lua_pushvalue(lua, -1);
            lua_rawget(lua, places);
            bool seen = !lua_isnil(lua, -1);
            lua_pop(lua, 1);
            if (seen)
                continue;
            /* A table that was made elsewhere gets the place of the field that names it. */
            if (!push_inner_table(lua, node + 3, "value"))
                lua_pushvalue(lua, node + 3);
            pair_outlines(lua, places);
        }
    lua_settop(lua, table - 1);
}

void stn_reading_start(stn_reading *reading, lua_State *lua, const stn_lua *binding,
                       const char *function, int table) {
    *reading = (stn_reading){.lua = lua};
    luaL_checkstack(lua, 2 * LUA_MINSTACK, "reading a table");
    if (!function)
        return;
    if (!stn_lua_find_caller(lua, &reading->caller)) {
        reading->caller = (stn_lua_frame){.file = binding->desc.file};
        return;
    }
    lua_newtable(lua);
    int places = lua_gettop(lua);
    stn_lua_push_value(lua, binding, STN_LUA_OUTLINES);
    if (lua_istable(lua, table) && push_inner_table(lua, -1, reading->caller.file)) {
        const char *call = lua_pushfstring(lua, "%s%d", function, reading->caller.line);
        lua_pushvalue(lua, table);
        if (push_inner_table(lua, -3, call)) {
            pair_outlines(lua, places);
            reading->places = places;
        }
    }
    lua_settop(lua, places);
}

static int outline_number(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    int number = (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return number;
}

stance_place stn_reading_place(const stn_reading *reading, int table, const char *key) {
    lua_State *lua = reading->lua;
    stance_place place = {.line = reading->caller.line};
    int top = lua_gettop(lua);
    if (!reading->places)
        return place;
    lua_pushvalue(lua, table);
    lua_rawget(lua, reading->places);
    if (lua_istable(lua, -1)) {
        if (key && push_inner_table(lua, -1, "fields") && !push_inner_table(lua, -1, key))
            lua_pop(lua, 1);
        place = (stance_place){outline_number(lua, "line"), outline_number(lua, "column")};
    }
    lua_settop(lua, top);
    return place;
}

_Noreturn void stn_reading_reject(const stn_reading *reading, int table, const char *key,
                                  const char *format, ...) {
    char message[STN_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);
    stn_text_copy(message, sizeof message, stance_last_error());
    stance_place place = stn_reading_place(reading, table, key);
    if (place.column) {
        stn_set_error("%s:%d:%d: %s", reading->caller.file, place.line, place.column, message);
        stn_lua_throw_last(reading->lua);
    }
    if (reading->item_name)
        stn_lua_raise(reading->lua, "%s \"%s\": %s", reading->item, reading->item_name, message);
    if (reading->item_number)
        stn_lua_raise(reading->lua, "%s %zu: %s", reading->item, reading->item_number, message);
    stn_lua_raise(reading->lua, "%s", message);
}

void stn_reading_require(const stn_reading *reading, int table, const char *key,
                         stance_result result) {
    if (!result.ok)
        stn_reading_reject(reading, table, key, "%s", stance_last_error());
}

static bool is_plain_text(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TSTRING &&
           strlen(lua_tostring(lua, index)) == stn_lua_length(lua, index);
}

static bool is_whole(lua_State *lua, int index, double low, double high) {
    double number = lua_tonumber(lua, index);
    return lua_type(lua, index) == LUA_TNUMBER && number >= low && number <= high &&
           number == floor(number);
}

static float to_float(double number) {
    if (fabs(number) > FLT_MAX)
        return number > 0 ? INFINITY : -INFINITY;
    return (float)number;
}

bool stn_lua_to_vector(lua_State *lua, int index, stance_vec3 *vector, const char **texts) {
    static const char *const axes[] = {"x", "y", "z"};
    float *parts[] = {&vector->x, &vector->y, &vector->z};
    index = stn_lua_absolute(lua, index);
#ifdef STN_LUAU
    if (lua_isvector(lua, index)) {
        for (int i = 0; i < 3; i++)
            *parts[i] = (float)lua_tovector(lua, index)[i];
        return true;
    }
#endif
    if (!lua_istable(lua, index))
        return false;
    size_t listed = stn_lua_length(lua, index), found = 0, entries = 0;
    for (int i = 0; i < 3; i++) {
        if (listed) {
            lua_rawgeti(lua, index, i + 1);
        } else {
            lua_pushstring(lua, axes[i]);
            lua_rawget(lua, index);
        }
        bool is_number = lua_type(lua, -1) == LUA_TNUMBER,
             is_text = texts && is_plain_text(lua, -1);
        *parts[i] = is_number ? to_float(lua_tonumber(lua, -1)) : 0;
        if (is_text)
            texts[i] = lua_tostring(lua, -1);
        found += is_number || is_text;
        lua_pop(lua, 1);
    }
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
        entries++;
    return found == entries && listed != 1;
}

int stn_lua_return_vector(lua_State *lua, stance_vec3 vector) {
    lua_createtable(lua, 0, 3);
    stn_lua_put_number(lua, "x", vector.x);
    stn_lua_put_number(lua, "y", vector.y);
    stn_lua_put_number(lua, "z", vector.z);
#ifdef STN_LUAU
    stn_lua_push_value(lua, stn_lua_of(lua), STN_LUA_POINT_CLASS);
    lua_setmetatable(lua, -2);
#endif
    return 1;
}

static bool read_ticks(lua_State *lua, uint32_t *ticks) {
    if (!lua_istable(lua, -1))
        return false;
    lua_pushstring(lua, "ticks");
    lua_rawget(lua, -2);
    bool ok = is_whole(lua, -1, 0, UINT32_MAX);
    *ticks = ok ? (uint32_t)lua_tonumber(lua, -1) : 0;
    lua_pop(lua, 1);
    return ok;
}

/* Stores the value on top of the stack, or says what it should have been. */
static const char *store_field(lua_State *lua, const stn_field *field, char *desc) {
    void *to = desc + field->offset, *second = desc + field->second;
    bool is_number = lua_type(lua, -1) == LUA_TNUMBER;
    double number = is_number ? lua_tonumber(lua, -1) : 0;
    switch (field->kind) {
    case STN_FIELD_TEXT:
        if (!is_plain_text(lua, -1))
            return "a string with no zero byte";
        *(const char **)to = lua_tostring(lua, -1);
        return NULL;
    case STN_FIELD_FLAG:
        *(bool *)to = lua_toboolean(lua, -1);
        return lua_isboolean(lua, -1) ? NULL : "true or false";
    case STN_FIELD_ZEROABLE:
        *(bool *)second = number == 0;
        /* fall through */
    case STN_FIELD_NUMBER:
        *(double *)to = number;
        return is_number ? NULL : "a number";
    case STN_FIELD_FLOAT:
        *(float *)to = to_float(number);
        return is_number ? NULL : "a number";
    case STN_FIELD_INT:
        if (!is_whole(lua, -1, INT32_MIN, INT32_MAX))
            return "a whole number of 32 bits";
        *(int *)to = (int)number;
        return NULL;
    case STN_FIELD_COUNT:
        if (!is_whole(lua, -1, 0, UINT32_MAX))
            return "a whole number from 0 to 4294967295";
        *(uint32_t *)to = (uint32_t)number;
        return NULL;
    case STN_FIELD_VECTOR:
        return stn_lua_to_vector(lua, -1, to, NULL) ? NULL : STN_VECTOR_FORMS;
    case STN_FIELD_FUNCTION:
        return lua_isfunction(lua, -1) ? NULL : "a function";
    case STN_FIELD_ACTION:
        return lua_isfunction(lua, -1) || is_plain_text(lua, -1) ? NULL : "a function or text";
    case STN_FIELD_TIME:
        *(double *)to = number;
        return is_number || read_ticks(lua, second) ? NULL : "seconds or state.ticks(n)";
    case STN_FIELD_CHOICE:
        return is_plain_text(lua, -1) ? NULL : "a string";
    default:
        return NULL;
    }
}

static const stn_field *find_field(const stn_reading *reading, int table, const char *what,
                                   const stn_field *fields) {
    lua_State *lua = reading->lua;
    if (lua_type(lua, -2) != LUA_TSTRING)
        stn_reading_reject(reading, table, NULL, "%s takes named fields, such as \"%s\"", what,
                           fields->name);
    const char *key = lua_tostring(lua, -2);
    for (const stn_field *field = fields; field->name; field++)
        if (strcmp(field->name, key) == 0)
            return field;
    stn_speller speller = stn_speller_start(key, strlen(key));
    for (const stn_field *field = fields; field->name; field++)
        stn_speller_offer(&speller, field->name);
    stn_set_error("%s has no field \"%s\"", what, key);
    stn_speller_suggest(&speller);
    for (const stn_field *field = fields; field->name && !speller.best; field++)
        stn_append_error("%s %s", field == fields ? "; it takes" : ",", field->name);
    stn_reading_reject(reading, table, key, "%s", stance_last_error());
}

void stn_read_fields(const stn_reading *reading, int table, const char *what,
                     const stn_field *fields, void *desc) {
    lua_State *lua = reading->lua;
    if (!table || lua_isnoneornil(lua, table))
        return;
    if (!lua_istable(lua, table))
        stn_reading_reject(reading, table, NULL, "%s must be a table, not %s", what,
                           stn_lua_type_name(lua, table));
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        const stn_field *field = find_field(reading, table, what, fields);
        if (field->expression && is_plain_text(lua, -1)) {
            *(const char **)(void *)((char *)desc + field->expression) = lua_tostring(lua, -1);
            continue;
        }
        const char *wanted = store_field(lua, field, desc);
        if (wanted)
            stn_reading_reject(reading, table, field->name, "\"%s\" must be %s%s; this is a %s",
                               field->name, wanted, field->expression ? " or an expression" : "",
                               stn_lua_type_name(lua, -1));
        if (field->kind != STN_FIELD_CHOICE)
            continue;
        int choice = stn_lua_match_choice(lua_tostring(lua, -1), field->name, field->choices);
        if (choice < 0)
            stn_reading_reject(reading, table, field->name, "%s", stance_last_error());
        memcpy((char *)desc + field->offset, &choice, sizeof choice);
    }
}

void stn_read_options(lua_State *lua, int table, const char *what, const stn_field *fields,
                      void *desc) {
    stn_read_fields(&(stn_reading){.lua = lua}, table, what, fields, desc);
}

int stn_push_field(const stn_reading *reading, int table, const char *key) {
    lua_State *lua = reading->lua;
    if (!table || !lua_istable(lua, table))
        return 0;
    luaL_checkstack(lua, LUA_MINSTACK, "the tables nest too deeply");
    lua_pushstring(lua, key);
    lua_rawget(lua, table);
    if (!lua_isnil(lua, -1))
        return lua_gettop(lua);
    lua_pop(lua, 1);
    return 0;
}

int stn_push_function(const stn_reading *reading, int table, const char *key) {
    int field = stn_push_field(reading, table, key);
    return field && lua_isfunction(reading->lua, field) ? field : 0;
}

int stn_push_table(const stn_reading *reading, int table, const char *key) {
    int field = stn_push_field(reading, table, key);
    if (field && !lua_istable(reading->lua, field))
        stn_reading_reject(reading, table, key, "\"%s\" must be a table; this is a %s", key,
                           stn_lua_type_name(reading->lua, field));
    return field;
}

int stn_push_list(const stn_reading *reading, int table, const char *key, bool lone, int *count) {
    lua_State *lua = reading->lua;
    int list = lone ? stn_push_field(reading, table, key) : stn_push_table(reading, table, key);
    size_t entries = 0, listed = 0;
    *count = 0;
    if (!list)
        return 0;
    if (lua_istable(lua, list))
        for (lua_pushnil(lua); lua_next(lua, list); lua_pop(lua, 1)) {
            entries++;
            lua_rawgeti(lua, list, (int)listed + 1);
            listed += !lua_isnil(lua, -1);
            lua_pop(lua, 1);
        }
    if (lone && (!lua_istable(lua, list) || (listed == 0 && entries > 0))) {
        lua_createtable(lua, 1, 0);
        lua_insert(lua, list);
        lua_rawseti(lua, list, 1);
        entries = listed = 1;
    }
    if (entries != listed)
        stn_reading_reject(reading, table, key,
                           "\"%s\" must be a list with no keys and no nil in it, because its order "
                           "is part of the behaviour",
                           key);
    *count = (int)listed;
    return list;
}

int stn_push_item(const stn_reading *reading, int list, int number) {
    luaL_checkstack(reading->lua, LUA_MINSTACK, "the tables nest too deeply");
    lua_rawgeti(reading->lua, list, number);
    return lua_gettop(reading->lua);
}

void *stn_push_scratch(lua_State *lua, size_t count, size_t size) {
    luaL_checkstack(lua, LUA_MINSTACK, "the description is too large");
    return memset(lua_newuserdata(lua, count * size + 1), 0, count * size + 1);
}

const char **stn_push_names(const stn_reading *reading, int table, const char *key, int *count) {
    lua_State *lua = reading->lua;
    int list = stn_push_list(reading, table, key, true, count);
    if (!list)
        return NULL;
    const char **names = stn_push_scratch(lua, (size_t)*count + 1, sizeof *names);
    for (int i = 0; i < *count; i++) {
        if (!is_plain_text(lua, stn_push_item(reading, list, i + 1)))
            stn_reading_reject(reading, table, key, "\"%s\" must be a name or a list of names",
                               key);
        names[i] = lua_tostring(lua, -1);
        lua_pop(lua, 1);
    }
    lua_remove(lua, list);
    return names;
}
