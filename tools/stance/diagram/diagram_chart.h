/* Charts as a diagram. */
#ifndef STANCE_TOOL_DIAGRAM_CHART_H
#define STANCE_TOOL_DIAGRAM_CHART_H

#include "diagram/diagram.h"

#include "base/bytes.h"
#include "base/memory.h"

typedef struct {
    diagram plain;
    diagram_state *states;
    diagram_arrow *arrows;
    uint32_t state_capacity, arrow_capacity;
    stn_arena texts;
    stn_writer text; /* the one being put together */
    bool failed;
} chart_diagram;

/* Several charts each get a box of their own. It borrows their names. False when out of memory;
 * release it either way. */
bool chart_diagram_make(chart_diagram *drawing, stance_chart *const *charts, uint32_t count);
void chart_diagram_release(chart_diagram *drawing);

#endif
