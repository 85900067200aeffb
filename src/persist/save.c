/* Writing a save. The hash goes through the same routines, so it covers what a save keeps.
 *
 * A save is its magic, version and whole size, the attachment, the world, the rigs' names, the
 * groups, and a checksum of all that. */
#include "persist/save.h"

#include "base/file.h"
#include "machine/persist/write.h"
#include "persist/format.h"
#include "persist/payloads.h"
#include "stage/sections/stage_sections.h"
#include "stage/sections/target_sections.h"
#include "stage/tick/groups.h"
#include "stage/tick/rigs.h"
#include "stage/world/fields.h"

void stn_group_write(stn_group *group, stn_writer *writer) {
    stn_store_write(group->store, writer);
    for (uint32_t row = 0; row < group->store->count; row++)
        if (stn_group_target(group, row))
            stn_target_write_sections((stn_target_ref){group, row}, writer);
}

static stance_result refuse_large_save(void) {
    return stn_refuse(STANCE_TOO_LARGE, "a save has at most %d bytes", STANCE_MAX_SAVE);
}

stance_result stn_stage_write_save(const stance_stage *stage, const stance_attachment *attachment,
                                   stn_writer *writer) {
    if (attachment && attachment->size > 0 && !attachment->bytes)
        return stn_stage_missing(stage, "the attachment's bytes");
    if (attachment && attachment->size >= STANCE_MAX_SAVE)
        return refuse_large_save();
    STN_TRY(stn_stage_check_payloads(stage));
    size_t start = writer->size;
    stn_write_preamble(writer, STN_SAVE_MAGIC);
    size_t size_at = writer->size;
    stn_write_u32(writer, 0);
    stn_write_block(writer, attachment ? attachment->bytes : NULL,
                    attachment ? attachment->size : 0);
    stn_world_write(stn_stage_sections(), &stage->world, writer);
    stn_write_uint(writer, stage->rig_count);
    for (uint32_t i = 0; i < stage->rig_count; i++)
        stn_write_rig_name(stage, i + 2, writer);
    stn_write_uint(writer, stage->world.order_count);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        stn_write_chart_name(group, writer);
        stn_write_uint(writer, group->store->live > 0);
        size_t group_at = writer->size;
        stn_write_u32(writer, 0);
        stn_group_write(group, writer);
        stn_patch_size(writer, group_at);
    }
    if (writer->size - start > STANCE_MAX_SAVE - sizeof(uint64_t))
        return refuse_large_save();
    stn_write_seal(writer, start, size_at);
    return writer->failed ? stn_out_of_memory() : stn_ok();
}

stance_result stance_stage_save(const stance_stage *stage, stance_sink sink,
                                const stance_attachment *attachment) {
    STN_TRY(stn_stage_check_idle(stage, "save"));
    if (!sink.write)
        return stn_stage_missing(stage, "the sink's function");
    /* The save is whole before the sink is called, so that may even destroy the stage. */
    stance_allocator allocator = *stn_stage_allocator(stage);
    stn_writer writer = {.allocator = &allocator};
    return stn_deliver_save(&writer, stn_stage_write_save(stage, attachment, &writer), sink);
}

stance_result stance_stage_save_file(const stance_stage *stage, const char *path,
                                     const stance_attachment *attachment) {
    STN_TRY(stn_stage_check_idle(stage, "save"));
    if (!path)
        return stn_stage_missing(stage, "the path");
    stn_writer writer = {.allocator = stn_stage_allocator(stage)};
    stance_result result = stn_stage_write_save(stage, attachment, &writer);
    if (result.ok)
        result = stn_file_write(writer.allocator, path, writer.bytes, writer.size);
    stn_writer_release(&writer);
    return result;
}
