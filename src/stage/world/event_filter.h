/* The events that a chart can hear, so that the stage raises no others. */
#ifndef STN_STAGE_WORLD_EVENT_FILTER_H
#define STN_STAGE_WORLD_EVENT_FILTER_H

#include <stance/stage.h>

struct stn_group;

/* Followed by a layer's name, a dot and the marker's. */
#define STN_LAYER_MARKER_EVENT "marker@"

enum { STN_EVENT_NAME_SIZE = STANCE_MAX_NAME + 1 };

typedef struct {
    const char **patterns;
    uint32_t count, capacity;
    uint32_t revision;
    bool known, all;
    bool names_layers; /* some pattern starts with STN_LAYER_MARKER_EVENT */
} stn_event_filter;

/* Joins the two into `event`, spelt as the chart does. False when nothing there can hear it. */
bool stn_group_hears(struct stn_group *group, const char *prefix, const char *name, char *event);
/* Brings the list up to date ahead of a tick, where it would otherwise allocate. */
void stn_group_refresh_event_filter(struct stn_group *group);

#endif
