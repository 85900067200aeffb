/* Model-space matrices for 1,000 characters at different phases, against the scalar kernel. */
#include "bench.h"

#include <stance/anim.h>
#include <stance/figure.h>
#include <stdlib.h>
#include <string.h>

#ifdef BENCH_HAS_GLTF
#include <stance/gltf.h>
#endif

enum { CHARACTERS = 1000, POSE_FRAMES = 240, LITTER_BYTES = 128 << 20, CACHE_LINE = 64 };

typedef struct {
    stance_rig *rig;
    const char *clips[2];
    const char *spine, *hand;
    const char *unit;
    char *litter; /* written between frames to empty the caches, or NULL */
    size_t rig_bytes;
    stance_animator *animators[CHARACTERS];
} pose_scene;

static void load_pose_rig(pose_scene *scene) {
    stance_allocator counted = bench_counting_allocator(&scene->rig_bytes);
#ifdef BENCH_HAS_GLTF
    scene->rig = stance_gltf_load(BENCH_DATA_DIR "/gltf/Human66.glb",
                                  &(stance_gltf_desc){.allocator = counted});
    scene->clips[0] = "Crawl";
    scene->clips[1] = "Run Anime";
    scene->spine = "spine_01";
    scene->hand = "hand_r";
    scene->unit = "a Human66 character";
#endif
    if (scene->rig)
        return;
    scene->rig = stance_figure_create(&(stance_figure_desc){.allocator = counted});
    scene->clips[0] = "Walk";
    scene->clips[1] = "Run";
    scene->spine = "Spine";
    scene->hand = "RightHand";
    scene->unit = "a built-in figure";
}

/* The second clip fades in so slowly that both have about half the weight throughout. */
static bool start_pose_characters(pose_scene *scene, int clip_count) {
    uint64_t seed = 1;
    for (int i = 0; i < CHARACTERS; i++) {
        stance_animator *animator = scene->animators[i] = stance_animator_create(
            scene->rig,
            &(stance_animator_desc){.no_gaits = true, .event_capacity = 1, .drop_oldest = true});
        for (int clip = 0; clip < clip_count; clip++) {
            stance_action action = {.priority = clip,
                                    .fade = clip * 100,
                                    .no_fade = clip == 0,
                                    .mode = STANCE_PLAY_LOOP,
                                    .start = bench_random(&seed) * 100};
            if (!animator || !stance_animator_play(animator, scene->clips[clip], &action).ok ||
                !stance_animator_update(animator, 0, clip * 48).ok)
                return false;
        }
    }
    return true;
}

static bool loop_any_clip(stance_animator *animator, stance_action action, uint64_t *seed) {
    int clips = stance_rig_clip_count(stance_animator_rig(animator));
    action.mode = STANCE_PLAY_LOOP;
    action.start = bench_random(seed) * 100;
    return stance_animator_play_id(animator, 1 + (int)(bench_random(seed) * (float)clips), &action)
               .ok &&
           stance_animator_update(animator, 0, action.fade / 2).ok;
}

static bool start_mixed_crowd(pose_scene *scene) {
    uint64_t seed = 1;
    stance_layer_desc upper = {.joint_count = 1, .joints = &scene->spine};
    stance_animator_desc desc = {.no_gaits = true,
                                 .event_capacity = 1,
                                 .drop_oldest = true,
                                 .layer_count = 1,
                                 .layers = &upper};
    bool started = true;
    for (int i = 0; started && i < CHARACTERS; i++) {
        stance_animator *animator = scene->animators[i] = stance_animator_create(scene->rig, &desc);
        started = animator && loop_any_clip(animator, (stance_action){.no_fade = true}, &seed);
        if (started && bench_random(&seed) < 0.5F)
            started = loop_any_clip(animator, (stance_action){.no_fade = true, .layer = 1}, &seed);
        if (started && bench_random(&seed) < 1.0F / 3)
            started = loop_any_clip(animator, (stance_action){.priority = 1, .fade = 100}, &seed);
    }
    return started;
}

