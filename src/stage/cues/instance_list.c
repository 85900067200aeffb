#include "stage/cues/instance_list.h"

#include "stage/cues/kinds.h"

enum { PATH_POOL = STN_INSTANCE_VISIT + 1, POINTS_PER_PAGE = 9, INSTANCES_PAGE_SHIFT = 5 };

_Static_assert((int)PATH_POOL < (int)STN_CUE_POOLS, "a link has room for every pool");

/* A stretch of a path. */
typedef struct {
    uint32_t next;
    stance_vec3 points[POINTS_PER_PAGE];
} path_page;

static size_t pool_item_size(unsigned pool) {
    if (pool == PATH_POOL)
        return sizeof(path_page);
    if (pool == STN_INSTANCE_VISIT)
        return offsetof(stn_cue_instance, what);
    return offsetof(stn_cue_instance, numbers) + stn_cue_types[pool]->number_count * sizeof(double);
}

void stn_group_size_cue_storage(stn_group *group) {
    stn_columns *parts = &group->parts;
    size_t layers = (size_t)stn_group_defaults(group)->animator.layer_count + 1;
    for (unsigned pool = 0; pool <= PATH_POOL; pool++)
        parts->instances[pool] = stn_pool_make(pool_item_size(pool), INSTANCES_PAGE_SHIFT);
    parts->sizes[STN_COLUMN_INSTANCES] = sizeof(stn_instance_list);
    parts->sizes[STN_COLUMN_PLAYER] =
        (uint32_t)(sizeof(stn_player) + sizeof(stn_anim_state) + layers * sizeof(stn_layer_state));
}

static bool reserve_in_pool(stn_group *group, unsigned pool, uint32_t count) {
    stn_pool *items = &group->parts.instances[pool];
    return items->free_count >= count ||
           ((uint64_t)items->used + count < 1U << STN_LINK_BITS &&
            stn_pool_reserve(items, stn_stage_allocator(group->stage), count));
}

bool stn_group_reserve_instances(stn_group *group, uint32_t count) {
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    uint32_t pools = cues->kinds | (cues->defaults.rig ? 1U << STN_CUE_PLAY : 0);
    pools |= (pools ? 1U << STN_INSTANCE_VISIT : 0) | (cues->has_paths ? 1U << PATH_POOL : 0);
    for (unsigned pool = 0; pools >> pool; pool++)
        if ((pools >> pool & 1) && !reserve_in_pool(group, pool, count))
            return false;
    return true;
}

void stn_group_stir(stn_group *group) {
    stn_turns *turns = group->parts.turns;
    for (uint32_t i = 0; turns && i < group->parts.capacity / STN_TURN_ROWS; i++)
        turns[i].surveyed = turns[i].steering = turns[i].calm = 0;
}

void stn_group_copy_instances(stn_copier *copier, stn_group *group) {
    for (unsigned pool = 0; pool <= PATH_POOL; pool++)
        stn_pool_copy(copier, &group->parts.instances[pool]);
}

uint32_t stn_instance_point_count(const stn_cue_instance *instance) {
    return stn_instance_type(instance)->progress == STN_KEEPS_PATH ? instance->point_count : 0;
}

static uint32_t pages_for_path(const stn_cue_instance *instance) {
    return (stn_instance_point_count(instance) + POINTS_PER_PAGE - 1) / POINTS_PER_PAGE;
}

bool stn_target_reserve_instance(stn_target_ref ref, const stn_cue_instance *instance) {
    const stn_cue_type *type = stn_instance_type(instance);
    return stn_group_add_column(ref.group, STN_COLUMN_INSTANCES) &&
           (!stn_kind_moves(instance->kind, instance->what) ||
            stn_group_add_column(ref.group, STN_COLUMN_PLACE)) &&
           reserve_in_pool(ref.group, instance->kind, 1) &&
           (!instance->state || reserve_in_pool(ref.group, STN_INSTANCE_VISIT, 1)) &&
           reserve_in_pool(ref.group, PATH_POOL, pages_for_path(instance)) &&
           (!type->reserve || type->reserve(ref, instance));
}

stn_cue_instance *stn_target_append_instance(stn_target_ref ref, stn_cue_instance *last,
                                             const stn_cue_instance *instance) {
    const stance_allocator *allocator = stn_stage_allocator(ref.group->stage);
    stn_pool *pool = &ref.group->parts.instances[instance->kind];
    stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    uint32_t index = stn_pool_take(pool, allocator);
    STN_ASSERT(index && (last ? !last->next : !list->first));
    stn_cue_instance *added = memcpy(stn_pool_at(pool, index), instance, pool->item_size);
    added->next = 0;
    *(last ? &last->next : &list->first) = (uint32_t)instance->kind << STN_LINK_BITS | index;
    stn_pool *paths = &ref.group->parts.instances[PATH_POOL];
    for (uint32_t pages = pages_for_path(instance); pages > 0; pages--) {
        uint32_t page = stn_pool_take(paths, allocator);
        *(path_page *)stn_pool_at(paths, page) = (path_page){.next = added->what};
        added->what = page;
    }
    stn_store_row(ref.group->store, ref.row)->flags |= STN_ROW_CUED;
    stn_target_mark(ref, STN_MARK_PLAYING, true);
    stn_target_stir(ref);
    return added;
}

stance_vec3 *stn_instance_point(stn_target_ref ref, const stn_cue_instance *instance,
                                uint32_t point) {
    STN_ASSERT(point < stn_instance_point_count(instance));
    const stn_pool *paths = &ref.group->parts.instances[PATH_POOL];
    path_page *page = stn_pool_at(paths, instance->what);
    for (; point >= POINTS_PER_PAGE; point -= POINTS_PER_PAGE)
        page = stn_pool_at(paths, page->next);
    return &page->points[point];
}

stn_cue_instance *stn_target_find_instance(stn_target_ref ref, uint32_t serial) {
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->serial == serial)
            return instance;
    }
    return NULL;
}

static void give_instance_back(stn_target_ref ref, const stn_cue_instance *instance,
                               uint32_t link) {
    stn_pool *pools = ref.group->parts.instances;
    for (uint32_t page = stn_instance_point_count(instance) > 0 ? instance->what : 0; page;) {
        uint32_t next = ((const path_page *)stn_pool_at(&pools[PATH_POOL], page))->next;
        stn_pool_give(&pools[PATH_POOL], page);
        page = next;
    }
    STN_ASSERT(link >> STN_LINK_BITS == instance->kind);
    stn_pool_give(&pools[instance->kind], link & ((1U << STN_LINK_BITS) - 1));
}

void stn_target_drop_ended_instances(stn_target_ref ref) {
    stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    stn_target_stir(ref);
    if (!list)
        return;
    for (uint32_t *place = &list->first; *place;) {
        uint32_t link = *place;
        stn_cue_instance *instance = stn_instance_at(ref, link);
        if (instance->phase != STN_INSTANCE_ENDED) {
            place = &instance->next;
            continue;
        }
        *place = instance->next;
        give_instance_back(ref, instance, link);
    }
    if (list->first)
        return;
    stn_store_row(ref.group->store, ref.row)->flags &= ~(uint32_t)STN_ROW_CUED;
    stn_target_mark(ref, STN_MARK_PLAYING, stn_target_player(ref) != NULL);
}
