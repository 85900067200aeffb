#include "stage/tick/queries.h"

#include "base/compiler.h"
#include "stage/sight/answers.h"
#include "stage/tick/steering.h"
#include "stage/world/input.h"
#include "stage/world/place.h"
#include "stage/world/player.h"

#include <stance/strike.h>

STN_INLINE double squares_of(double x, double y, double z) {
    return x * x + y * y + z * z;
}

static double distance_to_point(stn_target_ref ref, double x, double y, double z) {
    return sqrt(squares_of(x - stn_target_axis(ref, STN_AXIS_X),
                           y - stn_target_axis(ref, STN_AXIS_Y),
                           z - stn_target_axis(ref, STN_AXIS_Z)));
}

/* A target that has gone is as far away as a float can say. */
static double distance_to_target(stn_target_ref ref, double number) {
    stn_target_ref other = stn_stage_lookup(ref.group->stage, stn_target_from_number(number));
    if (!other.group)
        return FLT_MAX;
    return distance_to_point(ref, stn_target_axis(other, STN_AXIS_X),
                             stn_target_axis(other, STN_AXIS_Y),
                             stn_target_axis(other, STN_AXIS_Z));
}

static bool is_axis_word(const stn_node *node) {
    return node->op >= STN_OP_X && node->op <= STN_OP_YAW;
}

static double answer_query(stn_target_ref ref, const stn_node *node, const double *operands,
                           size_t count) {
    switch (node->op) {
    case STN_OP_HELD:
        return stn_target_holds(ref, node->text);
    case STN_OP_DURING:
        return stn_target_player(ref) &&
               stance_animator_during(stn_target_animator(ref), node->text);
    case STN_OP_VARIABLE:
        return stn_store_get(ref.group->store, ref.row, node->id);
    case STN_OP_EXISTS:
        return stn_stage_lookup(ref.group->stage, stn_target_from_number(operands[0])).group !=
               NULL;
    case STN_OP_FIELD:
    case STN_OP_OTHER_IN:
    case STN_OP_ANGLE:
    case STN_OP_NEAREST:
    case STN_OP_COUNT:
    case STN_OP_TOUCHING:
        return stn_target_sees(ref, node, operands, count);
    case STN_OP_PHASE:
    case STN_OP_FRAME:
    case STN_OP_JOINT_X:
    case STN_OP_JOINT_Y:
    case STN_OP_JOINT_Z:
        return stn_answer_pose_word(ref, node);
    case STN_OP_DISTANCE:
        return count == 1 ? distance_to_target(ref, operands[0])
                          : distance_to_point(ref, operands[0], operands[1], operands[2]);
    default:
        STN_ASSERT(is_axis_word(node));
        return stn_target_axis(ref, (uint32_t)(node->op - STN_OP_X));
    }
}

double stn_stage_query(void *data, stance_machine *machine, const stn_node *node,
                       const double *operands, size_t count) {
    return answer_query((stn_target_ref){data, stn_machine_row(machine)}, node, operands, count);
}

/* Sets each lane that is asked to `answer`, an expression in `ref` and `lane`. */
#define ANSWER_LANES(answer)                                                                       \
    for (const uint16_t *next = query.lanes, *end = next + query.count; next < end; next++) {      \
        size_t lane = *next;                                                                       \
        stn_target_ref ref = {group, stn_lane_row(&query, lane)};                                  \
        query.answers[lane] = (answer);                                                            \
    }

/* Where the targets of one group are, and who they are. A crowd's foes are mostly of one group. */
typedef struct {
    uint32_t first_entry, count; /* its row 0 as the handle table has it, and its rows */
    const char *ids, *places;
    size_t id_stride, place_stride;
} group_places;

static group_places places_of(const stn_group *group) {
    static const stn_transform origin;
    const char *places = (const char *)group->parts.columns[STN_COLUMN_PLACE];
    return (group_places){(group->index + 1) << STN_ROW_BITS,
                          group->store->count,
                          (const char *)group->store->rows + offsetof(stn_row, id),
                          places ? places : (const char *)&origin,
                          group->store->row_size,
                          places ? sizeof origin : 0};
}

STN_INLINE const double *place_in(const group_places *group, size_t row) {
    return ((const stn_transform *)(const void *)(group->places + row * group->place_stride))->at;
}

STN_INLINE void fetch_place(const group_places *group, size_t row) {
    STN_PREFETCH(group->ids + row * group->id_stride);
    STN_PREFETCH(place_in(group, row));
    STN_PREFETCH(place_in(group, row) + STN_AXIS_Z);
}

