#include "lang/basic/text/token.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum { FULL_WIDTH_FIRST = 0xff01, FULL_WIDTH_LAST = 0xff20, FULL_WIDTH_SHIFT = 0xfee0 };

typedef struct {
    const char *text;
    size_t at, end;
    int column;
} line_scanner;

/* Longer spellings come before their prefixes. */
static const char *const script_signs[] = {
    "<=", ">=", "=<", "=>", "<>", "==", "!=", "~=", "&&", "||", "+=", "-=", "*=", "/=", "<",
    ">",  "=",  "+",  "-",  "*",  "/",  "%",  "^",  "!",  "(",  ")",  ",",  ";",  ":",  "."};

bool stn_token_is(const stn_token *token, const char *spelling) {
    if (token->kind != STN_TOKEN_WORD && token->kind != STN_TOKEN_SIGN)
        return false;
    for (size_t i = 0; i < token->size; i++) {
        int letter = (unsigned char)token->text[i];
        if ((letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter) != spelling[i])
            return false;
    }
    return spelling[token->size] == '\0';
}

bool stn_token_is_any(const stn_token *token, const char *const *spellings) {
    for (; *spellings; spellings++)
        if (stn_token_is(token, *spellings))
            return true;
    return false;
}

bool stn_token_is_decimal_comma(const stn_token *token) {
    return stn_token_is(token, ",") && token->joined && token[1].joined &&
           token[-1].kind == STN_TOKEN_NUMBER && token[1].kind == STN_TOKEN_NUMBER &&
           !memchr(token[-1].text, '.', token[-1].size) &&
           !memchr(token[1].text, '.', token[1].size);
}

size_t stn_token_name_span(const stn_token *word) {
    size_t count = 1;
    while (word[count].joined &&
           (word[count].kind == STN_TOKEN_WORD || word[count].kind == STN_TOKEN_NUMBER ||
            STN_TOKEN_IN(&word[count], ".", "/", "-", "*")))
        count++;
    return count;
}

static uint32_t scanner_character(const line_scanner *scanner, size_t *size) {
    uint32_t character = 0;
    *size = stn_utf8_decode(scanner->text + scanner->at, scanner->end - scanner->at, &character);
    return character;
}

static void scanner_advance(line_scanner *scanner, size_t size) {
    for (; size > 0; size--)
        scanner->column += ((unsigned char)scanner->text[scanner->at++] & 0xc0) != 0x80;
}

static bool is_curly_quote(uint32_t character) {
    return (character >= 0x201c && character <= 0x201f) || character == 0xab || character == 0xbb ||
           character == 0xff02;
}

static bool starts_comment(uint32_t character) {
    return character == '\'' || (character >= 0x2018 && character <= 0x201b) || character == 0xff07;
}

bool stn_token_is_single_quoted(const stn_token *token) {
    line_scanner scanner = {token->text, 0, token->kind == STN_TOKEN_END ? token->size : 0, 1};
    size_t quotes = 0;
    for (size_t size = 0; scanner.at < scanner.end; scanner.at += size) {
        uint32_t character = scanner_character(&scanner, &size);
        if (scanner.column++ == 2 && stn_is_blank(character))
            return false;
        quotes += starts_comment(character);
    }
    return quotes >= 2;
}

/* What word processors and input methods type in place of a sign. */
static const char *plain_sign_for(uint32_t character) {
    static const struct {
        uint32_t character;
        const char *sign;
    } twins[] = {{0xd7, "*"},   {0xf7, "/"},    {0x2010, "-"},  {0x2011, "-"}, {0x2013, "-"},
                 {0x2212, "-"}, {0x2260, "<>"}, {0x2264, "<="}, {0x2265, ">="}};
    for (size_t i = 0; i < STN_COUNT(twins); i++)
        if (twins[i].character == character)
            return twins[i].sign;
    if (character < FULL_WIDTH_FIRST || character > FULL_WIDTH_LAST)
        return NULL;
    for (size_t i = 0; i < STN_COUNT(script_signs); i++)
        if (!script_signs[i][1] && (uint32_t)script_signs[i][0] == character - FULL_WIDTH_SHIFT)
            return script_signs[i];
    return NULL;
}

