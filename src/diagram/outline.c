#include "diagram/outline.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

enum { WRAP_AFTER = 40, WRAP_BY_FORCE = 60 };

static uint32_t common_state(const outline *plan, uint32_t a, uint32_t b) {
    while (a != b) {
        if (plan->states[a].depth >= plan->states[b].depth)
            a = plan->states[a].parent;
        else
            b = plan->states[b].parent;
    }
    return a;
}

uint32_t stn_outline_branch(const outline *plan, uint32_t scope, uint32_t state) {
    while (state != 0 && plan->states[state].parent != scope)
        state = plan->states[state].parent;
    return state;
}

static bool starts_inside(const outline *plan, const diagram_arrow *arrow) {
    return arrow->kind == DIAGRAM_ANY ||
           (arrow->kind == DIAGRAM_INITIAL &&
            (arrow->from == 0 || !plan->chart->states[arrow->from - 1].history));
}

bool stn_outline_uses_stand_in(const outline *plan, const diagram_arrow *arrow, bool head) {
    uint32_t end = head ? arrow->to : arrow->from;
    if (!head && starts_inside(plan, arrow))
        return false;
    const outline_state *state = &plan->states[end];
    return (state->first_child || state->has_any) &&
           common_state(plan, arrow->from, arrow->to) == end;
}

static void place_arrow(outline *plan, uint32_t number) {
    const diagram_arrow *arrow = &plan->chart->arrows[number - 1];
    outline_state *source = &plan->states[arrow->from];
    uint32_t *list = &source->first_note;
    if (arrow->to) {
        uint32_t scope = common_state(plan, arrow->from, arrow->to);
        if (scope != 0 && !plan->states[scope].first_child && !plan->states[scope].has_any)
            scope = plan->states[scope].parent;
        list = &plan->states[scope].first_arrow;
        source->has_start |= arrow->kind == DIAGRAM_INITIAL && starts_inside(plan, arrow);
        source->has_stand_in |= stn_outline_uses_stand_in(plan, arrow, false);
        plan->states[arrow->to].has_stand_in |= stn_outline_uses_stand_in(plan, arrow, true);
    }
    plan->next_arrow[number] = *list;
    *list = number;
}

bool stn_outline_make(outline *plan, const diagram *chart) {
    *plan =
        (outline){chart, stn_allocate(NULL, (size_t)chart->state_count + 1, sizeof *plan->states),
                  stn_allocate(NULL, (size_t)chart->arrow_count + 1, sizeof *plan->next_arrow)};
    if (!plan->states || !plan->next_arrow) {
        stn_outline_release(plan);
        return false;
    }
    for (uint32_t number = 1; number <= chart->state_count; number++) {
        uint32_t parent = chart->states[number - 1].parent;
        plan->states[number].parent = parent;
        plan->states[number].depth = plan->states[parent].depth + 1;
    }
    for (uint32_t number = chart->state_count; number > 0; number--) {
        outline_state *parent = &plan->states[plan->states[number].parent];
        plan->states[number].next_sibling = parent->first_child;
        parent->first_child = number;
    }
    for (uint32_t i = 0; i < chart->arrow_count; i++)
        plan->states[chart->arrows[i].from].has_any |= chart->arrows[i].kind == DIAGRAM_ANY;
    for (uint32_t number = chart->arrow_count; number > 0; number--)
        place_arrow(plan, number);
    return true;
}

void stn_outline_release(outline *plan) {
    stn_release(NULL, plan->states);
    stn_release(NULL, plan->next_arrow);
}

uint32_t stn_diagram_next_character(const char **text, const char *end) {
    enum { CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xfffd };
    uint32_t character = 0;
    size_t size = stn_utf8_decode(*text, (size_t)(end - *text), &character);
    *text += size > 0 ? size : 1;
    if (size == 0 || (character >= 0x7f && character < 0xa0) || (character | 1) == 0xffff)
        return REPLACEMENT;
    return character < ' ' ? CONTROL_PICTURES + character : character;
}

static const char *end_of_line(const char *text, const char *end) {
    const char *space = NULL;
    const char *at = text;
    for (int count = 0; at < end; count++) {
        if (*at == ' ' && at > text)
            space = at;
        if (count >= WRAP_AFTER && space && end - at > 4)
            return space;
        if (count >= WRAP_BY_FORCE)
            break;
        stn_diagram_next_character(&at, end);
    }
    return at;
}

void stn_diagram_wrap(const char *text, const char *end, diagram_line_fn *write_line, FILE *out) {
    for (bool first = true; text < end; first = false) {
        const char *stop = end_of_line(text, end);
        write_line(text, stop, first, out);
        text = stop < end && *stop == ' ' ? stop + 1 : stop;
    }
}

bool stn_diagram_was_written(FILE *out) {
    if (fflush(out) == 0 && !ferror(out))
        return true;
    stn_set_error("cannot write the diagram: %s", strerror(errno));
    return false;
}
