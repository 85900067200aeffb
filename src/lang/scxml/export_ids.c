/* A state's name may be any text and is unique only among its siblings. An id is neither. */
#include "lang/scxml/export.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static char *export_text(stn_export *exporter, size_t size) {
    char *text = stn_arena_allocate(&exporter->arena, &exporter->chart->allocator, size, 1);
    exporter->markup.out.failed |= !text;
    return text;
}

const char *stn_export_plain_name(stn_export *exporter, const char *name) {
    char *plain = export_text(exporter, strlen(name) + 2);
    if (!plain)
        return "";
    char *to = plain;
    while (*name) {
        uint32_t character = 0;
        size_t size = stn_utf8_decode(name, 4, &character);
        bool allowed = size > 0 && stn_markup_is_id_character(character, false);
        if (!allowed || (to == plain && !stn_markup_is_id_character(character, true)))
            *to++ = *name == '/' ? '.' : '_';
        if (allowed)
            to += stn_utf8_encode(character, to);
        name += size > 0 ? size : 1;
    }
    return plain;
}

/* Variables are <data>, whose ids share one space with those of states. */
static bool claim_id(stn_export *exporter, stn_names *taken, const stn_state *state,
                     const char *id) {
    const stn_symbol *symbol = stn_chart_find_symbol(exporter->chart, id, strlen(id));
    if (stn_names_find(taken, 0, id, strlen(id)) || (symbol && strcmp(symbol->name, id) == 0))
        return false;
    exporter->markup.out.failed |= !stn_names_add(taken, &exporter->chart->allocator, 0, id, 1);
    exporter->states[state->id].id = id;
    return true;
}

static void invent_id(stn_export *exporter, stn_names *taken, const stn_state *state) {
    const char *name = state->id                ? state->name
                       : *exporter->chart->name ? exporter->chart->name
                                                : "top";
    if (claim_id(exporter, taken, state, stn_export_plain_name(exporter, name)))
        return;
    const char *stem = stn_export_plain_name(exporter, state->id ? state->path : name);
    const char *id = stem;
    /* Starting from the state's number keeps many clashes from costing their square. */
    for (uint32_t serial = state->id; id && !claim_id(exporter, taken, state, id); serial++) {
        size_t size = strlen(stem) + sizeof "_4294967295";
        char *numbered = export_text(exporter, size);
        if (numbered)
            snprintf(numbered, size, "%s_%u", stem, (unsigned)serial);
        id = numbered;
    }
}

bool stn_export_choose_ids(stn_export *exporter) {
    const stance_chart *chart = exporter->chart;
    exporter->states = stn_arena_allocate(&exporter->arena, &chart->allocator,
                                          (size_t)chart->state_count + 1, sizeof *exporter->states);
    if (!exporter->states)
        return false;
    stn_names taken = {0};
    for (uint32_t id = 1; id <= chart->state_count; id++) {
        const stn_state *state = chart->states[id];
        if (strcmp(stn_export_plain_name(exporter, state->name), state->name) == 0)
            claim_id(exporter, &taken, state, state->name);
    }
    for (uint32_t id = 0; id <= chart->state_count && !exporter->markup.out.failed; id++)
        if (!exporter->states[id].id)
            invent_id(exporter, &taken, chart->states[id]);
    stn_names_release(&taken, &chart->allocator);

    for (uint32_t id = chart->state_count; id > 0; id--) {
        if (!chart->states[id]->history)
            continue;
        stn_export_state *parent = &exporter->states[chart->states[id]->parent->id];
        exporter->states[id].next_history = parent->first_history;
        parent->first_history = id;
    }
    return !exporter->markup.out.failed;
}
