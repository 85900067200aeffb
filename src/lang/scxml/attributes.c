#include "lang/scxml/attributes.h"

#include "base/number.h"
#include "lang/scxml/vocabulary.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static void refuse_value(stn_document *document, const stn_element *element, const char *name,
                         const char *wanted) {
    stn_document_fail(document, element->place, "%s=\"%s\" must be %s", name,
                      stn_element_text(element, name), wanted);
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, STN_SCXML_SPACES);
}

/* Whether `text` is `word`, apart from spaces around it. */
static bool is_word(const char *text, const char *word) {
    size_t size = strlen(word);
    text = skip_spaces(text);
    return strncmp(text, word, size) == 0 && !*skip_spaces(text + size);
}

int stn_hex_digit(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int letter = (digit | 0x20) - 'a';
    return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

static int hex_pair(const char *text) {
    int high = stn_hex_digit(text[0]);
    int low = high < 0 ? -1 : stn_hex_digit(text[1]);
    return low < 0 ? -1 : high * 16 + low;
}

const char *stn_element_text(const stn_element *element, const char *name) {
    for (const stn_attribute *at = element->attributes; at; at = at->next)
        if (strcmp(at->name, name) == 0)
            return *skip_spaces(at->value) ? at->value : NULL;
    return NULL;
}

const char *stn_element_require(stn_document *document, const stn_element *element,
                                const char *name) {
    const char *text = stn_element_text(element, name);
    if (!text)
        stn_document_fail(document, element->place, "<%s> needs the attribute \"%s\"",
                          stn_tag_name(element->tag), name);
    return text;
}

static void unescape(stn_document *document, const stn_element *element, const char *name,
                     char *text) {
    char *to = text;
    for (; *text; text++) {
        int byte = *text == '%' ? hex_pair(text + 1) : (unsigned char)*text;
        if (byte <= 0) {
            refuse_value(document, element, name, "a name in which % is written %25");
            break;
        }
        text += *text == '%' ? 2 : 0;
        *to++ = (char)byte;
    }
    *to = '\0';
}

const char *stn_element_name(stn_document *document, const stn_element *element, const char *name) {
    const char *text = stn_element_text(element, name);
    char *copy = text ? stn_document_copy(document, text, strlen(text)) : NULL;
    if (copy)
        unescape(document, element, name, copy);
    return copy;
}

const char **stn_element_list(stn_document *document, const stn_element *element, const char *name,
                              bool escaped) {
    const char *text = stn_element_text(element, name);
    if (!text)
        return NULL;
    size_t count = 0;
    for (const char *at = skip_spaces(text); *at; count++)
        at = skip_spaces(at + strcspn(at, STN_SCXML_SPACES));
    const char **items = stn_document_allocate(document, count + 1, sizeof *items);
    for (size_t i = 0; items && i < count; i++) {
        text = skip_spaces(text);
        size_t size = strcspn(text, STN_SCXML_SPACES);
        char *item = stn_document_copy(document, text, size);
        if (!item)
            return NULL;
        if (escaped)
            unescape(document, element, name, item);
        items[i] = item;
        text += size;
    }
    return items;
}

int stn_element_choice(stn_document *document, const stn_element *element, const char *name,
                       const char *first, const char *second) {
    const char *text = stn_element_text(element, name);
    if (!text)
        return 0;
    if (is_word(text, first))
        return 1;
    if (!is_word(text, second))
        stn_document_fail(document, element->place, "%s=\"%s\" must be \"%s\" or \"%s\"", name,
                          text, first, second);
    return 2;
}

bool stn_element_flag(stn_document *document, const stn_element *element, const char *name,
                      bool otherwise) {
    int choice = stn_element_choice(document, element, name, "true", "false");
    return choice ? choice == 1 : otherwise;
}

/* Reads the number that the attribute starts with, and returns what follows it, or NULL. */
static const char *leading_number(const char *text, double *value) {
    text = skip_spaces(text);
    size_t used = stn_number_parse(text, strlen(text), value);
    return used > 0 && isfinite(*value) ? text + used : NULL;
}

static double whole_number(stn_document *document, const stn_element *element, const char *name,
                           double least, double most) {
    const char *text = stn_element_text(element, name);
    if (!text)
        return 0;
    double value = 0;
    const char *rest = leading_number(text, &value);
    if (rest && is_word(rest, "") && value >= least && value <= most && value == floor(value))
        return value;
    stn_document_fail(document, element->place, "%s=\"%s\" must be a whole number from %s to %s",
                      name, text, stn_number_text(least).text, stn_number_text(most).text);
    return 0;
}

int stn_element_integer(stn_document *document, const stn_element *element, const char *name) {
    return (int)whole_number(document, element, name, INT_MIN, INT_MAX);
}

uint32_t stn_element_count(stn_document *document, const stn_element *element, const char *name) {
    return (uint32_t)whole_number(document, element, name, 0, UINT32_MAX);
}

bool stn_scxml_parse_seconds(const char *text, double *seconds) {
    const char *unit = leading_number(text, seconds);
    if (!unit || *seconds < 0)
        return false;
    if (!is_word(unit, "ms"))
        return is_word(unit, "s") || (*seconds == 0 && is_word(unit, ""));
    *seconds /= 1000;
    return true;
}

bool stn_scxml_is_own_processor(const char *type) {
    return is_word(type, "scxml") || is_word(type, STN_SCXML_PROCESSOR);
}

double stn_element_seconds(stn_document *document, const stn_element *element, const char *name) {
    const char *text = stn_element_text(element, name);
    double seconds = 0;
    if (!text || stn_scxml_parse_seconds(text, &seconds))
        return seconds;
    stn_document_cannot_run(document, element->place,
                            "%s=\"%s\" must be a time such as \"1.5s\" or \"200ms\"", name, text);
    return 0;
}

const void *stn_element_bytes(stn_document *document, const stn_element *element, const char *name,
                              size_t *size) {
    *size = 0;
    const char *text = stn_element_text(element, name);
    uint8_t *bytes = text ? stn_document_allocate(document, strlen(text) / 2 + 1, 1) : NULL;
    for (; bytes && *text; text += 2) {
        int byte = hex_pair(text);
        if (byte < 0) {
            refuse_value(document, element, name, "pairs of hexadecimal digits");
            break;
        }
        bytes[(*size)++] = (uint8_t)byte;
    }
    return bytes;
}

const char *stn_element_word(stn_document *document, const stn_element *element, const char *name) {
    const char *text = stn_element_require(document, element, name);
    const char **words = stn_element_list(document, element, name, false);
    if (words && words[1])
        stn_document_fail(document, element->place, "%s=\"%s\" must be one name, with no space",
                          name, text);
    return words ? words[0] : NULL;
}
