/* The kernels' test without cmocka, for a cross compiler. */
#include "../random_rig.h"

#include <stdio.h>

int main(void) {
    bool same = stance_simd_available(STANCE_SIMD_NEON) &&
                random_poses_hash(STANCE_SIMD_SCALAR, false, NULL) == RANDOM_POSES_HASH &&
                random_poses_hash(STANCE_SIMD_NEON, false, NULL) == RANDOM_POSES_HASH &&
                random_poses_hash(STANCE_SIMD_NEON, true, NULL) == RANDOM_POSES_HASH;
    puts(same ? "NEON poses match to the bit" : "NEON poses differ");
    return !same;
}
