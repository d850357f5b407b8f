/* The tokens of an IDL file, with one of look-ahead. The first failure sticks, and the file seems
 * to end there, so a parser needs to check only where it loops. */
#ifndef AK_SCHEMA_IDL_LEXER_H
#define AK_SCHEMA_IDL_LEXER_H

#include "schema/idl/unit.h"

typedef enum ak_token_kind {
    AK_TOKEN_END,
    AK_TOKEN_WORD, /* a keyword or an identifier, with any backquotes */
    AK_TOKEN_STRING,
    AK_TOKEN_NUMBER,
    AK_TOKEN_MARK,
} ak_token_kind;

typedef struct ak_token {
    ak_token_kind kind;
    ak_view text;
    ak_view doc; /* the inside of the last doc comment before it; `bytes` is NULL without one */
} ak_token;

typedef struct ak_lexer {
    const ak_idl_file *file;
    ak_error *error;
    bool failed;
    ak_token token;
    size_t depth;
    ak_buffer scratch;
} ak_lexer;

/* The owner sets `file` and `error`, and clears `scratch` when done. */
void ak_lexer_start(ak_lexer *lexer);
/* Moves on, and returns the token that it leaves. */
ak_token ak_lexer_take(ak_lexer *lexer);
/* Takes a keyword or a mark, if it is next. */
bool ak_lexer_accept(ak_lexer *lexer, const char *text);
void ak_lexer_expect(ak_lexer *lexer, const char *mark);
/* Whether a list goes on: false at `closer`, which it takes, and at a failure. */
bool ak_lexer_before(ak_lexer *lexer, const char *closer);
/* Goes one level deeper, or fails. The caller lowers `depth` after a success. */
bool ak_lexer_descend(ak_lexer *lexer);

/* Each of these fails the lexer and returns NULL. */
void *ak_lexer_fail(ak_lexer *lexer, const uint8_t *at, const char *format, ...) AK_PRINTF(3);
void *ak_lexer_want(ak_lexer *lexer, const char *what);
/* For an error that is already filled in and placed. */
void *ak_lexer_stop(ak_lexer *lexer);

/* Fails for lack of memory unless `allocated`, and returns it. */
AK_INLINE bool ak_lexer_check(ak_lexer *lexer, bool allocated)
{
    if (!allocated && !lexer->failed) {
        ak_error_no_memory(lexer->error);
        ak_lexer_stop(lexer);
    }
    return allocated;
}

/* Whether the text starts, past any comments, as IDL does and no JSON schema can. */
bool ak_idl_starts_text(ak_view text);

/* value.c. Each gives a new reference, or NULL once the lexer has failed. */
json_t *ak_idl_take_value(ak_lexer *lexer);
json_t *ak_idl_take_string(ak_lexer *lexer);

/* doc_comment.c: appends the comment's text without its margin. */
void ak_idl_append_doc(ak_buffer *out, ak_view comment);

#endif
