#include "config/data/layout.h"

#include <string.h>

#include "base/memory.h"
#include "config/data/number.h"

/* Of those that suit a file equally well, the first is taken. */
static const char *const separator_sets[] = {";", "\t", ",", " \t"};
enum { HEADER_SEARCH = 5 }; /* lines above the data */

/* What a line holds, when it is split in one way. */
typedef struct {
    size_t cells, width; /* with and without the empty cells at its end */
    size_t numbers, words;
    size_t number_at[2], numbers_end; /* the first two numbers' columns, and that after the last */
    bool run_together;                /* a cell looks like several numbers */
} Shape;

typedef struct {
    DataLayout *layout;
    const DataLine *lines;
    size_t count;
    const char *file;
    Cells cells;
    Shape *shapes; /* by line, for the layout's separators; a comment's is empty */
    Shape typical;
} Survey;

/* Also what stands for a number, so that a faulty row is refused and not skipped as a title. */
static bool is_numeric(const char *cell)
{
    DataNumber number;
    return data_number_parse(&number, cell) || has_grouped_digits(cell) ||
           (*cell && !cell[no_value_length(cell)]);
}

static Shape shape_of(Cells *cells, const char *line, const char *separators)
{
    cells_split(cells, line, separators);
    Shape shape = {.cells = cells->count};
    for (size_t i = 0; i < cells->count; i++) {
        const char *cell = cells_get(cells, i);
        if (!*cell)
            continue;
        shape.width = i + 1;
        if (is_numeric(cell)) {
            if (shape.numbers < COUNT_OF(shape.number_at))
                shape.number_at[shape.numbers] = i;
            shape.numbers++;
            shape.numbers_end = i + 1;
        } else {
            shape.words++;
            shape.run_together |= strpbrk(cell, ",; \t") && strpbrk(cell, "0123456789") &&
                                  !cell[strspn(cell, "0123456789+-.eEdD,; \t")];
        }
    }
    return shape;
}

/* A line counts if it falls into cells with a number among them; more if no numbers are left
 * joined, and if it has as many cells as the line before. */
static size_t separator_score(Survey *survey, const char *separators)
{
    size_t score = 0, cells_before = 0;
    for (size_t i = 0; i < survey->count; i++) {
        if (survey->lines[i].comment)
            continue;
        Shape shape = shape_of(&survey->cells, survey->lines[i].text, separators);
        if (shape.numbers && shape.width > 1)
            score += 2 + (shape.run_together ? 0 : 2) + (shape.cells == cells_before);
        cells_before = shape.cells;
    }
    return score;
}

static bool choose_separators(Survey *survey)
{
    size_t best = 0;
    for (size_t i = 0; i < COUNT_OF(separator_sets); i++) {
        size_t score = separator_score(survey, separator_sets[i]);
        if (score > best) {
            best = score;
            survey->layout->separators = separator_sets[i];
        }
    }
    return best > 0;
}

/* The first of the lines with the commonest count of numbers and words. Two numbers outvote one,
 * which is all that a setting such as "rate,100" has. */
static size_t find_typical_row(const Survey *survey)
{
    size_t best = 0, most = 0;
    for (size_t i = survey->count; i-- > 0;) {
        const Shape *shape = &survey->shapes[i];
        size_t votes = shape->numbers > 1 ? survey->count : 0, first = i;
        for (size_t j = i + 1; shape->numbers && j-- > 0;)
            if (survey->shapes[j].numbers == shape->numbers &&
                survey->shapes[j].words == shape->words) {
                votes++;
                first = j;
            }
        if (votes > most) {
            most = votes;
            best = first;
        }
    }
    return best;
}

static bool splits_at_spaces(const DataLayout *layout)
{
    return strchr(layout->separators, ' ');
}

static bool starts_like_a_row(const Survey *survey, const Shape *shape)
{
    const Shape *typical = &survey->typical;
    return shape->numbers > 1 && shape->number_at[0] == typical->number_at[0] &&
           (shape->number_at[1] == typical->number_at[1] || !splits_at_spaces(survey->layout));
}

