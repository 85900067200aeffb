/* The methods that only a stage's targets have: place, input, contact, cues and the animator. */
#ifndef STN_LANG_LUA_TARGET_H
#define STN_LANG_LUA_TARGET_H

#include "lang/lua/methods.h"

/* The arguments of the method `play`. */
stance_play stn_lua_play_argument(lua_State *lua);

#endif
