/* The method `pose`, with its ground and its outside pose. */
#ifndef STN_LANG_LUA_ANIMATION_SAMPLING_H
#define STN_LANG_LUA_ANIMATION_SAMPLING_H

#include "lang/lua/animation/animation.h"

int stn_lua_sample_pose(lua_State *lua);

#endif
