#include "survey.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

static const double ERRORS[] = {1e-4, 1e-7, 1e-10};

void survey_add(Survey *survey, const Row *row, const Entry *ours, const Entry *theirs)
{
    if (row->surveyed)
        *APPEND(survey->items, survey->count) =
            (SpeedUp){row, !theirs ? NAN
                           : ours  ? theirs->seconds / ours->seconds
                                   : 0};
}

/* Of the rows at this error, or of all if it is 0; NaN if there are none. A row that the peer
 * cannot meet is left out, but one that pendulab cannot meet makes the mean 0. */
static double geometric_mean(const Survey *survey, double error)
{
    double sum = 0, count = 0;
    for (const SpeedUp *item = survey->items; item < survey->items + survey->count; item++)
        if (!isnan(item->speed_up) && (error == 0 || item->row->error == error)) {
            sum += log(item->speed_up);
            count++;
        }
    return count > 0 ? exp(sum / count) : NAN;
}

/* A target is for the whole survey, so it is 0 for a part. */
static void print_cell(double speed_up, const char *row, double target)
{
    if (!isnan(speed_up))
        printf(" %.2f×", speed_up);
    if (row)
        printf(", %s", row);
    if (target > 0)
        printf(" (%g×: %s)", target, speed_up >= target ? "met" : "**missed**");
    printf(" |");
}

void survey_print(const Survey *survey, const char *title, const char *version, SurveyTarget target,
                  bool first)
{
    size_t surveyed = 0, met = 0;
    for (const Row *row = rows; row < rows + row_count; row++)
        surveyed += row->surveyed;
    if (survey->count < surveyed)
        target = (SurveyTarget){0};
    const SpeedUp *worst = NULL;
    for (const SpeedUp *item = survey->items; item < survey->items + survey->count; item++)
        if (!isnan(item->speed_up) && (met++ == 0 || item->speed_up < worst->speed_up))
            worst = item;

    if (first)
        puts("\n| pendulab's speed-up over | rows that it meets | at 1e-4 | at 1e-7 | at 1e-10 | "
             "geometric mean | worst row |\n|---|---|---|---|---|---|---|");
    printf("| %s %s | %zu of %zu |", title, version, met, survey->count);
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++)
        print_cell(geometric_mean(survey, ERRORS[i]), NULL, 0);
    print_cell(geometric_mean(survey, 0), NULL, target.mean);
    print_cell(worst ? worst->speed_up : NAN, worst ? worst->row->name : NULL, target.worst);
    puts("");
}
