/* Small rigs whose poses can be worked out in the head, and events as text. */
#ifndef TEST_ANIM_FIXTURE_H
#define TEST_ANIM_FIXTURE_H

#include "support/support.h"

#include <math.h>
#include <stance/anim.h>

#define TICK (1.0 / 60)
#define QUARTER_TURN 1.5707963267948966

/* The rig's joints. Hips stands 1 above Root, and the others hang from Hips. */
enum { ROOT, HIPS, CHEST, ARM, LEG, JOINT_COUNT };

extern stance_rig *rig;
extern stance_animator *animator;
extern test_faults faults;
extern test_memory memory;

/* The rig starts with no clips. Tearing down checks for leaks, and for faults nobody expected. */
int set_up_rig(void **unused);
int tear_down_rig(void **unused);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_rig, tear_down_rig)

#define assert_fault(call, expected)                                                               \
    do {                                                                                           \
        assert_status(call, expected);                                                             \
        expect_one_fault();                                                                        \
    } while (0)
void expect_one_fault(void);

int add_timed_clip(const char *name, double length);
void add_marker(const char *clip, const char *name, double time);
/* Idle 1 s, Walk 0.7 s, Run 0.4 s, and Punch 1 s with "hit" at 0.25 and "recover" at 0.5. */
void add_boxer_clips(void);
/* A clip in which one joint goes evenly from one translation, or turn about Y, to another. */
int add_slide(const char *name, float length, int joint, stance_vec3 from, stance_vec3 to);
int add_turn(const char *name, float length, int joint, double from, double to);

/* Replaces `animator`. */
void start_animator(const stance_animator_desc *desc);
void step(double speed, double seconds);
void play(const char *clip, stance_action action);
/* Takes the waiting events, as in "Punch#1:hit Punch#1.finished Walk:step". */
const char *events(void);
/* The base layer, as in "Idle@0.5*0.25 Walk@0.1*0.75". */
const char *playing(void);

stance_transform local_at(double fraction, int joint);
double yaw_of(stance_quat rotation);

#endif
