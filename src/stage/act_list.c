/* How a target's acts are kept in its group's pool. */
#include "stage/act.h"

static uint32_t pages_for_path(uint32_t points) {
    return (points + STN_POINTS_PER_PAGE - 1) / STN_POINTS_PER_PAGE;
}

bool stn_seat_reserve_acts(stn_seat seat, uint32_t acts, uint32_t points) {
    return stn_group_add_column(seat.group, STN_COLUMN_ACTS) &&
           stn_pool_reserve(&seat.group->parts.acts, stn_stage_allocator(seat.group->stage),
                            acts + pages_for_path(points));
}

stn_act *stn_seat_append_act(stn_seat seat, stn_act *last, const stn_act *act) {
    stn_pool *pool = &seat.group->parts.acts;
    stn_act_list *list = stn_seat_part(seat, STN_COLUMN_ACTS);
    uint32_t index = stn_pool_take(pool, stn_stage_allocator(seat.group->stage));
    stn_act *added = stn_pool_at(pool, index);
    *added = *act;
    added->next = 0;
    *(last ? &last->next : &list->first) = index;
    for (uint32_t pages = pages_for_path(act->point_count); pages > 0; pages--) {
        uint32_t page = stn_pool_take(pool, stn_stage_allocator(seat.group->stage));
        *(stn_path_page *)stn_pool_at(pool, page) = (stn_path_page){.next = added->what};
        added->what = page;
    }
    stn_store_row(seat.group->store, seat.row)->flags |= STN_ROW_CUED;
    stn_seat_mark(seat, STN_MARK_PLAYING, true);
    return added;
}

stance_vec3 *stn_act_point(stn_seat seat, const stn_act *act, uint32_t point) {
    stn_path_page *page = stn_pool_at(&seat.group->parts.acts, act->what);
    for (; point >= STN_POINTS_PER_PAGE; point -= STN_POINTS_PER_PAGE)
        page = stn_pool_at(&seat.group->parts.acts, page->next);
    return &page->points[point];
}

stn_act *stn_seat_find_act(stn_seat seat, uint32_t serial) {
    STN_EACH_ACT(act, seat) {
        if (act->serial == serial)
            return act;
    }
    return NULL;
}

static void give_act_back(stn_pool *pool, uint32_t index) {
    const stn_act *act = stn_pool_at(pool, index);
    for (uint32_t page = act->point_count > 0 ? act->what : 0; page;) {
        uint32_t next = ((const stn_path_page *)stn_pool_at(pool, page))->next;
        stn_pool_give(pool, page);
        page = next;
    }
    stn_pool_give(pool, index);
}

void stn_seat_drop_ended_acts(stn_seat seat) {
    stn_act_list *list = stn_seat_part(seat, STN_COLUMN_ACTS);
    if (!list)
        return;
    for (uint32_t *link = &list->first; *link;) {
        uint32_t index = *link;
        stn_act *act = stn_pool_at(&seat.group->parts.acts, index);
        if (act->phase != STN_ACT_ENDED) {
            link = &act->next;
            continue;
        }
        *link = act->next;
        give_act_back(&seat.group->parts.acts, index);
    }
    if (list->first)
        return;
    stn_store_row(seat.group->store, seat.row)->flags &= ~(uint32_t)STN_ROW_CUED;
    stn_seat_mark(seat, STN_MARK_PLAYING, stn_seat_player(seat) != NULL);
}
