#include "lang/lua/animation/pose.h"

#include "lang/lua/animation/questions.h"
#include "lang/lua/module.h"

#include <math.h>

static void release_pose(void *record) {
    stn_lua_pose *pose = record;
    stn_lua *binding = pose->binding;
    if (stn_lua_spare(binding, &pose->spared, release_pose))
        return;
    void *blocks[] = {pose->local, pose->model, pose->skinning, pose->morph_weights, pose};
    stance_rig_destroy(pose->rig);
    for (size_t i = 0; i < STN_COUNT(blocks); i++)
        stn_release(&binding->desc.allocator, blocks[i]);
    stn_lua_release(binding);
}

static size_t largest_skin(const stance_rig *rig) {
    int most = 0;
    for (int skin = 0; skin < stance_rig_skin_count(rig); skin++)
        if (stance_rig_skin(rig, skin).joint_count > most)
            most = stance_rig_skin(rig, skin).joint_count;
    return (size_t)most;
}

void stn_lua_push_pose(lua_State *lua) {
    stn_lua *binding = stn_lua_of(lua);
    const stance_allocator *allocator = &binding->desc.allocator;
    stn_lua_box *box = stn_lua_push_object(lua, binding, STN_LUA_POSE_CLASS, release_pose);
    const stance_rig *rig = stance_animator_rig(stn_lua_check_animator(lua));
    size_t joints = (size_t)stance_rig_joint_count(rig);
    if (joints == 0)
        stn_lua_raise(lua, "there are no joints to pose; give the chart a \"model\"");
    stn_lua_pose *pose = stn_allocate(allocator, 1, sizeof *pose);
    if (!pose)
        stn_lua_raise_last(lua);
    *pose = (stn_lua_pose){
        .binding = binding,
        .rig = stance_rig_copy(rig),
        .source = rig,
        .local = stn_allocate(allocator, joints, sizeof *pose->local),
        .model = stn_allocate(allocator, joints, sizeof *pose->model),
        .skinning = stn_allocate(allocator, largest_skin(rig), sizeof *pose->skinning),
        .morph_weights =
            stn_allocate(allocator, (size_t)stance_rig_morph_count(rig), sizeof(float))};
    binding->references++;
    box->pointer = pose;
    if (!pose->rig || !pose->local || !pose->model || !pose->skinning || !pose->morph_weights)
        stn_lua_raise(lua, "out of memory");
}

stn_lua_pose *stn_lua_check_pose(lua_State *lua, int index) {
    stn_lua_pose *pose = stn_lua_to_record(lua, index, release_pose);
    if (!pose)
        stn_lua_raise(lua, "expected a pose, not %s%s", stn_lua_type_name(lua, index),
                      index == 1 ? "; call its methods with ':'" : "");
    return pose;
}

int stn_lua_joint_argument(lua_State *lua, const stance_rig *rig, int index) {
    if (lua_type(lua, index) == LUA_TNUMBER)
        return (int)stn_lua_whole(lua, index, "a joint's number", 1, stance_rig_joint_count(rig)) -
               1;
    int joint = stance_rig_find_joint(rig, stn_lua_text(lua, index, "the joint"));
    if (joint < 0)
        stn_lua_raise_last(lua);
    return joint;
}

