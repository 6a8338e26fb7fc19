#include "config/decode.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <unistr.h>

#include "base/memory.h"

static bool convert(Text *out, const char *encoding, const char *bytes, size_t count)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t room = 3 * count;
    char *start = allocate(room, 1), *end = start, *in = (char *)bytes;
    bool whole = iconv(converter, &in, &count, &end, &room) != (size_t)-1;
    text_add_bytes(out, start, (size_t)(end - start));
    free(start);
    iconv_close(converter);
    return whole;
}

/* Known by its byte order mark or, without one, by the zero half of its first character. */
static const char *utf16_encoding(const unsigned char *bytes, size_t count)
{
    if (count < 2)
        return NULL;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1]))
        return "UTF-16BE";
    return NULL;
}

Status decode_file(Text *out, const char *bytes, size_t count, Place place, Error *err)
{
    const char *encoding = utf16_encoding((const unsigned char *)bytes, count);
    if (!encoding)
        text_add_bytes(out, bytes, count);
    else if (!convert(out, encoding, bytes, count))
        return fail_at(err, place, "this is not text, or is damaged UTF-16; save it as UTF-8");
    if (memchr(text_get(out), '\0', out->length))
        return fail_at(err, place, "this is not a text file; save it as plain text in UTF-8");
    return OK;
}

/* NULL for a character that stands for itself. */
static const char *replacement(uint32_t code)
{
    static const struct {
        uint32_t first, last;
        const char *text;
    } table[] = {
        {'\t', '\f', " "},     {0x1A, 0x1A, ""},      {0xA0, 0xA0, " "},    {0xAD, 0xAD, ""},
        {0x2000, 0x200A, " "}, {0x200B, 0x200B, ""},  {0x200E, 0x200F, ""}, {0x2028, 0x2029, " "},
        {0x202F, 0x202F, " "}, {0x205F, 0x205F, " "}, {0x2060, 0x2060, ""}, {0x3000, 0x3000, " "},
        {0xFEFF, 0xFEFF, ""},  {0xFFFE, 0xFFFF, ""},
    };
    for (size_t i = 0; i < COUNT_OF(table) && code >= table[i].first; i++)
        if (code <= table[i].last)
            return table[i].text;
    return NULL;
}

static Status add_plain(Text *out, const char *utf8, size_t count, Place place, Error *err)
{
    for (size_t at = 0, length; at < count; at += length) {
        uint32_t code;
        length = (size_t)u8_mbtouc(&code, (const uint8_t *)utf8 + at, count - at);
        const char *plain = replacement(code);
        if (plain)
            text_add(out, plain);
        else if (code < ' ' || (code >= 0x7F && code < 0xA0))
            return fail_at(err, place, "the line holds the control character 0x%02X; delete it",
                           (unsigned)code);
        else
            text_add_bytes(out, utf8 + at, length);
    }
    return OK;
}

Status decode_line(Text *out, const char *bytes, size_t count, Place place, Error *err)
{
    if (!u8_check((const uint8_t *)bytes, count))
        return add_plain(out, bytes, count, place, err);
    Text utf8 = {0};
    Status status =
        convert(&utf8, "WINDOWS-1252", bytes, count)
            ? add_plain(out, utf8.data, utf8.length, place, err)
            : fail_at(err, place, "the line is neither UTF-8 nor Windows-1252; save it as UTF-8");
    text_free(&utf8);
    return status;
}
