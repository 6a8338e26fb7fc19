/* Files inside a page. Each is a data URL of gzip, which attachments.js unpacks; without scripts,
 * the reader gets the .gz file. */
#ifndef REPORT_HTML_ATTACHMENT_H
#define REPORT_HTML_ATTACHMENT_H

#include "base/text.h"

/* Appends the URL, for a double-quoted attribute. */
void attachment_url(Text *page, const char *bytes, size_t count);
/* Appends a link that saves `text` as `file_name`. `kind` is its class. */
void attachment_link(Text *page, const char *kind, const char *label, const char *file_name,
                     const char *text);

/* The study's name as browsers will save it unchanged, with `ending` added. The caller frees it. */
char *attachment_name(const char *study, const char *ending);

#endif
