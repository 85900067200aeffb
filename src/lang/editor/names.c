#include "lang/editor/names.h"

#include "base/number.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/statements/subs.h"
#include "lang/basic/text/cursor.h"

#include <math.h>
#include <stance/inspect.h>
#include <stance/strike.h>
#include <string.h>

enum { MOST_WINDOWS_LISTED = 64 /* of one clip */ };

static const char *const kind_words[STN_NAME_KINDS] = {
    "label",  "variable", "value", "block",  "sub", "joint", "clip",   "marker",
    "window", "layer",    "event", "action", "tag", "lock",  "hitbox", "hurtbox"};

const char *stn_name_kind_word(stn_name_kind kind) {
    return kind_words[kind];
}

static bool has_whole_word(const char *words, const char *word) {
    size_t size = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word))
        if (at > words && at[-1] == ' ' && (at[size] < 'a' || at[size] > 'z'))
            return true;
    return false;
}

uint32_t stn_kinds_wanted(const char *wanted) {
    uint32_t kinds = 0;
    for (unsigned kind = 0; kind < STN_NAME_KINDS; kind++)
        kinds |= (uint32_t)has_whole_word(wanted, kind_words[kind]) << kind;
    if (has_whole_word(wanted, "space"))
        kinds |= 1U << STN_NAME_CLIP;
    if (has_whole_word(wanted, "statement"))
        kinds |= 1U << STN_NAME_VARIABLE | 1U << STN_NAME_SUB;
    if (kinds & 1U << STN_NAME_VALUE)
        kinds |= 1U << STN_NAME_VARIABLE | 1U << STN_NAME_BLOCK;
    if (kinds & 1U << STN_NAME_TAG)
        kinds |= 1U << STN_NAME_BLOCK;
    return kinds;
}

const char *stn_script_locate(const stance_script *script, stance_place *place) {
    const stn_include *include =
        stn_include_at(script->includes, script->include_count, place->line);
    place->line -= include ? include->lines_before : 0;
    return include ? include->source.file : script->source.file;
}

/* A float's last digits are noise. */
static double rounded(double number) {
    return round(number * 1e5) / 1e5;
}

static void list_name(const stn_name_listing *listing, stn_name_kind kind, const char *name,
                      const char *detail, stance_place place) {
    listing->offer(kind,
                   (stance_script_name){
                       .kind = kind_words[kind], .name = name, .detail = detail, .place = place},
                   listing->data);
}

static void list_labels(const stn_name_listing *listing) {
    const stance_chart *chart = listing->loader->chart;
    for (uint32_t id = 1; id <= chart->state_count; id++) {
        const stn_state *state = chart->states[id];
        list_name(listing, STN_NAME_LABEL, state->name,
                  stn_load_format(listing->loader, "%s of %s%s", state->path, chart->name,
                                  state->final ? ", final" : ""),
                  state->place);
    }
}

static const char *describe_variable(stn_loader *loader, stance_variable_id id) {
    const stn_variable *variable = &loader->chart->variables[id - 1];
    const char *shared = variable->shared ? "shared " : "";
    if (variable->textual || variable->holds_target)
        return stn_load_format(loader, "%s%s", shared, variable->textual ? "TEXT" : "TARGET");
    if (variable->integer)
        return stn_load_format(loader, "%sINTEGER, at first %d", shared,
                               (int)variable->initial.integer);
    return stn_load_format(loader, "%sFLOAT, at first %s", shared,
                           stn_number_text(rounded(variable->initial.real)).text);
}

static void list_variables(const stn_name_listing *listing) {
    stn_loader *loader = listing->loader;
    for (uint32_t id = 1; id <= loader->chart->variable_count; id++) {
        const stn_variable *variable = &loader->chart->variables[id - 1];
        if (!stn_names_find(&loader->names, STN_SPELLING_BLOCKS, variable->name,
                            strlen(variable->name)))
            list_name(listing, STN_NAME_VARIABLE, variable->name, describe_variable(loader, id),
                      variable->place);
    }
}

static void list_given_values(const stn_name_listing *listing, stn_value_names values,
                              const char *detail, stance_place place) {
    for (uint32_t i = 0; i < values.count; i++)
        list_name(listing, STN_NAME_VALUE, values.names[i].name, detail, place);
}

void stn_list_local_names(const stn_name_listing *listing) {
    stn_loader *loader = listing->loader;
    const stance_chart *chart = loader->chart;
    list_given_values(listing, chart->open_values, "of the event",
                      stn_load_place(loader, loader->tokens.items));
    for (const stn_state *state = chart->states[chart->open_state]; state; state = state->parent)
        list_given_values(listing, state->values, "of the label", state->place);
}

