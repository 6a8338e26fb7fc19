/* The passes that turn a kernel's source into code for people to read, in the order to call them.
 */
#ifndef EXPORT_TAILOR_TAILOR_H
#define EXPORT_TAILOR_TAILOR_H

#include "export/tailor/code.h"

/* Fills code->list. Takes in the kernels' headers, settles every #if, and expands the macros that
 * have arguments. Other macros stay, unless they meet an #undef, or `#pragma expand NAME...`
 * follows their definitions, which also keeps them from being changed. Standard headers are left to
 * the caller. */
Status preprocess(Code *code, const char *text, Error *err);

/* Removes what constant conditions rule out. Gives whether anything changed. */
bool fold_conditions(Code *code);

/* A struct whose members go if they are never named. */
typedef struct {
    const char *type;
    const char *variable; /* through which alone they are reached; NULL if there may be others */
} LooseStruct;

/* Each removes some of what the functions that are not static have no use for, and gives whether
 * anything changed. */
bool prune_declarations(Code *code);
bool prune_members(Code *code, LooseStruct loose);
bool prune_functions(Code *code); /* their parameters, variables and empty statements */

/* The token that names what is declared here; NULL for an enum that has no name. */
CToken *declared_name(CToken *first);
/* The first token of the declaration of `name`; NULL if there is none. */
CToken *find_declaration(const Code *code, const char *name);

/* Moves the struct `root`, and the types that it needs, to a list that can stand in a header: their
 * names get `prefix`, and their sizes are numbers. The code keeps its own names for them. */
CToken *publish_types(Code *code, const char *root, const char *prefix);

void lay_out(Text *out, CToken *list);
/* `text` as a comment of its own lines, which are filled unless they begin with a space. Nothing in
 * it can end the comment, or draw a warning. */
void write_comment(Text *out, int indent, const char *text);

#endif
