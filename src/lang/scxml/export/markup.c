#include "lang/scxml/export/markup.h"

#include "base/number.h"
#include "base/text.h"
#include "lang/scxml/vocabulary.h"

#include <stdio.h>
#include <string.h>

static void put(stn_markup *markup, const char *text) {
    stn_write_bytes(&markup->out, text, strlen(text));
}

static void indent(stn_markup *markup) {
    for (int i = 0; i < markup->depth; i++)
        put(markup, "  ");
}

void stn_markup_open(stn_markup *markup, stn_tag tag) {
    if (markup->in_tag)
        put(markup, ">\n");
    indent(markup);
    put(markup, "<");
    put(markup, stn_tag_name(tag));
    markup->depth++;
    markup->in_tag = true;
}

void stn_markup_close(stn_markup *markup, stn_tag tag) {
    markup->depth--;
    if (markup->in_tag) {
        put(markup, "/>\n");
        markup->in_tag = false;
        return;
    }
    indent(markup);
    put(markup, "</");
    put(markup, stn_tag_name(tag));
    put(markup, ">\n");
}

void stn_markup_begin(stn_markup *markup, const char *attribute) {
    put(markup, " ");
    put(markup, attribute);
    put(markup, "=\"");
}

void stn_markup_end(stn_markup *markup) {
    put(markup, "\"");
}

static void put_escaped(stn_markup *markup, const char *text, size_t size) {
    static const char special[] = "<>&\"";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    for (size_t i = 0; i < size; i++) {
        const char *found = strchr(special, text[i]);
        if (found)
            put(markup, entities[found - special]);
        else
            stn_write_bytes(&markup->out, text + i, 1);
    }
}

void stn_markup_text(stn_markup *markup, const char *text) {
    put_escaped(markup, text, strlen(text));
}

/* The size of the next character. A byte that is not UTF-8 stands for itself, and is not plain. */
static size_t next_character(const char *text, uint32_t *character, bool *plain) {
    size_t size = stn_utf8_decode(text, 4, character);
    *plain = size > 0 && *character >= ' ' && *character != 0xfffe && *character != 0xffff;
    if (size == 0)
        *character = (unsigned char)*text;
    return size > 0 ? size : 1;
}

void stn_markup_name_text(stn_markup *markup, const char *text, bool listed) {
    for (const char *at = text; *at;) {
        uint32_t character;
        bool plain;
        size_t size = next_character(at, &character, &plain);
        bool escaped = !plain || *at == '%' || (*at == ' ' && (listed || at == text));
        for (size_t i = 0; escaped && i < size; i++) {
            char escape[4];
            snprintf(escape, sizeof escape, "%%%02X", (unsigned char)at[i]);
            put(markup, escape);
        }
        if (!escaped)
            put_escaped(markup, at, size);
        at += size;
    }
}

void stn_markup_string_text(stn_markup *markup, const char *text) {
    while (*text) {
        uint32_t character;
        bool plain;
        size_t size = next_character(text, &character, &plain);
        char escape[12];
        snprintf(escape, sizeof escape, "\\u%04x", (unsigned)character);
        if (character == '\'' || character == '\\')
            put(markup, "\\");
        if (plain)
            put_escaped(markup, text, size);
        else
            put(markup, character == '\n' ? "\\n" : escape);
        text += size;
    }
}

void stn_markup_attribute(stn_markup *markup, const char *attribute, const char *text) {
    stn_markup_begin(markup, attribute);
    stn_markup_text(markup, text);
    stn_markup_end(markup);
}

void stn_markup_name(stn_markup *markup, const char *attribute, const char *text) {
    stn_markup_begin(markup, attribute);
    stn_markup_name_text(markup, text, false);
    stn_markup_end(markup);
}

void stn_markup_flag(stn_markup *markup, const char *attribute, bool value, bool otherwise) {
    if (value != otherwise)
        stn_markup_attribute(markup, attribute, value ? "true" : "false");
}

void stn_markup_number(stn_markup *markup, const char *attribute, double value) {
    if (value != 0)
        stn_markup_attribute(markup, attribute, stn_number_text(value).text);
}

void stn_markup_duration(stn_markup *markup, const char *seconds, const char *updates,
                         double in_seconds, uint32_t in_updates) {
    if (in_seconds > 0) {
        stn_markup_begin(markup, seconds);
        put(markup, stn_number_text(in_seconds).text);
        put(markup, "s");
        stn_markup_end(markup);
    }
    stn_markup_number(markup, updates, in_updates);
}

bool stn_markup_is_id_character(uint32_t character, bool first) {
    /* From XML 1.0, fifth edition, section 2.3, less the colon. */
    static const struct {
        uint32_t low, high;
        bool starts;
    } ranges[] = {{'a', 'z', true},       {'A', 'Z', true},        {'_', '_', true},
                  {'0', '9', false},      {'-', '.', false},       {0xb7, 0xb7, false},
                  {0xc0, 0xd6, true},     {0xd8, 0xf6, true},      {0xf8, 0x2ff, true},
                  {0x300, 0x36f, false},  {0x370, 0x37d, true},    {0x37f, 0x1fff, true},
                  {0x200c, 0x200d, true}, {0x203f, 0x2040, false}, {0x2070, 0x218f, true},
                  {0x2c00, 0x2fef, true}, {0x3001, 0xd7ff, true},  {0xf900, 0xfdcf, true},
                  {0xfdf0, 0xfffd, true}, {0x10000, 0xeffff, true}};
    for (size_t i = 0; i < STN_COUNT(ranges); i++)
        if (character >= ranges[i].low && character <= ranges[i].high)
            return ranges[i].starts || !first;
    return false;
}
