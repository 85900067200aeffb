/* What `require` looks for in state.so. */
#include "lang/lua/binding.h"

#ifdef STANCE_HAS_LENS
#include <stance/lens.h>
#define OPEN_LENS stance_lens_open
#else
#define OPEN_LENS NULL
#endif

STANCE_API int luaopen_state(lua_State *lua);

int luaopen_state(lua_State *lua) {
    stn_lua_push_module(lua, &(stance_lua_desc){.open_lens = OPEN_LENS});
    return 1;
}
