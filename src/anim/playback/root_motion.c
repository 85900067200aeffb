#include "anim/playback/root_motion.h"

#include "anim/playback/laps.h"
#include "anim/rig/clip_sample.h"
#include "base/assert.h"
#include "base/maths.h"

typedef struct {
    const stn_clip *clip;
    double time;
    stn_root_parent parent;
    double position[3]; /* in model space */
    stn_quad rotation;  /* only when the yaw is taken */
} root_place;

/* The products are kept apart from the result. Built up in its memory, clang 14 vectorises them for
 * WebAssembly and reads a cell after its new value has been stored. */
stn_root_parent stn_root_parent_at(const stn_anim_setup *setup, const stn_clip *clip, double time) {
    stance_matrix product = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    stn_quad rotation = {{0, 0, 0, 1}};
    for (int i = 0; i < setup->root.chain_length; i++) {
        stn_quad local[STN_CHANNELS];
        for (int kind = 0; kind < STN_CHANNELS; kind++)
            local[kind] = stn_clip_sample_joint(setup->rig, clip, time, setup->root.chain[i],
                                                (stance_track_kind)kind);
        stance_matrix matrix =
            stn_matrix_compose(local[STANCE_TRACK_TRANSLATION], local[STANCE_TRACK_ROTATION],
                               &local[STANCE_TRACK_SCALE]);
        product = stn_matrix_product(&product, &matrix);
        rotation = stn_quat_product(rotation, local[STANCE_TRACK_ROTATION]);
    }
    return (stn_root_parent){product, rotation};
}

static void place_root_joint(const stn_anim_setup *setup, const stn_clip *clip, double time,
                             root_place *place) {
    const stance_rig *rig = setup->rig;
    const stn_root_setup *root = &setup->root;
    place->clip = clip;
    place->time = time;
    bool parent_moves = false;
    for (int i = 0; i < root->chain_length; i++)
        parent_moves |= rig->moves[root->chain[i]];
    place->parent = parent_moves ? stn_root_parent_at(setup, clip, time) : root->at_rest;
    stn_quad at = stn_clip_sample_joint(rig, clip, time, root->joint, STANCE_TRACK_TRANSLATION);
    for (int axis = 0; axis < 3; axis++) {
        const float *row = place->parent.matrix.m[axis];
        place->position[axis] =
            (double)row[0] * at.v[0] + (double)row[1] * at.v[1] + (double)row[2] * at.v[2] + row[3];
    }
    place->rotation = place->parent.rotation;
    if (root->yaw)
        place->rotation =
            stn_quat_product(place->rotation, stn_clip_sample_joint(rig, clip, time, root->joint,
                                                                    STANCE_TRACK_ROTATION));
}

double stn_wrap_yaw(double yaw) {
    yaw = fabs(yaw) < 2 * STN_PI ? yaw : fmod(yaw, 2 * STN_PI);
    return fabs(yaw) > STN_PI ? yaw - copysign(2 * STN_PI, yaw) : yaw;
}

static void turn_about_y(double vector[3], double yaw) {
    if (yaw == 0)
        return;
    double sine = stn_sin(stn_wrap_yaw(yaw));
    double cosine = stn_cos(stn_wrap_yaw(yaw));
    double x = vector[0];
    vector[0] = x * cosine + vector[2] * sine;
    vector[2] = vector[2] * cosine - x * sine;
}

/* A rotation since the clip's start, as a turn about +Y and a tilt away from it. */
typedef struct {
    double yaw;
    double upright; /* the cosine of the tilt */
} root_turn;

static root_turn turn_since(const root_place *start, const root_place *now) {
    stn_quad turn = stn_quat_product(now->rotation, stn_quat_inverse(start->rotation));
    double tilt = turn.v[0] * turn.v[0] + turn.v[2] * turn.v[2];
    return (root_turn){stn_wrap_yaw(2 * stn_atan2(turn.v[1], turn.v[3])),
                       1 - 2 * tilt / stn_quad_dot(turn, turn)};
}

typedef struct {
    double time, yaw;
} known_heading;

/* Looks along a grid of times, from `index` in steps of `stride`, for one that is nearly upright.
 */
static bool find_upright_heading(const stn_anim_setup *setup, const root_place *start,
                                 double spacing, int index, int stride, known_heading *found) {
    for (; index >= 0 && (index - 1) * spacing < start->clip->length; index += stride) {
        root_place place;
        place_root_joint(setup, start->clip, stn_at_most(index * spacing, start->clip->length),
                         &place);
        root_turn turn = turn_since(start, &place);
        *found = (known_heading){place.time, turn.yaw};
        if (turn.upright >= 0.5)
            return true;
    }
    return false;
}

