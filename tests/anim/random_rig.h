/* Seeded rigs with every kind of track. They are the same on every platform, and need no cmocka. */
#ifndef TEST_RANDOM_RIG_H
#define TEST_RANDOM_RIG_H

#include <stance/anim.h>

enum { RANDOM_JOINTS = 300, RANDOM_CLIPS = 3, RANDOM_KEYS = 24 };

typedef struct {
    int track_count;
    stance_track_desc tracks[4 * RANDOM_JOINTS];
    float times[4 * RANDOM_JOINTS][RANDOM_KEYS];
    float values[4 * RANDOM_JOINTS][12 * RANDOM_KEYS];
} random_clip;

/* Every fifth joint has two morph weights. The skin has the joints backwards. The clips are "a",
 * "b" and "c", the blend space of them "abc", and the joints "0", "1" and so on. */
typedef struct {
    int joint_count;
    int parents[RANDOM_JOINTS];
    stance_transform rest[RANDOM_JOINTS];
    stance_matrix binds[RANDOM_JOINTS];
    random_clip clips[RANDOM_CLIPS];
    stance_rig *rig;
} random_rig;

/* Good until the next call. Destroy its `rig`. */
const random_rig *random_rig_make(uint64_t seed);

/* One that fades, blends and has two layers. */
stance_animator *random_busy_animator(const stance_rig *rig, bool root_motion, bool yaw);

/* Gives such a one steered actions, inertial fades and goals. */
void random_steer(stance_animator *animator);

/* A hash of every buffer, for animators that fade, blend, layer and take root motion. */
uint64_t random_poses_hash(stance_simd simd, bool batched, const stance_task_hook *tasks);
#define RANDOM_POSES_HASH 0x8148b539d2d9636dU

/* The same after random_steer, on a slope. */
uint64_t steered_poses_hash(stance_simd simd, bool batched, const stance_task_hook *tasks);
#define STEERED_POSES_HASH 0xa46534d3bfc45664U

/* The same with no yaw and no still clips. The first release gives this too. */
uint64_t plain_poses_hash(void);
#define PLAIN_POSES_HASH 0x9ad25d6580de59fU

#endif
