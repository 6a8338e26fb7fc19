/* A table as text for a paper. */
#ifndef REPORT_TABLES_WRITERS_H
#define REPORT_TABLES_WRITERS_H

#include "base/text.h"
#include "report/tables/table.h"

/* Each appends a whole file. `name` is its stem, which is safe as a label. */
typedef void TableWriter(Text *out, const ReportTable *table, const char *name,
                         const char *caption);

TableWriter table_to_markdown, table_to_latex;

#endif
