/* Messages that show a line, with a caret that a terminal puts under the right character. */
#ifndef STN_BASE_CARET_H
#define STN_BASE_CARET_H

#include "base/source.h"

/* The place of the byte `at`, which is in the line or just past it. */
stance_place stn_line_place(stn_line line, const char *at);

/* Replaces the last error by `file:line:column: message`, the line, and a caret under the column,
 * with no newline at the end. A long line is cut to the part around the caret. `message` may be the
 * last error itself. */
void stn_point_at_line(const char *file, stn_line line, int column, const char *message);
/* The same, finding the line first. A place that is not in the source gives no line or caret. */
void stn_point_at_place(const stn_source *source, stance_place place, const char *message);

#endif
