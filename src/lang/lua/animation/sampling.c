#include "lang/lua/animation/sampling.h"

#include "lang/lua/animation/animator.h"
#include "lang/lua/animation/pose.h"
#include "lang/lua/animation/questions.h"

#include <math.h>

typedef struct {
    double fraction, seconds;
    stance_vec3 position;
    float yaw;
} sampling_options;

/* No Lua may run inside a sample, so the ground takes two: the first notes where the feet are, the
 * script is asked about those places, and the second gets its answers. */
typedef struct {
    int count, next;
    stance_vec3 feet[STANCE_MAX_FEET];
    stance_ground_hit hits[STANCE_MAX_FEET];
    bool found[STANCE_MAX_FEET];
} ground_survey;

static bool note_foot(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    ground_survey *survey = data;
    (void)character, (void)hit;
    if (survey->count < STANCE_MAX_FEET)
        survey->feet[survey->count++] = foot;
    return false;
}

static bool answer_foot(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    ground_survey *survey = data;
    (void)foot, (void)character;
    int index = survey->next++;
    if (index >= survey->count || !survey->found[index])
        return false;
    *hit = survey->hits[index];
    return true;
}

static void ask_for_ground(lua_State *lua, int function, ground_survey *survey) {
    for (int i = 0; i < survey->count; i++, lua_pop(lua, 2)) {
        stance_ground_hit *hit = &survey->hits[i];
        lua_pushvalue(lua, function);
        stn_lua_return_vector(lua, survey->feet[i]);
        lua_call(lua, 1, 2);
        survey->found[i] = !lua_isnil(lua, -2);
        if (!survey->found[i])
            continue;
        *hit =
            (stance_ground_hit){(float)stn_lua_number(lua, -2, "the ground's height"), {0, 1, 0}};
        if (!lua_isnil(lua, -1) && !stn_lua_to_vector(lua, -1, &hit->normal, NULL))
            stn_lua_raise(lua, "the ground's normal must be " STN_VECTOR_FORMS);
    }
}

static stn_lua_pose *check_fitting_pose(lua_State *lua, int index, const char *what) {
    stn_lua_pose *pose = stn_lua_check_pose(lua, index);
    if (pose->source != stance_animator_rig(stn_lua_check_animator(lua)))
        stn_lua_raise(lua, "\"%s\" is a pose of another model", what);
    return pose;
}

static void check_share(lua_State *lua, double share, const char *what) {
    if (!(share >= 0 && share <= 1))
        stn_lua_raise(lua, "%s must be from 0 to 1", what);
}

/* A joint's weight is also that of the joints below it, down to one that has its own. */
static const float *push_mask(lua_State *lua, const stance_rig *rig, int table) {
    const float unset = -1;
    int count = stance_rig_joint_count(rig);
    float *mask = stn_push_scratch(lua, (size_t)count, sizeof *mask);
    for (int joint = 0; joint < count; joint++)
        mask[joint] = unset;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        double weight = stn_lua_number(lua, -1, "a mask's weight");
        check_share(lua, weight, "a mask's weight");
        mask[stn_lua_joint_argument(lua, rig, -2)] = (float)weight;
    }
    for (int joint = 0; joint < count; joint++) {
        int above = joint;
        while (above >= 0 && mask[above] == unset)
            above = stance_rig_joint(rig, above).parent;
        for (int below = joint; below != above; below = stance_rig_joint(rig, below).parent)
            mask[below] = above < 0 ? 0 : mask[above];
    }
    return mask;
}

