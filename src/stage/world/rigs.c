#include "stage/world/rigs.h"

stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig,
                                 uint32_t *rig_binding) {
    uint32_t index = 0;
    while (index < stage->rig_count && stage->rigs[index].rig != rig)
        index++;
    *rig_binding = index + 2;
    if (index < stage->rig_count)
        return stn_ok();
    if (index == STANCE_MAX_CHARTS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d rigs besides its charts' own",
                          STANCE_MAX_CHARTS);
    if (!stn_reserve(stn_stage_allocator(stage), &stage->rigs, &stage->rig_capacity,
                     (size_t)index + 1, sizeof *stage->rigs))
        return stn_out_of_memory();
    stage->rigs[stage->rig_count++] = (stn_known_rig){rig, NULL};
    return stn_ok();
}

static bool is_rig_known_as(const stn_known_rig *known, const char *name, uint64_t fingerprint) {
    return *name ? known->name && strcmp(known->name, name) == 0
                 : !known->name && stn_rig_fingerprint(known->rig) == fingerprint;
}

void stn_write_rig_name(const stance_stage *stage, uint32_t rig_binding, stn_writer *writer) {
    const stn_known_rig *known = &stage->rigs[rig_binding - 2];
    const char *name = known->name ? known->name : "";
    uint64_t fingerprint = known->name ? 0 : stn_rig_fingerprint(known->rig);
    uint32_t ordinal = 1;
    for (uint32_t i = 0; i < rig_binding - 2; i++)
        ordinal += is_rig_known_as(&stage->rigs[i], name, fingerprint);
    stn_write_text(writer, name);
    stn_write_u64(writer, fingerprint);
    stn_write_uint(writer, ordinal);
}

uint32_t stn_read_rig_name(const stance_stage *stage, stn_reader *reader) {
    const char *name = stn_read_text(reader);
    uint64_t fingerprint = stn_read_u64(reader);
    uint32_t ordinal = stn_read_up_to(reader, STANCE_MAX_CHARTS);
    for (uint32_t i = 0; ordinal > 0 && i < stage->rig_count; i++)
        if (is_rig_known_as(&stage->rigs[i], name, fingerprint) && --ordinal == 0)
            return i + 2;
    stn_set_error(
        "a target has a rig of its own%s%s%s, which has not been given to stance_stage_add_rig",
        *name ? " named \"" : "", name, *name ? "\"" : "");
    return 0;
}
