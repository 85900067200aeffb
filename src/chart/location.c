/* Finds the file of a place, in a chart whose script includes others. */
#include "chart/chart.h"

#include <stance/inspect.h>

stance_chart_file stance_chart_file_at(const stance_chart *chart, size_t index) {
    if (!stn_chart_given(chart) || index > chart->include_count)
        return (stance_chart_file){0};
    if (index == 0)
        return (stance_chart_file){chart->file, chart->source, 0};
    const stn_include *include = &chart->includes[index - 1];
    return (stance_chart_file){include->source.file, include->source.text, include->lines_before};
}

stance_location stance_chart_locate(const stance_chart *chart, stance_place place) {
    if (!stn_chart_given(chart))
        return (stance_location){"", "", place};
    const stn_include *include = stn_include_at(chart->includes, chart->include_count, place.line);
    stance_chart_file file =
        stance_chart_file_at(chart, include ? (size_t)(include - chart->includes) + 1 : 0);
    place.line -= file.lines_before;
    return (stance_location){file.file, file.source, place};
}
