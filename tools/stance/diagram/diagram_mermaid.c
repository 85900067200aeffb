/* Mermaid's state diagrams. States are named by number, and users' text is all escaped. */
#include "diagram/outline.h"

#include "base/text.h"

#include <string.h>

static bool is_word_byte(char byte) {
    return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || (byte >= '0' && byte <= '9');
}

static bool spells(const char *at, const char *end, const char *word) {
    size_t size = strlen(word);
    return (size_t)(end - at) >= size && stn_text_equal_folded(at, size, word, size);
}

/* Mermaid reads Markdown and HTML in labels, and finds its keywords even there. */
static bool is_harmless(const char *start, const char *at, const char *end) {
    if (is_word_byte(*at))
        return !spells(at, end, "direction") && !spells(at, end, "www.");
    if (at == start || at + 1 == end)
        return false;
    return strchr(" ,/=()", *at) ||
           (strchr("._", *at) && is_word_byte(at[-1]) && is_word_byte(at[1]));
}

static void write_line(const char *text, const char *end, bool first, FILE *out) {
    fputs(first ? "" : "<br>", out);
    for (const char *start = text; text < end;) {
        bool harmless = is_harmless(start, text, end);
        uint32_t character = stn_diagram_next_character(&text, end);
        char bytes[4];
        if (harmless || character >= 0xc0)
            fwrite(bytes, 1, stn_utf8_encode(character, bytes), out);
        else
            fprintf(out, "#%u;", (unsigned)character);
    }
}

static void write_text(const char *text, FILE *out) {
    stn_diagram_wrap(text, text + strlen(text), write_line, out);
}

static void indent(const outline *plan, uint32_t scope, FILE *out) {
    fprintf(out, "%*s", 2 * (int)plan->states[scope].depth + 2, "");
}

static void declare(const outline *plan, uint32_t scope, const char *kind, uint32_t number,
                    const char *name, FILE *out) {
    indent(plan, scope, out);
    fputs("state \"", out);
    write_text(name, out);
    /* Mermaid's own dividers between regions fail when an arrow crosses one. */
    bool parallel = strcmp(kind, "s") == 0 && plan->chart->states[number - 1].parallel;
    fprintf(out, "%s\" as %s%u", parallel ? " (parallel)" : "", kind, number);
}

static void write_note(const char *text, const char *end, const char *opening, bool *opened,
                       FILE *out) {
    if (text == end)
        return;
    fputs(*opened ? "<br>" : opening, out);
    *opened = true;
    stn_diagram_wrap(text, end, write_line, out);
}

/* Writes `opening` and the notes, if there are any. `any` is for those on any child of the state.
 */
static bool write_notes(const outline *plan, uint32_t number, bool any, const char *opening,
                        FILE *out) {
    bool opened = false;
    const char *notes = any ? NULL : plan->chart->states[number - 1].notes;
    for (const char *line = notes ? notes : ""; *line;) {
        const char *end = line + strcspn(line, "\n");
        write_note(line, end, opening, &opened, out);
        line = *end ? end + 1 : end;
    }
    for (uint32_t at = plan->states[number].first_note; at; at = plan->next_arrow[at]) {
        const diagram_arrow *arrow = &plan->chart->arrows[at - 1];
        if (arrow->label && (arrow->kind == DIAGRAM_ANY) == any)
            write_note(arrow->label, arrow->label + strlen(arrow->label), opening, &opened, out);
    }
    return opened;
}

static void describe(const outline *plan, uint32_t scope, uint32_t number, bool any, FILE *out) {
    char opening[128];
    snprintf(opening, sizeof opening, "\n%*s%s%u : ", 2 * (int)plan->states[scope].depth + 2, "",
             any ? "any" : "s", number);
    write_notes(plan, number, any, opening, out);
    fputc('\n', out);
}

static bool is_start(const outline *plan, const diagram_arrow *arrow) {
    return arrow->kind == DIAGRAM_INITIAL && plan->states[arrow->from].has_start;
}

