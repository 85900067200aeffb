/* Attribute text to values. */
#ifndef STN_LANG_SCXML_ATTRIBUTES_H
#define STN_LANG_SCXML_ATTRIBUTES_H

#include "lang/scxml/document.h"

/* NULL for a blank one too. */
const char *stn_element_text(const stn_element *element, const char *name);
const char *stn_element_require(stn_document *document, const stn_element *element,
                                const char *name);
/* One that is required, and names one thing. */
const char *stn_element_word(stn_document *document, const stn_element *element, const char *name);
/* With its %XX escapes undone. */
const char *stn_element_name(stn_document *document, const stn_element *element, const char *name);
/* Split at spaces, and ended by NULL. */
const char **stn_element_list(stn_document *document, const stn_element *element, const char *name,
                              bool escaped);
/* 1 for `first`, 2 for `second` and 0 when absent. */
int stn_element_choice(stn_document *document, const stn_element *element, const char *name,
                       const char *first, const char *second);
bool stn_element_flag(stn_document *document, const stn_element *element, const char *name,
                      bool otherwise);
int stn_element_integer(stn_document *document, const stn_element *element, const char *name);
uint32_t stn_element_count(stn_document *document, const stn_element *element, const char *name);
double stn_element_seconds(stn_document *document, const stn_element *element, const char *name);
/* From pairs of hexadecimal digits. */
const void *stn_element_bytes(stn_document *document, const stn_element *element, const char *name,
                              size_t *size);

/* A time such as "1.5s" or "200ms". */
bool stn_scxml_parse_seconds(const char *text, double *seconds);
/* Whether it is the type of a <send> to an SCXML session. */
bool stn_scxml_is_own_processor(const char *type);

/* -1 for anything but a hexadecimal digit. */
int stn_hex_digit(char digit);

#endif
