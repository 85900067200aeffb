#include "chart/texts.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

typedef struct stn_texts {
    stn_map places; /* by number: its place in `spellings` + 1 */
    const char **spellings;
    uint32_t count, capacity;
    stn_arena arena;
} stn_texts;

int32_t stance_text_id(const char *text) {
    if (!text || !*text)
        return 0;
    /* The bit that is always set keeps texts apart from the small numbers that a game uses. */
    return (int32_t)(stn_hash_bytes(0, text, strlen(text)) >> 33 | 1U << 30);
}

/* The lock is no part of what the chart says. */
static stn_mutex *texts_lock(const stance_chart *chart) {
    return (stn_mutex *)&chart->users_lock;
}

static const char *spelling_of(const stn_texts *texts, int32_t number) {
    uint64_t place = texts ? stn_map_get(&texts->places, (uint64_t)number) : 0;
    return place ? texts->spellings[place - 1] : NULL;
}

static stance_result keep_spelling(stance_chart *chart, const char *text, int32_t number) {
    const char *known = spelling_of(chart->texts, number);
    if (known && strcmp(known, text) != 0)
        return stn_refuse(STANCE_DUPLICATE_NAME,
                          "the texts \"%s\" and \"%s\" have the same number; spell one otherwise",
                          known, text);
    if (known)
        return stn_ok();
    const stance_allocator *allocator = &chart->allocator;
    if (!chart->texts)
        chart->texts = stn_allocate(allocator, 1, sizeof *chart->texts);
    stn_texts *texts = chart->texts;
    if (texts && texts->count == STANCE_MAX_TEXTS)
        return stn_refuse(STANCE_TOO_LARGE, "a chart knows at most %d texts", STANCE_MAX_TEXTS);
    const char *copy = texts ? stn_arena_copy(&texts->arena, allocator, text, strlen(text)) : NULL;
    if (!copy || !stn_map_reserve(&texts->places, allocator, 1) ||
        !stn_reserve(allocator, (void *)&texts->spellings, &texts->capacity,
                     (size_t)texts->count + 1, sizeof copy))
        return stn_out_of_memory();
    texts->spellings[texts->count++] = copy;
    stn_map_put(&texts->places, (uint64_t)number, texts->count);
    return stn_ok();
}

stance_result stn_chart_add_text(stance_chart *chart, const char *text, int32_t *number) {
    size_t size = strlen(text);
    if (size > STANCE_MAX_TEXT)
        return stn_refuse(STANCE_TOO_LARGE, "a text has at most %d bytes, and this has %zu",
                          STANCE_MAX_TEXT, size);
    if (!stn_utf8_valid(text, size))
        return stn_refuse(STANCE_BAD_NAME, "a text must be UTF-8");
    *number = stance_text_id(text);
    if (size == 0)
        return stn_ok();
    stn_mutex_lock(texts_lock(chart));
    stance_result result = keep_spelling(chart, text, *number);
    stn_mutex_unlock(texts_lock(chart));
    return result;
}

const char *stn_chart_find_text(const stance_chart *chart, double number) {
    if (number == 0)
        return "";
    if (!(number > 0 && number <= INT32_MAX) || number != (int32_t)number)
        return NULL;
    stn_mutex_lock(texts_lock(chart));
    const char *text = spelling_of(chart->texts, (int32_t)number);
    stn_mutex_unlock(texts_lock(chart));
    return text;
}

void stn_chart_release_texts(stance_chart *chart) {
    stn_texts *texts = chart->texts;
    if (!texts)
        return;
    stn_map_release(&texts->places, &chart->allocator);
    stn_release(&chart->allocator, (void *)texts->spellings);
    stn_arena_release(&texts->arena, &chart->allocator);
    stn_release(&chart->allocator, texts);
}

void stn_chart_write_texts(const stance_chart *chart, stn_writer *writer) {
    stn_mutex_lock(texts_lock(chart));
    for (uint32_t i = 0; chart->texts && i < chart->texts->count; i++)
        stn_write_text(writer, chart->texts->spellings[i]);
    stn_mutex_unlock(texts_lock(chart));
    stn_write_text(writer, "");
}

stance_result stn_chart_read_texts(stance_chart *chart, stn_reader *reader) {
    int32_t number;
    for (const char *text; *(text = stn_read_text(reader)) != '\0';)
        STN_TRY(stn_chart_add_text(chart, text, &number));
    return stn_ok();
}

stance_result stance_chart_add_text(stance_chart *chart, const char *text) {
    int32_t number;
    return chart && text ? stn_chart_add_text(chart, text, &number)
                         : stn_null_argument(chart, "the text");
}

const char *stance_chart_text(const stance_chart *chart, double id) {
    return stn_chart_given(chart) ? stn_chart_find_text(chart, id) : NULL;
}
