/* What a script can ask of any animator. */
#ifndef STN_LANG_LUA_ANIMATION_QUESTIONS_H
#define STN_LANG_LUA_ANIMATION_QUESTIONS_H

#include "lang/lua/animation/animation.h"

/* That of the target or the lone animator at index 1. */
const stance_animator *stn_lua_check_animator(lua_State *lua);
/* The layer named at `index`, and for nil the base. */
int stn_lua_layer_argument(lua_State *lua, const stance_animator *animator, int index);

/* Adds a marker or an ending to the table on top of the stack. */
void stn_lua_put_animation(lua_State *lua, const stance_anim_event *event, const char *clip);
/* Pushes a list of 16 numbers, row by row. */
int stn_lua_return_matrix(lua_State *lua, const stance_matrix *matrix);
/* Writes them into the table on top of the stack. */
void stn_lua_put_matrix(lua_State *lua, const stance_matrix *matrix);

#endif