static void read_outside_pose(lua_State *lua, int table, const stn_lua_pose *into,
                              stance_outside_pose *outside) {
    static const stn_field fields[] = {{.name = "pose"},
                                       {.name = "weight"},
                                       {.name = "mask"},
                                       {STN_FIELD(stance_outside_pose, fades_out, STN_FIELD_FLAG)},
                                       {0}};
    const stn_reading reading = {.lua = lua};
    stn_read_fields(&reading, table, "\"outside\"", fields, outside);
    int given = stn_push_field(&reading, table, "pose");
    const stn_lua_pose *pose = given ? check_fitting_pose(lua, given, "outside") : NULL;
    if (!pose || pose == into)
        stn_lua_raise(lua, "\"outside\" needs a \"pose\", which is not the one that is filled");
    outside->local = pose->local;
    int mask = stn_push_table(&reading, table, "mask");
    if (mask)
        outside->mask = push_mask(lua, pose->rig, mask);
    int weight = stn_push_field(&reading, table, "weight");
    if (!weight)
        return;
    check_share(lua, stn_lua_number(lua, weight, "the weight"), "the weight");
    float *kept = stn_push_scratch(lua, 1, sizeof *kept);
    *kept = (float)lua_tonumber(lua, weight);
    outside->weights = kept;
}

static sampling_options read_sampling_options(lua_State *lua) {
    static const stn_field fields[] = {{STN_FIELD(sampling_options, fraction, STN_FIELD_NUMBER)},
                                       {.name = "into"},
                                       {.name = "ground", .kind = STN_FIELD_FUNCTION},
                                       {STN_FIELD(sampling_options, seconds, STN_FIELD_NUMBER)},
                                       {STN_FIELD(sampling_options, position, STN_FIELD_VECTOR)},
                                       {STN_FIELD(sampling_options, yaw, STN_FIELD_FLOAT)},
                                       {.name = "outside"},
                                       {0}};
    sampling_options options = {.fraction = 1};
    stn_read_options(lua, 2, "a pose", fields, &options);
    check_share(lua, options.fraction, "the fraction");
    if (!(options.seconds >= 0 && isfinite(options.seconds)))
        stn_lua_raise(lua, "\"seconds\" must be finite and not negative");
    return options;
}

static stance_placement placement_for(lua_State *lua, const sampling_options *options) {
    const stn_reading reading = {.lua = lua};
    if (stn_lua_to_animator(lua, 1) || stn_push_field(&reading, 2, "position") ||
        stn_push_field(&reading, 2, "yaw"))
        return (stance_placement){options->position, options->yaw};
    stn_lua_self self = stn_lua_check_target(lua, 1);
    return stance_target_placement(self.stage, self.target, options->fraction);
}

static void fill_pose(lua_State *lua, int index, double fraction, stance_pose buffers) {
    stn_lua_pose *pose = check_fitting_pose(lua, index, "into");
    buffers.local = pose->local;
    buffers.model = pose->model;
    buffers.morph_weights = pose->morph_weights;
    stn_lua_require(lua, stance_animator_sample(stn_lua_check_animator(lua), fraction, &buffers));
    pose->edited = false;
}

int stn_lua_sample_pose(lua_State *lua) {
    const stn_reading reading = {.lua = lua};
    lua_settop(lua, 2);
    sampling_options options = read_sampling_options(lua);
    if (!stn_push_field(&reading, 2, "into"))
        stn_lua_push_pose(lua);
    int into = lua_gettop(lua), find = stn_push_function(&reading, 2, "ground");

    ground_survey survey = {0};
    stance_placement placement = placement_for(lua, &options);
    stance_ground ground = {.find = note_foot, .data = &survey, .placements = &placement};
    if (find) {
        fill_pose(lua, into, options.fraction, (stance_pose){.ground = &ground});
        ask_for_ground(lua, find, &survey);
    }
    stn_lua_pose *pose = stn_lua_check_pose(lua, into);
    ground.find = answer_foot;
    ground.seconds = options.seconds;
    ground.footings = stn_push_field(&reading, 2, "seconds") ? &pose->footing : NULL;

    stance_outside_pose outside = {0};
    int over = stn_push_table(&reading, 2, "outside");
    if (over)
        read_outside_pose(lua, over, pose, &outside);
    fill_pose(lua, into, options.fraction,
              (stance_pose){.ground = find ? &ground : NULL, .outside = over ? &outside : NULL});
    lua_settop(lua, into);
    return 1;
}
