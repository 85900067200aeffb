#include "stage/tick/broadcast.h"

#include "chart/events.h"
#include "stage/tick/command.h"
#include "stage/tick/host.h"
#include "stage/tick/statements.h"
#include "stage/world/body.h"
#include "stage/world/place.h"

#include <math.h>
#include <string.h>

/* The name of a target's chart is a tag too, whichever one it has been given. */
static bool is_audience(const stn_group *group, const char *tag, const stn_command *broadcast) {
    return !*broadcast->name || strcmp(tag, broadcast->name) == 0 ||
           strcmp(stance_chart_name(group->chart), broadcast->name) == 0;
}

static bool could_hear_broadcast(const stn_group *group, const stn_command *broadcast) {
    const stance_chart *chart = group->chart;
    bool has_own_tags = stn_target_column((stn_target_ref){(stn_group *)group, 0}, STN_COLUMN_BODY);
    if (!has_own_tags && !is_audience(group, stn_group_tag(group), broadcast))
        return false;
    return (chart->features & (STN_HAS_WILDCARDS | STN_HAS_EVENT_CALLBACKS)) ||
           stn_chart_event_key(chart, broadcast->call->name).nearest;
}

/* A storm loses many events, and the first says it all. */
static void report_lost_broadcast(stn_target_ref ref, stance_status status) {
    stn_broadcasts *broadcasts = &ref.group->stage->broadcasts;
    if (broadcasts->reported)
        return;
    broadcasts->reported = true;
    (void)stn_machine_report(stn_target_machine(ref), status);
}

/* False once the limit has been met. */
static bool deliver_broadcast(stn_target_ref ref, const stn_command *broadcast) {
    stn_broadcasts *broadcasts = &ref.group->stage->broadcasts;
    const stn_call *event = broadcast->call;
    if (stn_target_handle(ref) == event->other ||
        (*broadcast->name && !is_audience(ref.group, stn_target_tag(ref), broadcast)))
        return true;
    if (broadcasts->delivered++ == STANCE_MAX_BROADCAST) {
        stn_set_error(
            "a broadcast storm: \"%s\" is past the limit of %d events that broadcasts deliver "
            "in one tick, and the rest are lost; narrow them with a tag or a distance",
            event->name, STANCE_MAX_BROADCAST);
        broadcasts->reported = false;
        report_lost_broadcast(ref, STANCE_FULL);
        return false;
    }
    stn_target_start(ref);
    if (!stn_target_is_running(ref))
        return true;
    const stn_store *store = ref.group->store;
    stance_result result = stn_failure(STANCE_FULL);
    if (event->payload_size > store->chart->payload_size)
        result =
            stn_refuse(STANCE_TOO_LARGE,
                       "the payload of the broadcast \"%s\" is more than the chart's payload_size",
                       event->name);
    else if (stn_waiting_events(store, ref.row) < store->chart->event_capacity)
        result = stn_machine_perform(stn_target_machine(ref), event);
    else if (!broadcasts->reported)
        stn_set_error("a broadcast storm: \"%s\" found %u events waiting, which is the chart's "
                      "event_capacity, and the rest are lost; targets may be answering each "
                      "broadcast with another",
                      event->name, (unsigned)store->chart->event_capacity);
    if (stn_call_was_refused(result) && result.status != STANCE_SHUTTING_DOWN)
        report_lost_broadcast(ref, result.status);
    return true;
}

static void place_of_target(stn_target_ref ref, double place[3]) {
    for (uint32_t axis = 0; axis < 3; axis++)
        place[axis] = stn_target_axis(ref, axis);
}

static bool is_in_earshot(stn_target_ref ref, const stn_command *broadcast) {
    if (broadcast->call->number < 0)
        return true;
    double place[3], squares = 0;
    place_of_target(ref, place);
    for (uint32_t axis = 0; axis < 3; axis++)
        squares +=
            (place[axis] - broadcast->values[axis]) * (place[axis] - broadcast->values[axis]);
    return sqrt(squares) <= broadcast->call->number;
}

static void broadcast_by_rows(stance_stage *stage, const stn_command *broadcast) {
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        uint32_t rows = could_hear_broadcast(ref.group, broadcast) ? ref.group->store->count : 0;
        for (; ref.row < rows; ref.row++)
            if (stn_group_target(ref.group, ref.row) && is_in_earshot(ref, broadcast) &&
                !deliver_broadcast(ref, broadcast))
                return;
    }
}

static bool index_every_target(stance_stage *stage) {
    stn_point_index *places = &stage->broadcasts.places;
    if (!stn_point_index_open(places, stn_stage_allocator(stage), stage->world.handles.count))
        return false;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        for (; ref.row < ref.group->store->count; ref.row++) {
            double place[3];
            stance_target target = stn_group_target(ref.group, ref.row);
            place_of_target(ref, place);
            if (target)
                stn_point_index_add(places, target, place);
        }
    }
    return true;
}

