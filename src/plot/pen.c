#include "plot/pen.h"

#include <math.h>

#include "base/memory.h"
#include "method/method.h"

const Pen pen_truth = {.colour = 0xC2C2C2, .width = 4};
const Pen pen_guide = {.colour = 0x666666, .width = 1, .dash = DASH_DASHED};
const Pen pen_frontier = {.colour = 0xC8C8C8, .width = 7};

/* Okabe and Ito's palette, with Paul Tol's wine and indigo for its yellow and black. */
static const unsigned colours[COLOUR_COUNT] = {0x009E73, 0xD55E00, 0xCC79A7, 0x56B4E9,
                                               0x0072B2, 0xE69F00, 0x882255, 0x332288};
/* Their number is coprime to that of the colours, so that pairs do not repeat. */
static const int shapes[SHAPE_COUNT] = {9, 5, 13, 11, 7, 4, 6, 8, 12, 10, 2};

Pen pen_numbered(size_t number)
{
    return (Pen){.colour = colours[number % COUNT_OF(colours)],
                 .width = 1.3,
                 .shape = shapes[number % COUNT_OF(shapes)]};
}

Pen pen_of_method(const char *name, size_t own_rank)
{
    const Method *method = method_find(name);
    return pen_numbered(method ? (size_t)(method - methods) : method_count + own_rank);
}

/* Mixes in white for a positive amount, and black for a negative one. */
static unsigned lightened(unsigned colour, double amount)
{
    unsigned mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double channel = (colour >> shift) & 0xFF;
        channel += amount > 0 ? amount * (255 - channel) : amount * channel;
        mixed |= (unsigned)lround(channel) << shift;
    }
    return mixed;
}

Pen pen_shaded(Pen pen, size_t rank, size_t count)
{
    if (count < 2)
        return pen;
    double lightest = count == 2 ? 0.15 : 0.45, darkest = count == 2 ? -0.5 : -0.6;
    pen.colour = lightened(pen.colour, lightest + (darkest - lightest) * rank / (count - 1));
    pen.shape = shapes[rank % COUNT_OF(shapes)];
    return pen;
}

Pen pen_of_comparison(size_t number)
{
    return (Pen){.colour = 0x000000, .width = 1.2, .dash = DASH_DASHED + number % (DASH_COUNT - 1)};
}

Pen pen_of_event(size_t number)
{
    static const int open_shapes[] = {6, 4, 8, 12, 10, 14, 2, 1};
    return (Pen){.width = 1, .shape = open_shapes[number % COUNT_OF(open_shapes)]};
}

Pen pen_bold(Pen pen)
{
    pen.width *= 1.9;
    pen.enlarged = 0.35;
    return pen;
}

/* Neighbours among four shades of a colour are just over this far apart. */
bool colours_look_alike(unsigned a, unsigned b)
{
    const double least_distance = 48; /* in RGB, of 255 */
    double square = 0;
    for (int shift = 0; shift < 24; shift += 8)
        square += pow((double)((a >> shift) & 0xFF) - ((b >> shift) & 0xFF), 2);
    return sqrt(square) < least_distance;
}
