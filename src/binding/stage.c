/* The calls of <stance/binding.h> on stages. */
#include "stage/world/stage.h"
#include "persist/payloads.h"
#include "stage/world/handle_table.h"

#include <stance/binding.h>

void stance_stage_visit_payloads(const stance_stage *stage, stance_payload_visit_fn *visit,
                                 void *data) {
    if (!stage || !visit)
        (void)stn_stage_missing(stage, "the visitor");
    else
        stn_stage_visit_payloads(stage, visit, data);
}

stance_result stance_stage_remove_cleanup(stance_stage *stage, void (*destroy)(void *data),
                                          void *data) {
    if (!stage || !destroy)
        return stn_stage_missing(stage, "the cleanup");
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stage->cleanup_count; i++)
        if (stage->cleanups[i].destroy != destroy || stage->cleanups[i].data != data)
            stage->cleanups[kept++] = stage->cleanups[i];
    stage->cleanup_count = kept;
    return stn_ok();
}

bool stance_target_is_pending(const stance_stage *stage, stance_target target) {
    return stn_stage_given(stage) && stn_stage_awaited(stage, target) != NULL;
}