static stance_result run_broadcast(stance_stage *stage, stn_target_ref nobody,
                                   const stn_command *broadcast) {
    (void)nobody;
    stn_stage_begin_broadcasts(stage);
    broadcast_by_rows(stage, broadcast);
    return stn_ok();
}

/* A tick may bring thousands, so those with a radius share one index of places. */
static stance_result resume_broadcast(stance_stage *stage, stn_target_ref nobody,
                                      const stn_command *broadcast) {
    (void)nobody;
    stn_broadcasts *broadcasts = &stage->broadcasts;
    const double *centre = broadcast->values;
    if (broadcasts->delivered > STANCE_MAX_BROADCAST)
        return stn_ok();
    if (broadcast->call->number < 0) {
        broadcast_by_rows(stage, broadcast);
        return stn_ok();
    }
    broadcasts->indexed = broadcasts->indexed || index_every_target(stage);
    if (!broadcasts->indexed)
        return stn_out_of_memory();
    stn_point_query query = {.from = {centre[0], centre[1], centre[2]},
                             .radius = broadcast->call->number};
    uint32_t count = stn_point_index_within(&broadcasts->places, &query);
    for (uint32_t i = 0; i < count; i++) {
        stn_target_ref ref = stn_stage_lookup(stage, (stance_target)broadcasts->places.found[i]);
        if (ref.group && could_hear_broadcast(ref.group, broadcast) &&
            !deliver_broadcast(ref, broadcast))
            break;
    }
    return stn_ok();
}

static void write_broadcast(const stn_group *none, const stn_command *broadcast, stn_writer *list) {
    (void)none;
    const stn_call *event = broadcast->call;
    stn_write_text(list, event->name);
    stn_write_text(list, broadcast->name);
    stn_write_int(list, event->other);
    stn_write_block(list, event->payload, event->payload_size);
    stn_write_double(list, event->number);
    for (int i = 0; i < STANCE_MAX_VALUES; i++)
        stn_write_double(list, event->values[i]);
    for (int axis = 0; axis < 3; axis++)
        stn_write_double(list, broadcast->values[axis]);
}

static stance_result read_broadcast(stance_stage *stage, const stn_group *none, stn_reader *body,
                                    stn_command *broadcast, stn_command_room *room) {
    (void)stage, (void)none;
    stn_call *event = &room->call;
    *event = (stn_call){.kind = STN_CALL_POST, .name = stn_read_short_text(body, STANCE_MAX_NAME)};
    broadcast->name = stn_read_short_text(body, STANCE_MAX_NAME);
    event->other = (int32_t)stn_read_int(body);
    event->payload = stn_read_block(body, &event->payload_size);
    event->number = stn_read_double(body);
    for (int i = 0; i < STANCE_MAX_VALUES; i++)
        event->values[i] = stn_read_double(body);
    for (int axis = 0; axis < 3; axis++) {
        broadcast->values[axis] = stn_read_double(body);
        body->failed |= !isfinite(broadcast->values[axis]);
    }
    body->failed |= !*event->name || isnan(event->number) ||
                    !stn_values_are_finite(event->values) ||
                    broadcast->target != STANCE_EVERY_TARGET;
    return stn_ok();
}

const stn_command_type stn_broadcast_command = {
    .addressee = STN_FOR_ANY_OR_ALL,
    .timing = STN_WAITS_FOR_TICK,
    .run = run_broadcast,
    .resume = resume_broadcast,
    .write = write_broadcast,
    .read = read_broadcast,
};

stance_result stn_stage_broadcast(stance_stage *stage, stn_call event, const char *tag,
                                  const double centre[3], double radius) {
    event.number = radius;
    return stn_stage_submit(stage, &(stn_command){.kind = STN_COMMAND_BROADCAST,
                                                  .target = STANCE_EVERY_TARGET,
                                                  .name = tag ? tag : "",
                                                  .values = {centre[0], centre[1], centre[2]},
                                                  .call = &event});
}

void stn_do_broadcast(stn_target_ref ref, const stn_host_statement *run) {
    double centre[3], radius = run->count > 0 ? run->values[0] : -1;
    if (run->count > 0 && !(radius >= 0))
        return;
    stn_call event = {
        .kind = STN_CALL_POST, .name = run->statement->name, .other = stn_target_handle(ref)};
    stn_copy_values(event.values, run->arguments);
    place_of_target(ref, centre);
    stance_result result =
        stn_stage_broadcast(ref.group->stage, event, run->statement->tag, centre, radius);
    if (stn_call_was_refused(result))
        report_lost_broadcast(ref, result.status);
}
