/* A table as LaTeX that needs only longtable. That cannot be scaled, so a table that is too wide
 * for the page is cut into parts, each of which repeats the columns that name a row. */
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <unigbrk.h>

#include "base/memory.h"
#include "model/latex.h"
#include "report/tables/writers.h"

/* In ems of the table's 8-point type. The page is the 345 points of a plain article. */
static const double page_width = 40.4, column_gap = 0.8, widest_text = 12, longest_word = 7;

/* Never less than in Computer Modern. */
static double character_width(const char *at)
{
    if (*at & 0x80) {
        const char *end =
            (const char *)u8_grapheme_next((const uint8_t *)at, (const uint8_t *)at + strlen(at));
        char *character = string_printf("%.*s", (int)(end - at), at);
        Text set = {0};
        latex_add_words(&set, character);
        double width = strstr(text_get(&set), LATEX_FOREIGN) ? 2.8 : 1;
        text_free(&set);
        free(character);
        return width;
    }
    return strchr("ilfjtrs.,:;!'[]() -", *at)                     ? 0.4
           : strchr("mwMW%", *at)                                 ? 1.03
           : isdigit((unsigned char)*at) || strchr("aceogz", *at) ? 0.5
           : islower((unsigned char)*at)                          ? 0.56
                                                                  : 0.8;
}

static const char *next_character(const char *at, const char *end)
{
    return (const char *)u8_grapheme_next((const uint8_t *)at, (const uint8_t *)end);
}

static double text_width(const char *text, size_t length)
{
    double width = 0;
    for (const char *at = text; at < text + length; at = next_character(at, text + length))
        width += character_width(at);
    return width;
}

static double widest_word(const char *text)
{
    double widest = 0;
    while (*(text += strspn(text, " "))) {
        widest = fmax(widest, text_width(text, strcspn(text, " ")));
        text += strcspn(text, " ");
    }
    return widest;
}

/* A word that is wider than `room` may break anywhere, and no two signs become a ligature. */
static void add_words(Text *out, const char *text, double room)
{
    const char *end = text + strlen(text);
    bool breaks = false;
    for (const char *at = text, *next; at < end; at = next) {
        next = next_character(at, end);
        if (at == text || at[-1] == ' ')
            breaks = text_width(at, strcspn(at, " ")) > room;
        else if (breaks)
            text_add(out, "\\allowbreak{}");
        else if (strchr("-`'", *at) && strchr("-`'!?", at[-1]))
            text_add(out, "{\\kern0pt}");
        char *character = string_printf("%.*s", (int)(next - at), at);
        latex_add_words(out, character);
        free(character);
    }
}

static bool is_number(const char *cell)
{
    char *end;
    strtod(cell, &end);
    return *cell && !*end;
}

/* Gives its width. */
static double add_number(Text *out, const char *cell)
{
    bool negative = *cell == '-';
    const char *size = cell + negative, *mark = strchr(size, 'e');
    int digits = (int)strcspn(size, "e");
    long power = mark ? strtol(mark + 1, NULL, 10) : 0;
    bool bare = power && digits == 1 && *size == '1';
    text_add(out, negative ? "$-" : "$");
    if (strcmp(size, "inf") == 0)
        text_add(out, "\\infty");
    else if (!bare)
        text_printf(out, "%.*s%s", digits, size, power ? "\\times" : "");
    if (power)
        text_printf(out, "10^{%ld}", power);
    text_add(out, "$");
    double raised =
        power ? 1.1 + 0.7 * (power < 0) + 0.45 * floor(log10(10 * fabs((double)power))) : 0;
    return 0.8 * negative + raised +
           (bare ? 0 : text_width(size, (size_t)digits) + (power ? 1.25 : 0));
}

static double column_width(const ReportTable *table, size_t column)
{
    double width = fmin(widest_word(table->columns[column].heading), longest_word);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *cell = table_cell(table, row, column);
        Text number = {0};
        width = fmax(width, table->columns[column].numeric && is_number(cell)
                                ? add_number(&number, cell)
                                : fmin(text_width(cell, strlen(cell)), widest_text));
        text_free(&number);
    }
    return ceil(10 * fmax(width, 1)) / 10;
}

typedef struct {
    const ReportTable *table;
    double *widths;
    size_t *shown; /* the columns of the part now being set */
    size_t shown_count;
    bool numbered; /* the rows are, since the columns that name them are too wide to repeat */
} TablePart;

static const double row_number_width = 2.5;

