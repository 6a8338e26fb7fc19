/* A table in the Markdown of GitHub and pandoc. */
#include <string.h>

#include "report/tables/writers.h"

static void add_escaped(Text *out, const char *text)
{
    for (const char *c = text; *c; c++)
        if (strchr("<>&", *c))
            text_add(out, *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;");
        else if (strchr("\\|_*`[]~$^#@", *c))
            text_printf(out, "\\%c", *c);
        else
            text_add_char(out, (char)((unsigned char)*c < ' ' ? ' ' : *c));
}

static void add_cell(Text *out, const char *text, bool last)
{
    text_add(out, "| ");
    add_escaped(out, text);
    text_add(out, last ? " |\n" : " ");
}

void table_to_markdown(Text *out, const ReportTable *table, const char *name, const char *caption)
{
    (void)name;
    size_t count = table->column_count;
    add_escaped(out, caption);
    text_add(out, "\n\n");
    for (size_t c = 0; c < count; c++)
        add_cell(out, table->columns[c].heading, c + 1 == count);
    for (size_t c = 0; c < count; c++)
        text_add(out, table->columns[c].numeric ? "|---:" : "|:---");
    text_add(out, "|\n");
    for (size_t row = 0; row < table->row_count; row++)
        for (size_t c = 0; c < count; c++)
            add_cell(out, table_cell(table, row, c), c + 1 == count);
}
