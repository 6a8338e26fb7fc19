/* What the names in a [figure]'s expressions mean. docs/own-figures.md lists them. */
#ifndef EXPERIMENT_FIGURES_NAMES_H
#define EXPERIMENT_FIGURES_NAMES_H

#include "expr/parse.h"
#include "results/numeric_columns.h"

/* What an expression can use, as flags. */
enum {
    INPUT_TIME = 1 << 0,
    INPUT_STATE = 1 << 1,
    INPUT_QUANTITY = 1 << 2,
    INPUT_ERROR = 1 << 3, /* a quantity's: signed in a series, and the largest in the summary */
    INPUT_STATE_ERROR = 1 << 4,
    INPUT_STEP = 1 << 5,
    INPUT_START = 1 << 6, /* a state's initial value */
    INPUT_SUMMARY = 1 << 7,
    INPUT_PARAMETER = 1 << 8,
    INPUT_HELD = 1 << 9,    /* a parameter that events set */
    INPUT_HIDDEN = 1 << 10, /* one of the model's own, which no file has */
    /* Those that have a value only at a time. */
    INPUTS_AT_A_TIME = INPUT_TIME | INPUT_STATE | INPUT_QUANTITY | INPUT_STATE_ERROR | INPUT_STEP |
                       INPUT_HELD | INPUT_HIDDEN,
};

/* A stored number that an expression can use. */
typedef struct {
    unsigned kind;
    size_t index;                /* of the state or the quantity */
    const NumericColumn *column; /* of the summary, or NULL */
    const char *unit;
} FigureInput;

/* A column's heading that the language cannot spell, such as held.u, and the name it is read as. */
typedef struct {
    char *heading, *name;
} Respelling;

/* Borrows the system and the manifest. */
typedef struct {
    const System *system;
    const Manifest *manifest;
    ExprGraph *graph;    /* the system's, copied; OP_STATE i means inputs[i] */
    FigureInput *inputs; /* the states first */
    size_t input_count;
    NumericColumns columns;
    Scope scope;
    Expr *rates;
    Respelling *respellings;
    size_t respelling_count;
    char *advice;
} FigureNames;

FigureNames figure_names_new(const System *system, const Manifest *manifest);
void figure_names_free(FigureNames *names);

/* As expr_parse. */
Status figure_parse(Expr *out, FigureNames *names, Source source, UnitKind unit_kind, Error *err);
/* The flags of all that `expr` uses. Accepts EXPR_NONE. */
unsigned figure_inputs(const FigureNames *names, Expr expr);
/* Whether it uses this parameter, or the initial value of this state. */
bool figure_uses_symbol(const FigureNames *names, Expr expr, size_t symbol);
/* "" unless `expr` is one symbol that has a unit. */
const char *figure_unit(const FigureNames *names, Expr expr);

#endif
