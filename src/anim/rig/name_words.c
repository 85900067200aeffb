#include "anim/rig/name_words.h"

#include "base/text.h"

typedef enum { LETTER_GAP, LETTER_DIGIT, LETTER_UPPER, LETTER_LOWER } name_letter;

static name_letter name_letter_kind(char letter) {
    if (letter >= 'A' && letter <= 'Z')
        return LETTER_UPPER;
    if (letter >= '0' && letter <= '9')
        return LETTER_DIGIT;
    bool is_lower = (letter >= 'a' && letter <= 'z') || (unsigned char)letter >= 0x80;
    return is_lower ? LETTER_LOWER : LETTER_GAP;
}

stn_name_word stn_name_word_next(const char *text) {
    while (*text && name_letter_kind(*text) == LETTER_GAP)
        text++;
    size_t size = *text != '\0';
    for (; size > 0; size++) {
        name_letter before = name_letter_kind(text[size - 1]);
        name_letter kind = name_letter_kind(text[size]);
        if (kind != before && !(before == LETTER_UPPER && kind == LETTER_LOWER))
            break;
    }
    return (stn_name_word){text, size};
}

bool stn_name_word_is_among(stn_name_word word, const char *list) {
    for (stn_name_word entry = stn_name_word_next(list); entry.size;
         entry = stn_name_word_next(entry.text + entry.size))
        if (stn_text_equal_folded(word.text, word.size, entry.text, entry.size))
            return true;
    return false;
}
