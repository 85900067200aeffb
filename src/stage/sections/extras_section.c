#include "stage/sections/extras_section.h"

#include "anim/persist/extras_format.h"
#include "stage/world/fields.h"
#include "stage/world/player.h"

/* An inertial fade that has yet to begin needs the column too, and reading the section makes it. */
bool stn_extras_section_is_default(stn_target_ref ref) {
    if (!ref.group->parts.columns[STN_COLUMN_EXTRAS] || !stn_target_player(ref))
        return true;
    const stance_animator *animator = stn_target_animator(ref);
    unsigned options = 0;
    for (int layer = 0; layer < animator->setup->layer_count; layer++)
        options |= animator->state->layers[layer].action.options;
    return !animator->state->has_extras && !(options & STN_ACTION_INERTIAL);
}

void stn_write_extras_section(stn_target_ref ref, stn_writer *writer) {
    size_t start = writer->size;
    stn_write_u32(writer, 0);
    stn_extras_write(stn_target_animator(ref), writer);
    if (!writer->hash_only)
        stn_patch_size(writer, start);
}

stance_result stn_read_extras_section(stn_target_ref ref, stn_reader *reader,
                                      const stn_row_source *source) {
    (void)source;
    stn_reader extras = stn_read_sized(reader);
    if (reader->failed || !stn_target_player(ref)) /* a reload may have taken the rig away */
        return stn_ok();
    if (!stn_group_add_column(ref.group, STN_COLUMN_EXTRAS))
        return stn_out_of_memory();
    stn_extras_read(stn_target_animator(ref), &extras);
    reader->failed |= extras.failed;
    return stn_ok();
}