static bool may_be_a_faulty_row(const Survey *survey, const Shape *shape)
{
    const Shape *typical = &survey->typical;
    bool one_slip = shape->words <= typical->words + 1 &&
                    (shape->width <= typical->width || shape->words <= typical->words);
    bool same_start = shape->number_at[0] == typical->number_at[0];
    return shape->numbers && (one_slip || (same_start && !splits_at_spaces(survey->layout)));
}

static size_t find_first_row(const Survey *survey, size_t typical)
{
    size_t first = 0;
    while (first < typical && !starts_like_a_row(survey, &survey->shapes[first]))
        first++;
    for (size_t i = first; i-- > 0;)
        if (may_be_a_faulty_row(survey, &survey->shapes[i]))
            first = i;
        else if (!survey->lines[i].comment)
            break;
    return first;
}

/* Where spaces separate, a unit in brackets stays with the name before it. */
static char **split_names(size_t *count, Cells *cells, const char *line, const char *separators)
{
    char **names = NULL;
    *count = 0;
    size_t width = shape_of(cells, line, separators).width;
    bool in_unit = false;
    for (size_t i = 0; i < width; i++) {
        const char *cell = cells_get(cells, i);
        in_unit |= i && strchr(separators, ' ') && strspn(cell, "([") && !strspn(names[0], "([");
        if (in_unit) {
            char *name = names[*count - 1];
            names[*count - 1] = string_printf("%s %s", name, cell);
            free(name);
        } else {
            *APPEND(names, *count) = string_copy(cell);
        }
        in_unit &= !strpbrk(cell, ")]");
    }
    return names;
}

/* A header need not be separated as the rows are: NumPy writes whatever it is given. */
static void try_header(Survey *survey, const DataLine *line)
{
    DataLayout *layout = survey->layout;
    for (size_t i = 0; i < COUNT_OF(separator_sets); i++) {
        size_t count;
        char **names = split_names(&count, &survey->cells, line->text, separator_sets[i]);
        size_t numbers = 0; /* a comment with one is a setting, or a row that was put aside */
        for (size_t j = 0; j < count; j++)
            numbers += is_numeric(names[j]);
        bool are_names = line->comment ? numbers == 0 : numbers < count;
        bool own = !line->comment && separator_sets[i] == layout->separators;
        bool wider_fits = own && !splits_at_spaces(layout) && !layout->header_count;
        size_t least = own ? layout->least_width : layout->width;
        if (are_names && count >= least && (count <= layout->width || wider_fits)) {
            layout->width = count > layout->width ? count : layout->width;
            while (count < layout->width)
                *APPEND(names, count) = string_copy("");
            *APPEND(layout->headers, layout->header_count) = (DataHeader){names, line->number};
            return;
        }
        strings_free(names, count);
    }
}

static bool looks_like_units(const DataHeader *header)
{
    static const char *const units[] = {"s", "ms", "sec", "seconds", "min", "h", "m", "mm", "rad"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(header->names[0], units[i]) == 0)
            return true;
    return strspn(header->names[0], "([");
}

static void find_headers(Survey *survey)
{
    DataLayout *layout = survey->layout;
    size_t first = layout->first_row, top = first > HEADER_SEARCH ? first - HEADER_SEARCH : 0;
    for (size_t i = first; i-- > 0;)
        if (!survey->lines[i].comment && layout->header_count < 2 && i >= top)
            try_header(survey, &survey->lines[i]);
    for (size_t i = first; i-- > top;)
        if (survey->lines[i].comment)
            try_header(survey, &survey->lines[i]);
    if (layout->header_count > 1 && looks_like_units(&layout->headers[0])) {
        DataHeader units = layout->headers[0];
        layout->headers[0] = layout->headers[1];
        layout->headers[1] = units;
    }
}

/* Whether the rows read as well with every other comma as a decimal mark. Two columns would then
 * be one, which is no use, so they need a sign of it: a single name above them, or 1,05. */
