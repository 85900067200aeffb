/* Animators as scripts see them, a target's or a lone one, and the poses that they give. */
#ifndef STN_LANG_LUA_ANIMATION_ANIMATION_H
#define STN_LANG_LUA_ANIMATION_ANIMATION_H

#include "lang/lua/define/chart.h"

/* The questions are for targets and lone animators alike. */
extern const stn_lua_function stn_lua_animator_questions[], stn_lua_steering_methods[];
extern const stn_lua_function stn_lua_animator_methods[], stn_lua_pose_methods[];

static inline stance_vec3 stn_lua_matrix_position(const stance_matrix *matrix) {
    return (stance_vec3){matrix->m[0][3], matrix->m[1][3], matrix->m[2][3]};
}

#endif
