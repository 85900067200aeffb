/* The common end of a restore, a load and a reload: first all that can fail, and then all that can
 * be seen. */
#include "persist/commit.h"

#include "machine/removal.h"
#include "stage/sight/sight.h"
#include "stage/tick/groups.h"
#include "stage/world/columns.h"
#include "stage/world/reports.h"

stance_result stn_group_open_staged(stn_group *group, stance_chart *chart) {
    group->staged = stn_group_create(group->stage, chart, group->index);
    return group->staged ? stn_ok() : stn_out_of_memory();
}

stance_result stn_commit_prepare(stance_stage *stage) {
    size_t rows = 0;
    for (uint32_t i = 0; i < stage->group_count; i++) {
        stn_group *group = stage->groups[i], *staged = group->staged;
        if (staged && (!stn_store_prepare_adoption(group->store, staged->store) ||
                       !stn_group_reserve(staged, group->parts.capacity)))
            return stn_out_of_memory();
        group->previous_rows = group->changing ? group->store->count : 0;
        rows += group->previous_rows;
    }
    if (!stn_reserve(stn_stage_allocator(stage), &stage->previous_targets,
                     &stage->previous_capacity, rows, sizeof *stage->previous_targets))
        return stn_out_of_memory();
    for (uint32_t i = 0, at = 0; i < stage->group_count; i++) {
        const stn_store *store = stage->groups[i]->store;
        for (uint32_t row = 0; row < stage->groups[i]->previous_rows; row++)
            stage->previous_targets[at++] =
                (stn_previous_target){stn_identity_of((stn_target_ref){stage->groups[i], row}),
                                      row < store->user_capacity ? store->users[row] : NULL};
    }
    return stn_ok();
}

void stn_commit_abandon(stance_stage *stage) {
    for (uint32_t i = 0; i < stage->group_count; i++) {
        stn_group_destroy(stage->groups[i]->staged);
        stage->groups[i]->staged = NULL;
        stage->groups[i]->changing = false;
    }
}

static void commit_staged_group(stn_group *group) {
    stn_group *staged = group->staged, old = *group;
    group->store->faults = staged->store->faults;
    stn_store_adopt(group->store, staged->store);
    group->chart = staged->chart;
    group->parts = staged->parts;
    group->membership = staged->membership;
    group->rig_bindings = staged->rig_bindings;
    group->rig_binding_capacity = staged->rig_binding_capacity;
    group->event_filter.known = false;
    group->staged = NULL;
    *staged = (stn_group){.stage = old.stage,
                          .parts = old.parts,
                          .rig_bindings = old.rig_bindings,
                          .rig_binding_capacity = old.rig_binding_capacity};
    stn_group_destroy(staged);
}

void stn_commit_apply(stance_stage *stage) {
    bool has_new_charts = false;
    for (uint32_t i = 0; i < stage->group_count; i++) {
        has_new_charts |= stage->groups[i]->staged != NULL;
        if (stage->groups[i]->staged)
            commit_staged_group(stage->groups[i]);
        stage->groups[i]->enlisted = false;
    }
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++)
        stn_stage_group_at(stage, rank)->enlisted = true;
    stn_stage_refresh_indexes(stage, has_new_charts);
    stn_stage_note_change(stage);
    if (has_new_charts)
        stn_stage_release_sight(stage);
}

typedef enum { COMMIT_UNBIND, COMMIT_TELL_VANISHED, COMMIT_TELL_RETURNED } commit_pass;

static void compare_rows(stance_stage *stage, stn_identity_match match, commit_pass pass) {
    size_t first = 0;
    for (uint32_t i = 0; i < stage->group_count; first += stage->groups[i++]->previous_rows) {
        stn_group *group = stage->groups[i];
        uint32_t rows = group->store->count;
        for (uint32_t row = 0; group->changing && (row < rows || row < group->previous_rows);
             row++) {
            stn_previous_target former = row < group->previous_rows
                                             ? stage->previous_targets[first + row]
                                             : (stn_previous_target){.user = NULL};
            stn_identity now =
                row < rows ? stn_identity_of((stn_target_ref){group, row}) : (stn_identity){0};
            if (stn_identities_match(now, former.identity, match))
                continue;
            if (pass == COMMIT_UNBIND && former.identity.target)
                stn_store_unbind(group->store, row);
            else if (pass == COMMIT_TELL_VANISHED && former.identity.target)
                stn_stage_report(stage, (stance_report){.kind = STANCE_REPORT_VANISHED,
                                                        .target = former.identity.target,
                                                        .user = former.user});
            else if (pass == COMMIT_TELL_RETURNED && now.target)
                stn_target_report((stn_target_ref){group, row},
                                  (stance_report){.kind = STANCE_REPORT_RETURNED});
        }
    }
}

void stn_commit_announce(stance_stage *stage, stn_identity_match match) {
    compare_rows(stage, match, COMMIT_UNBIND);
    if (stn_stage_is_observed(stage)) {
        stage->frozen = true;
        stage->depth++;
        compare_rows(stage, match, COMMIT_TELL_VANISHED);
        compare_rows(stage, match, COMMIT_TELL_RETURNED);
        stn_stage_report(stage, (stance_report){.kind = STANCE_REPORT_RESTORED});
        stage->depth--;
        stage->frozen = false;
    }
    for (uint32_t i = 0; i < stage->group_count; i++)
        stage->groups[i]->changing = false;
    stage->has_stale_contacts = true;
}
