#include "lang/lua/runtime.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char box_mark[] = "stance.box";

bool stn_lua_frame_at(lua_State *lua, int level, stn_lua_frame *frame) {
    lua_Debug debug;
#ifdef STN_LUAU
    if (!lua_getinfo(lua, level, "sln", &debug))
        return false;
#else
    if (!lua_getstack(lua, level, &debug) || !lua_getinfo(lua, "Sln", &debug))
        return false;
#endif
    bool named = debug.source[0] == '@' || debug.source[0] == '=';
    stn_text_copy(frame->short_file, sizeof frame->short_file, debug.short_src);
    frame->file = named ? debug.source + 1 : frame->short_file;
    frame->name = debug.name;
    frame->line = debug.currentline > 0 ? debug.currentline : 0;
    return true;
}

void stn_lua_push_closure(lua_State *lua, lua_CFunction function, const char *name, int upvalues) {
#ifdef STN_LUAU
    lua_pushcclosure(lua, function, name, upvalues);
#else
    (void)name;
    lua_pushcclosure(lua, function, upvalues);
#endif
}

#ifdef STN_LUAU
static int finish_tail_call(lua_State *lua, int status) {
    (void)status;
    return lua_gettop(lua);
}
#endif

void stn_lua_push_yielding_closure(lua_State *lua, lua_CFunction function, const char *name,
                                   int upvalues) {
#ifdef STN_LUAU
    lua_pushcclosurek(lua, function, name, upvalues, finish_tail_call);
#else
    stn_lua_push_closure(lua, function, name, upvalues);
#endif
}

int stn_lua_tail_call(lua_State *lua) {
#ifdef STN_LUAU
    return luaL_callyieldable(lua, lua_gettop(lua) - 1, LUA_MULTRET);
#else
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
#endif
}

static void empty_box(void *memory) {
    stn_lua_box *box = memory;
    void *pointer = box->pointer;
    box->pointer = NULL;
    if (pointer)
        box->release(pointer);
}

#ifndef STN_LUAU
static int collect_box(lua_State *lua) {
    stn_lua_box *box = stn_lua_to_box(lua, 1);
    if (box)
        empty_box(box);
    return 0;
}
#endif

stn_lua_box *stn_lua_push_box(lua_State *lua, void (*release)(void *pointer)) {
#ifdef STN_LUAU
    stn_lua_box *box = lua_newuserdatadtor(lua, sizeof *box, empty_box);
    *box = (stn_lua_box){.release = release, .mark = box_mark};
#else
    stn_lua_box *box = lua_newuserdata(lua, sizeof *box);
    *box = (stn_lua_box){.release = release, .mark = box_mark};
    if (luaL_newmetatable(lua, box_mark)) {
        lua_pushcfunction(lua, collect_box);
        lua_setfield(lua, -2, "__gc");
    }
    lua_setmetatable(lua, -2);
#endif
    return box;
}

stn_lua_box *stn_lua_to_box(lua_State *lua, int index) {
    /* Luau counts a userdata's destructor in its size. */
    if (lua_type(lua, index) != LUA_TUSERDATA || stn_lua_length(lua, index) < sizeof(stn_lua_box))
        return NULL;
    stn_lua_box *box = lua_touserdata(lua, index);
    return box->mark == box_mark ? box : NULL;
}

int stn_lua_keep(lua_State *lua) {
#ifdef STN_LUAU
    int reference = lua_ref(lua, -1);
    lua_pop(lua, 1);
    return reference;
#else
    return luaL_ref(lua, LUA_REGISTRYINDEX);
#endif
}

void stn_lua_take(lua_State *lua, int reference) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
#ifdef STN_LUAU
    lua_unref(lua, reference);
#else
    luaL_unref(lua, LUA_REGISTRYINDEX, reference);
#endif
}

void stn_lua_push_number(lua_State *lua, double number) {
#ifdef STN_LUA_HAS_INTEGERS
    if (fabs(number) <= 0x1p32 && number == (double)(lua_Integer)number &&
        (number != 0 || !signbit(number))) {
        lua_pushinteger(lua, (lua_Integer)number);
        return;
    }
#endif
    /* LuaJIT keeps other values in the spare bits of a NaN. */
    lua_pushnumber(lua, isnan(number) ? (double)NAN : number);
}

size_t stn_lua_length(lua_State *lua, int index) {
#ifdef STN_LUA_HAS_INTEGERS
    return (size_t)lua_rawlen(lua, index);
#else
    return (size_t)lua_objlen(lua, index);
#endif
}

int stn_lua_absolute(lua_State *lua, int index) {
    return index < 0 && index > LUA_REGISTRYINDEX ? lua_gettop(lua) + 1 + index : index;
}

bool stn_lua_compile(lua_State *lua, const char *text, size_t size, const char *chunk_name) {
#ifdef STN_LUAU
    size_t bytecode_size = 0;
    char *bytecode = luau_compile(text, size, NULL, &bytecode_size);
    if (!bytecode) {
        lua_pushliteral(lua, "not enough memory");
        return false;
    }
    int status = luau_load(lua, chunk_name, bytecode, bytecode_size, 0);
    free(bytecode);
    return status == 0;
#else
    return luaL_loadbufferx(lua, text, size, chunk_name, "t") == 0;
#endif
}

void stn_lua_set_globals(lua_State *lua, int globals) {
    lua_pushvalue(lua, globals);
#ifdef STN_LUA_HAS_INTEGERS
    lua_setupvalue(lua, -2, 1);
#else
    lua_setfenv(lua, -2);
#endif
}

void stn_lua_report_memory(lua_State *lua, int kilobytes) {
    if (lua_gc(lua, LUA_GCISRUNNING, 0) == 1)
        lua_gc(lua, LUA_GCSTEP, kilobytes);
}

bool stn_lua_protect(lua_State *lua, lua_CFunction function, void *data) {
#ifdef STN_LUA_HAS_INTEGERS
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, data);
    return lua_pcall(lua, 1, 0, 0) == 0;
#else
    return lua_cpcall(lua, function, data) == 0;
#endif
}

_Noreturn void stn_lua_throw(lua_State *lua) {
    lua_error(lua);
    abort(); /* never reached, but only Luau declares that */
}
