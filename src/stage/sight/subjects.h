/* Works out what the looks of a stage's charts mean in each of its groups. */
#ifndef STN_STAGE_SIGHT_SUBJECTS_H
#define STN_STAGE_SIGHT_SUBJECTS_H

#include "stage/sight/sight.h"

/* Whether a sight was made for the charts as they are now. */
bool stn_sight_fits(const stn_sight *sight, const stance_stage *stage);
/* Fills one that is all zero. False when out of memory. */
bool stn_sight_bind(stn_sight *sight, const stance_stage *stage);

bool stn_subject_is_named(const stn_subject *subject, const char *name);

#endif
