/* Bakes the figure's motions into an ordinary rig. */
#include "base/memory.h"
#include "figure/fight.h"
#include "figure/posture.h"

#include <math.h>
#include <stance/clips.h>

enum { FIGURE_MOST_KEYS = 91, FIGURE_KEYS_A_SECOND = 60, FIGURE_IDLE_KEYS_A_SECOND = 10 };

typedef struct {
    float times[FIGURE_MOST_KEYS];
    stance_vec3 root[FIGURE_MOST_KEYS], hips[FIGURE_MOST_KEYS];
    stance_quat rotations[FIGURE_JOINTS][FIGURE_MOST_KEYS];
} figure_samples;

static stance_vec3 figure_vec3(double x, double y, double z) {
    return (stance_vec3){(float)x, (float)y, (float)z};
}

static stance_rig *create_figure_skeleton(const stance_figure_desc *desc) {
    int joints[FIGURE_JOINTS];
    int parents[FIGURE_JOINTS];
    const char *names[FIGURE_JOINTS];
    stance_transform rest[FIGURE_JOINTS];
    stance_matrix inverse_binds[FIGURE_JOINTS];
    for (int i = 0; i < FIGURE_JOINTS; i++) {
        joints[i] = i;
        parents[i] = stn_figure_joint_parent(i);
        names[i] = stn_figure_joint_name(i);
        figure_point place = stn_figure_joint_place(i);
        figure_point origin = stn_figure_joint_place(i == FIGURE_ROOT ? i : parents[i]);
        rest[i] = (stance_transform){
            figure_vec3(place.x - origin.x, place.y - origin.y, place.z - origin.z),
            {0, 0, 0, 1},
            {1, 1, 1}};
        stance_vec3 back = figure_vec3(-place.x, -place.y, -place.z);
        inverse_binds[i] =
            (stance_matrix){{{1, 0, 0, back.x}, {0, 1, 0, back.y}, {0, 0, 1, back.z}}};
    }
    return stance_rig_create(&(stance_rig_desc){
        .joint_count = FIGURE_JOINTS,
        .parents = parents,
        .names = names,
        .rest = rest,
        .skin_count = 1,
        .skins = &(stance_skin_desc){"Figure", FIGURE_JOINTS, joints, inverse_binds},
        .allocator = desc->allocator,
        .on_fault = desc->on_fault,
        .fault_data = desc->fault_data});
}

/* Returns the number of keys. */
static int sample_figure_motion(const figure_motion *motion, figure_samples *samples) {
    int rate = motion->gait || motion->keys ? FIGURE_KEYS_A_SECOND : FIGURE_IDLE_KEYS_A_SECOND;
    int last = (int)round(motion->length * rate);
    if (last >= FIGURE_MOST_KEYS)
        last = FIGURE_MOST_KEYS - 1;
    figure_point hips = stn_figure_joint_place(FIGURE_HIPS);
    for (int key = 0; key <= last; key++) {
        double time = motion->length * key / last;
        double distance = motion->gait ? motion->gait->speed * time : 0;
        figure_posture posture = stn_figure_posture(motion, time);
        stance_quat rotations[FIGURE_JOINTS];
        stn_figure_solve(&posture, rotations);
        samples->times[key] = (float)time;
        samples->root[key] = figure_vec3(motion->direction.x * distance, 0,
                                         motion->direction.z * distance + posture.travel);
        samples->hips[key] =
            figure_vec3(posture.move.x, hips.y + posture.move.y, posture.move.z - posture.travel);
        for (int joint = 0; joint < FIGURE_JOINTS; joint++)
            samples->rotations[joint][key] = rotations[joint];
    }
    return last + 1;
}

static bool add_figure_clip(stance_rig *rig, const figure_motion *motion,
                            const stance_clip_desc *clip) {
    return stance_rig_add_clip(rig, clip).ok &&
           (!motion->window.name || stance_rig_add_window(rig, clip->name, &motion->window).ok);
}

static bool add_figure_clips(stance_rig *rig, const figure_motion *motion,
                             figure_samples *samples) {
    int keys = sample_figure_motion(motion, samples);
    stance_track_desc tracks[FIGURE_JOINTS + 1];
    for (int joint = 0; joint <= FIGURE_JOINTS; joint++) {
        tracks[joint] = (stance_track_desc){.key_count = keys, .times = samples->times};
        if (joint > FIGURE_ROOT && joint < FIGURE_JOINTS) {
            tracks[joint].joint = joint;
            tracks[joint].kind = STANCE_TRACK_ROTATION;
            tracks[joint].values = (const float *)samples->rotations[joint];
        }
    }
    /* The root's track is first, so that the clip on the spot can leave it out. */
    tracks[FIGURE_ROOT].values = (const float *)samples->root;
    tracks[FIGURE_JOINTS].joint = FIGURE_HIPS;
    tracks[FIGURE_JOINTS].values = (const float *)samples->hips;
    stance_clip_desc clip = {.name = motion->name,
                             .length = motion->length,
                             .track_count = FIGURE_JOINTS,
                             .tracks = tracks + 1,
                             .marker_count = (motion->markers[0].name != NULL) +
                                             (motion->markers[1].name != NULL),
                             .markers = motion->markers};
    if (!add_figure_clip(rig, motion, &clip))
        return false;
    clip.name = motion->travelling_name;
    clip.track_count++;
    clip.tracks = tracks;
    return !clip.name || add_figure_clip(rig, motion, &clip);
}

static stance_rig *create_figure_with(const stance_figure_desc *desc,
                                      const figure_motion *motions(int), const char *name) {
    stance_figure_desc chosen = desc ? *desc : (stance_figure_desc){0};
    figure_samples *samples = stn_allocate(&chosen.allocator, 1, sizeof *samples);
    stance_rig *rig = samples ? create_figure_skeleton(&chosen) : NULL;
    for (int i = 0; rig && motions(i); i++) {
        if (!add_figure_clips(rig, motions(i), samples)) {
            stance_rig_destroy(rig);
            rig = NULL;
        }
    }
    stn_release(&chosen.allocator, samples);
    if (rig && stance_rig_set_file(rig, name).ok)
        return rig;
    stance_rig_destroy(rig);
    return NULL;
}

stance_rig *stance_figure_create(const stance_figure_desc *desc) {
    return create_figure_with(desc, stn_figure_motion, "figure");
}

stance_rig *stance_figure_create_fight(const stance_figure_desc *desc) {
    return create_figure_with(desc, stn_figure_fight_motion, STANCE_FIGURE_FIGHT);
}
