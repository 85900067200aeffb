#include "fixture.h"

stance_rig *rig;
stance_animator *animator;
test_faults faults;
test_memory memory;

int set_up_rig(void **unused) {
    (void)unused;
    faults = (test_faults){0};
    memory = (test_memory){0};
    stance_transform rest[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        rest[joint] = (stance_transform){{0, joint == HIPS ? 1 : 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    rig = stance_rig_create(
        &(stance_rig_desc){.joint_count = JOINT_COUNT,
                           .parents = (const int[]){-1, ROOT, HIPS, CHEST, HIPS},
                           .names = (const char *[]){"Root", "Hips", "Chest", "Arm", "Leg"},
                           .rest = rest,
                           .morph_counts = (const int[]){0, 0, 2, 0, 1},
                           .morph_weights = (const float[]){0.5F, 0, 0.25F},
                           .allocator = test_allocator(&memory),
                           .on_fault = test_on_fault,
                           .fault_data = &faults});
    return rig == NULL;
}

int tear_down_rig(void **unused) {
    (void)unused;
    stance_animator_destroy(animator);
    stance_rig_destroy(rig);
    animator = NULL;
    rig = NULL;
    assert_int_equal(faults.count, 0);
    assert_int_equal(memory.live_blocks, 0);
    return 0;
}

void expect_one_fault(void) {
    assert_int_equal(faults.count, 1);
    faults.count = 0;
}

int add_timed_clip(const char *name, double length) {
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){.name = name, .length = length}));
    return stance_rig_clip_count(rig);
}

void add_marker(const char *clip, const char *name, double time) {
    assert_ok(stance_rig_add_marker(rig, clip, &(stance_marker_desc){.name = name, .time = time}));
}

void add_boxer_clips(void) {
    add_timed_clip("Idle", 1);
    add_timed_clip("Walk", 0.7);
    add_timed_clip("Run", 0.4);
    add_timed_clip("Punch", 1);
    add_marker("Punch", "hit", 0.25);
    add_marker("Punch", "recover", 0.5);
}

static int add_two_keys(const char *name, float length, int joint, stance_track_kind kind,
                        const float *values) {
    stance_track_desc track = {
        joint, kind, STANCE_INTERPOLATE_LINEAR, 2, (const float[]){0, length}, values};
    assert_ok(stance_rig_add_clip(
        rig, &(stance_clip_desc){.name = name, .track_count = 1, .tracks = &track}));
    return stance_rig_clip_count(rig);
}

int add_slide(const char *name, float length, int joint, stance_vec3 from, stance_vec3 to) {
    return add_two_keys(name, length, joint, STANCE_TRACK_TRANSLATION,
                        (const float[]){from.x, from.y, from.z, to.x, to.y, to.z});
}

int add_turn(const char *name, float length, int joint, double from, double to) {
    return add_two_keys(name, length, joint, STANCE_TRACK_ROTATION,
                        (const float[]){0, (float)sin(from / 2), 0, (float)cos(from / 2), 0,
                                        (float)sin(to / 2), 0, (float)cos(to / 2)});
}

void start_animator(const stance_animator_desc *desc) {
    stance_animator_destroy(animator);
    animator = stance_animator_create(rig, desc);
    if (!animator)
        fail_msg("%s", stance_last_error());
}

void step(double speed, double seconds) {
    assert_ok(stance_animator_update(animator, speed, seconds));
}

void play(const char *clip, stance_action action) {
    assert_ok(stance_animator_play(animator, clip, &action));
}

const char *events(void) {
    static const char *const kinds[] = {":", ".finished", ".interrupted", ".cancelled"};
    static char text[8192];
    char *end = text;
    *end = '\0';
    for (stance_anim_event event; stance_animator_poll(animator, &event);) {
        assert_true(end < text + sizeof text - 200);
        end += sprintf(end, "%s%s", end > text ? " " : "",
                       stance_rig_clip(stance_animator_rig(animator), event.clip).name);
        if (event.generation)
            end += sprintf(end, "#%d", (int)event.generation);
        end += sprintf(end, "%s%s", kinds[event.kind], event.name);
    }
    return text;
}

const char *playing(void) {
    static char text[1024];
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    char *end = text;
    int count = stance_animator_playing(animator, 0, clips, STANCE_MAX_PLAYING_CLIPS);
    for (int i = 0; i < count; i++)
        end += sprintf(end, "%s%s@%.4g*%.4g", i ? " " : "",
                       stance_rig_clip(stance_animator_rig(animator), clips[i].clip).name,
                       clips[i].time, clips[i].weight);
    return text;
}

stance_transform local_at(double fraction, int joint) {
    stance_transform local[JOINT_COUNT];
    assert_ok(stance_animator_sample(animator, fraction, &(stance_pose){.local = local}));
    return local[joint];
}

double yaw_of(stance_quat rotation) {
    return remainder(2 * atan2((double)rotation.y, (double)rotation.w), 4 * QUARTER_TURN);
}