static void step_pose_characters(const pose_scene *scene) {
    for (int i = 0; i < CHARACTERS; i++)
        stance_animator_update(scene->animators[i], 0, 1.0 / 60);
}

/* Returns ns a character, or -1. */
static double time_poses(const pose_scene *scene, bool batched, stance_pose pose) {
    for (size_t at = 0; scene->litter && at < LITTER_BYTES; at += CACHE_LINE)
        scene->litter[at]++;
    size_t joints = (size_t)stance_rig_joint_count(scene->rig);
    bool sampled = true;
    double started = bench_nanoseconds();
    if (batched)
        sampled = stance_animator_sample_batch((const stance_animator *const *)scene->animators,
                                               CHARACTERS, 1, &pose, NULL)
                      .ok;
    for (int i = 0; !batched && i < CHARACTERS; i++, pose.model += joints)
        sampled &= stance_animator_sample(scene->animators[i], 1, &pose).ok;
    return sampled ? (bench_nanoseconds() - started) / CHARACTERS : -1;
}

static bool race_pose_kernels(const pose_scene *scene, bool batched, bench_result *result) {
    size_t count = CHARACTERS * (size_t)stance_rig_joint_count(scene->rig);
    stance_matrix *models = calloc(2 * count, sizeof *models);
    double best[POSE_FRAMES], scalar[POSE_FRAMES];
    size_t frames = scene->litter ? POSE_FRAMES / 8 : POSE_FRAMES;
    frames = bench_is_quick() ? 2 : frames;
    bool same = models != NULL;
    for (size_t frame = 0; same && frame < frames; frame++) {
        step_pose_characters(scene);
        best[frame] = time_poses(scene, batched, (stance_pose){.model = models});
        scalar[frame] = time_poses(
            scene, batched, (stance_pose){.model = models + count, .simd = STANCE_SIMD_SCALAR});
        same = best[frame] >= 0 && scalar[frame] >= 0 &&
               memcmp((void *)models, (void *)(models + count), count * sizeof *models) == 0;
    }
    free(models);
    if (!same)
        return bench_fail("%s: the kernels did not give the same poses", result->scene);
    result->ns = bench_median(best, frames);
    result->baseline_ns = bench_median(scalar, frames);
    return true;
}

static bool race_one_joint(const pose_scene *scene, bench_result *result) {
    size_t joints = (size_t)stance_rig_joint_count(scene->rig);
    int hand = stance_rig_find_joint(scene->rig, scene->hand);
    stance_matrix *models = calloc(CHARACTERS * (joints + 1), sizeof *models);
    double alone[POSE_FRAMES], whole[POSE_FRAMES];
    size_t frames = bench_is_quick() ? 2 : POSE_FRAMES;
    bool same = models != NULL && hand >= 0;
    for (size_t frame = 0; same && frame < frames; frame++) {
        stance_matrix *hands = models + CHARACTERS * joints;
        step_pose_characters(scene);
        whole[frame] = time_poses(scene, false, (stance_pose){.model = models});
        double started = bench_nanoseconds();
        for (int i = 0; i < CHARACTERS; i++)
            stance_animator_sample_joints(scene->animators[i], 1, &hand, 1, &hands[i]);
        alone[frame] = (bench_nanoseconds() - started) / CHARACTERS;
        for (size_t i = 0; i < CHARACTERS; i++)
            same &= !memcmp((void *)&hands[i], (void *)&models[i * joints + (size_t)hand],
                            sizeof *hands);
    }
    free(models);
    if (!same)
        return bench_fail("%s: the hand was not where the whole pose has it", result->scene);
    result->ns = bench_median(alone, frames);
    result->baseline = "the whole pose";
    result->baseline_ns = bench_median(whole, frames);
    return true;
}

