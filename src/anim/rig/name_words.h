/* The words in the name of a clip or a joint: "Robot_WalkCycle01" has four. */
#ifndef STN_ANIM_RIG_NAME_WORDS_H
#define STN_ANIM_RIG_NAME_WORDS_H

#include <stance/base.h>

typedef struct {
    const char *text;
    size_t size;
} stn_name_word;

/* The first word of `text`. Its size is 0 when there is none. */
stn_name_word stn_name_word_next(const char *text);
/* Whether it is one of the words of `list`, ignoring case. */
bool stn_name_word_is_among(stn_name_word word, const char *list);

static inline bool stn_name_word_is_number(stn_name_word word) {
    return word.size > 0 && *word.text >= '0' && *word.text <= '9';
}

#endif
