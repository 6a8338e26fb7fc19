/* What --format can ask for. */
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "report/tables/writers.h"

enum { FORMAT_SVG = 1, FORMAT_PNG = 2, FORMAT_PDF = 4, FORMAT_MD = 8, FORMAT_TEX = 16 };
enum { TABLE_FORMATS = FORMAT_MD | FORMAT_TEX };

typedef struct {
    unsigned flag;
    const char *ending;
    TableWriter *write_table; /* NULL for a picture's */
} Format;

/* Those of pictures come first. */
enum { PICTURE_FORMAT_COUNT = 3, FORMAT_COUNT = 5 };
extern const Format report_formats[FORMAT_COUNT];

#endif
