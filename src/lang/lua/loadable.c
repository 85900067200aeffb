/* What `require` looks for in state.so. */
#include "lang/lua/binding.h"

STANCE_API int luaopen_state(lua_State *lua);

int luaopen_state(lua_State *lua) {
    stn_lua_push_module(lua, &(stance_lua_desc){0});
    return 1;
}
