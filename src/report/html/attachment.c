#include "report/html/attachment.h"

#include <ctype.h>
#include <resolv.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "report/html/html.h"

void attachment_url(Text *page, const char *bytes, size_t count)
{
    enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)count};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        abort(); /* out of memory */
    stream.avail_out = (uInt)deflateBound(&stream, count);
    unsigned char *packed = stream.next_out = allocate(stream.avail_out, 1);
    deflate(&stream, Z_FINISH);
    size_t room = 4 * (stream.total_out / 3 + 1) + 1;
    char *encoded = allocate(room, 1);
    b64_ntop(packed, stream.total_out, encoded, room);
    text_printf(page, "data:application/gzip;base64,%s", encoded);
    deflateEnd(&stream);
    free(encoded);
    free(packed);
}

void attachment_link(Text *page, const char *kind, const char *label, const char *file_name,
                     const char *text)
{
    text_printf(page, "<a class=\"file %s\" download=\"", kind);
    html_text(page, file_name);
    text_add(page, ".gz\" href=\"");
    attachment_url(page, text, strlen(text));
    text_add(page, "\">");
    html_text(page, label);
    text_add(page, "</a>");
}

char *attachment_name(const char *study, const char *ending)
{
    enum { LONGEST_STUDY = 60 }; /* bytes: with a figure's name, within a file system's 255 */
    char *name = string_printf("%.*s%s", (int)utf8_prefix(study, LONGEST_STUDY), study, ending);
    for (unsigned char *c = (unsigned char *)name; *c; c++)
        if (isascii(*c) && !isalnum(*c) && (c == (unsigned char *)name || !strchr("-_.+= ", *c)))
            *c = '_';
    return name;
}
