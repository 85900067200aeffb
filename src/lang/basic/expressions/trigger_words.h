/* Tells a trigger from a value, since no word is reserved. */
#ifndef STN_LANG_BASIC_EXPRESSIONS_TRIGGER_WORDS_H
#define STN_LANG_BASIC_EXPRESSIONS_TRIGGER_WORDS_H

#include "lang/basic/text/loader.h"

typedef enum {
    STN_TRIGGER_WORD_EVENT,
    STN_TRIGGER_WORD_PRESSED,
    STN_TRIGGER_WORD_RELEASED,
    STN_TRIGGER_WORD_COLLIDE,
    STN_TRIGGER_WORD_SEPARATE,
    STN_TRIGGER_WORD_MARKER,
    STN_TRIGGER_WORD_DONE,
    STN_TRIGGER_WORD_LOST,
    STN_TRIGGER_WORD_STRIKE
} stn_trigger_word;

/* In that order, and ended by NULL. */
extern const char *const stn_event_trigger_words[];

bool stn_ends_trigger(const stn_token *token);

bool stn_load_is_trigger(const stn_loader *loader, const stn_token *token);

#endif
