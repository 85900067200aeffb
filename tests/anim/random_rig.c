#include "random_rig.h"

#include "base/bytes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t stream;

static int below(int bound) {
    stream = stn_hash_mix(stream, 1);
    return (int)(stream % (uint64_t)bound);
}

static float between(float low, float high) {
    return low + (high - low) * (float)below(1 << 20) / (1 << 20);
}

static void must(bool worked) {
    if (worked)
        return;
    fprintf(stderr, "%s\n", stance_last_error());
    abort();
}

typedef struct {
    int scaling; /* none, even, or uneven and mirrored */
    int timing;  /* one timeline, frames of one grid, or anything */
    float swing;
} rig_style;

/* Moves `value` on to the next key. */
static void wander(float value[4], stance_track_kind kind, rig_style style, float reach) {
    float even = between(0.9F, 1.1F);
    float squares = 0;
    for (int i = 0; i < 4; i++) {
        if (kind == STANCE_TRACK_SCALE)
            value[i] = style.scaling == 2 ? copysignf(between(0.8F, 1.25F), value[i]) : even;
        else
            value[i] += between(-reach, reach);
        squares += value[i] * value[i];
    }
    float scale = below(4) ? 1 / sqrtf(squares) : -1 / sqrtf(squares);
    for (int i = 0; kind == STANCE_TRACK_ROTATION && i < 4; i++)
        value[i] *= scale;
}

static void add_random_track(random_clip *clip, int joint, stance_track_kind kind,
                             rig_style style) {
    float *times = clip->times[clip->track_count];
    float *values = clip->values[clip->track_count];
    stance_track_desc track = {joint, kind, STANCE_INTERPOLATE_LINEAR, RANDOM_KEYS, times, values};
    if (below(4) == 0)
        track.interpolation = (stance_interpolation)(1 + below(2));
    if (style.timing > 0 || below(8) == 0)
        track.key_count = 1 + below(RANDOM_KEYS);
    int width = kind == STANCE_TRACK_MORPH ? 2 : 3 + (kind == STANCE_TRACK_ROTATION);
    bool cubic = track.interpolation == STANCE_INTERPOLATE_CUBIC;
    float value[4] = {0};
    wander(value, kind, style, 1);
    for (int key = 0, frame = 0; key < track.key_count; key++) {
        frame += 1 + (style.timing == 1 ? below(3) : 0);
        float previous = key ? times[key - 1] : 0;
        times[key] = style.timing == 2 ? previous + between(0.01F, 0.2F) : (float)frame / 24;
        float before[4];
        memcpy(before, value, sizeof before);
        wander(value, kind, style, cubic ? 0.1F : style.swing);
        float side = 0;
        for (int i = 0; i < 4; i++)
            side += before[i] * value[i];
        for (int i = 0; cubic && kind == STANCE_TRACK_ROTATION && side < 0 && i < 4; i++)
            value[i] = -value[i];
        for (int i = 0; i < width * (cubic ? 3 : 1); i++)
            *values++ = !cubic || i / width == 1 ? value[i % width] : between(-0.5F, 0.5F);
    }
    clip->tracks[clip->track_count++] = track;
}

