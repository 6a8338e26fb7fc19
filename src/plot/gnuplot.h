/* The only way that text enters a gnuplot script, and the only place that runs gnuplot. */
#ifndef PLOT_GNUPLOT_H
#define PLOT_GNUPLOT_H

#include "base/text.h"
#include "plot/pen.h"

/* Appends `text` as a string constant that gnuplot takes for nothing but text. Control characters
 * and bad UTF-8 are replaced, and long text is cut, so that a line with one string stays under
 * the 1,000 bytes that gnuplot 6 can read. Follow it with `noenhanced` wherever it is shown. */
void gnuplot_string(Text *script, const char *text);
/* Appends the line `set SETTING "text" noenhanced`. */
void gnuplot_set_text(Text *script, const char *setting, const char *text);
/* Appends the pen's colour, width and dash, as a plot clause takes them. */
void gnuplot_pen(Text *script, Pen pen);

/* Runs `script` in `folder`, with the variables `format` and `target` set, and writes what it drew
 * to `output`. A failure leaves `output` as it was. */
Status gnuplot_draw(const char *folder, const char *script, const char *format, const char *output,
                    Error *err);

#endif
