/* Animators as scripts see them, a target's or a lone one, and the poses that they give. */
#ifndef STN_LANG_LUA_ANIMATION_ANIMATION_H
#define STN_LANG_LUA_ANIMATION_ANIMATION_H

#include "lang/lua/define/chart.h"

/* The questions are for targets and lone animators alike. */
extern const stn_lua_function stn_lua_animator_questions[], stn_lua_steering_methods[];
extern const stn_lua_function stn_lua_animator_methods[], stn_lua_pose_methods[];

/* `chart:animator()` and `state.animator(definition)`. */
int stn_lua_make_animator(lua_State *lua);
/* NULL for any value but a lone animator. */
stance_animator *stn_lua_to_animator(lua_State *lua, int index);
/* That of the target or the lone animator at index 1. */
const stance_animator *stn_lua_check_animator(lua_State *lua);
/* The layer named at `index`, and for nil the base. */
int stn_lua_layer_argument(lua_State *lua, const stance_animator *animator, int index);

/* The method `pose`. */
int stn_lua_sample_pose(lua_State *lua);

/* Adds a marker or an ending to the table on top of the stack. */
void stn_lua_put_animation(lua_State *lua, const stance_anim_event *event, const char *clip);
/* Pushes a list of 16 numbers, row by row. */
int stn_lua_return_matrix(lua_State *lua, const stance_matrix *matrix);
/* Writes them into the table on top of the stack. */
void stn_lua_put_matrix(lua_State *lua, const stance_matrix *matrix);

static inline stance_vec3 stn_lua_matrix_position(const stance_matrix *matrix) {
    return (stance_vec3){matrix->m[0][3], matrix->m[1][3], matrix->m[2][3]};
}

#endif
