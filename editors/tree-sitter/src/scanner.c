// Reads `/* */` comments, which nest: no pattern can say that. The scanner keeps no state between tokens.

#include "tree_sitter/parser.h"

enum { BLOCK_COMMENT };

static bool take(TSLexer *lexer, int32_t character) {
    if (lexer->lookahead != character)
        return false;
    lexer->advance(lexer, false);
    return true;
}

static bool is_blank(int32_t character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

bool tree_sitter_sl_external_scanner_scan(void *state, TSLexer *lexer, const bool *is_valid) {
    while (is_blank(lexer->lookahead))
        lexer->advance(lexer, true);
    if (!take(lexer, '/') || !take(lexer, '*'))
        return false;
    for (uint32_t depth = 1; depth > 0;) {
        if (lexer->eof(lexer))
            return false;
        if (take(lexer, '/'))
            depth += take(lexer, '*');
        else if (take(lexer, '*'))
            depth -= take(lexer, '/');
        else
            lexer->advance(lexer, false);
    }
    lexer->result_symbol = BLOCK_COMMENT;
    return true;
}

void *tree_sitter_sl_external_scanner_create(void) { return NULL; }
void tree_sitter_sl_external_scanner_destroy(void *state) {}
unsigned tree_sitter_sl_external_scanner_serialize(void *state, char *buffer) { return 0; }
void tree_sitter_sl_external_scanner_deserialize(void *state, const char *buffer, unsigned length) {}
