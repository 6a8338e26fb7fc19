/* The kinds of section that an experiment file may have: its own, and a system's. */
#ifndef EXPERIMENT_SECTION_KINDS_H
#define EXPERIMENT_SECTION_KINDS_H

#include "model/system.h"

bool is_section_kind(const char *kind);
bool is_sweep_kind(const char *kind);
bool takes_name(const char *kind);
/* Whether finished runs are of no use once such a section has been edited. */
bool decides_results(const char *kind);
/* What the model says of this kind; all zero if it is not a system's. */
SystemSection system_section_of(const char *kind);

void suggest_section_kinds(Suggestion *suggestion);
/* Reports each section of an unknown kind. */
void check_sections(const Config *config, Error *err);

#endif
