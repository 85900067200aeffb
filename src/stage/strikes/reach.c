#include "stage/strikes/reach.h"

#include "anim/rig/clip_sample.h"
#include "stage/cues/defaults.h"
#include "stage/cues/rig_binding.h"

/* The slack is for keys that fall between the samples, and for blends that overshoot. */
#define REACH_SLACK 1.04
enum { REACH_SAMPLES_A_SECOND = 30, REACH_MOST_SAMPLES = 300, REACH_DEEPEST_ANCHOR = 8 };

static int samples_of_clip(const stn_clip *clip) {
    double wanted = fmax(clip->length * REACH_SAMPLES_A_SECOND, clip->key_count);
    return clip->parts ? (int)fmin(wanted + 2, REACH_MOST_SAMPLES) : 1;
}

static stn_quad reach_sample(const stance_rig *rig, int clip, int sample, int joint,
                             stance_track_kind kind) {
    int last = samples_of_clip(&rig->clips[clip]) - 1;
    double time = last > 0 ? rig->clips[clip].length * sample / last : 0;
    return stn_clip_sample_joint(rig, &rig->clips[clip], time, joint, kind);
}

static stn_vector quad_as_vector(stn_quad quad) {
    return (stn_vector){quad.v[0], quad.v[1], quad.v[2]};
}

/* What all of a rig's clips do to a joint. */
typedef struct {
    double length, scale; /* the largest */
    bool is_steady;       /* it neither turns nor changes its scale */
} joint_habits;

static joint_habits habits_of_joint(const stance_rig *rig, int joint) {
    const double noise = 1e-4;
    joint_habits habits = {.is_steady = true};
    for (int clip = 0; clip <= (rig->moves[joint] ? rig->clip_count : 0); clip++) {
        for (int i = 0, count = samples_of_clip(&rig->clips[clip]); i < count; i++) {
            stn_quad scale = reach_sample(rig, clip, i, joint, STANCE_TRACK_SCALE), turn = {0};
            if (clip == 0 || rig->shifts[joint])
                habits.length =
                    fmax(habits.length, stn_vector_length(quad_as_vector(reach_sample(
                                            rig, clip, i, joint, STANCE_TRACK_TRANSLATION))));
            if (habits.is_steady)
                turn = reach_sample(rig, clip, i, joint, STANCE_TRACK_ROTATION);
            for (size_t axis = 0; axis < 3; axis++) {
                double rest_scale = rig->rest[STANCE_TRACK_SCALE][joint].v[axis];
                habits.scale = fmax(habits.scale, fabs((double)scale.v[axis]));
                habits.is_steady &= fabs(scale.v[axis] - rest_scale) <= noise * fabs(rest_scale) &&
                                    fabs((double)turn.v[axis] -
                                         rig->rest[STANCE_TRACK_ROTATION][joint].v[axis]) <= noise;
            }
        }
    }
    return habits;
}

static bool joint_is_under(const stance_rig *rig, int joint, int ancestor) {
    while (joint >= 0 && joint != ancestor)
        joint = rig->joints[joint].parent;
    return joint == ancestor;
}

/* The ends of a chart's hurtboxes, one at a time. Starts as all zero but for the first two. */
typedef struct {
    const stn_chart_cues *cues;
    const stn_rig_binding *binding;
    uint32_t next;
    int joint;
    stn_vector offset;
    double radius;
} hurtbox_ends;

static bool next_hurtbox_end(hurtbox_ends *ends) {
    while (ends->next < 2 * ends->cues->cue_count) {
        const stn_cue *cue = ends->cues->cues[ends->next / 2];
        uint32_t end = ends->next++ % 2;
        if (!stn_cue_is_box(cue, STANCE_HURTBOX))
            continue;
        int joints[2];
        stn_box_joints(ends->binding, cue, joints);
        const double *offset = &cue->plan.numbers[end ? STN_BOX_END_OFFSET : STN_BOX_OFFSET];
        ends->joint = joints[end];
        ends->offset = (stn_vector){offset[0], offset[1], offset[2]};
        ends->radius = cue->plan.numbers[STN_BOX_RADIUS];
        return true;
    }
    return false;
}