static void make_random_joints(random_rig *made, rig_style style) {
    int order[RANDOM_JOINTS] = {0};
    int reach = 1 + below(3) * 6; /* 1 makes a single chain */
    for (int i = 0; i < made->joint_count; i++) {
        int other = below(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < made->joint_count; i++) {
        int parent = i - 1 - below(reach);
        made->parents[order[i]] = parent < 0 ? -1 : order[parent];
        float t[4] = {0}, q[4] = {0}, s[4] = {1, 1, 1, 1};
        wander(t, STANCE_TRACK_TRANSLATION, style, 1);
        wander(q, STANCE_TRACK_ROTATION, style, 1);
        s[0] = style.scaling == 2 && below(9) == 0 ? -1 : 1;
        if (style.scaling > 0)
            wander(s, STANCE_TRACK_SCALE, style, 1);
        made->rest[i] =
            (stance_transform){{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}};
        for (int cell = 0; cell < 12; cell++)
            made->binds[i].m[cell / 4][cell % 4] = between(-1, 1);
    }
}

const random_rig *random_rig_make(uint64_t seed) {
    static random_rig made;
    static const int sizes[] = {1, 3, 8, 13, 30, 67, 128, 129, RANDOM_JOINTS};
    stream = seed;
    made.joint_count = sizes[seed % 9];
    rig_style style = {.scaling = below(3)};
    make_random_joints(&made, style);

    char names[RANDOM_JOINTS][12];
    const char *name_list[RANDOM_JOINTS];
    int morph_counts[RANDOM_JOINTS], skinned[RANDOM_JOINTS];
    for (int i = 0; i < made.joint_count; i++) {
        snprintf(names[i], sizeof names[i], "%d", i);
        name_list[i] = names[i];
        morph_counts[i] = i % 5 == 0 ? 2 : 0;
        skinned[i] = made.joint_count - 1 - i;
    }
    stance_skin_desc skin = {"skin", made.joint_count, skinned, made.binds};
    made.rig =
        stance_rig_create(&(stance_rig_desc){made.joint_count, made.parents, name_list, made.rest,
                                             morph_counts, .skin_count = 1, .skins = &skin});
    must(made.rig != NULL);
    for (int i = 0; i < RANDOM_CLIPS; i++) {
        random_clip *clip = &made.clips[i];
        style.timing = below(3);
        style.swing = below(2) ? 0.05F : 1.5F;
        bool scales = style.scaling > 0 || i == 2;
        clip->track_count = 0;
        for (int joint = 0; joint < made.joint_count; joint++)
            for (int kind = 0; kind < 4; kind++)
                if (below(4) < (kind == STANCE_TRACK_ROTATION ? 3 : 1) &&
                    (kind != STANCE_TRACK_SCALE || scales) &&
                    (kind != STANCE_TRACK_MORPH || morph_counts[joint]))
                    add_random_track(clip, joint, (stance_track_kind)kind, style);
        must(stance_rig_add_clip(made.rig, &(stance_clip_desc){(char[]){(char)('a' + i), 0},
                                                               .track_count = clip->track_count,
                                                               .tracks = clip->tracks})
                 .ok);
    }
    const stance_blend_point points[] = {{"a", 0, 0}, {"b", 1, 0}, {"c", 0, 1}};
    must(stance_rig_add_blend_space(made.rig, &(stance_blend_space_desc){"abc", 3, points}).ok);
    return &made;
}

stance_animator *random_busy_animator(const stance_rig *rig, bool root_motion, bool yaw) {
    const stance_layer_desc layers[] = {{.joint_count = 1, .joints = (const char *[]){"0"}},
                                        {.additive = true}};
    stance_animator *animator = stance_animator_create(
        rig, &(stance_animator_desc){
                 .gaits = {.idle = "a", .walk = "b", .run = "abc"},
                 .layer_count = 2,
                 .layers = layers,
                 .root_motion = {root_motion ? "0" : NULL, .yaw = root_motion && yaw}});
    must(animator != NULL);
    for (int turn = below(6); turn >= 0; turn--) {
        int layer = below(3);
        float x = between(0, 1);
        stance_animator_set_blend(animator, layer, x, between(0, 1));
        if (below(2))
            stance_animator_play_id(animator, 1 + below(4), &(stance_action){.layer = layer});
        float speed = between(0, 5);
        must(stance_animator_update(animator, speed, between(0, 0.2F)).ok);
    }
    return animator;
}

void random_steer(stance_animator *animator) {
    const stance_rig *rig = stance_animator_rig(animator);
    for (int turn = below(4); turn >= 0; turn--) {
        stance_action action = {.priority = 9 - turn, .fade = 0.5};
        action.layer = below(3);
        action.inertial = below(2);
        action.yoyo = below(3) == 0;
        action.mode = (stance_play_mode)below(3);
        action.rate = between(-2, 2);
        action.end = below(2) ? 0 : between(0, 1);
        stance_animator_play_id(animator, 1 + below(4), &action);
        /* Few joints, so that some characters have the same goals. Some are not ends of limbs. */
        const char *joint =
            stance_rig_joint(rig, below(3) * (stance_rig_joint_count(rig) / 3)).name;
        stance_vec3 point = {0};
        point.x = between(-2, 2);
        point.z = between(-2, 2);
        int kind = below(3);
        if (kind == 0)
            stance_animator_look_at(animator, &(stance_look){.point = point, .joint = joint});
        else if (kind == 1)
            stance_animator_reach(
                animator,
                &(stance_reach){.joint = joint, .point = point, .pole = {0, (float)turn, 0}});
        else
            stance_animator_plant_feet(animator, &(stance_feet){.joints = {joint}});
        must(stance_animator_update(animator, 1, between(0, 0.2F)).ok);
    }
}

static bool find_random_ground(stance_vec3 foot, size_t character, stance_ground_hit *hit,
                               void *data) {
    (void)character, (void)data;
    *hit = (stance_ground_hit){0.1F * foot.x, {-0.1F, 1, 0}};
    return true;
}

typedef enum { POSES_PLAIN, POSES_BUSY, POSES_STEERED } pose_style;

enum { CROWD = 75 };

static uint64_t hash_poses(stance_simd simd, bool batched, const stance_task_hook *tasks,
                           pose_style style) {
    const stance_ground ground = {.find = find_random_ground};
    bool plain = style == POSES_PLAIN;
    static struct {
        stance_transform local[CROWD * RANDOM_JOINTS];
        stance_matrix model[CROWD * RANDOM_JOINTS], skinning[CROWD * RANDOM_JOINTS];
        float morphs[CROWD * RANDOM_JOINTS];
    } out;
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < 18; seed++) {
        if (plain && seed % 9 < 2) /* rigs so small that some clips move nothing */
            continue;
        stance_rig *rig = random_rig_make(seed)->rig;
        size_t joints = (size_t)stance_rig_joint_count(rig);
        size_t morphs = (size_t)stance_rig_morph_count(rig);
        size_t count = joints < 20 ? CROWD : 11;
        stance_animator *crowd[CROWD];
        for (size_t i = 0; i < count; i++)
            crowd[i] = random_busy_animator(rig, i % 16 == seed % 16, !plain);
        for (size_t i = 0; style == POSES_STEERED && i < count; i++)
            random_steer(crowd[i]);
        for (size_t i = 0; i < (batched ? 1 : count); i++) {
            stance_pose pose = {seed % 2 ? out.local + i * joints : NULL,
                                out.model + i * joints,
                                out.skinning + i * joints,
                                out.morphs + i * morphs,
                                .simd = simd,
                                .ground = &ground};
            must(stance_animator_sample_batch((const stance_animator *const *)crowd + i,
                                              batched ? count : 1, 0.75, &pose, tasks)
                     .ok);
        }
        hash = stn_hash_bytes(hash, out.local, seed % 2 * count * joints * sizeof *out.local);
        hash = stn_hash_bytes(hash, out.model, count * joints * sizeof *out.model);
        hash = stn_hash_bytes(hash, out.skinning, count * joints * sizeof *out.skinning);
        hash = stn_hash_bytes(hash, out.morphs, count * morphs * sizeof *out.morphs);
        for (size_t i = 0; i < count; i++) {
            stance_root_motion motion = stance_animator_root_motion(crowd[i]);
            hash = stn_hash_bytes(hash, &motion, sizeof motion);
            stance_animator_destroy(crowd[i]);
        }
        stance_rig_destroy(rig);
    }
    return hash;
}

uint64_t random_poses_hash(stance_simd simd, bool batched, const stance_task_hook *tasks) {
    return hash_poses(simd, batched, tasks, POSES_BUSY);
}

uint64_t plain_poses_hash(void) {
    return hash_poses(STANCE_SIMD_BEST, true, NULL, POSES_PLAIN);
}

uint64_t steered_poses_hash(stance_simd simd, bool batched, const stance_task_hook *tasks) {
    return hash_poses(simd, batched, tasks, POSES_STEERED);
}
