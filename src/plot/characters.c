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