/* Text that opens with a straight quote may hold curly ones, unless one of them has to close it. */
static void scan_quoted_text(line_scanner *scanner, stn_token *token, size_t opening_size) {
    bool straight = scanner->text[scanner->at] == '"';
    scanner_advance(scanner, opening_size);
    token->text = scanner->text + scanner->at;
    bool curly_closes = !straight || !memchr(token->text, '"', scanner->end - scanner->at);
    token->kind = STN_TOKEN_OPEN_TEXT;
    while (scanner->at < scanner->end && token->kind == STN_TOKEN_OPEN_TEXT) {
        size_t size = 0;
        uint32_t character = scanner_character(scanner, &size);
        if (character == '"' && scanner->at + 1 < scanner->end &&
            scanner->text[scanner->at + 1] == '"')
            size = 2;
        else if (character == '"' || (curly_closes && is_curly_quote(character)))
            token->kind = STN_TOKEN_TEXT;
        if (token->kind == STN_TOKEN_OPEN_TEXT)
            token->size += size;
        scanner_advance(scanner, size);
    }
}

static void scan_sign(stn_token *token, size_t left) {
    token->kind = STN_TOKEN_STRAY;
    for (size_t i = 0; i < STN_COUNT(script_signs) && token->kind == STN_TOKEN_STRAY; i++) {
        size_t size = script_signs[i][1] ? 2 : 1;
        if (token->text[0] == script_signs[i][0] && size <= left &&
            token->text[size - 1] == script_signs[i][size - 1]) {
            token->kind = STN_TOKEN_SIGN;
            token->size = size;
        }
    }
}

/* REM starts a comment wherever it cannot be a name. */
static bool is_remark(const stn_token *token, const stn_tokens *earlier,
                      const line_scanner *after) {
    const stn_token *before = earlier->count > 0 ? &earlier->items[earlier->count - 1] : NULL;
    if (!stn_token_is(token, "REM"))
        return false;
    if (!before)
        return after->text[after->at] != ':';
    if (before->kind == STN_TOKEN_SIGN)
        return STN_TOKEN_IN(before, ":", ")", ";");
    if (earlier->count > 1 && stn_token_is(before - 1, "END"))
        return true;
    return !STN_TOKEN_IN(before, "STATE", "VAR", "CONST", "SHARED", "LET", "IF", "ELSEIF", "WHEN",
                         "AND", "OR", "NOT", "MOD", "PRINT", "GOTO", "GOSUB", "QUEUE", "BY", "TO",
                         "TWEEN", "AFTER", "EVENT", "SEND");
}

static stn_token scan_one_token(line_scanner *scanner, const stn_tokens *earlier) {
    size_t size = 0;
    size_t from = scanner->at;
    uint32_t character = 0;
    while (stn_is_blank(character = scanner_character(scanner, &size)))
        scanner_advance(scanner, size);
    stn_token token = {.text = scanner->text + scanner->at,
                       .joined = earlier->count > 0 && scanner->at == from,
                       .offset = scanner->at,
                       .column = scanner->column};
    size_t left = scanner->end - scanner->at;
    const char *plain = character < 0x80 ? NULL : plain_sign_for(character);
    double number = 0;
    if (left == 0 || starts_comment(character)) {
        token.size = left;
    } else if (character == '"' || is_curly_quote(character)) {
        scan_quoted_text(scanner, &token, size);
    } else if (plain) {
        token.kind = STN_TOKEN_SIGN;
        token.text = plain;
        token.size = strlen(plain);
        scanner_advance(scanner, size);
    } else {
        if ((token.size = stn_name_length(token.text)) > 0) {
            token.kind = STN_TOKEN_WORD;
        } else if (character != '+' && character != '-' &&
                   (token.size = stn_number_parse(token.text, left, &number)) > 0) {
            token.kind = STN_TOKEN_NUMBER;
        } else {
            token.size = size;
            scan_sign(&token, left);
        }
        scanner_advance(scanner, token.size);
        if (is_remark(&token, earlier, scanner))
            token.kind = STN_TOKEN_END;
    }
    return token;
}

bool stn_tokens_scan(stn_tokens *tokens, const stance_allocator *allocator, stn_line line,
                     size_t start, size_t end, int column) {
    /* So that a parser may look a little past the end. */
    enum { SPARE_ENDS = 3 };
    line_scanner scanner = {line.text, start, end, column};
    for (tokens->count = 0;;) {
        if (!stn_reserve(allocator, &tokens->items, &tokens->capacity,
                         (size_t)tokens->count + 1 + SPARE_ENDS, sizeof *tokens->items))
            return false;
        stn_token *token = &tokens->items[tokens->count];
        *token = scan_one_token(&scanner, tokens);
        tokens->count++;
        if (token->kind == STN_TOKEN_END) {
            for (int spare = 1; spare <= SPARE_ENDS; spare++)
                token[spare] = *token;
            return true;
        }
    }
}

bool stn_is_assignment(const stn_token *first) {
    return first->kind == STN_TOKEN_WORD && STN_TOKEN_IN(first + 1, "=", "+=", "-=", "*=", "/=");
}
