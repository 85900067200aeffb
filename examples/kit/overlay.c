/* What lies over every example: its name, its keys, the panel on the right and the log. */
#include "inside.h"

#include <string.h>

enum { MARGIN = 16, ROW = 26, BAR = 44, MAX_ROWS = 23, LOG_LINES = 6 };
static const double log_seconds = 6;

typedef struct {
    char label[48], value[48];
    int indent;
    double fill; /* of the row's width */
    kit_color fill_color, label_color;
} panel_row;

typedef struct {
    char text[256];
    kit_color color;
    double time;
} log_line;

static panel_row rows[MAX_ROWS];
static int row_count;
static log_line lines[LOG_LINES]; /* the newest first */

/* Rows past the last take its place. */
static panel_row *add_row(const char *label, kit_color color) {
    row_count += row_count < MAX_ROWS;
    panel_row *row = &rows[row_count - 1];
    *row = (panel_row){.label_color = color};
    snprintf(row->label, sizeof row->label, "%s", label);
    return row;
}

void kit_value(const char *label, const char *format, ...) {
    panel_row *row = add_row(label, KIT_GREY);
    KIT_FORMAT(row->value, format);
}

void kit_meter(const char *label, double fraction, kit_color color) {
    panel_row *row = add_row(label, fraction > 0 ? KIT_WHITE : KIT_GREY);
    row->fill = fmin(fmax(fraction, 0), 1);
    row->fill_color = kit_mix(color, KIT_DARK, 0.3);
}

static void show_states(const stance_machine *machine, stance_state_id parent, int depth) {
    const stance_chart *chart = stance_machine_chart(machine);
    for (stance_state_id id = 1; id <= stance_chart_state_count(chart); id++) {
        if (stance_chart_state_parent(chart, id) != parent)
            continue;
        bool active = stance_machine_is_active_id(machine, id);
        const char *path = stance_chart_state_path(chart, id);
        kit_meter(stance_chart_state_name(chart, id), active, KIT_BLUE);
        panel_row *row = &rows[row_count - 1];
        row->indent = depth;
        if (active)
            snprintf(row->value, sizeof row->value, "%.1f s",
                     stance_machine_time_in(machine, path));
        for (uint32_t i = 0; i < stance_machine_lock_count(machine, path); i++) {
            row = add_row("lock", KIT_GOLD);
            row->indent = depth + 1;
            snprintf(row->value, sizeof row->value, "%s",
                     stance_machine_lock_name(machine, path, i));
        }
        show_states(machine, id, depth + 1);
    }
}

void kit_show_machine(const stance_machine *machine) {
    add_row(stance_chart_name(stance_machine_chart(machine)), KIT_GOLD);
    show_states(machine, 0, 0);
    if (stance_machine_queued(machine)) {
        kit_meter("queued", 1, KIT_PURPLE);
        snprintf(rows[row_count - 1].value, sizeof rows->value, "%s",
                 stance_machine_queued(machine));
    }
}

void kit_show_animator(const stance_animator *animator) {
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    int count = stance_animator_playing(animator, 0, clips, KIT_COUNT(clips));
    add_row("Clips", KIT_GOLD);
    for (int i = 0; i < count && i < KIT_COUNT(clips); i++) {
        const char *name = stance_rig_clip(stance_animator_rig(animator), clips[i].clip).name;
        kit_meter(clips[i].clip ? name : "rest pose", clips[i].weight, KIT_GREEN);
        snprintf(rows[row_count - 1].value, sizeof rows->value, "%.2f s", clips[i].time);
    }
}

void kit_log(kit_color color, const char *format, ...) {
    memmove(lines + 1, lines, sizeof lines - sizeof *lines);
    lines[0] = (log_line){.color = color, .time = kit_time()};
    KIT_FORMAT(lines[0].text, format);
}

static void draw_panel(void) {
    static double width = 256; /* it only grows, so that it does not jitter */
    for (const panel_row *row = rows; row < rows + row_count; row++) {
        double needed = kit_text_width(2, row->label) + kit_text_width(2, row->value) + 32;
        width = fmin(fmax(width, needed + 14 * row->indent), 400);
    }
    double left = KIT_WIDTH - MARGIN - width - 16, y = BAR + MARGIN + 8;
    if (row_count > 0)
        kit_rect(left, y - 8, width + 16, row_count * ROW + 14, KIT_PANEL);
    for (panel_row *row = rows; row < rows + row_count; row++, y += ROW) {
        double x = left + 16 + 14 * row->indent;
        double value_x = left + width + 2 - kit_text_width(2, row->value);
        for (size_t end = strlen(row->label); end && x + kit_text_width(2, row->label) > value_x;)
            row->label[--end] = '\0';
        kit_rect(left + 8, y, width * row->fill, ROW - 2, row->fill_color);
        kit_text(x, y + 4, 2, row->label_color, row->label);
        kit_text(value_x, y + 4, 2, KIT_WHITE, row->value);
    }
    row_count = 0;
}

static void draw_log(void) {
    double y = KIT_HEIGHT - BAR - MARGIN;
    for (const log_line *line = lines; line < lines + LOG_LINES; line++) {
        if (!*line->text || kit_time() - line->time > log_seconds)
            return;
        y -= ROW;
        kit_rect(MARGIN, y, kit_text_width(2, line->text) + 16, ROW, KIT_PANEL);
        kit_text(MARGIN + 8, y + 5, 2, line->color, line->text);
    }
}

static void draw_keys(const char *keys) {
    char key[32], meaning[64];
    double x = MARGIN, y = KIT_HEIGHT - BAR;
    kit_rect(0, y, KIT_WIDTH, BAR, KIT_PANEL);
    for (int used; sscanf(keys, "%31[^=]=%63[^|]%n", key, meaning, &used) == 2;) {
        kit_rect(x, y + 9, kit_text_width(2, key) + 12, ROW, KIT_WHITE);
        x += kit_text(x + 7, y + 14, 2, KIT_DARK, key) + 20;
        x += kit_text(x, y + 14, 2, KIT_WHITE, meaning) + 22;
        keys += used + (keys[used] == '|');
    }
    kit_text(KIT_WIDTH - MARGIN - kit_text_width(2, "Esc quits"), y + 14, 2, KIT_GREY, "Esc quits");
}

void kit_draw_overlay(const kit_example *example) {
    kit_rect(0, 0, KIT_WIDTH, BAR, KIT_PANEL);
    double width = kit_text(MARGIN, 9, 3, KIT_GOLD, example->name);
    kit_text(width + 2 * MARGIN, 16, 2, KIT_WHITE, example->about);
    draw_panel();
    draw_log();
    draw_keys(example->keys);
}
