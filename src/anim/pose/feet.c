#include "anim/pose/feet.h"

#include "base/maths.h"

/* A character in the world. */
typedef struct {
    size_t index;
    stance_vec3 position;
    float sine, cosine;
} standing_place;

/* The ground under one foot: its height over the character's, and its slope along x and z. */
typedef struct {
    float height, slope[2];
} foot_ground;

static float float_between(float value, float least, float most) {
    value = value < most ? value : most;
    return value > least ? value : least;
}

static standing_place find_standing_place(const stance_ground *ground, size_t index) {
    if (!ground->placements)
        return (standing_place){.index = index, .cosine = 1};
    const stance_placement *placement = &ground->placements[index];
    return (standing_place){index, placement->position, (float)stn_sin(placement->yaw),
                            (float)stn_cos(placement->yaw)};
}

/* Ground that is out of reach is given up bit by bit, as at the edge of a drop. */
static foot_ground ask_for_ground(const stance_ground *ground, const standing_place *place,
                                  stn_quad ankle, float max_step) {
    const float steepest = 1; /* 45 degrees */
    stance_vec3 at = {place->position.x + (ankle.v[0] * place->cosine + ankle.v[2] * place->sine),
                      place->position.y + ankle.v[1],
                      place->position.z + (ankle.v[2] * place->cosine - ankle.v[0] * place->sine)};
    stance_ground_hit hit = {place->position.y, {0, 1, 0}};
    if (!ground->find(at, place->index, &hit, ground->data))
        return (foot_ground){0};
    float height = hit.height - place->position.y;
    float run = hit.normal.y > 1e-6F ? 1 / hit.normal.y : 0;
    float x = hit.normal.x * run, z = hit.normal.z * run;
    float squared = x * x + z * z;
    if (!(fabsf(height) < 2 * max_step && squared < 1e30F))
        return (foot_ground){0};
    float trust = fabsf(height) > max_step ? 2 - fabsf(height) / max_step : 1;
    float tilt = squared > steepest ? trust * sqrtf(steepest / squared) : trust;
    return (foot_ground){float_between(height, -max_step, max_step) * trust, {x * tilt, z * tilt}};
}

static float follow_within(float *kept, float wanted, float most) {
    *kept = fabsf(wanted - *kept) > most ? *kept + copysignf(most, wanted - *kept) : wanted;
    return *kept;
}

/* Slopes pass through unchanged. Only a step is quicker than these speeds. */
static foot_ground smooth_ground(const stance_ground *ground, const standing_place *place, int foot,
                                 foot_ground found, float max_step) {
    const float steps_a_second = 6, slopes_a_second = 8;
    stance_footing *footing = &ground->footings[place->index];
    float *kept = footing->feet[foot];
    bool is_known = footing->known >> foot & 1;
    float seconds = is_known && fabsf(kept[0] - place->position.y - found.height) < 2 * max_step
                        ? (float)stn_kept_between(ground->seconds, 0, 1e3)
                        : 1e6F;
    footing->known |= 1U << foot;
    found.height = follow_within(&kept[0], place->position.y + found.height,
                                 steps_a_second * max_step * seconds) -
                   place->position.y;
    for (int axis = 0; axis < 2; axis++)
        found.slope[axis] =
            follow_within(&kept[1 + axis], found.slope[axis], slopes_a_second * seconds);
    return found;
}

/* Returns how far the ankle rises, which the goal's point does not yet include. */
static float plan_foot(const stance_ground *ground, const standing_place *place, int foot,
                       const stn_goal *goal, float weight, stn_quad ankle, stn_ik_goal *out) {
    float ankle_height = goal->rest[1].v[0], leg = goal->rest[1].v[1];
    float max_step = goal->limits[0] > 0 ? goal->limits[0] : 0.5F * leg;
    foot_ground under = ask_for_ground(ground, place, ankle, max_step);
    if (ground->footings)
        under = smooth_ground(ground, place, foot, under, max_step);
    /* A foot in the air is not turned. */
    float lift = (ankle.v[1] - ankle_height) / (0.15F * leg + 1e-9F);
    float tilt = weight * float_between(1.25F - lift, 0, 1);
    float x = (under.slope[0] * place->cosine - under.slope[1] * place->sine) * tilt;
    float z = (under.slope[0] * place->sine + under.slope[1] * place->cosine) * tilt;
    *out = (stn_ik_goal){{{ankle.v[0], ankle.v[1], ankle.v[2], weight}}, {{x, 1, z, 0}}};
    /* On a slope, an ankle that is as far from the ground as ever is higher above it. */
    return under.height * weight + ankle_height * (sqrtf(1 + (x * x + z * z)) - 1);
}

