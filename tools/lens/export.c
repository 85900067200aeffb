/* One page that holds a trace and the drawings of its charts. */
#include "viewer.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "diagram/svg.h"
#include "lens/drawing.h"
#include "lens/page.h"
#include "source/files.h"

#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum { MOST_CHARTS = 10000 };

typedef struct {
    stance_trace_record record;
    size_t offset;
    lens_changes changes;
} found_chart;

typedef struct {
    found_chart *items;
    uint32_t count, capacity;
} found_charts;

static found_chart *chart_numbered(const found_charts *charts, uint64_t number) {
    for (uint32_t i = charts->count; i-- > 0;)
        if (charts->items[i].record.chart == number)
            return &charts->items[i];
    return NULL;
}

static bool find_charts(const uint8_t *trace, size_t size, found_charts *charts) {
    for (size_t offset = STANCE_TRACE_HEADER_SIZE; offset < size;) {
        stance_trace_record record = stance_trace_read_record(trace + offset, size - offset);
        if (record.size == 0)
            break;
        if (record.kind == STANCE_TRACE_CHANGE && record.off_chart) {
            found_chart *chart = chart_numbered(charts, record.chart);
            if (chart)
                stn_lens_note_change(&chart->changes, record.source, record.target);
        } else if (record.kind == STANCE_TRACE_CHART && charts->count < MOST_CHARTS &&
                   !chart_numbered(charts, record.chart)) {
            if (!stn_reserve(&cli_heap, &charts->items, &charts->capacity,
                             (size_t)charts->count + 1, sizeof *charts->items))
                return false;
            charts->items[charts->count++] = (found_chart){.record = record, .offset = offset};
        }
        offset += record.size;
    }
    return true;
}

static bool write_packed(FILE *out, const char *name, const void *bytes, size_t size) {
    uLongf packed_size = compressBound(size);
    Bytef *packed = malloc(packed_size);
    bool ok = packed && compress2(packed, &packed_size, bytes, size, Z_BEST_SPEED) == Z_OK;
    if (ok) {
        (void)fprintf(out, "<script type=\"text/plain\" id=\"packed-%s\">", name);
        stn_lens_write_base64(out, packed, packed_size);
        (void)fputs("</script>\n", out);
    }
    free(packed);
    return ok;
}

static bool write_packed_drawing(FILE *out, const found_chart *chart) {
    char *drawing = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&drawing, &size);
    if (!stream)
        return false;
    stn_lens_write_drawing(stream, &chart->record, &chart->changes, stn_diagram_write_svg);
    char name[32];
    (void)snprintf(name, sizeof name, "drawing-%zu", chart->offset);
    bool ok = fclose(stream) == 0 && write_packed(out, name, drawing, size);
    free(drawing);
    return ok;
}

static bool write_whole_page(FILE *out, const char *path, const uint8_t *trace, size_t size) {
    found_charts charts = {0};
    stn_lens_begin_page(out, path);
    bool ok = find_charts(trace, size, &charts) && write_packed(out, "trace", trace, size);
    for (uint32_t i = 0; ok && i < charts.count; i++)
        ok = write_packed_drawing(out, &charts.items[i]);
    stn_lens_end_page(out);
    stn_release(&cli_heap, charts.items);
    return ok && !ferror(out);
}

bool lens_export(const char *trace_path, const char *page_path) {
    size_t size;
    int file = lens_open_file(trace_path, &size);
    if (file < 0)
        return false;
    uint8_t *trace = lens_check_header(file, trace_path) ? lens_read(file, 0, &size) : NULL;
    close(file);
    if (!trace)
        return false;
    char *page = NULL;
    size_t page_size = 0;
    FILE *out = open_memstream(&page, &page_size);
    bool made = out && write_whole_page(out, trace_path, trace, size);
    made = out && fclose(out) == 0 && made;
    bool ok =
        (made ? stn_file_write(&cli_heap, page_path, page, page_size) : stn_out_of_memory()).ok;
    free(page);
    free(trace);
    return ok;
}