/* Answers from `next` on while the foes are there and in that group, and gives where it stopped.
 * Foes lie anywhere in memory, so each is fetched while earlier ones are measured. */
static STN_NOINLINE const uint16_t *measure_within(const stn_group *group,
                                                   const stn_lane_query *query,
                                                   const uint16_t *next, const stn_group *other) {
    enum { FIRST_BATCH = 8, LARGEST_BATCH = 512, GROWTH = 8, AHEAD = 16 };
    group_places own = places_of(group);
    const group_places foes = places_of(other);
    const stn_handle_table handles = group->stage->world.handles;
    const stn_operand targets = query->operands[0];
    const uint16_t *offsets = query->offsets, *end = query->lanes + query->count;
    double *answers = query->answers;
    stance_target ids[LARGEST_BATCH];
    uint32_t rows[LARGEST_BATCH + AHEAD];
    own.places += query->first_row * own.place_stride;
    for (ptrdiff_t batch = FIRST_BATCH; next < end;
         batch = batch < LARGEST_BATCH ? batch * GROWTH : batch) {
        ptrdiff_t count = end - next < batch ? end - next : batch;
        for (ptrdiff_t i = 0; i < count; i++) {
            ids[i] = stn_target_from_number(stn_operand_at(targets, next[i]));
            uint32_t row = handles.entries[(uint32_t)ids[i] & handles.mask] - foes.first_entry;
            rows[i] = row < foes.count ? row : 0; /* whose id is another */
        }
        memset(rows + count, 0, AHEAD * sizeof *rows);
        for (ptrdiff_t i = 0; i < AHEAD; i++)
            fetch_place(&foes, rows[i]);
        ptrdiff_t done = 0;
        for (; done < count; done++) {
            fetch_place(&foes, rows[done + AHEAD]);
            size_t lane = next[done];
            if (STN_UNLIKELY(!ids[done])) {
                answers[lane] = FLT_MAX;
                continue;
            }
            if (STN_UNLIKELY(
                    *(const int32_t *)(const void *)(foes.ids + rows[done] * foes.id_stride) !=
                    ids[done]))
                break;
            const double *from = place_in(&own, offsets[lane]), *to = place_in(&foes, rows[done]);
            answers[lane] = sqrt(squares_of(to[0] - from[0], to[1] - from[1], to[2] - from[2]));
        }
        next += done;
        if (done < count)
            break;
    }
    return next;
}

static void measure_to_targets(const stn_group *group, const stn_lane_query *query) {
    for (const uint16_t *next = query->lanes; next < query->lanes + query->count;) {
        stn_target_ref foe = stn_stage_lookup(
            group->stage, stn_target_from_number(stn_operand_at(query->operands[0], *next)));
        if (foe.group)
            next = measure_within(group, query, next, foe.group);
        else
            query->answers[*next++] = FLT_MAX;
    }
}

static double answer_lane(stn_target_ref ref, const stn_node *node, const stn_lane_query *query,
                          size_t lane) {
    double operands[STN_MOST_LANE_OPERANDS] = {0};
    stn_lane_operands(query, lane, operands);
    return answer_query(ref, node, operands, query->operand_count);
}

/* The only variables that a host is asked for are the shared ones. */
static bool is_the_same_for_all(const stn_group *group, const stn_node *node) {
    return node->op == STN_OP_VARIABLE ||
           (node->op == STN_OP_HELD && !group->parts.columns[STN_COLUMN_INPUT]);
}

bool stn_stage_query_lanes(void *data, const stn_node *node, const stn_lane_query *asked) {
    stn_group *group = data;
    const stn_lane_query query = *asked;
    if (is_axis_word(node)) {
        uint32_t axis = (uint32_t)(node->op - STN_OP_X);
        ANSWER_LANES(stn_target_axis(ref, axis))
    } else if (node->op == STN_OP_DISTANCE && query.operand_count == 1) {
        measure_to_targets(group, asked);
    } else if (is_the_same_for_all(group, node)) {
        double answer =
            answer_lane((stn_target_ref){group, query.first_row}, node, asked, query.lanes[0]);
        for (uint32_t i = 0; i < query.count; i++)
            query.answers[query.lanes[i]] = answer;
        return isfinite(answer);
    } else {
        ANSWER_LANES(answer_lane(ref, node, asked, lane))
        return false;
    }
    return true;
}
