/* Sums up the surveyed rows against one peer, by geometric means and the worst row. */
#ifndef TESTS_PEERS_SURVEY_H
#define TESTS_PEERS_SURVEY_H

#include "search.h"

typedef struct {
    const Row *row;
    double speed_up; /* 0 if only the peer has a safe setting; NaN if it has none */
} SpeedUp;

/* Start from {0}, and free the items. */
typedef struct {
    SpeedUp *items;
    size_t count;
} Survey;

/* Ignores a row that is not surveyed. An entry is NULL where there is no safe setting. */
void survey_add(Survey *survey, const Row *row, const Entry *ours, const Entry *theirs);
/* One line of a Markdown table, after its head if `first`. */
void survey_print(const Survey *survey, const char *title, const char *version, SurveyTarget target,
                  bool first);

#endif
