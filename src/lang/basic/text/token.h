/* The words, numbers, texts and signs of one line. */
#ifndef STN_LANG_BASIC_TEXT_TOKEN_H
#define STN_LANG_BASIC_TEXT_TOKEN_H

#include "base/source.h"

typedef enum {
    STN_TOKEN_END,
    STN_TOKEN_WORD,
    STN_TOKEN_NUMBER,
    STN_TOKEN_TEXT, /* what is between the quotes, with any doubled quote still doubled */
    STN_TOKEN_SIGN, /* in ASCII, however it was typed */
    STN_TOKEN_OPEN_TEXT,
    STN_TOKEN_STRAY /* a character that the language has no use for */
} stn_token_kind;

typedef struct {
    stn_token_kind kind;
    const char *text; /* for the end, the comment if there is one */
    size_t size;
    bool is_filled_in; /* it was a value of a SUB, and is now what the call gave */
    bool is_name;      /* a call of a SUB gave it as a name, and not as a number */
    bool joined;       /* no blank comes before it */
    size_t offset;     /* in the line */
    int column;
    size_t copied_to; /* its offset in the expression that it was last copied to */
} stn_token;

typedef struct {
    stn_token *items;
    uint32_t count, capacity;
} stn_tokens;

/* Replaces `tokens` by those of `line` from byte `start`, which is at `column`, up to byte `end`.
 * The last is always STN_TOKEN_END. False when out of memory. */
bool stn_tokens_scan(stn_tokens *tokens, const stance_allocator *allocator, stn_line line,
                     size_t start, size_t end, int column);

/* Whether it is this sign, or this keyword in any case. Keywords are given in capitals. */
bool stn_token_is(const stn_token *token, const char *spelling);
/* The same for a list that ends with NULL. */
bool stn_token_is_any(const stn_token *token, const char *const *spellings);
#define STN_TOKEN_IN(token, ...) stn_token_is_any(token, (const char *const[]){__VA_ARGS__, NULL})

/* A word, or a text that may stand for one. */
static inline bool stn_token_is_name(const stn_token *token) {
    return token->kind == STN_TOKEN_WORD || token->kind == STN_TOKEN_TEXT;
}

bool stn_is_assignment(const stn_token *first);

/* A comma with a digit close on each side. It is not the first token. */
bool stn_token_is_decimal_comma(const stn_token *token);
/* The end of a line, with a comment that was more likely meant as text, such as 'Punch'. */
bool stn_token_is_single_quoted(const stn_token *token);

/* How many tokens from a word on are written as one name, such as `hit.fire` or `Combat/Idle`. */
size_t stn_token_name_span(const stn_token *word);

#endif
