/* A lone animator, made from what a chart says of its targets, and the methods that change it. */
#ifndef STN_LANG_LUA_ANIMATION_ANIMATOR_H
#define STN_LANG_LUA_ANIMATION_ANIMATOR_H

#include "lang/lua/animation/animation.h"

/* `chart:animator()` and `state.animator(definition)`. */
int stn_lua_make_animator(lua_State *lua);
/* NULL for any value but a lone animator. */
stance_animator *stn_lua_to_animator(lua_State *lua, int index);

#endif
