#include "measure/curves.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "measure/envelope.h"
#include "measure/series.h"
#include "results/spool.h"

struct Curves {
    CurveFiles files;
    SeriesFormat format;
    Envelope *envelope; /* the series, or if that would be too large for memory, */
    Spool *spool;
    double *row;     /* room for one that the spool is given */
    Sampler closeup; /* with no times if none is written */
};

enum { ENVELOPED_STATES = 4 };

static size_t add_quantity_keys(EnvelopeKey *keys, const Truth *truth, size_t q, size_t spread)
{
    size_t dim = truth->system->dim, count = 0;
    bool conserved = truth->quantities[q].conserved;
    if (!truth->system->quantities[q].defined)
        return 0;
    keys[count++] = (EnvelopeKey){conserved ? ROW_CHANGE(dim, q) : ROW_VALUE(dim, q), spread};
    if (!conserved && truth->motion.reach > 0)
        keys[count++] = (EnvelopeKey){ROW_CHANGE(dim, q), 2 * spread};
    return count;
}

/* The quantities matter most, and the energy most of all. The first states get envelopes too,
 * though coarser ones: a quantity's extremes fall at the same phase of every swing, and would hide
 * the rest of it. */
static size_t choose_keys(EnvelopeKey keys[ENVELOPE_MAX_KEYS], const Truth *truth)
{
    const System *system = truth->system;
    size_t count = add_quantity_keys(keys, truth, ENERGY, 1);
    for (size_t q = ENERGY + 1;
         q < system->quantity_count && count + 2 + ENVELOPED_STATES <= ENVELOPE_MAX_KEYS; q++)
        count += add_quantity_keys(keys + count, truth, q, count ? 2 : 1);
    size_t spread = count ? 4 : 1;
    for (size_t i = 0; i < system->dim && i < ENVELOPED_STATES; i++)
        keys[count++] = (EnvelopeKey){ROW_STATE + i, spread};
    return count;
}

static Status cannot_write(const char *path, int cause, Error *err)
{
    return fail(err, FAILED, "%s: cannot write: %s", path, strerror(cause));
}

Status curves_new(Curves **out, const Truth *truth, bool adaptive, CurveFiles files, Error *err)
{
    *out = NULL;
    if (!files.series)
        return OK;
    size_t width = row_width(truth->system), columns[ENVELOPE_MAX_KEYS];
    EnvelopeKey keys[ENVELOPE_MAX_KEYS];
    size_t count = choose_keys(keys, truth);
    Curves curves = {files, .format = {truth, adaptive, true}};
    if (envelope_is_affordable(width, files.samples, count)) {
        curves.envelope = envelope_new(width, truth->duration, files.samples, keys, count);
    } else {
        FILE *storage = file_open_unnamed(files.series);
        if (!storage)
            return cannot_write(files.series, errno, err);
        for (size_t k = 0; k < count; k++)
            columns[k] = keys[k].column;
        curves.spool = spool_new(storage, width + 1, files.samples, columns, count);
        curves.row = allocate(width + 1, sizeof *curves.row);
    }
    Window window = closeup_window(truth->duration, truth->period, files.samples);
    if (files.closeup && window.times >= 2)
        curves.closeup = sampler_new(width, window.until, window.times);
    curves.closeup.spare = truth->system->events_act ? curves.closeup.times : 0;
    *out = duplicate(&curves, 1, sizeof curves);
    return OK;
}

void curves_free(Curves *curves)
{
    if (!curves)
        return;
    envelope_free(curves->envelope);
    spool_free(curves->spool);
    kept_free(&curves->closeup.kept);
    free(curves->row);
    free(curves);
}

void curves_see(Curves *curves, const RowBlock *block)
{
    if (curves->envelope)
        envelope_see(curves->envelope, block);
    for (size_t i = 0; curves->spool && i < block->count; i++) {
        block_copy_row(curves->row, block, i);
        spool_add(curves->spool, curves->row);
    }
    if (curves->closeup.times)
        sampler_see(&curves->closeup, block);
}

static const double *spooled_row(void *spool, size_t i)
{
    return spool_row(spool, i);
}

Status curves_write(Curves *curves, Error *err)
{
    Spool *spool = curves->spool;
    RowList rows = spool ? (RowList){spool, spool_finish(spool), spooled_row}
                         : kept_list(envelope_finish(curves->envelope));
    Status status = series_write(curves->files.series, rows, &curves->format, err);
    if (status == OK && spool && spool_failure(spool)) {
        unlink(curves->files.series);
        return cannot_write(curves->files.series, spool_failure(spool), err);
    }
    bool thinned = spool ? spool_thinned(spool) : envelope_thinned(curves->envelope);
    if (status != OK || !curves->closeup.times || !thinned)
        return status;
    SeriesFormat drawn = curves->format;
    drawn.exact = false;
    return series_write(curves->files.closeup, kept_list(&curves->closeup.kept), &drawn, err);
}
