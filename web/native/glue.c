#include "glue.h"

#include "base/error.h"
#include "diagram/dot.h"
#include "lens/drawing.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void stance_web_set_error(const char *message) {
    stn_set_error("%s", message);
}

size_t stance_web_bytes_in_use(void) {
    return (size_t)mallinfo().uordblks;
}

bool stance_web_draw_chart(const void *record, size_t size, const char *seen, stance_sink sink) {
    char *text = stn_lens_draw(record, size, seen, stn_diagram_write_dot);
    bool written = text && sink.write(text, strlen(text), sink.data);
    free(text);
    return written;
}

static void pass_print_on(stance_stage *stage, const stance_report *report, void *print) {
    (void)stage;
    if (report->notice && report->notice->kind == STANCE_NOTICE_PRINT)
        ((stance_web_print_fn *)print)(report->target, report->notice->text);
}

stance_result stance_web_observe_prints(stance_stage *stage, stance_web_print_fn *print) {
    return stance_stage_add_observer(stage, pass_print_on, (void *)print);
}
