/* Sends one event to many targets. */
#include "stage/tick/broadcast.h"

#include "machine/api/calls.h"
#include "stage/world/body.h"

stance_result stance_stage_broadcast(stance_stage *stage, const char *event,
                                     const stance_message *message,
                                     const stance_audience *audience) {
    if (!stage)
        return stn_stage_missing(stage, "");
    stance_audience given = audience ? *audience : (stance_audience){0};
    stn_call call = {.kind = STN_CALL_POST};
    STN_TRY(stn_call_from_message(&call, event, message, STANCE_MAX_PAYLOAD, &stage->faults));
    if (given.tag)
        STN_TRY(stn_check_tag(&stage->faults, "tag", given.tag));
    if (stn_duration_is_set(call.duration) || !stn_vec3_is_finite(given.centre) ||
        !(given.radius >= 0))
        return stn_fault(
            &stage->faults, STANCE_BAD_ARGUMENT,
            "a broadcast has no delay, a finite centre, and a radius that is not negative");
    const double centre[] = {given.centre.x, given.centre.y, given.centre.z};
    return stn_stage_broadcast(stage, call, given.tag, centre,
                               given.radius > 0 ? given.radius : -1);
}
