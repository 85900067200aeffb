/* The pass that looks for joints, layers and markers that IK cues, warps and pose words name. */
#ifndef STN_CHECK_POSES_H
#define STN_CHECK_POSES_H

#include "check/checker.h"

void stn_check_poses(stn_checker *checker);

#endif
