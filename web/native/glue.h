/* The little that the JavaScript package needs beyond the public API. */
#ifndef STANCE_WEB_GLUE_H
#define STANCE_WEB_GLUE_H

#include <stance/stage.h>

/* For a callback that refuses, and so has to leave its cause. */
STANCE_API void stance_web_set_error(const char *message);
STANCE_API size_t stance_web_bytes_in_use(void);
typedef void stance_web_print_fn(stance_target target, const char *text);
/* Sifts the reports here, since carrying one into JavaScript costs more than a target's tick. */
STANCE_API stance_result stance_web_observe_prints(stance_stage *stage, stance_web_print_fn *print);
/* Writes what the Lens's page needs to lay out a chart of a trace. False when out of memory. */
STANCE_API bool stance_web_draw_chart(const void *record, size_t size, const char *seen,
                                      stance_sink sink);

#endif
