/* One update of a machine. */
#ifndef STN_MACHINE_UPDATE_H
#define STN_MACHINE_UPDATE_H

#include "machine/frame.h"

/* An update is cut in two where batch callbacks run. The first half ends as the time rises. */
void stn_update_early(stn_frame *frame);
void stn_update_late(stn_frame *frame);

#endif
