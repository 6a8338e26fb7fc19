/* Bytes from any editor, turned into UTF-8. */
#ifndef CONFIG_DECODE_H
#define CONFIG_DECODE_H

#include "base/text.h"

/* Appends the file's bytes, converted if they are UTF-16. */
Status decode_file(Text *out, const char *bytes, size_t count, Place place, Error *err);

/* Appends one line of UTF-8 or else Windows-1252, with every kind of space as ' ' and invisible
 * marks dropped. BAD_INPUT if it holds a control character. */
Status decode_line(Text *out, const char *bytes, size_t count, Place place, Error *err);

#endif
