#include "chart/expression/print.h"

#include "base/compiler.h"
#include "base/number.h"
#include "chart/expression/words.h"

#include <string.h>

/* Operators bind more tightly the higher their rank. */
typedef struct {
    const char *sign;
    int rank;
} operator_spelling;

enum { RANK_OF_OPERAND = 9 };

static const char *relation_sign(unsigned relation) {
    static const char *const signs[] = {"?", "<", "==", "<=", ">", "!=", ">=", "?"};
    return signs[relation & (STN_LESS | STN_EQUAL | STN_GREATER)];
}

static operator_spelling spell_operator(const stn_node *node) {
    static const operator_spelling spellings[] = {
        [STN_OP_OR] = {"or", 1},    [STN_OP_AND] = {"and", 2},    [STN_OP_NOT] = {"not", 3},
        [STN_OP_ADD] = {"+", 5},    [STN_OP_SUBTRACT] = {"-", 5}, [STN_OP_MULTIPLY] = {"*", 6},
        [STN_OP_DIVIDE] = {"/", 6}, [STN_OP_MODULO] = {"%", 6},   [STN_OP_NEGATE] = {"-", 7},
        [STN_OP_POWER] = {"^", 8},
    };
    if (node->op == STN_OP_COMPARE || node->op == STN_OP_TEST)
        return (operator_spelling){relation_sign(node->relation), 4};
    if (node->op < STN_COUNT(spellings) && spellings[node->op].sign)
        return spellings[node->op];
    bool negative = node->op == STN_OP_NUMBER && node->number < 0;
    return (operator_spelling){NULL, negative ? spellings[STN_OP_NEGATE].rank : RANK_OF_OPERAND};
}

const char *stn_operator_sign(const stn_node *node) {
    return spell_operator(node).sign;
}

static void write_node_words(stn_writer *writer, const char *words) {
    stn_write_bytes(writer, words, strlen(words));
}

static void write_node_between(stn_writer *writer, const char *before, const char *words,
                               const char *after) {
    write_node_words(writer, before);
    write_node_words(writer, words);
    write_node_words(writer, after);
}

static void write_node_operand(stn_writer *writer, const stn_node *node, int least_rank) {
    bool bracketed = spell_operator(node).rank < least_rank;
    write_node_words(writer, bracketed ? "(" : "");
    stn_write_node(writer, node);
    write_node_words(writer, bracketed ? ")" : "");
}

static void write_node_text(stn_writer *writer, const char *text) {
    write_node_words(writer, "\"");
    for (; *text; text++)
        stn_write_bytes(writer, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    write_node_words(writer, "\"");
}

static void write_node_name(stn_writer *writer, const char *name) {
    if (*name && !name[strcspn(name, "()\"' \t,")])
        write_node_words(writer, name);
    else
        write_node_text(writer, name);
}

static void write_node_look(stn_writer *writer, const stn_node *node) {
    if (node->op == STN_OP_FIELD) {
        write_node_operand(writer, node->first, RANK_OF_OPERAND);
        write_node_between(writer, ".", node->text, "");
        return;
    }
    if (node->op == STN_OP_OTHER_IN) {
        write_node_words(writer, "in(");
        stn_write_node(writer, node->first);
        write_node_words(writer, ", ");
        write_node_name(writer, node->text);
    } else {
        write_node_between(writer, "", stn_word_of(node)->name, "(");
        write_node_name(writer, node->text);
        write_node_words(writer, node->first ? ", " : "");
        if (node->first)
            stn_write_node(writer, node->first);
    }
    write_node_words(writer, ")");
}

static void write_node_call(stn_writer *writer, const stn_node *node) {
    const char *name = node->op == STN_OP_CALL ? node->name : stn_word_of(node)->name;
    STN_ASSERT(name);
    write_node_words(writer, name);
    /* Without its brackets, a word would read as the chart's own name of that spelling. */
    if (!node->first && !node->name)
        return;
    write_node_words(writer, "(");
    for (const stn_node *operand = node->first; operand; operand = operand->next) {
        stn_write_node(writer, operand);
        write_node_words(writer, operand->next ? ", " : "");
    }
    write_node_words(writer, ")");
}

void stn_write_node(stn_writer *writer, const stn_node *node) {
    operator_spelling spelling = spell_operator(node);
    if (node->op == STN_OP_NUMBER && node->textual) {
        write_node_text(writer, node->text);
    } else if (stn_node_is_code(node)) {
        write_node_words(writer, node->text);
    } else if (node->op == STN_OP_FIELD || node->op == STN_OP_OTHER_IN ||
               stn_word_of(node)->takes_tag) {
        write_node_look(writer, node);
    } else if (node->op == STN_OP_NUMBER) {
        write_node_words(writer, stn_number_text(node->number).text);
    } else if (node->op == STN_OP_TEXT) {
        write_node_between(writer, "\"", node->text, "\"");
    } else if (node->op == STN_OP_VARIABLE || node->op == STN_OP_VALUE) {
        write_node_words(writer, node->name);
    } else if (node->op == STN_OP_IN) {
        write_node_between(writer, "in(", node->name, ")");
    } else if (stn_word_of(node)->takes_name && node->text) {
        write_node_words(writer, stn_word_of(node)->name);
        write_node_between(writer, "(", node->text, ")");
    } else if (node->op == STN_OP_TEST && !node->first->textual) {
        write_node_words(writer, node->first->name);
        write_node_between(writer, " ", spelling.sign, " ");
        write_node_words(writer, node->single ? stn_float_text((float)node->number).text
                                              : stn_number_text(node->number).text);
    } else if (!spelling.sign) {
        write_node_call(writer, node);
    } else if (!node->first->next) {
        write_node_between(writer, "", spelling.sign, node->op == STN_OP_NOT ? " " : "");
        write_node_operand(writer, node->first, RANK_OF_OPERAND);
    } else {
        write_node_operand(writer, node->first, spelling.rank + (node->op == STN_OP_POWER));
        write_node_between(writer, " ", spelling.sign, " ");
        write_node_operand(writer, node->first->next, spelling.rank + 1);
    }
}