static const char *in_capitals(stn_loader *loader, const char *word) {
    char *capitals = stn_load_allocate(loader, strlen(word) + 1, 1);
    for (size_t i = 0; capitals && word[i]; i++)
        capitals[i] = (char)(word[i] >= 'a' && word[i] <= 'z' ? word[i] - 'a' + 'A' : word[i]);
    return capitals ? capitals : "";
}

static void list_values(const stn_name_listing *listing) {
    stn_loader *loader = listing->loader;
    for (uint32_t i = 0; i < stance_chart_symbol_count(loader->chart); i++) {
        stance_symbol_info symbol = stance_chart_symbol(loader->chart, i);
        stance_script_name name = {.kind = "function", .name = symbol.name, .detail = "the game's"};
        if (symbol.kind == STANCE_SYMBOL_CONSTANT) {
            name.kind = "constant";

            const char *text = loader->chart->symbols[i].text;
            name.detail = text ? stn_load_quote(loader, text)
                               : stn_load_format(loader, "%s", stn_number_text(symbol.value).text);
        }
        if (symbol.kind != STANCE_SYMBOL_VARIABLE)
            listing->offer(STN_NAME_VALUE, name, listing->data);
    }
    stance_word_info word;
    for (uint32_t i = 0; (word = stance_expression_word(i)).name; i++)
        listing->offer(STN_NAME_VALUE,
                       (stance_script_name){.kind = "word",
                                            .name = in_capitals(loader, word.name),
                                            .detail = "built in"},
                       listing->data);
}

static void list_blocks(const stn_name_listing *listing) {
    const stn_loader *loader = listing->loader;
    for (uint32_t i = 0; i < loader->all_block_count; i++) {
        const stn_section *block = loader->all_blocks[i];
        list_name(listing, STN_NAME_BLOCK, block->name, block->abstract ? "abstract" : "",
                  (stance_place){block->line.number, block->column});
    }
}

static void list_subs(const stn_name_listing *listing) {
    for (uint32_t i = 0; i < listing->loader->sub_count; i++) {
        stance_place place;
        const char *name = stn_load_sub_at(listing->loader, i, &place);
        if (stn_load_sub_is_in_reach(listing->loader, i))
            list_name(listing, STN_NAME_SUB, name, "", place);
    }
}

static void list_joints(const stn_name_listing *listing, const stance_rig *rig) {
    for (int i = 0; i < stance_rig_joint_count(rig); i++) {
        stance_joint_info joint = stance_rig_joint(rig, i);
        const char *detail = joint.parent < 0
                                 ? "a root"
                                 : stn_load_format(listing->loader, "under %s",
                                                   stance_rig_joint(rig, joint.parent).name);
        if (*joint.name)
            list_name(listing, STN_NAME_JOINT, joint.name, detail, (stance_place){0});
    }
}

static void list_clip_parts(const stn_name_listing *listing, const stance_rig *rig, int number,
                            uint32_t kinds) {
    stn_loader *loader = listing->loader;
    stance_clip_info clip = stance_rig_clip(rig, number);
    const char *detail =
        stn_load_format(loader, "%s s", stn_number_text(rounded(clip.length)).text);
    stance_window windows[MOST_WINDOWS_LISTED];
    size_t window_count = stance_rig_windows(rig, number, windows, STN_COUNT(windows));
    if (kinds & 1U << STN_NAME_CLIP)
        list_name(listing, STN_NAME_CLIP, clip.name, detail, (stance_place){0});
    for (int i = 0; kinds & 1U << STN_NAME_MARKER && i < clip.marker_count; i++) {
        stance_marker_info marker = stance_rig_marker(rig, number, i);
        list_name(listing, STN_NAME_MARKER, marker.name,
                  stn_load_format(loader, "at %s s of %s",
                                  stn_number_text(rounded(marker.time)).text, clip.name),
                  (stance_place){0});
    }
    for (size_t i = 0; kinds & 1U << STN_NAME_WINDOW && i < window_count && i < STN_COUNT(windows);
         i++)
        list_name(listing, STN_NAME_WINDOW, windows[i].name,
                  stn_load_format(loader, "in %s", clip.name), (stance_place){0});
}

void stn_list_block_names(const stn_name_listing *listing, uint32_t kinds) {
    static void (*const lists[])(const stn_name_listing *) = {[STN_NAME_LABEL] = list_labels,
                                                              [STN_NAME_VARIABLE] = list_variables,
                                                              [STN_NAME_VALUE] = list_values,
                                                              [STN_NAME_BLOCK] = list_blocks,
                                                              [STN_NAME_SUB] = list_subs};
    for (unsigned kind = 0; kind < STN_COUNT(lists); kind++)
        if (kinds & 1U << kind)
            lists[kind](listing);
    const stance_rig *rig = listing->loader->body.rig;
    if (rig && kinds & 1U << STN_NAME_JOINT)
        list_joints(listing, rig);
    for (int clip = 1; rig && clip <= stance_rig_clip_count(rig); clip++)
        list_clip_parts(listing, rig, clip, kinds);
}