static bool commas_may_be_decimal(Survey *survey, bool one_name)
{
    const DataLayout *layout = survey->layout;
    bool leading_zero = false;
    if (*layout->separators != ',' || layout->width % 2)
        return false;
    for (size_t i = layout->first_row; i < survey->count; i++) {
        if (survey->lines[i].comment)
            continue;
        cells_split(&survey->cells, survey->lines[i].text, layout->separators);
        if (strpbrk(survey->lines[i].text, ". \t\""))
            return false;
        for (size_t j = 1; j < layout->width; j += 2) {
            const char *cell = cells_get(&survey->cells, j);
            if (cell[strspn(cell, "0123456789")])
                return false;
            leading_zero |= cell[0] == '0' && cell[1];
        }
    }
    return layout->width > 2 || one_name || leading_zero;
}

/* With no header that fits, the columns are taken as they come, unless that is a guess. */
static Status check_unnamed_columns(Survey *survey, Error *err)
{
    const DataLayout *layout = survey->layout;
    const DataLine *row = &survey->lines[layout->first_row];
    size_t names = layout->first_row ? survey->shapes[layout->first_row - 1].width : 0;
    Place place = {survey->file, row->number};
    if (names > 1 && (!splits_at_spaces(layout) || names + 1 == layout->width))
        return fail_at(err, place,
                       "the row has %zu cells, but line %d names %zu columns; %s, or put # before "
                       "that line if it is a title",
                       layout->width, row[-1].number, names,
                       *layout->separators == ',' ? "if there are decimal commas, separate the "
                                                    "cells with semicolons; else name every column"
                                                  : "name every column");
    if (commas_may_be_decimal(survey, names == 1 && !strchr(row[-1].text, ' ')))
        return fail_at(err, place,
                       "in '%.*s' a comma could separate cells or be a decimal mark; add a header "
                       "that names every column, or separate the cells with semicolons",
                       (int)utf8_prefix(row->text, 40), row->text);
    return OK;
}

static void find_filled_columns(Survey *survey)
{
    DataLayout *layout = survey->layout;
    layout->filled = allocate(layout->width, sizeof *layout->filled);
    for (size_t i = layout->first_row; i < survey->count; i++) {
        cells_split(&survey->cells, survey->lines[i].text, layout->separators);
        for (size_t j = 0; j < survey->shapes[i].width && j < layout->width; j++)
            layout->filled[j] |= *cells_get(&survey->cells, j) != '\0';
    }
}

Status data_layout_find(DataLayout *layout, const DataLine *lines, size_t count, const char *file,
                        Error *err)
{
    *layout = (DataLayout){0};
    Survey survey = {.layout = layout, .lines = lines, .count = count, .file = file};
    Status status = OK;
    if (choose_separators(&survey)) {
        survey.shapes = allocate(count, sizeof *survey.shapes);
        for (size_t i = 0; i < count; i++)
            if (!lines[i].comment)
                survey.shapes[i] = shape_of(&survey.cells, lines[i].text, layout->separators);
        size_t typical = find_typical_row(&survey);
        survey.typical = survey.shapes[typical];
        layout->width = survey.typical.width;
        layout->least_width = survey.typical.numbers_end;
        layout->first_row = find_first_row(&survey, typical);
        find_headers(&survey);
        find_filled_columns(&survey);
        if (!layout->header_count)
            status = check_unnamed_columns(&survey, err);
    } else {
        status = fail_at(err, ((Place){file, count ? lines[count - 1].number : 1}),
                         "found no rows of numbers up to this line; a data file needs two or more "
                         "columns, separated by commas, semicolons, tabs or spaces");
    }
    free(survey.shapes);
    cells_free(&survey.cells);
    return status;
}

void data_layout_free(DataLayout *layout)
{
    for (size_t i = 0; i < layout->header_count; i++)
        strings_free(layout->headers[i].names, layout->width);
    free(layout->headers);
    free(layout->filled);
    *layout = (DataLayout){0};
}
