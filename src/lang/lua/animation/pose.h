/* A pose that a script holds: the buffers of one character, to read and to edit. */
#ifndef STN_LANG_LUA_ANIMATION_POSE_H
#define STN_LANG_LUA_ANIMATION_POSE_H

#include "lang/lua/animation/animation.h"
#include "lang/lua/finalizers.h"

typedef struct {
    stn_lua_spared spared;
    stn_lua *binding;
    stance_rig *rig;          /* a copy, since the pose may outlive a game's rig */
    const stance_rig *source; /* which that copy keeps from being freed */
    stance_transform *local;
    stance_matrix *model, *skinning;
    float *morph_weights;
    stance_footing footing;
    bool edited; /* `model` has yet to follow `local` */
} stn_lua_pose;

/* Pushes a pose that is still to be filled, for the animator at index 1. */
void stn_lua_push_pose(lua_State *lua);
stn_lua_pose *stn_lua_check_pose(lua_State *lua, int index);
/* The joint whose name, or number from 1, is at `index`. */
int stn_lua_joint_argument(lua_State *lua, const stance_rig *rig, int index);

#endif
