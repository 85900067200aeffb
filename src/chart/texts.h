/* The spellings of the texts that a chart knows. A text's number follows from its bytes alone, so
 * it is the same in every chart and every run. Any thread may use these. */
#ifndef STN_CHART_TEXTS_H
#define STN_CHART_TEXTS_H

#include "base/bytes.h"
#include "chart/chart.h"

/* Refuses a text that is too long or not UTF-8, one too many, and one whose number is taken. */
stance_result stn_chart_add_text(stance_chart *chart, const char *text, int32_t *number);
/* NULL for a number that it does not know. */
const char *stn_chart_find_text(const stance_chart *chart, double number);
void stn_chart_release_texts(stance_chart *chart);

/* For a save, from which a later run learns how the texts in its variables are spelled. */
void stn_chart_write_texts(const stance_chart *chart, stn_writer *writer);
stance_result stn_chart_read_texts(stance_chart *chart, stn_reader *reader);

#endif
