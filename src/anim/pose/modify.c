#include "anim/pose/modify.h"

#include "anim/pose/feet.h"
#include "base/assert.h"

#include <string.h>

void stn_branch_of_goals(const stn_recipe *recipe, bool with_feet, stn_branch *branch) {
    branch->count = 0;
    for (uint32_t i = 0; recipe->extras && i < recipe->extras->goal_count; i++) {
        const stn_goal *goal = &recipe->extras->goals[i];
        if (with_feet || goal->kind != STN_GOAL_FOOT)
            (void)stn_branch_add(recipe->rig, branch, goal->joint); /* stn_goals_fit made sure */
    }
}

void stn_find_joint_path(const stn_modified *modified, int joint, stn_joint_path *path) {
    const stance_rig *rig = modified->recipes->rig;
    path->count = 0;
    for (int above = joint; above >= 0; above = rig->joints[above].parent)
        path->count++;
    STN_ASSERT(path->count <= STN_PART_JOINTS);
    for (int at = path->count - 1; at >= 0; at--, joint = rig->joints[joint].parent) {
        path->slots[at] =
            (uint8_t)(modified->branch ? stn_branch_find(modified->branch, joint) : joint);
        bool is_still = modified->shifts && !modified->shifts[joint];
        path->still[at] = is_still ? rig->rest[STANCE_TRACK_TRANSLATION][joint].v : NULL;
    }
}

stn_ik_chain stn_path_chain(const stn_modified *modified, const stn_joint_path *path, int first,
                            int end) {
    size_t stride = modified->count > 1 ? sizeof *modified->poses / sizeof(float) : 0;
    return (stn_ik_chain){modified->poses, stride, path->slots + first, path->still + first,
                          end - first};
}

void stn_locate_path(const stn_modified *modified, const stn_joint_path *path, int first, int end,
                     const stance_matrix *above, stance_matrix *out) {
    for (int lane = 0; !above && lane < STN_WIDEST_VECTOR; lane++)
        out[lane] = (stance_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    stn_ik_chain chain = stn_path_chain(modified, path, first, end);
    modified->recipes->kernel->locate(&chain, above ? above : out, out);
}

stn_goal_place stn_goal_place_at(const stn_goal *goal, double back) {
    stn_quad now, before;
    memcpy(&now, &goal->now, sizeof now);
    memcpy(&before, &goal->before, sizeof before);
    now = stn_quad_toward(now, before, (float)back);
    return (stn_goal_place){{now.v[0], now.v[1], now.v[2]}, now.v[3]};
}

/* False when no lane has any weight. */
static bool gather_ik_goals(const stn_goal_group *group, uint32_t index, stn_ik_goal *goals) {
    bool any = false;
    for (int lane = 0; lane < group->all->count; lane++) {
        goals[lane] = (stn_ik_goal){0};
        if (!(group->lanes >> lane & 1))
            continue;
        const stn_recipe *recipe = &group->all->recipes[lane];
        const stn_goal *goal = &recipe->extras->goals[index];
        stn_goal_place place = stn_goal_place_at(goal, recipe->back);
        goals[lane].point = (stn_quad){{place.point.x, place.point.y, place.point.z, place.weight}};
        goals[lane].options =
            goal->kind == STN_GOAL_LOOK
                ? (stn_quad){{goal->limits[0], goal->limits[1], 0, 0}}
                : (stn_quad){{goal->pole.x, goal->pole.y, goal->pole.z, goal->limits[0]}};
        any |= place.weight > 0;
    }
    stn_fill_idle_lanes(group, goals);
    return any;
}

static void solve_group_goal(const stn_goal_group *group, uint32_t index) {
    const stn_modified *all = group->all;
    const stn_goal *goal = &group->model->goals[index];
    stn_ik_goal goals[STN_WIDEST_VECTOR];
    if (!gather_ik_goals(group, index, goals))
        return;
    stn_joint_path path;
    stn_find_joint_path(all, goal->joint, &path);
    bool looks = goal->kind == STN_GOAL_LOOK;
    int first = path.count - (looks ? goal->chain : goal->to_upper + 1);
    stance_matrix frames[STN_WIDEST_VECTOR];
    stn_locate_path(all, &path, 0, looks ? first : first + 1, NULL, frames);
    stn_ik_chain chain = stn_path_chain(all, &path, first, path.count);
    if (looks)
        all->recipes->kernel->aim(&chain, frames, goal->rest, goals);
    else
        all->recipes->kernel->bend(&chain, goal->to_upper - goal->to_middle, frames, goal->rest,
                                   goals, false);
}

static bool have_same_goals(const stn_anim_extras *a, const stn_anim_extras *b) {
    bool same = a->goal_count == b->goal_count && a->pelvis == b->pelvis;
    for (uint32_t i = 0; same && i < a->goal_count; i++)
        same = stn_goal_key(&a->goals[i]) == stn_goal_key(&b->goals[i]) &&
               a->goals[i].chain == b->goals[i].chain;
    return same;
}

static void solve_goal_group(const stn_goal_group *group) {
    uint32_t feet = 0;
    while (feet < group->model->goal_count && group->model->goals[feet].kind == STN_GOAL_FOOT)
        feet++;
    if (feet > 0 && group->all->ground)
        stn_plant_group_feet(group, (int)feet);
    for (uint32_t index = feet; index < group->model->goal_count; index++)
        solve_group_goal(group, index);
}

void stn_modify(const stn_modified *modified) {
    const stn_recipe *recipes = modified->recipes;
    int width = recipes->kernel->width > 0 ? recipes->kernel->width : 1;
    STN_ASSERT(modified->count == 1 || modified->count == width);
    unsigned done = 0;
    for (int first = 0; first < modified->count; first++) {
        if ((done >> first & 1) || !stn_recipe_has_goals(&recipes[first]))
            continue;
        stn_goal_group group = {modified, recipes[first].extras, 1U << first, width};
        for (int lane = first + 1; lane < modified->count; lane++)
            if (recipes[lane].extras && have_same_goals(group.model, recipes[lane].extras))
                group.lanes |= 1U << lane;
        solve_goal_group(&group);
        done |= group.lanes;
    }
}
