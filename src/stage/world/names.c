#include "stage/world/names.h"

#include "base/text.h"

/* Looking for a close spelling is slow, and a game may ask on every frame for a name that is not
 * there yet. */
enum { MOST_NAMES_TO_SPELL = 16 };

/* A value of the index is how many targets have the name, above the first of them. The first is 0
 * when it has to be looked for. */
#define ONE_NAMESAKE ((uint64_t)1 << 32)

static uint64_t target_name_key(const char *name) {
    return stn_hash_bytes(0, name, strlen(name));
}

static const char *name_of_row(stn_target_ref ref) {
    const char *name = ref.group ? stn_target_column(ref, STN_COLUMN_NAME) : NULL;
    return name ? name : "";
}

static const char *name_of_first(const stance_stage *stage, uint64_t namesakes) {
    return name_of_row(stn_stage_lookup(stage, (stance_target)(namesakes & INT32_MAX)));
}

/* `may_be_first` says that it might update before the others of its name. */
static void index_target_name(stn_target_ref ref, bool may_be_first) {
    stance_stage *stage = ref.group->stage;
    const char *name = name_of_row(ref);
    if (!stage->names_are_indexed || !*name)
        return;
    stage->names_are_indexed = stn_map_reserve(&stage->names, stn_stage_allocator(stage), 1);
    if (!stage->names_are_indexed)
        return;
    uint64_t key = target_name_key(name), namesakes = stn_map_get(&stage->names, key);
    if (!namesakes)
        namesakes = (uint32_t)stn_target_handle(ref);
    else if (may_be_first)
        namesakes &= ~(ONE_NAMESAKE - 1);
    stn_map_put(&stage->names, key, namesakes + ONE_NAMESAKE);
}

void stn_target_enter_name(stn_target_ref ref) {
    index_target_name(ref, true);
}

void stn_target_withdraw_name(stn_target_ref ref, stance_target target) {
    stance_stage *stage = ref.group->stage;
    const char *name = name_of_row(ref);
    if (!stage->names_are_indexed || !*name)
        return;
    uint64_t key = target_name_key(name), namesakes = stn_map_get(&stage->names, key);
    STN_ASSERT(namesakes >= ONE_NAMESAKE);
    if ((uint32_t)namesakes == (uint32_t)target)
        namesakes &= ~(ONE_NAMESAKE - 1);
    stn_map_put(&stage->names, key, namesakes - ONE_NAMESAKE);
}

/* The first target of that name. With no name, it indexes them all. */
static stance_target walk_named_targets(const stance_stage *stage, const char *name) {
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        uint32_t end = ref.group->parts.columns[STN_COLUMN_NAME] ? ref.group->store->count : 0;
        for (; ref.row < end; ref.row++) {
            if (!name)
                index_target_name(ref, false);
            else if (strcmp(name_of_row(ref), name) == 0)
                return stn_target_handle(ref);
        }
    }
    return 0;
}

static stance_target look_up_name(stance_stage *stage, const char *name) {
    if (!stage->names_are_indexed) {
        stn_map_clear(&stage->names);
        stage->names_are_indexed = true;
        (void)walk_named_targets(stage, NULL);
    }
    if (!stage->names_are_indexed)
        return walk_named_targets(stage, name);
    uint64_t key = target_name_key(name), namesakes = stn_map_get(&stage->names, key);
    if (!namesakes || strcmp(name_of_first(stage, namesakes), name) == 0)
        return (stance_target)(namesakes & INT32_MAX);
    stance_target first = walk_named_targets(stage, name);
    stn_map_put(&stage->names, key, (namesakes & ~(ONE_NAMESAKE - 1)) | (uint32_t)first);
    return first;
}

stance_target stn_stage_find_name(stance_stage *stage, const char *name) {
    stance_target target = *name ? look_up_name(stage, name) : 0;
    if (target)
        return target;
    stn_set_error("no target named \"%s\"", name);
    if (!stage->names_are_indexed || stage->names.count > MOST_NAMES_TO_SPELL)
        return 0;
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < stage->names.capacity; i++)
        if ((uint32_t)stage->names.slots[i].value)
            stn_speller_offer(&speller, name_of_first(stage, stage->names.slots[i].value));
    stn_speller_suggest(&speller);
    return 0;
}
