#include "config/cells.h"

#include <string.h>

#include "base/memory.h"

static bool is_padding(char c, const char *separators)
{
    return (c == ' ' || c == '\t') && (!strchr(separators, c) || strchr(separators, ' '));
}

static const char *skip_padding(const char *at, const char *separators)
{
    while (is_padding(*at, separators))
        at++;
    return at;
}

/* Reads past the closing quote, if the line has one. A doubled quote stands for itself. */
static const char *read_quoted(Cells *cells, const char *at)
{
    while (cells->open && *at) {
        size_t length = strcspn(at, "\"");
        bool doubled = at[length] && at[length + 1] == '"';
        text_add_bytes(&cells->text, at, length + doubled);
        cells->open = doubled || !at[length];
        at += length + (at[length] != '\0') + doubled;
    }
    return at;
}

static const char *start_cell(Cells *cells, const char *at, const char *separators)
{
    *APPEND(cells->starts, cells->count) = cells->text.length;
    at = skip_padding(at, separators);
    cells->open = *at == '"';
    return at + cells->open;
}

void cells_continue(Cells *cells, const char *line, const char *separators)
{
    for (const char *at = read_quoted(cells, line); !cells->open;) {
        size_t length = strcspn(at, separators), kept = length;
        while (kept && strchr(" \t\r\n", at[kept - 1]))
            kept--;
        text_add_bytes(&cells->text, at, kept);
        text_add_char(&cells->text, '\0');
        at += length;
        if (!*skip_padding(at, separators))
            return;
        at = read_quoted(cells, start_cell(cells, at + 1, separators));
    }
}

void cells_split(Cells *cells, const char *line, const char *separators)
{
    cells->text.length = cells->count = 0;
    text_add(&cells->text, "");
    cells_continue(cells, start_cell(cells, line, separators), separators);
}

const char *cells_get(const Cells *cells, size_t index)
{
    return index < cells->count ? cells->text.data + cells->starts[index] : "";
}

void cells_free(Cells *cells)
{
    text_free(&cells->text);
    free(cells->starts);
    *cells = (Cells){0};
}
