#include "stage/sight/sight.h"

#include "stage/sight/subjects.h"

void stn_stage_release_sight(stance_stage *stage) {
    stn_sight *sight = stage->sight;
    const stance_allocator *allocator = stn_stage_allocator(stage);
    if (!sight)
        return;
    for (uint32_t i = 0; i < sight->subject_count; i++) {
        stn_point_index_release(&sight->subjects[i].index, allocator);
        stn_map_release(&sight->subjects[i].touching, allocator);
    }
    for (uint32_t i = 0; i < sight->view_count; i++)
        stn_release(allocator, sight->views[i].memory);
    stn_arena_release(&sight->arena, allocator);
    stn_release(allocator, sight);
    stage->sight = NULL;
    stage->sight_is_fresh = false;
}

bool stn_view_has_tag(const stance_stage *stage, const stn_view *view, uint32_t subject,
                      uint32_t row) {
    if ((view->meaning[subject] & STN_NAMED_BY_CHART) || !view->tags || !view->tags[row])
        return view->meaning[subject] != 0;
    return stn_subject_is_named(&stage->sight->subjects[subject],
                                stn_label_text(&stage->world.tags, view->tags[row]));
}

static bool has_own_tags(const stn_group *group) {
    return group->parts.columns[STN_COLUMN_BODY] && group->stage->world.tags.count > 0;
}

static void see_places(stn_view *view, const stn_group *group) {
    const stn_transform *places = (const void *)group->parts.columns[STN_COLUMN_PLACE];
    view->places = NULL;
    if (!places || !(view->shows_places || view->tags))
        return;
    view->places = (double(*)[STN_AXES])view->memory;
    for (size_t row = 0; row < view->count; row++)
        memcpy(view->places[row], places[row].at, sizeof *view->places);
}

static bool see_group(const stn_sight *sight, stn_view *view, const stn_group *group) {
    const stn_store *store = group->store;
    bool tagged = sight->has_tags && has_own_tags(group);
    bool placed = view->shows_places || tagged;
    size_t count = view->count = view->shows_rows || tagged ? store->count : 0;
    view->tags = NULL;
    if (count == 0)
        return true;
    size_t row_bytes = (placed ? sizeof *view->places : 0) + store->row_size +
                       view->column_count * sizeof(stn_value) + sizeof *view->tags;
    if (!stn_reserve(stn_stage_allocator(group->stage), &view->memory, &view->capacity,
                     row_bytes * store->capacity / sizeof(double), sizeof(double)))
        return false;
    view->rows = (uint8_t *)(view->memory + (placed ? count * STN_AXES : 0));
    view->values = (stn_value *)(void *)(view->rows + count * store->row_size);
    view->tags = tagged ? (uint16_t *)(view->values + count * view->column_count) : NULL;
    memcpy(view->rows, store->rows, count * store->row_size);
    for (uint32_t id = 1; view->column_count > 0 && id <= group->chart->variable_count; id++)
        if (view->column_of[id])
            memcpy(view->values + (view->column_of[id] - 1) * count, stn_store_column(store, id),
                   count * sizeof(stn_value));
    const stn_body *bodies = (const void *)group->parts.columns[STN_COLUMN_BODY];
    for (size_t row = 0; tagged && row < count; row++)
        view->tags[row] = bodies[row].tag;
    see_places(view, group);
    return true;
}

/* The index is filled only if it is asked, but it gets its room now, while failing is still easy.
 */
static bool open_tag_index(stance_stage *stage, uint32_t subject) {
    const stn_sight *sight = stage->sight;
    uint32_t most = 0;
    for (const stn_view *view = sight->views; view && view < sight->views + sight->view_count;
         view++)
        most += view->meaning[subject] || view->tags ? view->count : 0;
    sight->subjects[subject].is_filled = false;
    return stn_point_index_open(&sight->subjects[subject].index, stn_stage_allocator(stage), most);
}

static bool target_has_tag(const stance_stage *stage, stance_target target, uint32_t subject) {
    stn_target_ref ref = stn_stage_lookup(stage, target);
    const stn_view *view = ref.group ? &stage->sight->views[ref.group->index] : NULL;
    return view && ref.row < view->count && stn_view_has_tag(stage, view, subject, ref.row);
}

static bool note_touching(stance_stage *stage, uint32_t subject, const stn_contacts *contacts) {
    stn_map *touching = &stage->sight->subjects[subject].touching;
    for (uint32_t i = 0; i < contacts->count; i++) {
        stance_target pair[2] = {contacts->items[i].low, contacts->items[i].high};
        for (int side = 0; side < 2; side++) {
            if (!target_has_tag(stage, pair[side], subject))
                continue;
            if (!stn_map_reserve(touching, stn_stage_allocator(stage), 1))
                return false;
            stn_map_put(touching, (uint64_t)pair[!side], 1);
        }
    }
    return true;
}

static bool see_subject(stance_stage *stage, uint32_t subject) {
    stn_look_kind kind = stage->sight->subjects[subject].look.kind;
    if (kind != STN_LOOK_TOUCH)
        return kind != STN_LOOK_TAG || open_tag_index(stage, subject);
    stn_map_clear(&stage->sight->subjects[subject].touching);
    return note_touching(stage, subject, &stage->world.overlaps) &&
           note_touching(stage, subject, stn_touches_list(&stage->world.touches));
}

static bool see_stage(stance_stage *stage) {
    if (!stage->sight) {
        stage->sight = stn_allocate(stn_stage_allocator(stage), 1, sizeof *stage->sight);
        if (!stage->sight || !stn_sight_bind(stage->sight, stage))
            return false;
    }
    stn_sight *sight = stage->sight;
    bool seen = true;
    for (uint32_t i = 0; seen && i < sight->view_count; i++)
        seen = see_group(sight, &sight->views[i], stage->groups[i]);
    for (uint32_t i = 0; seen && i < sight->subject_count; i++)
        seen = see_subject(stage, i);
    return seen;
}

void stn_stage_look_at_places(stance_stage *stage) {
    stn_sight *sight = stage->sight;
    for (uint32_t i = 0; sight && i < sight->view_count; i++)
        see_places(&sight->views[i], stage->groups[i]);
    for (uint32_t i = 0; sight && i < sight->subject_count; i++)
        sight->subjects[i].is_filled = false;
}

void stn_stage_look(stance_stage *stage) {
    if (stage->sight && !stn_sight_fits(stage->sight, stage))
        stn_stage_release_sight(stage);
    bool anyone_looks = stage->sight != NULL;
    for (uint32_t i = 0; !anyone_looks && i < stage->group_count; i++)
        anyone_looks = stage->groups[i]->chart->look_count > 0;
    stage->sight_is_fresh = !anyone_looks || see_stage(stage);
    if (stage->sight_is_fresh)
        return;
    stn_stage_release_sight(stage);
    stn_report_fault(&stage->faults, stn_out_of_memory().status);
}
