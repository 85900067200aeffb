/* How a target's instances are kept in its group's pool. */
#include "stage/cues/instance_list.h"

#include "stage/world/columns.h"
#include "stage/world/rig_binding.h"

static uint32_t pages_for_path(uint32_t points) {
    return (points + STN_POINTS_PER_PAGE - 1) / STN_POINTS_PER_PAGE;
}

bool stn_target_reserve_instances(stn_target_ref ref, uint32_t instances, uint32_t points) {
    return stn_group_add_column(ref.group, STN_COLUMN_INSTANCES) &&
           stn_pool_reserve(&ref.group->parts.instances, stn_stage_allocator(ref.group->stage),
                            instances + pages_for_path(points));
}

stn_cue_instance *stn_target_append_instance(stn_target_ref ref, stn_cue_instance *last,
                                             const stn_cue_instance *instance) {
    stn_pool *pool = &ref.group->parts.instances;
    stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    uint32_t index = stn_pool_take(pool, stn_stage_allocator(ref.group->stage));
    stn_cue_instance *added = stn_pool_at(pool, index);
    *added = *instance;
    added->next = 0;
    *(last ? &last->next : &list->first) = index;
    for (uint32_t pages = pages_for_path(instance->point_count); pages > 0; pages--) {
        uint32_t page = stn_pool_take(pool, stn_stage_allocator(ref.group->stage));
        *(stn_path_page *)stn_pool_at(pool, page) = (stn_path_page){.next = added->what};
        added->what = page;
    }
    stn_store_row(ref.group->store, ref.row)->flags |= STN_ROW_CUED;
    stn_target_mark(ref, STN_MARK_PLAYING, true);
    return added;
}

stance_vec3 *stn_instance_point(stn_target_ref ref, const stn_cue_instance *instance,
                                uint32_t point) {
    stn_path_page *page = stn_pool_at(&ref.group->parts.instances, instance->what);
    for (; point >= STN_POINTS_PER_PAGE; point -= STN_POINTS_PER_PAGE)
        page = stn_pool_at(&ref.group->parts.instances, page->next);
    return &page->points[point];
}

stn_cue_instance *stn_target_find_instance(stn_target_ref ref, uint32_t serial) {
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->serial == serial)
            return instance;
    }
    return NULL;
}

static void give_instance_back(stn_pool *pool, uint32_t index) {
    const stn_cue_instance *instance = stn_pool_at(pool, index);
    for (uint32_t page = instance->point_count > 0 ? instance->what : 0; page;) {
        uint32_t next = ((const stn_path_page *)stn_pool_at(pool, page))->next;
        stn_pool_give(pool, page);
        page = next;
    }
    stn_pool_give(pool, index);
}

void stn_target_drop_ended_instances(stn_target_ref ref) {
    stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    if (!list)
        return;
    for (uint32_t *link = &list->first; *link;) {
        uint32_t index = *link;
        stn_cue_instance *instance = stn_pool_at(&ref.group->parts.instances, index);
        if (instance->phase != STN_INSTANCE_ENDED) {
            link = &instance->next;
            continue;
        }
        *link = instance->next;
        give_instance_back(&ref.group->parts.instances, index);
    }
    if (list->first)
        return;
    stn_store_row(ref.group->store, ref.row)->flags &= ~(uint32_t)STN_ROW_CUED;
    stn_target_mark(ref, STN_MARK_PLAYING, stn_target_player(ref) != NULL);
}
