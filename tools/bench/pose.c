/* Model-space matrices for 1,000 characters at different phases, against the scalar kernel. */
#include "bench.h"

#include <stance/anim.h>
#include <stance/figure.h>
#include <stdlib.h>
#include <string.h>

#ifdef BENCH_HAS_GLTF
#include <stance/gltf.h>
#endif

enum { CHARACTERS = 1000, POSE_FRAMES = 240 };

typedef struct {
    stance_rig *rig;
    const char *clips[2];
    const char *unit;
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
    scene->unit = "a Human66 character";
#endif
    if (scene->rig)
        return;
    scene->rig = stance_figure_create(&(stance_figure_desc){.allocator = counted});
    scene->clips[0] = "Walk";
    scene->clips[1] = "Run";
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

/* Returns ns a character, or -1. */
static double time_poses(const pose_scene *scene, bool batched, stance_pose pose) {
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
    size_t frames = bench_is_quick() ? 2 : POSE_FRAMES;
    bool same = models != NULL;
    for (size_t frame = 0; same && frame < frames; frame++) {
        for (int i = 0; i < CHARACTERS; i++)
            stance_animator_update(scene->animators[i], 0, 1.0 / 60);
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

bool bench_pose(const char *scene) {
    pose_scene poses = {0};
    load_pose_rig(&poses);
    bench_result result = {
        .scene = scene, .unit = poses.unit, .baseline = "scalar", .bytes = (double)poses.rig_bytes};
    bool ran = poses.rig && start_pose_characters(&poses, strstr(scene, "blend") ? 2 : 1)
                   ? race_pose_kernels(&poses, !strstr(scene, "single"), &result)
                   : bench_fail("%s: %s", scene, stance_last_error());
    if (ran)
        bench_report(&result);
    for (int i = 0; i < CHARACTERS; i++)
        stance_animator_destroy(poses.animators[i]);
    stance_rig_destroy(poses.rig);
    return ran;
}
