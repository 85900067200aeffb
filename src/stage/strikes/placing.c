#include "stage/strikes/placing.h"

#include "anim/pose/joints.h"

void stn_box_joints(const stn_rig_binding *binding, const stn_cue *box, int joints[2]) {
    bool is_bound = binding && box->id <= binding->binding_count;
    for (size_t end = 0; end < 2; end++)
        joints[end] = is_bound ? binding->bindings[box->id - 1].ids[end] - 1 : -1;
}

/* The joint's scale is left out, so that an offset is in metres. */
static stn_vector point_on_joint(const stance_matrix *joint, const double *offset) {
    stn_vector point = {joint->m[0][3], joint->m[1][3], joint->m[2][3]};
    for (size_t axis = 0; axis < 3; axis++) {
        if (offset[axis] == 0)
            continue;
        stn_vector way = {joint->m[0][axis], joint->m[1][axis], joint->m[2][axis]};
        double length = stn_vector_length(way);
        point = stn_vector_plus(point, way, length > 0 ? offset[axis] / length : 0);
    }
    return point;
}

/* Gives its place in the list, or -1 for no joint. */
static int list_joint_once(int *joints, int *count, int joint) {
    int at = 0;
    while (at < *count && joints[at] != joint)
        at++;
    if (at == *count && joint >= 0)
        joints[(*count)++] = joint;
    return joint >= 0 ? at : -1;
}

/* In the target's own space. */
static STN_NOINLINE void sample_boxes(stn_target_ref ref, double fraction,
                                      const stn_cue *const *boxes, uint32_t count,
                                      stn_segment *placed) {
    const stn_rig_binding *binding = stn_target_rig_binding(ref);
    int joints[2 * STANCE_MAX_BOXES], ends[STANCE_MAX_BOXES][2], joint_count = 0;
    stance_matrix matrices[2 * STANCE_MAX_BOXES];
    for (uint32_t i = 0; i < count; i++) {
        stn_box_joints(binding, boxes[i], ends[i]);
        for (size_t end = 0; end < 2; end++)
            ends[i][end] = list_joint_once(joints, &joint_count, ends[i][end]);
    }
    if (joint_count > 0) {
        const stance_animator animator = stn_animator_of(ref);
        stn_animator_joints(&animator, fraction, joints, (size_t)joint_count, matrices);
    }
    for (uint32_t i = 0; i < count; i++) {
        for (size_t end = 0; end < 2; end++) {
            const double *offset =
                &boxes[i]->plan.numbers[end ? STN_BOX_END_OFFSET : STN_BOX_OFFSET];
            stn_vector local = ends[i][end] < 0 ? (stn_vector){offset[0], offset[1], offset[2]}
                                                : point_on_joint(&matrices[ends[i][end]], offset);
            *(end ? &placed[i].to : &placed[i].from) = local;
        }
    }
}

static void reuse_placed_boxes(stn_target_ref ref, double fraction, const stn_cue *const *boxes,
                               uint32_t count, stn_segment *placed, stn_memo *memo) {
    const stn_anim_state *state = stn_animator_of(ref).state;
    uint64_t binding = stn_target_rig_binding(ref)->serial;
    uint32_t known = 0;
    for (; known < count; known++) {
        stn_memo_key key = stn_memo_key_of(state, fraction, boxes[known]->id, binding);
        const stn_memo_entry *entry = stn_memo_slot(memo, key);
        if (!stn_memo_holds(entry, key))
            break;
        placed[known] = entry->segment;
    }
    if (known < count)
        sample_boxes(ref, fraction, boxes + known, count - known, placed + known);
    for (; known < count; known++) {
        stn_memo_key key = stn_memo_key_of(state, fraction, boxes[known]->id, binding);
        *stn_memo_slot(memo, key) = (stn_memo_entry){key, placed[known]};
    }
}

void stn_place_boxes(stn_target_ref ref, const stn_footing *footing, double fraction,
                     const stn_cue *const *boxes, uint32_t count, stn_segment *placed,
                     stn_memo *memo) {
    STN_ASSERT(count <= STANCE_MAX_BOXES);
    if (memo && stn_target_player(ref) && stn_pose_is_plain(stn_animator_of(ref)))
        reuse_placed_boxes(ref, fraction, boxes, count, placed, memo);
    else
        sample_boxes(ref, fraction, boxes, count, placed);
    for (uint32_t i = 0; i < count; i++)
        placed[i] = (stn_segment){stn_footing_place(footing, placed[i].from),
                                  stn_footing_place(footing, placed[i].to)};
}

uint32_t stn_pieces_of_tick(stn_target_ref ref, const stn_stride *stride, double share,
                            double seconds, uint32_t most) {
    /* A point that turns this far strays from a straight line by 1/200 of its arm. */
    const double most_turn = 0.2;
    double pieces = fabs(stride->turn) / most_turn;
    const stance_animator animator =
        stn_target_player(ref) ? stn_animator_of(ref) : (stance_animator){0};
    for (int layer = 0; animator.setup && layer < animator.setup->layer_count; layer++) {
        double rate = stn_greater(fabs((double)animator.state->layers[layer].lead.rate), 1);
        pieces = stn_greater(pieces, animator.state->step * rate / seconds);
    }
    return 1 + (uint32_t)stn_lesser(pieces * share * (1 - FLT_EPSILON), most - 1);
}
