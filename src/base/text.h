/* UTF-8 names: checking, comparing without case, and finding a close spelling. */
#ifndef STN_TEXT_H
#define STN_TEXT_H

#include <stance/base.h>

/* Reads the character at `text` and returns its size in bytes, or 0 if it is not UTF-8. */
size_t stn_utf8_decode(const char *text, size_t size, uint32_t *character);
/* Writes up to four bytes and returns how many. */
size_t stn_utf8_encode(uint32_t character, char *text);
bool stn_utf8_valid(const char *text, size_t size);

/* The bytes of the identifier at the start of `text`, or 0. */
size_t stn_name_length(const char *text);

/* Copies as many whole characters as fit, always terminated, and returns the length. */
size_t stn_text_copy(char *to, size_t capacity, const char *from);

/* Lower case for Latin, Greek, Cyrillic and Armenian letters; anything else as it is. */
uint32_t stn_fold_case(uint32_t character);
bool stn_text_equal_folded(const char *a, size_t a_size, const char *b, size_t b_size);
uint32_t stn_text_hash_folded(const char *text, size_t size);

/* Offer it every known name, and `best` is the closest one worth suggesting, or NULL. */
typedef struct {
    const char *wanted;
    size_t wanted_size;
    const char *best;
    size_t distance;
} stn_speller;

stn_speller stn_speller_start(const char *wanted, size_t size);
void stn_speller_offer(stn_speller *speller, const char *name);
/* Appends `; did you mean "X"?` to the last error when there is a suggestion. */
void stn_speller_suggest(const stn_speller *speller);

#endif
