/* What targets see of each other. While a tick runs, that is the stage as the tick began, so that
 * the order of their updates does not matter. Between ticks it is the stage as it is.
 *
 * All of this is a cache: it follows from the stage, and no snapshot or save has it. */
#ifndef STN_STAGE_SIGHT_SIGHT_H
#define STN_STAGE_SIGHT_SIGHT_H

#include "chart/looks.h"
#include "stage/space/point_index.h"
#include "stage/world/stage.h"

/* One look, however many charts have it. */
typedef struct {
    stn_look look;
    bool ignore_case;
    stn_point_index index; /* a tag's targets, once `is_filled` */
    bool is_filled;
    stn_map touching; /* the targets that touch one with the tag */
} stn_subject;

/* A field is a variable's number, or one of these plus an axis or the place of a symbol. */
enum {
    STN_FIRST_AXIS_FIELD = STANCE_MAX_VARIABLES + 1,
    STN_FIRST_CONSTANT_FIELD = STN_FIRST_AXIS_FIELD + STN_AXES
};

/* How a chart has a tag. A target's own tag replaces the second, but not the first. */
enum { STN_NAMED_BY_CHART = 1, STN_TAGGED_BY_CHART = 2 };

/* A group as it was seen. */
typedef struct {
    uint64_t signature;   /* of what the next two were worked out from */
    uint32_t *subject_of; /* by its chart's look - 1 */
    uint32_t *meaning;    /* by subject: its field, its state, or how its chart has the tag */
    uint32_t *column_of;  /* by variable: its place in `values` + 1, or 0 */
    uint32_t look_count, column_count;
    bool shows_rows, shows_places;

    uint32_t count;             /* of the rows that were seen */
    double (*places)[STN_AXES]; /* NULL where all are at the origin */
    uint8_t *rows;
    stn_value *values;
    uint16_t *tags; /* NULL where none has a tag of its own */
    double *memory;
    uint32_t capacity;
} stn_view;

typedef struct stn_sight {
    stn_subject *subjects;
    uint32_t subject_count;
    stn_view *views; /* by group */
    uint32_t view_count;
    bool has_tags;
    stn_arena arena;
} stn_sight;

/* Takes the stage as it is now. Without the memory for that it reports a fault and sees nothing. */
void stn_stage_look(stance_stage *stage);
/* Takes the places again, once new targets have started and put themselves where they belong. */
void stn_stage_look_at_places(stance_stage *stage);
void stn_stage_release_sight(stance_stage *stage);

/* Whether the target in a row that was seen had the tag. */
bool stn_view_has_tag(const stance_stage *stage, const stn_view *view, uint32_t subject,
                      uint32_t row);

/* The row as it was seen, or NULL if its target has come since. */
static inline const stn_row *stn_seen_row(const stn_view *view, stn_target_ref ref) {
    if (ref.row >= view->count)
        return NULL;
    const stn_row *row = (const void *)(view->rows + (size_t)ref.row * ref.group->store->row_size);
    return row->id == stn_target_handle(ref) ? row : NULL;
}

#endif
