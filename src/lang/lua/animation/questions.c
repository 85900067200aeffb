#include "lang/lua/animation/questions.h"

#include "lang/lua/animation/animator.h"
#include "lang/lua/animation/sampling.h"

#include <stance/posing.h>

const stance_animator *stn_lua_check_animator(lua_State *lua) {
    const stance_animator *animator = stn_lua_to_animator(lua, 1);
    if (animator)
        return animator;
    stn_lua_self self = stn_lua_check_target(lua, 1);
    animator = stance_target_animator(self.stage, self.target);
    if (!animator)
        stn_lua_raise(lua, "this target has no animator; give its chart a \"model\" or \"clips\"");
    return animator;
}

int stn_lua_layer_argument(lua_State *lua, const stance_animator *animator, int index) {
    const char *name = stn_lua_optional_text(lua, index, "the layer");
    int layer = name ? stance_animator_find_layer(animator, name) : 0;
    if (layer < 0)
        stn_lua_raise_last(lua);
    return layer;
}

void stn_lua_put_animation(lua_State *lua, const stance_anim_event *event, const char *clip) {
    static const char *const kinds[] = {"marker", "action_finished", "action_interrupted",
                                        "action_cancelled"};
    stn_lua_put_text(lua, "kind", kinds[event->kind]);
    stn_lua_put_text(lua, "text", event->name);
    stn_lua_put_text(lua, "clip", clip);
    stn_lua_put_number(lua, "generation", (double)event->generation);
}

void stn_lua_put_matrix(lua_State *lua, const stance_matrix *matrix) {
    static const float last_row[] = {0, 0, 0, 1};
    for (int i = 0; i < 16; i++) {
        stn_lua_push_number(lua, i < 12 ? matrix->m[i / 4][i % 4] : last_row[i % 4]);
        lua_rawseti(lua, -2, i + 1);
    }
}

int stn_lua_return_matrix(lua_State *lua, const stance_matrix *matrix) {
    lua_createtable(lua, 16, 0);
    stn_lua_put_matrix(lua, matrix);
    return 1;
}

static int ask_activity(lua_State *lua) {
    stance_activity activity = stance_animator_activity(stn_lua_check_animator(lua));
    return stn_lua_return_text(lua, stance_activity_name(activity));
}

static int ask_action(lua_State *lua) {
    const stance_animator *animator = stn_lua_check_animator(lua);
    stance_action_info action =
        stance_animator_action(animator, stn_lua_layer_argument(lua, animator, 2));
    const char *clip = stance_rig_clip(stance_animator_rig(animator), action.clip).name;
    if (!action.clip)
        return stn_lua_return_text(lua, NULL);
    lua_newtable(lua);
    stn_lua_put_text(lua, "clip", clip);
    stn_lua_put_number(lua, "generation", (double)action.generation);
    stn_lua_put_number(lua, "priority", action.priority);
    stn_lua_put_flag(lua, "finished", action.finished);
    return 1;
}

static int ask_playing(lua_State *lua) {
    const stance_animator *animator = stn_lua_check_animator(lua);
    const stance_rig *rig = stance_animator_rig(animator);
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    int count = stance_animator_playing(animator, stn_lua_layer_argument(lua, animator, 2), clips,
                                        STANCE_MAX_PLAYING_CLIPS);
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count && i < STANCE_MAX_PLAYING_CLIPS; i++) {
        lua_createtable(lua, 0, 3);
        stn_lua_put_text(lua, "clip", stance_rig_clip(rig, clips[i].clip).name);
        stn_lua_put_number(lua, "time", clips[i].time);
        stn_lua_put_number(lua, "weight", clips[i].weight);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int ask_phase(lua_State *lua) {
    const stance_animator *animator = stn_lua_check_animator(lua);
    return stn_lua_return_number(
        lua, stance_animator_phase(animator, stn_lua_layer_argument(lua, animator, 2)));
}

static int ask_frame(lua_State *lua) {
    const stance_animator *animator = stn_lua_check_animator(lua);
    int frame = stance_animator_frame(animator, stn_lua_layer_argument(lua, animator, 2));
    return frame == STANCE_NO_FRAME ? stn_lua_return_text(lua, NULL)
                                    : stn_lua_return_number(lua, frame);
}

/* A target's joint is in the world, and a lone animator's in its own space. */
static stance_matrix asked_joint(lua_State *lua) {
    const stance_animator *lone = stn_lua_to_animator(lua, 1);
    stn_lua_self self = lone ? (stn_lua_self){0} : stn_lua_check_target(lua, 1);
    const char *name = stn_lua_text(lua, 2, "the joint");
    double fraction = lua_isnoneornil(lua, 3) ? 1 : stn_lua_number(lua, 3, "the fraction");
    if (!(fraction >= 0 && fraction <= 1))
        stn_lua_raise(lua, "the fraction must be from 0 to 1");
    stance_matrix matrix;
    if (!lone) {
        stn_lua_require(lua, stance_target_joint(self.stage, self.target, name, fraction, &matrix));
        return matrix;
    }
    int joint = stance_rig_find_joint(stance_animator_rig(lone), name);
    if (joint < 0)
        stn_lua_raise_last(lua);
    stn_lua_require(lua, stance_animator_sample_joints(lone, fraction, &joint, 1, &matrix));
    return matrix;
}

static int ask_joint(lua_State *lua) {
    stance_matrix matrix = asked_joint(lua);
    return stn_lua_return_vector(lua, stn_lua_matrix_position(&matrix));
}

static int ask_joint_matrix(lua_State *lua) {
    stance_matrix matrix = asked_joint(lua);
    return stn_lua_return_matrix(lua, &matrix);
}

const stn_lua_function stn_lua_animator_questions[] = {{"activity", ask_activity},
                                                       {"action", ask_action},
                                                       {"playing", ask_playing},
                                                       {"phase", ask_phase},
                                                       {"frame", ask_frame},
                                                       {"joint", ask_joint},
                                                       {"joint_matrix", ask_joint_matrix},
                                                       {"pose", stn_lua_sample_pose},
                                                       {0}};
