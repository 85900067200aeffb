#include "stage/world/identity.h"

#include "stage/world/fields.h"
#include "stage/world/stage.h"

uint32_t stn_birth_of(const stn_group *group, const stance_spawn *spawn) {
    const stance_stage *stage = group->stage;
    stance_vec3 at = spawn->position;
    const char *tag = spawn->tag ? spawn->tag : "";
    bool has_place = at.x != 0 || at.y != 0 || at.z != 0 || spawn->yaw != 0;
    if (stage->world.ticks == 0 && !stage->ticking && !has_place && !*tag && !spawn->data)
        return STN_BIRTH_PLAIN;
    stn_writer hasher = {.hash_only = true};
    stn_write_uint(&hasher, stage->world.ticks * 2 + stage->ticking);
    stn_write_vec3(&hasher, at);
    stn_write_float(&hasher, spawn->yaw);
    stn_write_text(&hasher, tag);
    stn_write_bytes(&hasher, spawn->data, spawn->data ? group->parts.sizes[STN_COLUMN_DATA] : 0);
    return (uint32_t)hasher.hash | (STN_BIRTH_UNKNOWN + 1);
}

stn_identity stn_identity_of(stn_target_ref ref) {
    stn_identity identity = {.target = stn_group_target(ref.group, ref.row)};
    const uint32_t *birth = stn_target_column(ref, STN_COLUMN_BIRTH);
    const char *name = stn_target_column(ref, STN_COLUMN_NAME);
    if (identity.target && birth)
        identity.birth = *birth;
    if (identity.target && name && *name)
        identity.name = stn_hash_bytes(0, name, strlen(name));
    return identity;
}

bool stn_identities_match(stn_identity a, stn_identity b, stn_identity_match match) {
    if (a.target != b.target || a.name != b.name)
        return false;
    return (match == STN_MATCH_BY_NAME && a.name) || a.birth == b.birth ||
           a.birth == STN_BIRTH_UNKNOWN || b.birth == STN_BIRTH_UNKNOWN;
}

void stn_group_note_member(stn_target_ref ref) {
    stn_identity identity = stn_identity_of(ref);
    uint64_t hash = ref.group->membership;
    ref.group->parts.has_births |= identity.birth != STN_BIRTH_PLAIN;
    hash = stn_hash_mix(hash, (uint64_t)ref.row << 32 | (uint32_t)identity.target);
    ref.group->membership = stn_hash_mix(hash, identity.name ^ identity.birth);
}
