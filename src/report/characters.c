#include "report/characters.h"

#include <stdbool.h>

size_t printable_length(const char *text)
{
    static const unsigned long least[] = {0, 0x20, 0xA0, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*text;
    if (lead < 0x80)
        return lead >= 0x20 && lead != 0x7F;
    if (lead < 0xC0 || lead > 0xF4)
        return 0;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned long code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((unsigned char)text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3F);
    }
    bool forbidden = (code >= 0xD800 && code <= 0xDFFF) || (code & 0xFFFE) == 0xFFFE;
    return code >= least[length] && code <= 0x10FFFF && !forbidden ? length : 0;
}
