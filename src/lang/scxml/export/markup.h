/* Writes indented XML. A failure to allocate sticks in the writer. */
#ifndef STN_LANG_SCXML_EXPORT_MARKUP_H
#define STN_LANG_SCXML_EXPORT_MARKUP_H

#include "base/bytes.h"
#include "lang/scxml/document.h"

typedef struct {
    stn_writer out;
    int depth;
    bool in_tag; /* attributes may still be added */
} stn_markup;

void stn_markup_open(stn_markup *markup, stn_tag tag);
void stn_markup_close(stn_markup *markup, stn_tag tag);

/* An attribute in pieces. Text must hold only characters that XML allows. */
void stn_markup_begin(stn_markup *markup, const char *attribute);
void stn_markup_text(stn_markup *markup, const char *text);
/* Any text, with %XX for what would not come back as it is. In a list, that includes spaces. */
void stn_markup_name_text(stn_markup *markup, const char *text, bool listed);
/* Any text, as it stands between ECMAScript's single quotes. */
void stn_markup_string_text(stn_markup *markup, const char *text);
void stn_markup_end(stn_markup *markup);

void stn_markup_attribute(stn_markup *markup, const char *attribute, const char *text);
void stn_markup_name(stn_markup *markup, const char *attribute, const char *text);
/* These three write nothing for the default, which for a number is zero. */
void stn_markup_flag(stn_markup *markup, const char *attribute, bool value, bool otherwise);
void stn_markup_number(stn_markup *markup, const char *attribute, double value);
void stn_markup_duration(stn_markup *markup, const char *seconds, const char *updates,
                         double in_seconds, uint32_t in_updates);

/* Whether XML allows the character in an id, and as its first. */
bool stn_markup_is_id_character(uint32_t character, bool first);

#endif