/* Goes evenly from the heading before the joint tipped over to the one after. */
static STN_NOINLINE double bridged_heading(const stn_anim_setup *setup, const root_place *start,
                                           double time) {
    enum { MOST_PROBES = 128, PROBES_A_SECOND = 30 };
    double length = start->clip->length;
    double spacing =
        length * PROBES_A_SECOND > MOST_PROBES ? length / MOST_PROBES : 1.0 / PROBES_A_SECOND;
    int index = (int)(stn_at_most(time, length) / spacing);
    known_heading before = {0}, after;
    find_upright_heading(setup, start, spacing, index, -1, &before);
    if (!find_upright_heading(setup, start, spacing, index + 1, 1, &after) ||
        after.time <= before.time)
        return before.yaw;
    return before.yaw +
           stn_wrap_yaw(after.yaw - before.yaw) * (time - before.time) / (after.time - before.time);
}

/* Upside down, the slightest lean swings the turn about +Y right round. So from a little past lying
 * flat it gives way to a heading that is taken from the upright parts of the clip. */
static double root_heading(const stn_anim_setup *setup, const root_place *start,
                           const root_place *now) {
    const double doubtful = -0.1, meaningless = -0.5;
    root_turn turn = turn_since(start, now);
    if (turn.upright >= doubtful)
        return turn.yaw;
    double doubt = stn_at_most((turn.upright - doubtful) / (meaningless - doubtful), 1);
    double bridged = bridged_heading(setup, start, now->time);
    return stn_wrap_yaw(turn.yaw + stn_wrap_yaw(bridged - turn.yaw) * doubt);
}

/* The frame from which the joint seems, on the chosen axes, not to have left its start. */
STN_INLINE stn_travel root_frame(const stn_anim_setup *setup, const root_place *start,
                                 const root_place *now) {
    const stn_root_setup *root = &setup->root;
    stn_travel frame = {{start->position[0], start->position[1], start->position[2]}, 0};
    if (root->yaw) {
        frame.yaw = root_heading(setup, start, now);
        turn_about_y(frame.move, frame.yaw);
    }
    for (int axis = 0; axis < 3; axis++)
        frame.move[axis] = root->axes[axis] ? now->position[axis] - frame.move[axis] : 0;
    return frame;
}

static stn_travel travel_within_lap(const stn_anim_setup *setup, const stn_clip *clip,
                                    const root_place *start, double from, double to) {
    root_place place;
    place_root_joint(setup, clip, from, &place);
    stn_travel first = root_frame(setup, start, &place);
    /* A turn is followed in small pieces, since it may be of more than half a circle. */
    double wanted = setup->root.yaw ? ceil((to - from) * 30) : 1;
    int pieces = (int)stn_kept_between(wanted, 1, 1024);
    stn_travel travel = {0};
    stn_travel last = first;
    for (int left = pieces - 1; left >= 0; left--) {
        place_root_joint(setup, clip, left ? to - (to - from) * left / pieces : to, &place);
        double yaw_before = last.yaw;
        last = root_frame(setup, start, &place);
        if (setup->root.yaw)
            travel.yaw += stn_wrap_yaw(last.yaw - yaw_before);
    }
    for (int axis = 0; axis < 3; axis++)
        travel.move[axis] = last.move[axis] - first.move[axis];
    turn_about_y(travel.move, -first.yaw);
    return travel;
}

stn_travel stn_travel_chain(stn_travel first, stn_travel second) {
    turn_about_y(second.move, first.yaw);
    stn_travel_add(&first, second, 1);
    return first;
}

/* Equal moves with equal turns between them are chords of a circle, and add up to another. */
static stn_travel repeat_travel(stn_travel lap, double times) {
    double half = stn_wrap_yaw(lap.yaw) / 2;
    double chords = half == 0 ? times : stn_sin(stn_wrap_yaw(times * half)) / stn_sin(half);
    stn_travel all = {{lap.move[0] * chords, lap.move[1] * times, lap.move[2] * chords},
                      lap.yaw * times};
    turn_about_y(all.move, (times - 1) * half);
    return all;
}

stn_travel stn_clip_travel(const stn_anim_setup *setup, int clip, double from, double seams,
                           double to) {
    const stn_clip *keys = &setup->rig->clips[clip];
    STN_ASSERT(setup->root.joint >= 0 && !keys->space);
    if (!keys->parts || (seams == 0 && from == to))
        return (stn_travel){0};
    /* With no turn, where the joint started cancels out. */
    root_place start = {.position = {0}};
    if (setup->root.yaw)
        place_root_joint(setup, keys, 0, &start);
    if (seams == 0)
        return travel_within_lap(setup, keys, &start, from, to);
    stn_travel travel = travel_within_lap(setup, keys, &start, from, keys->length);
    if (seams > 1)
        travel = stn_travel_chain(
            travel,
            repeat_travel(travel_within_lap(setup, keys, &start, 0, keys->length), seams - 1));
    return stn_travel_chain(travel, travel_within_lap(setup, keys, &start, 0, to));
}

