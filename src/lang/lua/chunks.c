#include "lang/lua/chunks.h"

#include "base/assert.h"

void stn_lua_run_chunk(lua_State *lua, const char *name, int arguments) {
    const stn_lua_chunk *chunk = stn_lua_chunks;
    while (strcmp(chunk->name, name) != 0) {
        chunk++;
        STN_ASSERT(chunk->name);
    }
    const char *text = (const char *)chunk->text;
    if (!stn_lua_compile(lua, text, strlen(text), "=" STN_LUA_OWN_CHUNK))
        stn_lua_throw(lua);
    lua_insert(lua, -1 - arguments);
    lua_call(lua, arguments, 1);
}
