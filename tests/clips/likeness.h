/* How like its source a retargeted clip is. Joints are named here, and not found by the library. */
#ifndef TEST_CLIPS_LIKENESS_H
#define TEST_CLIPS_LIKENESS_H

#include <stance/clips.h>

enum { UPPER_ARM, FOREARM, HAND, THIGH, SHIN, FOOT, TOES, LIMB_JOINTS, MOST_JOINTS = 128 };

typedef struct {
    const stance_rig *rig;
    int joints[2][LIMB_JOINTS];
} test_body;

/* `format` spells a joint from its name and one of the two sides, in that order or with
 * `side_first` the other. */
typedef struct {
    const char *format, *sides[2], *names[LIMB_JOINTS];
    bool side_first;
} test_spelling;

extern const test_spelling figure_spelling;

test_body body_of(const stance_rig *rig, const test_spelling *spelling);
double leg_length_of(const test_body *body);
stance_vec3 joint_at(const stance_rig *rig, int clip, double time, const char *joint);

typedef struct {
    double degrees; /* the most that a limb points away from the source's */
    double slide; /* the most that a planted foot moves beyond what the source's does, in metres */
    int plantings;
} test_likeness;

/* A foot is planted while its ankle or its toes are within 5 cm of their lowest and slower than
 * 0.3 m/s. */
test_likeness compare_clips(const test_body *source, int clip, const test_body *target, int copy);

#endif
