#include "lang/scxml/ecma/lexer.h"

#include "base/error.h"
#include "base/text.h"

#define DIGITS "0123456789"

static stn_es_token refused(stn_es_token token, stn_es_token_kind kind, const char *problem) {
    token.kind = kind;
    token.problem = problem;
    return token;
}

/* Stops at a comment that has no end. */
static void skip_space(stn_es_token *token) {
    for (const char *at = token->start;; token->start = at) {
        const char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        bool comment = close || strncmp(at, "//", 2) == 0;
        if (close)
            at = close + 2;
        else
            at += comment ? strcspn(at, "\r\n") : stn_es_space(at);
        if (at == token->start)
            return;
        for (const char *skipped = token->start; skipped < at; skipped++) {
            token->starts_line |= *skipped == '\n' || *skipped == '\r';
            token->unusual |= comment || !strchr(" \t\r\n", *skipped);
        }
    }
}

static size_t name_size(const char *text) {
    size_t size = 0;
    for (uint32_t character = 0;;) {
        size_t more = stn_utf8_decode(text + size, 4, &character);
        bool digit = size > 0 && character >= '0' && character <= '9';
        char alone[5] = "";
        memcpy(alone, text + size, more);
        if (more == 0 || stn_es_space(alone) ||
            !(digit || character == '$' || stn_name_length(alone)))
            return size;
        size += more;
    }
}

static stn_es_token scan_number(stn_es_token token) {
    const char *at = token.start;
    int base = stn_es_base_of(at);
    size_t digits = strspn(at, DIGITS);
    bool octal = at[0] == '0' && digits > 1 && strspn(at, "01234567") == digits;
    token.kind = STN_ES_TOKEN_NUMBER;
    token.unusual |= base || octal;
    if (base)
        token.end = at + 2 + stn_es_read_digits(at + 2, base, &token.number);
    else
        token.end = at + (octal ? stn_es_read_digits(at, 8, &token.number)
                                : stn_es_read_decimal(at, &token.number));
    token.unusual |= isinf(token.number) != 0;
    if (*token.end == '_' || *token.end == 'n')
        return refused(token, STN_ES_TOKEN_UNSUPPORTED, "this form of number");
    if ((base && token.end == at + 2) || name_size(token.end) > 0)
        return refused(token, STN_ES_TOKEN_BROKEN, "a name cannot start with a digit");
    return token;
}

static stn_es_token scan_string(stn_es_token token) {
    const char *end = token.start + 1;
    while (*end && *end != *token.start && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    if (*end != *token.start)
        return refused(token, STN_ES_TOKEN_BROKEN, "its text has no closing quote");
    token.kind = STN_ES_TOKEN_STRING;
    token.end = end + 1;
    return token;
}

static stn_es_token scan_sign(stn_es_token token) {
    /* Longer ones come first. The last row is the chart's own notation. */
    static const char *const signs[] = {
        ">>>=", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "?\?=", "...", "==",
        "!=",   "<=",  ">=",  "&&",  "||",  "??",  "**",  "++",  "--",  "+=",   "-=",  "*=",
        "/=",   "%=",  "&=",  "|=",  "^=",  "<<",  ">>",  "=>",  "<>",  "~=",   "=<"};
    token.kind = STN_ES_TOKEN_SIGN;
    for (size_t i = 0; i < STN_COUNT(signs); i++) {
        if (*token.start == signs[i][0] && strncmp(token.start, signs[i], strlen(signs[i])) == 0) {
            token.end = token.start + strlen(signs[i]);
            return token;
        }
    }
    token.end = token.start + 1;
    if (strncmp(token.start, "/*", 2) == 0)
        return refused(token, STN_ES_TOKEN_BROKEN, "its comment has no end");
    if (*token.start == '`')
        return refused(token, STN_ES_TOKEN_UNSUPPORTED, "a template string");
    if (*token.start == '\\')
        return refused(token, STN_ES_TOKEN_UNSUPPORTED, "an escape in a name");
    if (strncmp(token.start, "?.", 2) == 0 && strspn(token.start + 2, DIGITS) == 0)
        return refused(token, STN_ES_TOKEN_UNSUPPORTED, "\"?.\"");
    if (!strchr("+-*/%<>=!~&|^?:;,.()[]{}", *token.start))
        return refused(token, STN_ES_TOKEN_BROKEN,
                       "it has a character that cannot stand outside quotes");
    return token;
}

stn_es_token stn_es_scan(const char *text) {
    stn_es_token token = {.start = text};
    skip_space(&token);
    const char *at = token.end = token.start;
    if (!*at)
        return token;
    if (strspn(at + (*at == '.'), DIGITS) > 0)
        return scan_number(token);
    if (*at == '"' || *at == '\'')
        return scan_string(token);
    token.kind = STN_ES_TOKEN_NAME;
    token.end += name_size(at);
    return token.end > at ? token : scan_sign(token);
}

/* Exactly `count` digits, or with 0 those in braces. Negative when they are not there. */
static double read_hexadecimal(const char **at, size_t count) {
    char digits[9] = "";
    bool braced = count == 0;
    *at += braced;
    size_t present = strspn(*at, DIGITS "abcdefABCDEF");
    count = braced ? present : count;
    if (count == 0 || count > present || count >= sizeof digits || (braced && (*at)[count] != '}'))
        return -1;
    memcpy(digits, *at, count);
    *at += count + braced;
    double value = 0;
    stn_es_read_digits(digits, 16, &value);
    return value <= 0x10ffff ? value : -1;
}

/* After the backslash of \x, \u or an octal escape. */
static double read_code(const char **at) {
    char letter = *(*at)++;
    if (letter == 'x')
        return read_hexadecimal(at, 2);
    if (letter != 'u') {
        int code = letter - '0';
        for (int more = letter < '4' ? 2 : 1; more > 0 && **at >= '0' && **at <= '7'; more--)
            code = code * 8 + *(*at)++ - '0';
        return code;
    }
    double code = read_hexadecimal(at, **at == '{' ? 0 : 4);
    if (code < 0xd800 || code >= 0xdc00 || strncmp(*at, "\\u", 2) != 0)
        return code;
    *at += 2;
    double low = read_hexadecimal(at, **at == '{' ? 0 : 4);
    return low >= 0xdc00 && low < 0xe000 ? 0x10000 + (code - 0xd800) * 0x400 + (low - 0xdc00)
                                         : code;
}

stn_es_outcome stn_es_unescape(const char *start, const char *end, char *to) {
    static const char letters[] = "nrtbfv";
    for (const char *at = start; at < end;) {
        if (*at++ != '\\') {
            *to++ = at[-1];
        } else if (strchr("xu01234567", *at)) {
            double code = read_code(&at);
            if (code <= 0 || (code >= 0xd800 && code < 0xe000))
                return code < 0 ? STN_ES_THROWN : STN_ES_STUCK;
            to += stn_utf8_encode((uint32_t)code, to);
        } else if (*at++ != '\n') {
            const char *known = strchr(letters, at[-1]);
            *to++ = (char)(known ? "\n\r\t\b\f\v"[known - letters] : at[-1]);
        }
    }
    return STN_ES_FINE;
}
