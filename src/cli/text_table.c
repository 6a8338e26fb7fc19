#include "cli/text_table.h"

#include "base/memory.h"
#include "base/text.h"

enum { GAP = 2 };

void text_table_add(TextTable *table, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    *APPEND(table->cells, table->cell_count) = text_take(&text);
}

size_t text_table_width(const TextTable *table, size_t column)
{
    size_t widest = 0;
    for (size_t i = column; i < table->cell_count; i += table->column_count)
        if (display_width(table->cells[i]) > widest)
            widest = display_width(table->cells[i]);
    const char *heading = table->columns[column].heading;
    return widest && heading && display_width(heading) > widest ? display_width(heading) : widest;
}

/* NULL `cells` print the header. */
static void print_row(const TextTable *table, const size_t *widths, char *const *cells)
{
    size_t owed = 0; /* spaces wait for the next text, so that no line ends in them */
    for (size_t i = 0; i < table->column_count; i++) {
        const TextColumn *column = &table->columns[i];
        if (!widths[i])
            continue;
        const char *text = cells ? cells[i] : column->heading;
        size_t padding = widths[i] - display_width(text);
        owed += column->right ? padding : 0;
        if (text[0]) {
            printf("%*s", (int)owed, "");
            print_styled(stdout, cells ? column->style : STYLE_HEADING, text);
            owed = 0;
        }
        owed += GAP + (column->right ? 0 : padding);
    }
    putchar('\n');
}

void text_table_print(TextTable *table)
{
    size_t *widths = allocate(table->column_count, sizeof *widths);
    for (size_t i = 0; i < table->column_count; i++)
        widths[i] = text_table_width(table, i);
    if (table->cell_count && table->columns[0].heading)
        print_row(table, widths, NULL);
    for (size_t i = 0; i + table->column_count <= table->cell_count; i += table->column_count)
        print_row(table, widths, table->cells + i);
    free(widths);
    strings_free(table->cells, table->cell_count);
    table->cells = NULL;
    table->cell_count = 0;
}