static void write_arrow(const outline *plan, uint32_t scope, const diagram_arrow *arrow,
                        FILE *out) {
    indent(plan, scope, out);
    if (is_start(plan, arrow))
        fputs("[*]", out);
    else if (arrow->kind == DIAGRAM_ANY)
        fprintf(out, "any%u", arrow->from);
    else
        fprintf(out, "%s%u", stn_outline_uses_stand_in(plan, arrow, false) ? "self" : "s",
                arrow->from);
    fprintf(out, " --> %s%u", stn_outline_uses_stand_in(plan, arrow, true) ? "self" : "s",
            arrow->to);
    bool labelled = arrow->label && *arrow->label;
    if (labelled || arrow->disabled)
        fputs(" : ", out);
    if (labelled)
        write_text(arrow->label, out);
    fputs(arrow->disabled ? " (disabled)\n" : "\n", out);
}

static void write_contents(const outline *plan, uint32_t scope, FILE *out);

static void write_state(const outline *plan, uint32_t number, FILE *out) {
    const diagram_state *state = &plan->chart->states[number - 1];
    const char *mark = state->history == STANCE_HISTORY_DEEP ? "H*" : "H";
    declare(plan, state->parent, "s", number, state->history ? mark : state->name, out);
    if (plan->states[number].first_child || plan->states[number].has_any) {
        fputs(" {\n", out);
        write_contents(plan, number, out);
        indent(plan, state->parent, out);
        fputs("}\n", out);
    } else {
        describe(plan, state->parent, number, false, out);
    }
    if (state->final) {
        indent(plan, state->parent, out);
        fprintf(out, "s%u --> [*]\n", number);
    }
}

/* A box cannot have a description, so its notes are a state of their own. */
static void write_box_notes(const outline *plan, uint32_t scope, FILE *out) {
    char opening[128];
    snprintf(opening, sizeof opening, "%*sstate \"", 2 * (int)plan->states[scope].depth + 2, "");
    if (write_notes(plan, scope, false, opening, out))
        fprintf(out, "\" as notes%u\n", scope);
    stance_history remember = plan->chart->states[scope - 1].remember;
    if (remember) {
        declare(plan, scope, "memory", scope, remember == STANCE_HISTORY_DEEP ? "H*" : "H", out);
        fputc('\n', out);
    }
}

static void write_contents(const outline *plan, uint32_t scope, FILE *out) {
    const outline_state *state = &plan->states[scope];
    if (scope)
        write_box_notes(plan, scope, out);
    if (state->has_any) {
        declare(plan, scope, "any", scope, "any state", out);
        describe(plan, scope, scope, true, out);
    }
    if (state->has_stand_in) {
        declare(plan, scope, "self", scope, plan->chart->states[scope - 1].name, out);
        fputc('\n', out);
    }
    /* A state belongs to the box that names it last. So the start comes before the states, and all
     * other arrows stay at the top level, which claims none. */
    for (uint32_t at = state->first_arrow; at; at = plan->next_arrow[at])
        if (is_start(plan, &plan->chart->arrows[at - 1]))
            write_arrow(plan, scope, &plan->chart->arrows[at - 1], out);
    for (uint32_t child = state->first_child; child; child = plan->states[child].next_sibling)
        write_state(plan, child, out);
}

/* Mermaid heeds these only at the top level. */
static void write_classes(const outline *plan, FILE *out) {
    for (uint32_t scope = 0; scope <= plan->chart->state_count; scope++) {
        uint32_t parent = plan->states[scope].parent;
        if (parent && plan->chart->states[parent - 1].parallel &&
            !plan->chart->states[scope - 1].history)
            fprintf(out, "  class s%u region\n", scope);
        if (plan->states[scope].has_any)
            fprintf(out, "  class any%u dashed\n", scope);
        if (plan->states[scope].has_stand_in)
            fprintf(out, "  class self%u dashed\n", scope);
    }
}

bool diagram_write_mermaid(const diagram *chart, FILE *out) {
    outline plan;
    if (!stn_outline_make(&plan, chart))
        return false;
    fputs("stateDiagram-v2\n"
          "  classDef dashed stroke-dasharray:4 3,font-style:italic\n"
          "  classDef region stroke-dasharray:6 4\n",
          out);
    write_contents(&plan, 0, out);
    for (uint32_t i = 0; i < chart->arrow_count; i++)
        if (chart->arrows[i].to && !is_start(&plan, &chart->arrows[i]))
            write_arrow(&plan, 0, &chart->arrows[i], out);
    write_classes(&plan, out);
    stn_outline_release(&plan);
    return stn_diagram_was_written(out);
}
