#ifndef REPORT_SVG_H
#define REPORT_SVG_H

#include "base/text.h"

/* Appends the same picture as gnuplot's `svg`, to a tenth of a pixel, in under half the bytes. */
void svg_compact(Text *out, const char *svg);

#endif
