/* State times, the time scale, pauses and freezes. */
#ifndef STN_MACHINE_CLOCK_H
#define STN_MACHINE_CLOCK_H

#include "machine/frame.h"

stance_result stn_set_time_scale(stn_frame *frame, double scale);
stance_result stn_set_paused(stn_frame *frame, bool paused);
stance_result stn_freeze(stn_frame *frame, stn_duration duration);
/* Begins, counts or ends the row's freeze, as an update starts. */
void stn_step_freeze(stn_frame *frame);

static inline void stn_clock_add(stn_clock *clock, double seconds) {
    double sum = clock->seconds + seconds;
    double added = sum - clock->seconds;
    double lost = (clock->seconds - (sum - added)) + (seconds - added) + clock->drift;
    clock->seconds = sum + lost;
    clock->drift = lost - (clock->seconds - sum);
}

void stn_advance_clocks(stn_store *store, uint32_t row, double seconds);

#endif
