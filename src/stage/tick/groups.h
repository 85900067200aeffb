/* Makes, grows, finds and destroys the groups of a stage. */
#ifndef STN_STAGE_TICK_GROUPS_H
#define STN_STAGE_TICK_GROUPS_H

#include "stage/world/stage.h"

/* A group that the stage does not yet hold. NULL when out of memory. */
stn_group *stn_group_create(stance_stage *stage, stance_chart *chart, uint32_t index);
void stn_group_destroy(stn_group *group);
/* Room for this many rows in all. It moves the columns. */
bool stn_group_reserve(stn_group *group, uint32_t rows);

/* Brings what the stage remembers beside the simulation up to date, after a restore, a load or a
 * reload. */
void stn_stage_refresh_indexes(stance_stage *stage, bool has_new_charts);
stn_group *stn_stage_find_group(const stance_stage *stage, const stance_chart *chart);
/* Finds or adds it. A null chart is the one with no states. */
stance_result stn_stage_open_group(stance_stage *stage, stance_chart *chart, stn_group **group);
/* Gives it its place in the order of updates. */
bool stn_group_prepare_enlisting(stn_group *group);
void stn_group_enlist(stn_group *group);

/* How saves and recordings refer to a chart. Reading gives NULL, with the last error set, for one
 * that the stage does not know. */
void stn_write_chart_name(const stn_group *group, stn_writer *writer);
stn_group *stn_read_chart_name(stance_stage *stage, stn_reader *reader);

#endif
