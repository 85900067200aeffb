/* Cues, as a definition or a method describes them. */
#ifndef STN_LANG_LUA_DEFINE_CUES_H
#define STN_LANG_LUA_DEFINE_CUES_H

#include "lang/lua/define/chart.h"

/* The cues among the fields of a state or a transition, in pushed memory. */
stance_statements stn_lua_read_cues(stn_lua_author *author, int table, stance_state_id scope);

/* Descriptions that both definitions and methods take. They may push memory. */
void stn_lua_read_play(const stn_reading *reading, int table, stance_play *play);
void stn_lua_read_tween(const stn_reading *reading, int table, stance_tween *tween);
void stn_lua_read_motion(const stn_reading *reading, int table, stance_motion *motion);
void stn_lua_read_turn(const stn_reading *reading, int table, stance_turn *turn);
void stn_lua_read_knockback(const stn_reading *reading, int table, stance_knockback *shove);
/* A target, or an expression for one. */
void stn_lua_read_other_target(lua_State *lua, int index, stance_target *target,
                               const char **expression);
void stn_lua_read_gait(const stn_reading *reading, int table, stance_gait *gait);

#endif
