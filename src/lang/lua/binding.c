#include "lang/lua/binding.h"

#include "base/text.h"
#include "lang/lua/tally.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

stn_lua_box *stn_lua_push_object(lua_State *lua, const stn_lua *binding, stn_lua_value class_value,
                                 void (*release)(void *record)) {
    stn_lua_report_tally(lua, binding->tally);
    lua_createtable(lua, STN_SLOT_DATA, 0);
    stn_lua_push_value(lua, binding, class_value);
    lua_setmetatable(lua, -2);
    stn_lua_box *box = stn_lua_push_box(lua, release);
    lua_rawseti(lua, -2, STN_SLOT_BOX);
    return box;
}

void *stn_lua_to_record(lua_State *lua, int index, void (*release)(void *record)) {
    if (!lua_istable(lua, index))
        return NULL;
    lua_rawgeti(lua, index, STN_SLOT_BOX);
    const stn_lua_box *box = stn_lua_to_box(lua, -1);
    lua_pop(lua, 1);
    return box && box->release == release ? box->pointer : NULL;
}

void stn_lua_push_slot_table(lua_State *lua, int object, stn_lua_slot slot) {
    object = stn_lua_absolute(lua, object);
    lua_rawgeti(lua, object, (int)slot);
    if (lua_istable(lua, -1))
        return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, object, (int)slot);
}

void stn_lua_file(lua_State *lua, const stn_lua *binding, stn_lua_value table,
                  const void *address) {
    stn_lua_push_value(lua, binding, table);
    lua_pushlightuserdata(lua, (void *)address);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

bool stn_lua_push_filed(lua_State *lua, const stn_lua *binding, stn_lua_value table,
                        const void *address) {
    stn_lua_push_value(lua, binding, table);
    lua_pushlightuserdata(lua, (void *)address);
    lua_rawget(lua, -2);
    lua_remove(lua, -2);
    if (lua_istable(lua, -1))
        return true;
    lua_pop(lua, 1);
    return false;
}

void stn_lua_add_functions(lua_State *lua, const stn_lua_function *functions) {
    for (; functions->name; functions++) {
        stn_lua_push_closure(lua, functions->function, functions->name, 0);
        lua_setfield(lua, -2, functions->name);
    }
}

void stn_lua_put_text(lua_State *lua, const char *key, const char *text) {
    stn_lua_return_text(lua, text);
    lua_setfield(lua, -2, key);
}

void stn_lua_put_number(lua_State *lua, const char *key, double number) {
    stn_lua_push_number(lua, number);
    lua_setfield(lua, -2, key);
}

void stn_lua_put_flag(lua_State *lua, const char *key, bool flag) {
    lua_pushboolean(lua, flag);
    lua_setfield(lua, -2, key);
}

int stn_lua_return_text(lua_State *lua, const char *text) {
    if (text && *text)
        lua_pushstring(lua, text);
    else
        lua_pushnil(lua);
    return 1;
}

int stn_lua_return_number(lua_State *lua, double number) {
    stn_lua_push_number(lua, number);
    return 1;
}

int stn_lua_return_flag(lua_State *lua, bool flag) {
    lua_pushboolean(lua, flag);
    return 1;
}

bool stn_lua_find_caller(lua_State *lua, stn_lua_frame *frame) {
    for (int level = 0; stn_lua_frame_at(lua, level, frame); level++)
        if (stn_lua_frame_is_script(frame))
            return true;
    return false;
}

_Noreturn void stn_lua_raise(lua_State *lua, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);
    stn_lua_raise_last(lua);
}

_Noreturn void stn_lua_throw_last(lua_State *lua) {
    /* Pushing may run the collector, and that may run code which sets the last error. */
    char message[STN_ERROR_SIZE];
    stn_text_copy(message, sizeof message, stance_last_error());
    lua_pushstring(lua, message);
    stn_lua_throw(lua);
}

_Noreturn void stn_lua_raise_last(lua_State *lua) {
    stn_lua_frame frame;
    if (stn_lua_find_caller(lua, &frame))
        stn_set_error("%s:%d: %s", frame.file, frame.line, stance_last_error());
    stn_lua_throw_last(lua);
}

void stn_lua_require(lua_State *lua, stance_result result) {
    if (!result.ok)
        stn_lua_raise_last(lua);
}

_Noreturn void stn_lua_raise_no_member(lua_State *lua, const char *what, int members) {
    const char *name = stn_lua_text(lua, 2, "a member's name");
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (lua_pushnil(lua); lua_next(lua, members); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            stn_speller_offer(&speller, lua_tostring(lua, -2));
    stn_set_error("%s has no \"%s\"", what, name);
    stn_speller_suggest(&speller);
    stn_lua_raise_last(lua);
}

const char *stn_lua_type_name(lua_State *lua, int index) {
    return lua_isnoneornil(lua, index) ? "nil" : lua_typename(lua, lua_type(lua, index));
}

static void expect_type(lua_State *lua, int index, const char *what, int type) {
    if (lua_type(lua, index) != type)
        stn_lua_raise(lua, "%s must be a %s, not %s", what, lua_typename(lua, type),
                      stn_lua_type_name(lua, index));
}

const char *stn_lua_bytes(lua_State *lua, int index, const char *what, size_t *size) {
    expect_type(lua, index, what, LUA_TSTRING);
    return lua_tolstring(lua, index, size);
}

const char *stn_lua_text(lua_State *lua, int index, const char *what) {
    size_t size;
    const char *text = stn_lua_bytes(lua, index, what, &size);
    if (strlen(text) != size)
        stn_lua_raise(lua, "%s must not hold a zero byte", what);
    return text;
}

const char *stn_lua_optional_text(lua_State *lua, int index, const char *what) {
    return lua_isnoneornil(lua, index) ? NULL : stn_lua_text(lua, index, what);
}

double stn_lua_number(lua_State *lua, int index, const char *what) {
    expect_type(lua, index, what, LUA_TNUMBER);
    return lua_tonumber(lua, index);
}

double stn_lua_whole(lua_State *lua, int index, const char *what, double low, double high) {
    double number = stn_lua_number(lua, index, what);
    if (!(number >= low && number <= high && number == floor(number)))
        stn_lua_raise(lua, "%s must be a whole number from %lld to %lld", what, (long long)low,
                      (long long)high);
    return number;
}

bool stn_lua_flag(lua_State *lua, int index, const char *what) {
    expect_type(lua, index, what, LUA_TBOOLEAN);
    return lua_toboolean(lua, index);
}

int stn_lua_match_choice(const char *text, const char *what, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    stn_set_error("%s cannot be \"%s\"; it is one of", what, text);
    for (int i = 0; choices[i]; i++)
        stn_append_error("%s \"%s\"", i ? "," : "", choices[i]);
    return -1;
}

int stn_lua_choice(lua_State *lua, int index, const char *what, const char *const *choices) {
    int choice = stn_lua_match_choice(stn_lua_text(lua, index, what), what, choices);
    if (choice < 0)
        stn_lua_raise_last(lua);
    return choice;
}