static int pose_joints(lua_State *lua) {
    const stance_rig *rig = stn_lua_check_pose(lua, 1)->rig;
    lua_createtable(lua, stance_rig_joint_count(rig), 0);
    for (int i = 0; i < stance_rig_joint_count(rig); i++) {
        stance_joint_info joint = stance_rig_joint(rig, i);
        lua_createtable(lua, 0, 2);
        lua_pushstring(lua, joint.name);
        lua_setfield(lua, -2, "name");
        if (joint.parent >= 0)
            stn_lua_put_number(lua, "parent", joint.parent + 1);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

/* ---- Local transforms ---- */

static int pose_get(lua_State *lua) {
    const stn_lua_pose *pose = stn_lua_check_pose(lua, 1);
    stance_transform local = pose->local[stn_lua_joint_argument(lua, pose->rig, 2)];
    lua_createtable(lua, 0, 3);
    stn_lua_return_vector(lua, local.translation);
    lua_setfield(lua, -2, "translation");
    stn_lua_return_vector(lua, local.scale);
    lua_setfield(lua, -2, "scale");
    lua_createtable(lua, 0, 4);
    stn_lua_put_number(lua, "x", local.rotation.x);
    stn_lua_put_number(lua, "y", local.rotation.y);
    stn_lua_put_number(lua, "z", local.rotation.z);
    stn_lua_put_number(lua, "w", local.rotation.w);
    lua_setfield(lua, -2, "rotation");
    return 1;
}

static float finite_item(lua_State *lua, int list, int number, const char *what) {
    lua_rawgeti(lua, list, number);
    double value = stn_lua_number(lua, -1, what);
    lua_pop(lua, 1);
    if (!(fabs(value) <= 1e30))
        stn_lua_raise(lua, "%s must be finite", what);
    return (float)value;
}

static stance_quat read_rotation(lua_State *lua, int table) {
    static const stn_field fields[] = {{STN_FIELD(stance_quat, x, STN_FIELD_FLOAT)},
                                       {STN_FIELD(stance_quat, y, STN_FIELD_FLOAT)},
                                       {STN_FIELD(stance_quat, z, STN_FIELD_FLOAT)},
                                       {STN_FIELD(stance_quat, w, STN_FIELD_FLOAT)},
                                       {0}};
    stance_quat rotation = {0};
    float *parts[] = {&rotation.x, &rotation.y, &rotation.z, &rotation.w};
    bool is_list = stn_lua_length(lua, table) > 0;
    for (int i = 0; is_list && i < 4; i++)
        *parts[i] = finite_item(lua, table, i + 1, "each of a rotation's four parts");
    if (!is_list)
        stn_read_options(lua, table, "a rotation", fields, &rotation);
    float size = 0;
    for (int i = 0; i < 4; i++)
        size += *parts[i] * *parts[i];
    if (!isnormal(size))
        stn_lua_raise(lua, "a rotation is a quaternion {x, y, z, w}, finite and not all zero");
    return rotation;
}

static bool is_finite_point(stance_vec3 point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static int pose_set(lua_State *lua) {
    static const stn_field fields[] = {{STN_FIELD(stance_transform, translation, STN_FIELD_VECTOR)},
                                       {.name = "rotation"},
                                       {STN_FIELD(stance_transform, scale, STN_FIELD_VECTOR)},
                                       {0}};
    stn_lua_pose *pose = stn_lua_check_pose(lua, 1);
    int joint = stn_lua_joint_argument(lua, pose->rig, 2);
    stance_transform local = pose->local[joint];
    lua_settop(lua, 3);
    stn_read_options(lua, 3, "a transform", fields, &local);
    int rotation = stn_push_table(&(stn_reading){.lua = lua}, 3, "rotation");
    if (rotation)
        local.rotation = read_rotation(lua, rotation);
    if (!is_finite_point(local.translation) || !is_finite_point(local.scale))
        stn_lua_raise(lua, "a translation and a scale must be finite");
    pose->local[joint] = local;
    pose->edited = true;
    return 0;
}

/* ---- Matrices ---- */

static const stance_matrix *model_of_joint(lua_State *lua) {
    stn_lua_pose *pose = stn_lua_check_pose(lua, 1);
    int joint = stn_lua_joint_argument(lua, pose->rig, 2);
    stance_pose buffers = {.local = pose->local, .model = pose->model};
    if (pose->edited)
        stn_lua_require(lua, stance_pose_from_local(pose->rig, &buffers, 1));
    pose->edited = false;
    return &pose->model[joint];
}

static int pose_position(lua_State *lua) {
    return stn_lua_return_vector(lua, stn_lua_matrix_position(model_of_joint(lua)));
}

static int pose_matrix(lua_State *lua) {
    return stn_lua_return_matrix(lua, model_of_joint(lua));
}

/* A list that is given is filled again, so that a frame leaves no garbage. */
static int pose_skinning(lua_State *lua) {
    const stn_lua_pose *pose = stn_lua_check_pose(lua, 1);
    int skins = stance_rig_skin_count(pose->rig);
    lua_settop(lua, 3);
    if (skins == 0)
        stn_lua_raise(lua, "this model has no skin");
    int skin = lua_isnil(lua, 2) ? 0 : (int)stn_lua_whole(lua, 2, "the skin", 1, skins) - 1;
    int count = stance_rig_skin(pose->rig, skin).joint_count;
    if (lua_isnil(lua, 3))
        lua_createtable(lua, count, 0);
    else if (!lua_istable(lua, 3))
        stn_lua_raise(lua, "the list to fill must be a table, not %s", stn_lua_type_name(lua, 3));
    stance_pose buffers = {.local = pose->local, .skinning = pose->skinning, .skin = skin};
    stn_lua_require(lua, stance_pose_from_local(pose->rig, &buffers, 1));
    for (int i = 0, list = lua_gettop(lua); i < count; i++, lua_settop(lua, list)) {
        lua_rawgeti(lua, list, i + 1);
        if (!lua_istable(lua, -1))
            lua_createtable(lua, 16, 0);
        stn_lua_put_matrix(lua, &pose->skinning[i]);
        lua_rawseti(lua, list, i + 1);
    }
    return 1;
}

static int pose_set_matrices(lua_State *lua) {
    stn_lua_pose *pose = stn_lua_check_pose(lua, 1);
    int count = stance_rig_joint_count(pose->rig);
    if (!lua_istable(lua, 2) || stn_lua_length(lua, 2) != (size_t)count)
        stn_lua_raise(lua, "this takes a list of %d matrices, one for each joint", count);
    stance_matrix *model = stn_push_scratch(lua, (size_t)count, sizeof *model);
    for (int joint = 0; joint < count; joint++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 2, joint + 1);
        if (!lua_istable(lua, -1) || stn_lua_length(lua, -1) != 16)
            stn_lua_raise(lua, "matrix %d must be a list of 16 numbers, row by row", joint + 1);
        for (int i = 0; i < 12; i++)
            model[joint].m[i / 4][i % 4] = finite_item(lua, -1, i + 1, "each item of a matrix");
    }
    pose->edited = true;
    stn_lua_require(lua, stance_pose_to_local(pose->rig, model, pose->local));
    return 0;
}

static int pose_morph_weights(lua_State *lua) {
    const stn_lua_pose *pose = stn_lua_check_pose(lua, 1);
    stance_joint_info joint =
        stance_rig_joint(pose->rig, stn_lua_joint_argument(lua, pose->rig, 2));
    lua_createtable(lua, joint.morph_count, 0);
    for (int i = 0; i < joint.morph_count; i++) {
        stn_lua_push_number(lua, pose->morph_weights[joint.first_morph + i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

const stn_lua_function stn_lua_pose_methods[] = {{"joints", pose_joints},
                                                 {"get", pose_get},
                                                 {"set", pose_set},
                                                 {"position", pose_position},
                                                 {"matrix", pose_matrix},
                                                 {"skinning", pose_skinning},
                                                 {"set_matrices", pose_set_matrices},
                                                 {"morph_weights", pose_morph_weights},
                                                 {0}};