static stn_travel reverse_travel(stn_travel travel) {
    stn_travel back = {0};
    stn_travel_add(&back, travel, -1);
    turn_about_y(back.move, back.yaw);
    return back;
}

stn_travel stn_clip_sweep(const stn_anim_setup *setup, int clip, double from, double to,
                          bool wraps) {
    double length = setup->rig->clips[clip].length;
    double low = stn_at_most(from, to);
    double high = from < to ? to : from;
    double first = wraps ? stn_time_in_lap(low, length) : stn_kept_between(low, 0, length);
    double last = wraps ? stn_time_in_lap(high, length) : stn_kept_between(high, 0, length);
    double seams =
        wraps && !stn_is_instant(length) ? round((high - last - (low - first)) / length) : 0;
    stn_travel travel = stn_clip_travel(setup, clip, first, seams, last);
    return from > to ? reverse_travel(travel) : travel;
}

double stn_ground_distance(stn_travel travel) {
    return sqrt(travel.move[0] * travel.move[0] + travel.move[2] * travel.move[2]);
}

/* Anything much slower is only the sway of a character that stands. */
static bool keeps_moving(double before, double after) {
    return fabs(after) > 0.1 * fabs(before);
}

stn_travel stn_clip_run_on(const stn_anim_setup *setup, int clip, double end, double beyond,
                           stn_travel next) {
    const double last_frame = stn_at_most(1.0 / 30, setup->rig->clips[clip].length);
    stn_travel more = {0};
    if (stn_is_instant(last_frame))
        return more;
    stn_travel_add(&more,
                   stn_clip_sweep(setup, clip, end - copysign(last_frame, beyond), end, false),
                   fabs(beyond) / last_frame);
    if (!keeps_moving(stn_ground_distance(more), stn_ground_distance(next)))
        more.move[0] = more.move[2] = 0;
    if (!keeps_moving(more.move[1], next.move[1]))
        more.move[1] = 0;
    if (!keeps_moving(more.yaw, next.yaw))
        more.yaw = 0;
    return more;
}

/* Finds the direction that `matrix` turns into `wanted`, and returns the determinant. */
static double solve_in_parent(const stance_matrix *matrix, const double wanted[3],
                              double found[3]) {
    double determinant = 0;
    for (int column = 0; column < 3; column++) {
        int second = (column + 1) % 3;
        int third = (column + 2) % 3;
        found[column] = 0;
        for (int row = 0; row < 3; row++) {
            const float *below = matrix->m[(row + 1) % 3];
            const float *above = matrix->m[(row + 2) % 3];
            double cofactor =
                (double)below[second] * above[third] - (double)below[third] * above[second];
            found[column] += cofactor * wanted[row];
            determinant += column == 0 ? cofactor * matrix->m[row][0] : 0;
        }
    }
    for (int i = 0; i < 3; i++)
        found[i] = determinant != 0 ? found[i] / determinant : 0;
    return determinant;
}

void stn_root_hold_still(const stn_anim_setup *setup, int clip, double time, stn_quad *translation,
                         stn_quad *rotation) {
    const stn_clip *keys = &setup->rig->clips[clip];
    if (!keys->parts)
        return;
    root_place start, now;
    place_root_joint(setup, keys, 0, &start);
    place_root_joint(setup, keys, time, &now);
    stn_travel frame = root_frame(setup, &start, &now);

    double shift[3];
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = now.position[axis] - frame.move[axis];
    turn_about_y(shift, -frame.yaw);
    for (int axis = 0; axis < 3; axis++)
        shift[axis] -= now.position[axis];
    double local[3];
    solve_in_parent(&now.parent.matrix, shift, local);
    for (int axis = 0; axis < 3; axis++)
        translation->v[axis] = (float)(translation->v[axis] + local[axis]);
    if (frame.yaw == 0)
        return;

    double up[4] = {0};
    double determinant = solve_in_parent(&now.parent.matrix, (const double[]){0, 1, 0}, up);
    if (determinant == 0)
        return;
    double half = (determinant > 0 ? -frame.yaw : frame.yaw) / 2;
    stn_quad turn = stn_quad_times(stn_quat_from_doubles(up), (float)stn_sin(half));
    turn.v[3] = (float)stn_cos(half);
    *rotation = stn_quat_product(turn, *rotation);
}