static void add_head(Text *out, const TablePart *part)
{
    text_add(out, part->numbered ? "\\hline\\noalign{\\smallskip}\nrow & "
                                 : "\\hline\\noalign{\\smallskip}\n");
    for (size_t i = 0; i < part->shown_count; i++) {
        const TableColumn *column = &part->table->columns[part->shown[i]];
        double width = part->widths[part->shown[i]];
        text_printf(out, "%s\\parbox[b]{%gem}{\\ragged%s ", i ? " & " : "", width,
                    column->numeric ? "left" : "right");
        add_words(out, column->heading, width);
        text_add(out, "\\strut}");
    }
    text_add(out, " \\tabularnewline\n\\hline\\noalign{\\smallskip}\n");
}

static void add_row(Text *out, const TablePart *part, size_t row)
{
    if (part->numbered)
        text_printf(out, "%zu & ", row + 1);
    for (size_t i = 0; i < part->shown_count; i++) {
        size_t column = part->shown[i];
        const char *cell = table_cell(part->table, row, column);
        bool numeric = part->table->columns[column].numeric;
        text_printf(out, "%s%s", i ? " & " : "", numeric ? "" : "\\raggedright ");
        if (numeric && is_number(cell))
            add_number(out, cell);
        else
            add_words(out, cell, part->widths[column]);
    }
    text_add(out, " \\tabularnewline\n");
}

/* `caption` is LaTeX. */
static void add_part(Text *out, const TablePart *part, const char *caption)
{
    text_printf(out, "\\begin{longtable}{@{}%s", part->numbered ? "r" : "");
    for (size_t i = 0; i < part->shown_count; i++)
        if (part->table->columns[part->shown[i]].numeric)
            text_add(out, "r");
        else
            text_printf(out, "p{%gem}", part->widths[part->shown[i]]);
    text_printf(out, "@{}}\n%s \\tabularnewline\n", caption);
    add_head(out, part);
    text_add(out, "\\endfirsthead\n");
    add_head(out, part);
    text_add(out, "\\endhead\n\\hline\n\\endfoot\n");
    for (size_t row = 0; row < part->table->row_count; row++)
        add_row(out, part, row);
    text_add(out, "\\end{longtable}\n");
}

/* Shows the first `repeated` columns, and those from `next` on that fit. Gives the one after. */
static size_t choose_columns(TablePart *part, size_t repeated, size_t next)
{
    double width = part->numbered ? row_number_width : -column_gap;
    part->shown_count = 0;
    for (size_t c = 0; c < part->table->column_count; c++) {
        if (c >= repeated && c < next)
            continue;
        width += column_gap + part->widths[c];
        if (width > page_width && c > next)
            return c;
        part->shown[part->shown_count++] = c;
    }
    return part->table->column_count;
}

static void add_parts(Text *out, const ReportTable *table, const char *first_caption)
{
    size_t count = table->column_count, repeated = 0;
    TablePart part = {table, allocate(count, sizeof(double)), allocate(count, sizeof(size_t)),
                      .numbered = false};
    double naming_width = 0, whole_width = -column_gap;
    for (size_t c = 0; c < count; c++) {
        part.widths[c] = column_width(table, c);
        whole_width += column_gap + part.widths[c];
        if (c == repeated && table->columns[c].role == ROLE_NAME) {
            naming_width = whole_width;
            repeated++;
        }
    }
    part.numbered = whole_width > page_width && naming_width > 0.55 * page_width;
    repeated = part.numbered ? 0 : repeated;
    for (size_t next = repeated, parts = 0; next < count || !parts; parts++) {
        next = choose_columns(&part, repeated, next);
        text_add(out, parts ? "\\addtocounter{table}{-1}\n" : "");
        add_part(out, &part,
                 parts ? "\\caption[]{Further columns of the same rows.}" : first_caption);
    }
    free(part.widths);
    free(part.shown);
}

/* \@nodocument is \relax from \begin{document} on. */
void table_to_latex(Text *out, const ReportTable *table, const char *name, const char *caption)
{
    Text heading = {0}, body = {0};
    text_add(&heading, "\\caption[]{");
    add_words(&heading, caption, page_width / 2);
    text_printf(&heading, "}\\label{tab:%s}", name);
    add_parts(&body, table, text_get(&heading));
    text_printf(out,
                "%% Compile this file alone with pdflatex, or \\input it into a document of one "
                "column\n%% that has \\usepackage{longtable}.\n"
                "\\expandafter\\ifx\\csname @nodocument\\endcsname\\relax\n"
                "  \\def\\pendulabend{}\n"
                "\\else\n"
                "  \\documentclass{article}\n"
                "  \\usepackage{longtable}\n"
                "  \\def\\pendulabend{\\end{document}}\n"
                "  \\begin{document}\n"
                "\\fi\n"
                "\\begingroup\n"
                "\\fontsize{8}{10.5}\\selectfont\n"
                "\\setlength{\\tabcolsep}{%gem}\n",
                column_gap / 2);
    latex_add_preamble(out, text_get(&body));
    text_printf(out, "%s\\endgroup\n\\pendulabend\n", text_get(&body));
    text_free(&body);
    text_free(&heading);
}
