#include "plot/characters.h"

#include <stdbool.h>
#include <unistr.h>

size_t printable_length(const char *text)
{
    ucs4_t code;
    int length = u8_strmbtouc(&code, (const uint8_t *)text);
    if (length <= 0)
        return 0;
    bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool noncharacter = (code & 0xFFFE) == 0xFFFE;
    return control || noncharacter ? 0 : (size_t)length;
}

void text_add_printable(Text *out, const char *text, const char *const escapes[128])
{
    while (*text) {
        size_t length = printable_length(text);
        unsigned char first = (unsigned char)*text;
        if (first < 128 && escapes[first])
            text_add(out, escapes[first]);
        else if (length)
            text_add_bytes(out, text, length);
        else
            text_add_char(out, ' ');
        text += length ? length : 1;
    }
}
