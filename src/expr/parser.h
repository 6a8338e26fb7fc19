/* The state of one parse, shared by the grammar and by the wording of its faults. */
#ifndef EXPR_PARSER_H
#define EXPR_PARSER_H

#include "expr/parse.h"

/* An own function's argument, or a sum's index. It hides any other meaning of its name. */
typedef struct Local {
    Token name;
    Expr expr;
    const struct Local *outer;
} Local;

typedef struct Parser {
    const Scope *scope;
    ExprGraph *graph;
    Source source;
    Error *err; /* NULL in a formula, which has no faults */
    /* For d() and primes. It is handed in, since derivatives in turn read formulas. */
    Expr (*time_derivative)(struct Parser *parser, Token at, Expr expr);
    Token token, previous; /* the next to be read, and the last that was */
    int depth;
    int faults;
    bool stopped;    /* by a fault after which the rest cannot be understood */
    bool in_formula; /* from the table of operations */
    /* The value is not wanted, as on the side of an `if` that an index rules out. Elements, calls
     * and derivatives then give a stand-in. */
    bool skimming;
    bool began_too_large; /* and an earlier parse has said so */
    const Local *locals;
    ParseLog *log;
} Parser;

/* A rule of the grammar. The files that hold parts of it are handed the rule that they nest. */
typedef Expr (*ParseRule)(Parser *parser);

/* parser.c */

Token parser_advance(Parser *parser);
/* Advances if the next token is of this kind. */
bool parser_accept(Parser *parser, int kind);
const Local *parser_local(const Parser *parser, Token name);
/* Whether the name has a value of the user's. */
bool parser_has_symbol(const Parser *parser, Token name);
/* If the name is waiting, notes that, and that this parse is only a trial. */
bool parser_awaits(Parser *parser, const Binding *binding);
/* A value that no rule of algebra folds away. */
Expr parser_stand_in(const Parser *parser);
Expr parser_skim(Parser *parser, ParseRule rule);
/* False if it uses the time, a state or a parameter. */
bool parser_constant(const Parser *parser, Expr expr, double *out);
/* Counts text that is to be read again. False, and the parse stops, past EXPANSION_LIMIT. */
bool parser_expand(Parser *parser, size_t tokens);

/* parse_faults.c */

/* Reads the ')' or ']' that matches `opening`. */
void parser_close(Parser *parser, Token opening);
/* What a name of the scope is worth; a fault if it is unknown or unusable. */
Expr parser_value_of(Parser *parser, Token name, Token at);

/* Each of these reports a fault, and gives a stand-in value so that the grammar needs no checks. */

/* Stops the parse. */
Expr parser_stop(Parser *parser, Token at, const char *format, ...) PRINTF_LIKE(3, 4);
/* Stops at the next token, which should have been `expected`, such as "a value". */
Expr parser_unexpected(Parser *parser, const char *expected);
/* For a name that has no value here. The parse goes on, to find any others. */
Expr parser_bad_name(Parser *parser, Token name, Token at);
Expr parser_unknown_function(Parser *parser, Token name);

#endif
