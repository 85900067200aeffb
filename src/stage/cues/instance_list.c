#include "stage/cues/instance_list.h"

#include "stage/cues/defaults.h"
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

/* STN_COLUMNS for a kind that has none. */
static stn_column column_of_kind(unsigned kind) {
    switch (kind) {
    case STN_INSTANCE_VISIT:
        return STN_COLUMN_VISIT;
    case STN_CUE_GAIT:
        return STN_COLUMN_GAIT;
    case STN_CUE_MOTION:
        return STN_COLUMN_MOTION;
    default:
        return STN_COLUMNS;
    }
}

/* The row's place in the kind's column, if there is one and it is free. A free one has kind 0. */
static stn_cue_instance *free_place_in_column(stn_target_ref ref, unsigned kind) {
    stn_column column = column_of_kind(kind);
    stn_cue_instance *place = column < STN_COLUMNS ? stn_target_column(ref, column) : NULL;
    return place && place->kind != kind ? place : NULL;
}

void stn_group_size_cue_storage(stn_group *group) {
    stn_columns *parts = &group->parts;
    size_t layers = (size_t)stn_group_defaults(group)->animator.layer_count + 1;
    for (unsigned pool = 0; pool <= PATH_POOL; pool++) {
        parts->instances[pool] = stn_pool_make(pool_item_size(pool), INSTANCES_PAGE_SHIFT);
        if (column_of_kind(pool) < STN_COLUMNS)
            parts->sizes[column_of_kind(pool)] = parts->instances[pool].item_size;
    }
    parts->sizes[STN_COLUMN_INSTANCES] = sizeof(stn_instance_list);
    parts->sizes[STN_COLUMN_PLAYER] =
        (uint32_t)(sizeof(stn_player) + sizeof(stn_anim_state) + layers * sizeof(stn_layer_state));
}

static bool reserve_in_pool(stn_group *group, unsigned pool, uint32_t count) {
    stn_pool *items = &group->parts.instances[pool];
    return items->free_count >= count ||
           ((uint64_t)items->used + count < STN_LINK_IN_COLUMN &&
            stn_pool_reserve(items, stn_stage_allocator(group->stage), count));
}

/* A kind that is only ever started by hand gets no column, since few rows may have one. */
static bool add_column_of_kind(stn_group *group, unsigned kind) {
    uint32_t kinds = stn_cues_of(group->chart)->kinds;
    bool is_usual = kind == STN_INSTANCE_VISIT ? kinds != 0 : kinds >> kind & 1;
    return !is_usual || column_of_kind(kind) == STN_COLUMNS || group->parts.capacity == 0 ||
           stn_group_add_column(group, column_of_kind(kind));
}

static bool reserve_one(stn_target_ref ref, unsigned kind) {
    return free_place_in_column(ref, kind) ||
           (add_column_of_kind(ref.group, kind) && reserve_in_pool(ref.group, kind, 1));
}

bool stn_group_reserve_instances(stn_group *group, uint32_t count) {
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    uint32_t pools = cues->kinds | (cues->defaults.rig ? 1U << STN_CUE_PLAY : 0);
    pools |= (pools ? 1U << STN_INSTANCE_VISIT : 0) | (cues->has_paths ? 1U << PATH_POOL : 0);
    for (unsigned pool = 0; pools >> pool; pool++)
        if ((pools >> pool & 1) &&
            !(add_column_of_kind(group, pool) && reserve_in_pool(group, pool, count)))
            return false;
    return true;
}

void stn_group_stir(stn_group *group) {
    stn_turns *turns = group->parts.turns;
    for (uint32_t i = 0; turns && i < group->parts.capacity / STN_TURN_ROWS; i++)
        turns[i].surveyed = turns[i].steering = turns[i].calm = turns[i].measured = 0;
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
           reserve_one(ref, instance->kind) &&
           (!instance->state || reserve_one(ref, STN_INSTANCE_VISIT)) &&
           reserve_in_pool(ref.group, PATH_POOL, pages_for_path(instance)) &&
           (!type->reserve || type->reserve(ref, instance));
}

stn_cue_instance *stn_target_append_instance(stn_target_ref ref, stn_cue_instance *last,
                                             const stn_cue_instance *instance) {
    const stance_allocator *allocator = stn_stage_allocator(ref.group->stage);
    stn_pool *pool = &ref.group->parts.instances[instance->kind];
    stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    uint32_t index = free_place_in_column(ref, instance->kind)
                         ? STN_LINK_IN_COLUMN | (uint32_t)column_of_kind(instance->kind)
                         : stn_pool_take(pool, allocator);
    uint32_t link = (uint32_t)instance->kind << STN_LINK_BITS | index;
    STN_ASSERT(index && (last ? !last->next : !list->first));
    stn_cue_instance *added = memcpy(stn_instance_at(ref, link), instance, pool->item_size);
    added->next = 0;
    *(last ? &last->next : &list->first) = link;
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

static void give_instance_back(stn_target_ref ref, stn_cue_instance *instance, uint32_t link) {
    stn_pool *pools = ref.group->parts.instances;
    for (uint32_t page = stn_instance_point_count(instance) > 0 ? instance->what : 0; page;) {
        uint32_t next = ((const path_page *)stn_pool_at(&pools[PATH_POOL], page))->next;
        stn_pool_give(&pools[PATH_POOL], page);
        page = next;
    }
    STN_ASSERT(link >> STN_LINK_BITS == instance->kind);
    if (link & STN_LINK_IN_COLUMN)
        instance->kind = 0;
    else
        stn_pool_give(&pools[instance->kind], link & (STN_LINK_IN_COLUMN - 1));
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

void stn_fetch_instances(stn_group *group, uint32_t block, uint64_t rows) {
    static const stn_column columns[] = {STN_COLUMN_INSTANCES, STN_COLUMN_VISIT, STN_COLUMN_GAIT,
                                         STN_COLUMN_MOTION, STN_COLUMN_PLAYER};
    for (; rows; rows &= rows - 1) {
        stn_target_ref ref = {group, block * STN_TURN_ROWS + stn_lowest_bit(rows)};
        STN_UNROLL
        for (size_t i = 0; i < STN_COUNT(columns); i++)
            STN_PREFETCH(stn_target_column(ref, columns[i]));
    }
}
