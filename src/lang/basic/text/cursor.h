/* Steps through the tokens of a clause, and keeps what is made of them. */
#ifndef STN_LANG_BASIC_TEXT_CURSOR_H
#define STN_LANG_BASIC_TEXT_CURSOR_H

#include "lang/basic/text/loader.h"

void stn_load_open(stn_loader *loader, const stn_clause *clause);
void stn_load_advance(stn_loader *loader, size_t count);
bool stn_load_take(stn_loader *loader, const char *spelling);
bool stn_load_need(stn_loader *loader, const char *spelling);
/* Takes one of up to 32 words and gives its index, or -1. One that is in `*seen` is an error. */
int stn_load_option(stn_loader *loader, const char *const *words, uint32_t *seen);
void stn_load_need_end(stn_loader *loader);
/* If lost, goes on from the next of these words in the clause, if there is one. */
void stn_load_recover(stn_loader *loader, const char *const *words);
stance_place stn_load_place(const stn_loader *loader, const stn_token *token);

/* In the scratch arena. When memory runs out the load stops, and the texts are empty. */
void *stn_load_allocate(stn_loader *loader, size_t count, size_t size);
const char *stn_load_format(stn_loader *loader, const char *format, ...) STN_PRINTF(2, 3);
/* Makes room for one more item in an array in the scratch arena, and gives it, or NULL. */
void *stn_load_append(stn_loader *loader, void *pointer, size_t *count, size_t size);
/* The name or text at `token`, and in `*count` the tokens that it takes up. */
const char *stn_load_spell(stn_loader *loader, const stn_token *token, size_t *count);
/* Takes a name, in quotes or not. */
const char *stn_load_name(stn_loader *loader, const char *wanted);

#endif
