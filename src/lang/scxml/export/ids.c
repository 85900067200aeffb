#include "lang/scxml/export/ids.h"

#include "lang/scxml/ecma/library.h"
#include "lang/scxml/ecma/object.h"
#include "lang/scxml/ecma/syntax.h"

#include "base/names.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

static char *export_text(stn_export *exporter, size_t size) {
    char *text = stn_arena_allocate(&exporter->arena, &exporter->settings.allocator, size, 1);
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
static bool claim_id(stn_export *exporter, stn_names *taken, stance_state_id state,
                     const char *id) {
    const char *symbol = stance_chart_find_symbol(exporter->chart, id).name;
    if (stn_names_find(taken, 0, id, strlen(id)) || (symbol && strcmp(symbol, id) == 0))
        return false;
    exporter->markup.out.failed |= !stn_names_add(taken, &exporter->settings.allocator, 0, id, 1);
    exporter->states[state].id = id;
    return true;
}

static void invent_id(stn_export *exporter, stn_names *taken, stance_state_id state) {
    const char *top = *exporter->settings.name ? exporter->settings.name : "top";
    const char *name = state ? stance_chart_state_name(exporter->chart, state) : top;
    const char *path = state ? stance_chart_state_path(exporter->chart, state) : top;
    if (claim_id(exporter, taken, state, stn_export_plain_name(exporter, name)))
        return;
    const char *stem = stn_export_plain_name(exporter, path);
    const char *id = stem;
    /* Starting from the state's number keeps many clashes from costing their square. */
    for (uint32_t serial = state; id && !claim_id(exporter, taken, state, id); serial++) {
        size_t size = strlen(stem) + sizeof "_4294967295";
        char *numbered = export_text(exporter, size);
        if (numbered)
            snprintf(numbered, size, "%s_%u", stem, (unsigned)serial);
        id = numbered;
    }
}

static void link_histories(stn_export *exporter) {
    for (stance_state_id id = stance_chart_state_count(exporter->chart); id > 0; id--) {
        stance_state_info state = stance_chart_state(exporter->chart, id);
        if (!state.history)
            continue;
        stn_export_state *parent = &exporter->states[state.parent];
        exporter->states[id].next_history = parent->first_history;
        parent->first_history = id;
    }
}

bool stn_export_choose_ids(stn_export *exporter) {
    const stance_allocator *allocator = &exporter->settings.allocator;
    uint32_t count = stance_chart_state_count(exporter->chart);
    exporter->states = stn_arena_allocate(&exporter->arena, allocator, (size_t)count + 1,
                                          sizeof *exporter->states);
    if (!exporter->states)
        return false;
    stn_names taken = {0};
    for (stance_state_id id = 1; id <= count; id++) {
        const char *name = stance_chart_state_name(exporter->chart, id);
        if (strcmp(stn_export_plain_name(exporter, name), name) == 0)
            claim_id(exporter, &taken, id, name);
    }
    for (stance_state_id id = 0; id <= count && !exporter->markup.out.failed; id++)
        if (!exporter->states[id].id)
            invent_id(exporter, &taken, id);
    stn_names_release(&taken, allocator);
    link_histories(exporter);
    return !exporter->markup.out.failed;
}

const char *stn_export_variable_id(stn_export *exporter, const char *name) {
    if (stn_es_is_identifier(name) && !stn_es_is_standard_name(name) &&
        !stn_es_is_listed("undefined NaN Infinity let _event _sessionid _name _ioprocessors", name))
        return name;
    size_t size = strlen(name), most = size + stance_chart_symbol_count(exporter->chart);
    char *id = stn_arena_allocate(&exporter->arena, &exporter->settings.allocator, most + 1, 1);
    exporter->markup.out.failed |= !id;
    if (!id)
        return name;
    memcpy(id, name, size + 1);
    while (size < most && stance_chart_find_symbol(exporter->chart, id).name)
        id[size++] = '_';
    return id;
}
