/* The events that a chart can hear, so that the stage raises no others. */
#ifndef STN_STAGE_WORLD_EVENT_FILTER_H
#define STN_STAGE_WORLD_EVENT_FILTER_H

#include "stage/world/group.h"

enum { STN_EVENT_NAME_SIZE = STANCE_MAX_NAME + 1 };

/* Joins the two into `event`, spelt as the chart does. False when nothing there can hear it. */
bool stn_group_hears(stn_group *group, const char *prefix, const char *name, char *event);
/* Brings the list up to date ahead of a tick, where it would otherwise allocate. */
void stn_group_refresh_event_filter(stn_group *group);

#endif