static bool find_bench_slope(stance_vec3 foot, size_t character, stance_ground_hit *hit,
                             void *data) {
    (void)character, (void)data;
    *hit = (stance_ground_hit){0.3F * foot.x, {-0.3F, 1, 0}};
    return true;
}

static bool start_ik_crowd(pose_scene *scene, stance_placement *places) {
    uint64_t seed = 2;
    bool started = start_mixed_crowd(scene);
    for (int i = 0; started && i < CHARACTERS; i++) {
        places[i].position.x = bench_random(&seed) * 50;
        places[i].position.y = 0.3F * places[i].position.x;
        places[i].yaw = bench_random(&seed) * 6 - 3;
        stance_look look = {.point = {bench_random(&seed) * 4 - 2, 1.5F, 2}, .no_fade = true};
        started =
            stance_animator_look_at(scene->animators[i], &look).ok &&
            stance_animator_plant_feet(scene->animators[i], &(stance_feet){.no_fade = true}).ok;
    }
    return started;
}

static bool race_ik(const pose_scene *plain, bench_result *result) {
    static stance_placement places[CHARACTERS];
    pose_scene scene = {.rig = plain->rig, .spine = plain->spine};
    size_t joints = (size_t)stance_rig_joint_count(scene.rig);
    stance_matrix *models = calloc(CHARACTERS * joints, sizeof *models);
    stance_ground ground = {.find = find_bench_slope, .placements = places};
    double with[POSE_FRAMES], without[POSE_FRAMES];
    size_t frames = bench_is_quick() ? 2 : POSE_FRAMES;
    bool ran = models && start_ik_crowd(&scene, places);
    for (size_t frame = 0; ran && frame < frames; frame++) {
        const stance_matrix *hand = &models[stance_rig_find_joint(scene.rig, plain->hand)];
        step_pose_characters(plain);
        without[frame] = time_poses(plain, true, (stance_pose){.model = models});
        float height = hand->m[1][3];
        step_pose_characters(&scene);
        with[frame] = time_poses(&scene, true, (stance_pose){.model = models, .ground = &ground});
        ran = with[frame] >= 0 && without[frame] >= 0 && hand->m[1][3] != height;
    }
    free(models);
    for (int i = 0; i < CHARACTERS; i++)
        stance_animator_destroy(scene.animators[i]);
    if (!ran)
        return bench_fail("%s: the goals did not change the pose. %s", result->scene,
                          stance_last_error());
    result->ns = bench_median(with, frames);
    result->baseline = "without";
    result->baseline_ns = bench_median(without, frames);
    return true;
}

static bool run_pose_scene(pose_scene *poses, bench_result *result) {
    const char *name = result->scene;
    bool is_mixed = strstr(name, "mixed") || strstr(name, "joint") || strstr(name, "-ik");
    int clips = strstr(name, "blend") ? 2 : 1;
    if (!poses->rig || !(is_mixed ? start_mixed_crowd(poses) : start_pose_characters(poses, clips)))
        return bench_fail("%s: %s", name, stance_last_error());
    if (strstr(name, "joint"))
        return race_one_joint(poses, result);
    if (strstr(name, "-ik"))
        return race_ik(poses, result);
    if (strstr(name, "cold")) {
        poses->litter = calloc(LITTER_BYTES, 1);
        if (!poses->litter)
            return bench_fail("%s: out of memory", name);
    }
    return race_pose_kernels(poses, !strstr(name, "single"), result);
}

bool bench_pose(const char *scene) {
    pose_scene poses = {0};
    load_pose_rig(&poses);
    bench_result result = {
        .scene = scene, .unit = poses.unit, .baseline = "scalar", .bytes = (double)poses.rig_bytes};
    bool ran = run_pose_scene(&poses, &result);
    if (ran)
        bench_report(&result);
    for (int i = 0; i < CHARACTERS; i++)
        stance_animator_destroy(poses.animators[i]);
    stance_rig_destroy(poses.rig);
    free(poses.litter);
    return ran;
}
