/* How findings name runs and quantities. By value, so that a sentence is one format string. */
#ifndef STUDY_JUDGE_LABELS_H
#define STUDY_JUDGE_LABELS_H

#include "study/judge.h"
#include "study/wording.h"

typedef struct {
    char text[256];
} Label;

/* "rk4", with whatever tells it from the study's other runs: "rk4 (float, l = 0.5)". */
Label method_label(const Judge *judge, const Record *record);
/* "dt = 0.01" or "tolerance 1e-9". */
Label setting_label(const Record *record);
/* Both: "rk4 at dt = 0.01". */
Label run_label(const Judge *judge, const Record *record);
/* "0.17 J". */
Label energy_label(const Judge *judge, double energy);
/* "in proportion to dt" or "as dt^5"; "" if the sizes at these steps follow no whole power. */
Label power_label(double coarse_dt, double coarse_size, double fine_dt, double fine_size);

/* Adds ". The same goes for N other runs", if there are any. */
void add_others(Text *sentence, size_t total);

#endif
