#include "chart/looks.h"

#include <string.h>

_Static_assert(STN_SCOPE_LOOKS + STN_LOOK_KINDS <= STN_SCOPE_LOOKS_END, "each kind has a scope");

static stn_look_kind look_kind_of(const stn_node *node) {
    switch (node->op) {
    case STN_OP_FIELD:
        return STN_LOOK_FIELD;
    case STN_OP_OTHER_IN:
        return STN_LOOK_STATE;
    case STN_OP_TOUCHING:
        return STN_LOOK_TOUCH;
    case STN_OP_ANGLE:
        return STN_LOOK_PLACE;
    default:
        STN_ASSERT(node->op == STN_OP_NEAREST || node->op == STN_OP_COUNT);
        return STN_LOOK_TAG;
    }
}

bool stn_chart_note_look(stance_chart *chart, stn_node *node) {
    stn_look look = {look_kind_of(node), node->text ? node->text : ""};
    uint32_t scope = STN_SCOPE_LOOKS + look.kind;
    node->id = stn_names_find(&chart->names, scope, look.name, strlen(look.name));
    if (node->id)
        return true;
    node->id = chart->look_count + 1;
    if (!stn_reserve(&chart->allocator, &chart->looks, &chart->look_capacity, node->id,
                     sizeof look) ||
        !stn_names_add(&chart->names, &chart->allocator, scope, look.name, node->id))
        return false;
    chart->looks[chart->look_count++] = look;
    return true;
}
