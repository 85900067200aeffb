/* A new chart under running targets: they are written by names, and read back under the new one. */
#include "persist/commit.h"
#include "persist/format.h"
#include "persist/load.h"
#include "persist/record.h"
#include "persist/save.h"
#include "stage/sections/target_sections.h"
#include "stage/tick/groups.h"
#include "stage/tick/host.h"
#include "stage/world/reports.h"

typedef struct {
    stn_writer restarts; /* for each: its group's index, its row, and the state that it lost */
    uint32_t group;
} reload_losses;

static void note_lost_row(uint32_t row, const char *path, void *data) {
    reload_losses *losses = data;
    stn_write_uint(&losses->restarts, losses->group);
    stn_write_uint(&losses->restarts, row);
    stn_write_text(&losses->restarts, path);
}

static stance_result check_replacement(const stance_stage *stage, const stn_group *group,
                                       const stance_chart *replacement) {
    if (!group)
        return stn_refuse(STANCE_UNKNOWN_NAME,
                          "the stage does not have the chart that is to be replaced");
    bool taken = group->staged || replacement->owner;
    for (uint32_t i = 0; i < stage->group_count; i++) {
        const stn_group *other = stage->groups[i];
        taken |= other != group && (other->chart == replacement ||
                                    (other->staged && other->staged->chart == replacement));
    }
    return taken ? stn_refuse(
                       STANCE_IN_USE,
                       "a replacement must be new to the stage, and take the place of one chart")
                 : stn_ok();
}

static stance_result prepare_reload(stance_stage *stage, stance_chart *chart,
                                    stance_chart *replacement, reload_losses *losses) {
    if (!chart || !replacement)
        return stn_stage_missing(stage, chart ? "the replacement" : "the chart");
    stn_group *group = stn_stage_find_group(stage, chart);
    STN_TRY(check_replacement(stage, group, replacement));
    STN_TRY(stn_group_open_staged(group, replacement));
    stn_writer writer = {.allocator = stn_stage_allocator(stage)};
    stn_group_write(group, &writer);
    stn_reader reader = {.bytes = writer.bytes, .size = writer.size};
    stn_row_source source = {.version = STN_FORMAT_VERSION,
                             .world = &stage->world,
                             .rig_count = stage->rig_count,
                             .before = group};
    losses->group = group->index;
    stance_result result =
        writer.failed ? stn_out_of_memory()
                      : stn_group_read(group->staged, &reader, &source, note_lost_row, losses);
    stn_writer_release(&writer);
    if (result.ok && (reader.failed || losses->restarts.failed))
        return reader.failed ? stn_refuse(STANCE_MISMATCH, "the targets do not fit the new chart")
                             : stn_out_of_memory();
    return result;
}

static void restart_lost_rows(stance_stage *stage, const stn_writer *restarts, bool telling) {
    stn_reader reader = {.bytes = restarts->bytes, .size = restarts->size};
    while (stn_reader_has_more(&reader)) {
        stn_target_ref ref = {stage->groups[stn_read_uint(&reader)], 0};
        ref.row = (uint32_t)stn_read_uint(&reader);
        const char *path = stn_read_text(&reader);
        if (telling) {
            stn_target_await_start(ref);
            stn_target_report(ref, (stance_report){.kind = STANCE_REPORT_RESTARTED, .text = path});
        } else {
            stn_target_start(ref);
        }
    }
}

stance_result stance_stage_reload_all(stance_stage *stage, stance_chart *const *charts,
                                      stance_chart *const *replacements, size_t count) {
    STN_TRY(stn_stage_check_idle(stage, "reload a chart of"));
    if (count > 0 && (!charts || !replacements))
        return stn_stage_missing(stage, "the list of charts");
    if (stn_stage_is_recorded(stage))
        return stn_refuse(STANCE_IN_USE, "a chart cannot be reloaded during a recording");
    reload_losses losses = {.restarts.allocator = stn_stage_allocator(stage)};
    stance_result result = stn_ok();
    for (size_t i = 0; result.ok && i < count; i++)
        result = prepare_reload(stage, charts[i], replacements[i], &losses);
    if (result.ok)
        result = stn_commit_prepare(stage);
    if (!result.ok) {
        stn_commit_abandon(stage);
        stn_writer_release(&losses.restarts);
        return result;
    }
    stn_commit_apply(stage);
    stn_clear_error();
    stage->depth++;
    stage->frozen = true;
    for (size_t i = 0; i < count; i++)
        stn_stage_report(stage, (stance_report){.kind = STANCE_REPORT_RELOADED,
                                                .text = stance_chart_name(replacements[i])});
    restart_lost_rows(stage, &losses.restarts, true);
    stage->frozen = false;
    restart_lost_rows(stage, &losses.restarts, false);
    stn_stage_settle(stage);
    stage->depth--;
    stn_writer_release(&losses.restarts);
    return result;
}

stance_result stance_stage_reload(stance_stage *stage, stance_chart *chart,
                                  stance_chart *replacement) {
    return stance_stage_reload_all(stage, &chart, &replacement, 1);
}
