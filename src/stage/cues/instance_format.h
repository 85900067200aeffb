/* Cue instances as saves and hashes hold them. */
#ifndef STN_STAGE_CUES_INSTANCE_FORMAT_H
#define STN_STAGE_CUES_INSTANCE_FORMAT_H

#include "stage/cues/instance.h"

void stn_target_write_instances(stn_target_ref ref, stn_writer *writer);
/* A cue instance whose state, clip or variable is gone is read as ended. False when out of memory.
 */
bool stn_target_read_instances(stn_target_ref ref, stn_reader *reader);

/* Every plan is written with this many numbers, and with more only if it uses them. */
enum { STN_FIRST_VERSION_NUMBERS = 7 };

void stn_instance_set_plan(stn_cue_instance *instance, const stn_cue_plan *plan);
/* Nothing at all is written for a cue that has none. */
void stn_write_more_cue_names(stn_writer *writer, const stn_cue *cue);
void stn_read_more_cue_names(stn_reader *reader, stn_cue *cue);
void stn_write_cue_plan(stn_writer *writer, const stn_cue_plan *plan);
stn_cue_plan stn_read_cue_plan(stn_reader *reader);

#endif
