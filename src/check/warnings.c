#include "check/warnings.h"

#include "base/text.h"

#include <string.h>

/* Says whether the key is new, or else was first met in this chart. */
static bool note_said(stn_warner *warner, const char *key, bool *is_own) {
    uint32_t first = stn_names_find(&warner->said, 0, key, strlen(key));
    *is_own = !first || first == warner->chart_number;
    if (first)
        return false;
    const char *copy = stn_arena_copy(&warner->arena, warner->allocator, key, strlen(key));
    warner->out_of_memory |=
        !copy || !stn_names_add(&warner->said, warner->allocator, 0, copy, warner->chart_number);
    return true;
}

/* A line of a base or of a SUB is in many charts, or many times in one, and is named once. */
static bool is_repeat(stn_warner *warner, const stance_finding *finding) {
    if (finding->place.line == 0)
        return false;
    bool is_own = false;
    stn_set_error("%d:%d:%d:%s", finding->place.line, finding->place.column, (int)finding->kind,
                  warner->chart->file ? warner->chart->file : "");
    (void)note_said(warner, stn_error_text, &is_own);
    stn_append_error(":%s", finding->message);
    return !is_own || !note_said(warner, stn_error_text, &is_own);
}

void stn_add_warning(stn_warner *warner, stance_finding_kind kind, stance_place place,
                     const char *advice) {
    /* The callback may well make calls that replace the last error. */
    char message[STN_ERROR_SIZE];
    stn_text_copy(message, sizeof message, stn_error_text);
    stance_finding finding = {
        .kind = kind, .place = place, .message = message, .advice = advice, .chart = warner->chart};
    warner->warnings++;
    if (warner->desc->on_warning && !is_repeat(warner, &finding) && !warner->out_of_memory)
        warner->desc->on_warning(&finding, warner->desc->data);
}

static void warn_of_declarations(stn_warner *warner) {
    for (const stn_misplaced *line = warner->chart->misplaced; line; line = line->next) {
        stn_set_error("this %s line is under a label, but it holds for the whole block, from its "
                      "first tick",
                      line->keyword);
        stn_add_warning(warner, STANCE_FINDING_MISPLACED, line->place,
                        "move it above the first label");
    }
}

stance_result stance_charts_find_warnings(const stance_chart *const *charts, size_t count,
                                          const stance_warning_desc *desc) {
    for (size_t i = 0; i < count; i++)
        if (!charts || !charts[i])
            return stn_null_argument(NULL, "");
    if (count == 0)
        return stn_ok();
    stn_warner warner = {.charts = charts,
                         .chart_count = count,
                         .desc = desc ? desc : &(stance_warning_desc){0},
                         .allocator = &charts[0]->allocator};
    stn_index_meetings(&warner);
    for (size_t i = 0; i < count && !warner.out_of_memory; i++) {
        warner.chart = charts[i];
        warner.chart_number = (uint32_t)i + 1;
        warn_of_declarations(&warner);
        stn_warn_of_meetings(&warner);
        stn_warn_of_timing(&warner);
        stn_warn_of_rivals(&warner);
    }
    stn_names_release(&warner.names, warner.allocator);
    stn_names_release(&warner.said, warner.allocator);
    stn_arena_release(&warner.arena, warner.allocator);
    if (warner.out_of_memory)
        return stn_out_of_memory();
    stn_clear_error();
    return stn_ok();
}
