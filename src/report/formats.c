#include "report/formats.h"

const Format report_formats[FORMAT_COUNT] = {
    {FORMAT_SVG, "svg", NULL},           {FORMAT_PNG, "png", NULL},
    {FORMAT_PDF, "pdf", NULL},           {FORMAT_MD, "md", table_to_markdown},
    {FORMAT_TEX, "tex", table_to_latex},
};
