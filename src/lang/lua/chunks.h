/* The Lua files of loader/ and luau/, which CMake builds into the library. */
#ifndef STN_LANG_LUA_CHUNKS_H
#define STN_LANG_LUA_CHUNKS_H

#include "lang/lua/runtime.h"

typedef struct {
    const char *name; /* its file's, with no folder or ending */
    const unsigned char *text;
} stn_lua_chunk;

/* Ends with a null name. */
extern const stn_lua_chunk stn_lua_chunks[];

/* Takes its arguments from the stack, and leaves its result. */
void stn_lua_run_chunk(lua_State *lua, const char *name, int arguments);

#endif
