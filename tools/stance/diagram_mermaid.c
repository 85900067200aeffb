/* Mermaid's state diagrams. States are named by number, and users' text is all escaped. */
#include "diagram_outline.h"

#include "base/text.h"

#include <string.h>

/* Mermaid reads Markdown and HTML in labels, and finds its keywords even there. */
static void write_line(const char *text, const char *end, bool first, FILE *out) {
    fputs(first ? "" : "<br>", out);
    for (const char *start = text; text < end;) {
        bool inner = text > start && text + 1 < end;
        bool in_keyword = (*text | 0x20) == 'd' && end - text > 9 &&
                          stn_text_equal_folded(text, 9, "direction", 9);
        uint32_t character = diagram_next_character(&text, end);
        bool alphanumeric = ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') ||
                            (character >= '0' && character <= '9') || character >= 0xc0;
        char bytes[4];
        if ((alphanumeric && !in_keyword) ||
            (inner && character < 0x80 && strchr(" ,/=()", (int)character)))
            fwrite(bytes, 1, stn_utf8_encode(character, bytes), out);
        else
            fprintf(out, "#%u;", (unsigned)character);
    }
}

static void write_text(const char *text, FILE *out) {
    diagram_wrap(text, text + strlen(text), write_line, out);
}

static void indent(const outline *plan, uint32_t scope, FILE *out) {
    fprintf(out, "%*s", 2 * (int)plan->states[scope].depth + 2, "");
}

static void declare(const outline *plan, uint32_t scope, const char *kind, uint32_t number,
                    const char *name, FILE *out) {
    indent(plan, scope, out);
    fputs("state \"", out);
    write_text(name, out);
    fprintf(out, "\" as %s%u", kind, number);
}

static void write_note(const char *text, const char *end, const char *opening, bool *opened,
                       FILE *out) {
    if (text == end)
        return;
    fputs(*opened ? "<br>" : opening, out);
    *opened = true;
    diagram_wrap(text, end, write_line, out);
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

static void write_arrow(const outline *plan, uint32_t scope, const diagram_arrow *arrow,
                        FILE *out) {
    indent(plan, scope, out);
    if (arrow->kind == DIAGRAM_INITIAL && plan->states[arrow->from].has_start)
        fputs("[*]", out);
    else if (arrow->kind == DIAGRAM_ANY)
        fprintf(out, "any%u", arrow->from);
    else
        fprintf(out, "%s%u", outline_uses_stand_in(plan, arrow, false) ? "self" : "s", arrow->from);
    fprintf(out, " --> %s%u", outline_uses_stand_in(plan, arrow, true) ? "self" : "s", arrow->to);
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
    if (write_notes(plan, scope, false, opening, out)) {
        fprintf(out, "\" as notes%u\n", scope);
        indent(plan, scope, out);
        fprintf(out, "class notes%u plain\n", scope);
    }
    stance_history remember = plan->chart->states[scope - 1].remember;
    if (remember) {
        declare(plan, scope, "memory", scope, remember == STANCE_HISTORY_DEEP ? "H*" : "H", out);
        fputc('\n', out);
    }
}

static void write_contents(const outline *plan, uint32_t scope, FILE *out) {
    const outline_state *state = &plan->states[scope];
    bool parallel = scope && plan->chart->states[scope - 1].parallel;
    if (scope)
        write_box_notes(plan, scope, out);
    if (state->has_any) {
        declare(plan, scope, "any", scope, "any state", out);
        describe(plan, scope, scope, true, out);
        indent(plan, scope, out);
        fprintf(out, "class any%u dashed\n", scope);
    }
    if (state->has_stand_in) {
        declare(plan, scope, "self", scope, plan->chart->states[scope - 1].name, out);
        fputc('\n', out);
        indent(plan, scope, out);
        fprintf(out, "class self%u dashed\n", scope);
    }
    /* Mermaid moves a state into the region whose arrow names it last, so regions that arrows join
     * get no dividers. */
    bool divided = parallel && !state->first_arrow;
    for (uint32_t child = state->first_child; child; child = plan->states[child].next_sibling) {
        write_state(plan, child, out);
        if (divided && plan->states[child].next_sibling) {
            indent(plan, scope, out);
            fputs("--\n", out);
        }
    }
    for (uint32_t at = state->first_arrow; at; at = plan->next_arrow[at])
        write_arrow(plan, scope, &plan->chart->arrows[at - 1], out);
}

bool diagram_write_mermaid(const diagram *chart, FILE *out) {
    outline plan;
    if (!outline_make(&plan, chart))
        return false;
    fputs("stateDiagram-v2\n"
          "  classDef dashed stroke-dasharray:4 3,font-style:italic\n"
          "  classDef plain fill:none,stroke:none\n",
          out);
    write_contents(&plan, 0, out);
    outline_release(&plan);
    return diagram_was_written(out);
}