/* The child of `parent` that every jointed end is under, or -1. */
static int common_child(hurtbox_ends ends, int parent) {
    const stance_rig *rig = ends.binding->setup->rig;
    int child = -1;
    while (next_hurtbox_end(&ends)) {
        if (ends.joint < 0)
            continue;
        if (ends.joint == parent || (child >= 0 && !joint_is_under(rig, ends.joint, child)))
            return -1;
        for (int joint = ends.joint; joint != parent; joint = rig->joints[joint].parent)
            child = joint;
    }
    return child;
}

/* -1 for the model's origin. */
static int find_anchor(hurtbox_ends ends) {
    int anchor = -1;
    for (int depth = 0; depth < REACH_DEEPEST_ANCHOR; depth++) {
        int child = common_child(ends, anchor);
        if (child < 0 ||
            (anchor >= 0 && !habits_of_joint(ends.binding->setup->rig, anchor).is_steady))
            break;
        anchor = child;
    }
    return anchor;
}

static stn_vector anchor_position(const stance_rig *rig, int anchor, int clip, int sample) {
    stance_matrix at = {0};
    for (int joint = anchor; joint >= 0; joint = rig->joints[joint].parent) {
        stn_quad shift = reach_sample(rig, clip, sample, joint, STANCE_TRACK_TRANSLATION);
        stance_matrix local = stn_matrix_compose(shift, rig->rest[STANCE_TRACK_ROTATION][joint],
                                                 &rig->rest[STANCE_TRACK_SCALE][joint]);
        at = stn_matrix_product(&local, &at);
    }
    return (stn_vector){at.m[0][3], at.m[1][3], at.m[2][3]};
}

/* `habits` has room for each joint, and is filled in as they are needed. */
static double length_below_anchor(const stance_rig *rig, int anchor, int joint,
                                  joint_habits *habits) {
    double length = 0;
    for (bool is_below = true; joint >= 0; joint = rig->joints[joint].parent) {
        if (habits[joint].scale == 0)
            habits[joint] = habits_of_joint(rig, joint);
        is_below &= joint != anchor;
        length = length * habits[joint].scale + (is_below ? habits[joint].length : 0);
    }
    return length;
}

static void measure_strays(const stance_rig *rig, int anchor, stn_hurt_bounds *bounds) {
    stn_vector centre = {.y = bounds->from_anchor.height};
    for (int clip = 0; clip <= rig->clip_count; clip++) {
        double stray = 0;
        for (int i = 0, count = samples_of_clip(&rig->clips[clip]); i < count; i++)
            stray = fmax(stray, stn_vector_length(stn_vector_minus(
                                    anchor_position(rig, anchor, clip, i), centre)));
        bounds->strays[clip] = (float)stn_clamp_to_float(stray * REACH_SLACK);
    }
}

static bool measure_hurt_bounds(stn_group *group, stn_rig_binding *binding) {
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    const stance_rig *rig = binding->setup->rig;
    hurtbox_ends ends = {.cues = stn_cues_of(group->chart), .binding = binding};
    joint_habits *habits = stn_allocate(allocator, (size_t)rig->joint_count, sizeof *habits);
    bool made = habits &&
                stn_resize(allocator, &binding->hurt_bounds, 0, 1,
                           sizeof(stn_hurt_bounds) + ((size_t)rig->clip_count + 1) * sizeof(float));
    if (made) {
        int anchor = find_anchor(ends);
        double height = anchor_position(rig, anchor, 0, 0).y, radius = 0;
        while (next_hurtbox_end(&ends)) {
            ends.offset.y -= ends.joint < 0 ? height : 0;
            radius = fmax(radius, length_below_anchor(rig, anchor, ends.joint, habits) +
                                      stn_vector_length(ends.offset) + ends.radius);
        }
        *binding->hurt_bounds =
            (stn_hurt_bounds){ends.cues->boxes.hurtbox_count,
                              rig->clip_count,
                              {(float)height, (float)stn_clamp_to_float(radius * REACH_SLACK)}};
        measure_strays(rig, anchor, binding->hurt_bounds);
        for (uint32_t block = 0;
             group->parts.turns && block < group->parts.capacity / STN_TURN_ROWS; block++)
            group->parts.turns[block].measured = 0;
    }
    stn_release(allocator, habits);
    return made;
}

static bool measure_rig_bindings(stn_group *group) {
    uint32_t hurtbox_count = stn_cues_of(group->chart)->boxes.hurtbox_count;
    for (uint32_t i = 0; i < group->rig_binding_capacity; i++) {
        stn_rig_binding *binding = &group->rig_bindings[i];
        const stn_hurt_bounds *bounds = binding->hurt_bounds;
        bool is_fresh = bounds && bounds->hurtbox_count == hurtbox_count &&
                        bounds->clip_count == binding->setup->rig->clip_count;
        if (binding->setup && !is_fresh && !measure_hurt_bounds(group, binding))
            return false;
    }
    return true;
}

