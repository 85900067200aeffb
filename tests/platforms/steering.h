/* Plays steering.bas with nothing but libstance, so that any platform can. */
#ifndef TEST_PLATFORMS_STEERING_H
#define TEST_PLATFORMS_STEERING_H

#include <stance/stage.h>

#define STEERING_HASH UINT64_C(0x55367217d0fa57e7)

/* Of the stage and of a pose after every tick. It is 0 unless a dancer went through all its states
 * twice. Any fault aborts. */
uint64_t steering_hash(const char *path, stance_stage_desc desc);

#endif