/* What is known of the legs in every lane. */
typedef struct {
    int count, pelvis_slot;
    stance_matrix above_pelvis[STN_WIDEST_VECTOR];
    struct {
        stn_joint_path path;
        stance_matrix thighs[STN_WIDEST_VECTOR], ankles[STN_WIDEST_VECTOR];
        stn_ik_goal goals[STN_WIDEST_VECTOR];
    } legs[STANCE_MAX_FEET];
} planted_legs;

static void locate_legs(const stn_goal_group *group, planted_legs *legs) {
    const stn_modified *all = group->all;
    stn_joint_path *path = &legs->legs[0].path;
    stn_find_joint_path(all, group->model->pelvis, path);
    int below = path->count;
    legs->pelvis_slot = path->slots[below - 1];
    stance_matrix pelvis[STN_WIDEST_VECTOR];
    stn_locate_path(all, path, 0, below - 1, NULL, legs->above_pelvis);
    stn_locate_path(all, path, below - 1, below, legs->above_pelvis, pelvis);
    for (int foot = 0; foot < legs->count; foot++) {
        path = &legs->legs[foot].path;
        stn_find_joint_path(all, group->model->goals[foot].joint, path);
        int under_thigh = path->count - group->model->goals[foot].to_upper;
        stn_locate_path(all, path, below, under_thigh, pelvis, legs->legs[foot].thighs);
        stn_locate_path(all, path, under_thigh, path->count, legs->legs[foot].thighs,
                        legs->legs[foot].ankles);
    }
}

/* The pelvis goes with the lowest foot. The goals are then given as if it had stayed. */
static void plan_character_feet(const stn_modified *all, int lane, planted_legs *legs) {
    const stn_recipe *recipe = &all->recipes[lane];
    standing_place place = find_standing_place(all->ground, all->first + (size_t)lane);
    float rises[STANCE_MAX_FEET], lowest = 0;
    for (int foot = 0; foot < legs->count; foot++) {
        const stn_goal *goal = &recipe->extras->goals[foot];
        float weight = stn_goal_place_at(goal, recipe->back).weight;
        rises[foot] = weight > 0 ? plan_foot(all->ground, &place, foot, goal, weight,
                                             stn_matrix_position(&legs->legs[foot].ankles[lane]),
                                             &legs->legs[foot].goals[lane])
                                 : 0;
        lowest = foot == 0 || rises[foot] < lowest ? rises[foot] : lowest;
    }
    for (int foot = 0; foot < legs->count; foot++)
        legs->legs[foot].goals[lane].point.v[1] += rises[foot] - lowest;
    stn_quad shift = stn_matrix_solve(&legs->above_pelvis[lane], (stn_quad){{0, lowest, 0, 0}});
    stn_quad *pelvis = &all->poses[lane].channels[STANCE_TRACK_TRANSLATION][legs->pelvis_slot];
    if (lowest != 0 && isfinite(stn_quad_dot(shift, shift)))
        *pelvis = stn_quad_weigh(*pelvis, 1, shift, 1);
}

void stn_plant_group_feet(const stn_goal_group *group, int count) {
    const stn_modified *all = group->all;
    planted_legs legs;
    legs.count = count;
    locate_legs(group, &legs);
    for (int lane = 0; lane < all->count; lane++) {
        for (int foot = 0; foot < count; foot++)
            legs.legs[foot].goals[lane] = (stn_ik_goal){0};
        if (group->lanes >> lane & 1)
            plan_character_feet(all, lane, &legs);
    }
    for (int foot = 0; foot < count; foot++) {
        const stn_joint_path *path = &legs.legs[foot].path;
        const stn_goal *goal = &group->model->goals[foot];
        stn_ik_chain chain =
            stn_path_chain(all, path, path->count - goal->to_upper - 1, path->count);
        stn_fill_idle_lanes(group, legs.legs[foot].goals);
        all->recipes->kernel->bend(&chain, goal->to_upper - goal->to_middle, legs.legs[foot].thighs,
                                   goal->rest, legs.legs[foot].goals, true);
    }
}
