#include "cli/grid.h"

#include "base/memory.h"
#include "base/text.h"

enum { GAP = 2 };

void grid_add(Grid *grid, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    *APPEND(grid->cells, grid->cell_count) = text_take(&text);
}

/* 0 if the column is empty. */
static size_t column_width(const Grid *grid, size_t column)
{
    size_t widest = 0;
    for (size_t i = column; i < grid->cell_count; i += grid->column_count)
        if (display_width(grid->cells[i]) > widest)
            widest = display_width(grid->cells[i]);
    const char *heading = grid->columns[column].heading;
    return widest && heading && display_width(heading) > widest ? display_width(heading) : widest;
}

/* NULL `cells` print the header. */
static void print_row(const Grid *grid, const size_t *widths, char *const *cells)
{
    size_t owed = 0; /* spaces wait for the next text, so that no line ends in them */
    for (size_t i = 0; i < grid->column_count; i++) {
        const GridColumn *column = &grid->columns[i];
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

void grid_print(Grid *grid)
{
    size_t *widths = allocate(grid->column_count, sizeof *widths);
    for (size_t i = 0; i < grid->column_count; i++)
        widths[i] = column_width(grid, i);
    if (grid->cell_count && grid->columns[0].heading)
        print_row(grid, widths, NULL);
    for (size_t i = 0; i + grid->column_count <= grid->cell_count; i += grid->column_count)
        print_row(grid, widths, grid->cells + i);
    free(widths);
    strings_free(grid->cells, grid->cell_count);
    grid->cells = NULL;
    grid->cell_count = 0;
}