static float stray_of_layer(const stance_rig *rig, const stn_hurt_bounds *bounds,
                            const stn_layer_state *layer) {
    float stray = bounds->strays[layer->lead.clip];
    for (int i = 0; i < layer->fading_count; i++) {
        float other = bounds->strays[layer->fading[i].clip];
        stray = other > stray ? other : stray;
    }
    const stn_blend_space *space = rig->clips[layer->lead.clip].space;
    for (int i = 0; space && i < space->point_count; i++)
        stray = fmaxf(stray, bounds->strays[space->clips[i]]);
    return stray;
}

/* An additive layer moves the anchor by the difference of two poses. Planted feet and an inertial
 * fade move it too. */
static stn_reach reach_of_player(stn_target_ref ref) {
    const float with_extras = 1.5F;
    const stance_animator animator = stn_animator_of(ref);
    const stn_anim_setup *setup = animator.setup;
    const stn_hurt_bounds *bounds = stn_target_rig_binding(ref)->hurt_bounds;
    stn_reach reach = bounds->from_anchor;
    for (int number = 0; number < setup->layer_count; number++) {
        const stn_layer_setup *layer = &setup->layers[number];
        float stray = stray_of_layer(setup->rig, bounds, &animator.state->layers[number]);
        reach.radius += layer->additive ? 2 * stray + bounds->strays[layer->reference] : stray;
    }
    reach.radius *= animator.state->has_extras ? with_extras : 1;
    return reach;
}

static uint64_t rows_to_measure(const stn_group *group, uint32_t block) {
    if (block * STN_TURN_ROWS >= group->store->count)
        return 0;
    return group->parts.marks[STN_MARK_PLAYING][block] & ~group->parts.turns[block].measured;
}

/* Gives the longest radius. */
static float measure_block(stn_group *group, uint32_t block) {
    const uint32_t first = block * STN_TURN_ROWS;
    uint64_t *measured = &group->parts.turns[block].measured;
    stn_reach *reaches = group->parts.reaches + first;
    for (uint64_t rows = rows_to_measure(group, block + 1); rows; rows &= rows - 1)
        stn_fetch_player((stn_target_ref){group, first + STN_TURN_ROWS + stn_lowest_bit(rows)});
    *measured &= group->parts.marks[STN_MARK_PLAYING][block];
    for (uint64_t rows = rows_to_measure(group, block); rows; rows &= rows - 1) {
        stn_target_ref ref = {group, first + stn_lowest_bit(rows)};
        if (!stn_target_player(ref))
            continue;
        reaches[ref.row - first] = reach_of_player(ref);
        *measured |= stn_turn_bit(ref.row);
    }
    float longest = 0;
    for (uint64_t rows = *measured; rows; rows &= rows - 1) {
        unsigned index = stn_lowest_bit(rows);
        STN_ASSERT(stn_target_player((stn_target_ref){group, first + index}) &&
                   reaches[index].radius ==
                       reach_of_player((stn_target_ref){group, first + index}).radius);
        longest = reaches[index].radius > longest ? reaches[index].radius : longest;
    }
    return longest;
}

bool stn_group_measure_reach(stn_group *group, float *longest) {
    stn_columns *parts = &group->parts;
    *longest = 0;
    if (!parts->columns[STN_COLUMN_PLAYER])
        return true;
    if (!measure_rig_bindings(group) ||
        !stn_reserve(stn_stage_allocator(group->stage), &parts->reaches, &parts->reach_capacity,
                     parts->capacity, sizeof *parts->reaches))
        return false;
    for (uint32_t block = 0; block * STN_TURN_ROWS < group->store->count; block++)
        *longest = fmaxf(*longest, measure_block(group, block));
    return true;
}

stn_reach stn_chart_plain_reach(const stance_chart *chart) {
    double radius = 0;
    for (hurtbox_ends ends = {.cues = stn_cues_of(chart)}; next_hurtbox_end(&ends);)
        radius = fmax(radius, stn_vector_length(ends.offset) + ends.radius);
    return (stn_reach){0, (float)stn_clamp_to_float(radius * REACH_SLACK)};
}
