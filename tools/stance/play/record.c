#include "play/record.h"

#include "base/bytes.h"
#include "base/text.h"
#include "source/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TIME_COLUMNS_WIDTH = 17, LEAST_TARGET_WIDTH = 6, MOST_TARGET_WIDTH = 24 };

static int target_width(const cli_log *log) {
    if (log->target_width < LEAST_TARGET_WIDTH)
        return LEAST_TARGET_WIDTH;
    return log->target_width > MOST_TARGET_WIDTH ? MOST_TARGET_WIDTH : log->target_width;
}

/* A script's text cannot steer the terminal or pass for another row. Returns the characters. */
static int print_cell(const cli_log *log, const char *text) {
    int characters = 0;
    for (size_t left = strlen(text); left > 0; characters++) {
        uint32_t character = 0;
        size_t size = stn_utf8_decode(text, left, &character);
        bool control = character < ' ' || (character >= 0x7f && character < 0xa0);
        if (*text == '\n')
            printf("\n%*s", TIME_COLUMNS_WIDTH + target_width(log) + 4, "");
        else if (size == 0 || (control && character != '\t'))
            printf("\\x%02x", size ? (unsigned)character : (unsigned char)*text);
        else
            (void)fwrite(text, 1, size, stdout);
        size = size ? size : 1;
        text += size;
        left -= size;
    }
    return characters;
}

static void print_sentence(const cli_log *log, const log_record *record) {
    for (const char *at = record->sentence; *at; at++) {
        if (*at != '{') {
            putchar(*at);
            continue;
        }
        size_t size = strcspn(++at, "}");
        for (const record_field *field = record->fields;
             field < record->fields + RECORD_MOST_FIELDS && field->key; field++)
            if (strlen(field->key) == size && memcmp(field->key, at, size) == 0)
                print_cell(log, field->text);
        at += size;
    }
    putchar('\n');
}

static void write_row(cli_log *log, const log_record *record, uint64_t tick) {
    if (!log->headed)
        printf("  tick  seconds  %-*s  what happened\n", target_width(log), "target");
    if (log->headed && tick == log->row_tick && record->target)
        printf("%6" PRIu64 "%11s", tick, "");
    else /* The program never sets a locale, so this has a decimal point. */
        printf("%6" PRIu64 " %8.2f  ", tick, (double)tick / stance_stage_rate(log->stage));
    log->headed = true;
    log->row_tick = tick;
    int room = target_width(log) - print_cell(log, record->target ? record->target : "");
    printf("%*s  ", room > 0 ? room : 0, "");
    print_sentence(log, record);
}

#ifdef STANCE_HAS_JANSSON
#include <jansson.h>

/* JSON is UTF-8, but Lua's strings and the names of files may be any bytes. */
static json_t *json_text(const char *text) {
    size_t left = strlen(text);
    if (stn_utf8_valid(text, left))
        return json_stringn(text, left);
    stn_writer mended = {.allocator = &cli_heap};
    while (left > 0) {
        uint32_t character = 0;
        size_t size = stn_utf8_decode(text, left, &character);
        stn_write_bytes(&mended, size ? text : "\xef\xbf\xbd", size ? size : 3);
        size = size ? size : 1;
        text += size;
        left -= size;
    }
    json_t *value = mended.failed ? NULL : json_stringn((const char *)mended.bytes, mended.size);
    stn_writer_release(&mended);
    return value;
}

static bool add_field(json_t *object, record_field field) {
    json_t *value = field.text ? json_text(field.text) : json_integer((json_int_t)field.number);
    return json_object_set_new_nocheck(object, field.key, value) == 0;
}

static void write_object(cli_log *log, const log_record *record, uint64_t tick) {
    json_t *object = json_object();
    bool whole =
        add_field(object, (record_field){"tick", NULL, tick}) &&
        (!record->target || add_field(object, (record_field){"target", record->target, 0})) &&
        add_field(object, (record_field){"kind", record->kind, 0});
    for (int i = 0; whole && i < RECORD_MOST_FIELDS && record->fields[i].key; i++)
        whole = add_field(object, record->fields[i]);
    char *line = whole ? json_dumps(object, 0) : NULL;
    if (line)
        puts(line);
    else
        log->failed = true;
    free(line);
    json_decref(object);
}
#endif

bool log_format_is_built(log_format format) {
#ifdef STANCE_HAS_JANSSON
    (void)format;
    return true;
#else
    stn_set_error("this program was built without Jansson, so it cannot write JSON");
    return format != LOG_JSON;
#endif
}

void record_write(cli_log *log, const log_record *record) {
    if (log->format == LOG_TABLE && record->sentence)
        write_row(log, record, stance_stage_ticks(log->stage));
#ifdef STANCE_HAS_JANSSON
    if (log->format == LOG_JSON && record->kind)
        write_object(log, record, stance_stage_ticks(log->stage));
#endif
}
