/* Runs a batch of an ensemble's members, one in each vector lane. Lanes never mix. */
#include "driver/setup.h"

#include "driver/guards.h"

#include "driver/lookout.h"

/* All of it is packs, so that a member is the same lane of each. */
typedef struct {
    Setup setup;
    struct Memory memory;
    real z[DIM], changes[QUANTITIES];
    GuardValues guards;
    FiringLookout lookout;
} LaneMembers;

/* Each lane's member, by its place in the batch. */
typedef size_t LanePlaces[PACK_LANES];
#define NO_MEMBER SIZE_MAX

/* Starts the members from `first` on. The lanes past the batch's end repeat its last member. */
INLINE void load_members(LaneMembers *members, LanePlaces places, const Batch *batch, size_t first,
                         real t)
{
    real values[PARAMETERS + DIM];
    memset(members, 0, sizeof *members);
    for (size_t lane = 0; lane < PACK_LANES; lane++) {
        bool spare = first + lane >= batch->count;
        size_t member = spare ? batch->count - 1 : first + lane;
        places[lane] = spare ? NO_MEMBER : member;
        for (int i = 0; i < PARAMETERS + DIM; i++)
            values[i][lane] = batch->values[member * (PARAMETERS + DIM) + i];
        if (RECORDINGS && batch->look)
            members->lookout.wake[lane] = spare ? INFINITY : batch->wakes[member];
    }
    set_up(&members->setup, values, t, values + PARAMETERS, members->z);
    read_guards(&members->guards, &members->setup, t, members->z);
    if (RECORDINGS && batch->look)
        start_lookout(&members->lookout, &members->setup, t, members->z);
    for (int q = 0; q < QUANTITIES; q++) /* 0, or NaN */
        members->changes[q] = REAL(abs)(members->setup.quantities[q] * 0);
}

/* Of the lanes that have `stepped`, those that have passed a pole. */
INLINE mask watch_members(LaneMembers *members, const LanePlaces places, const Job *job,
                          mask stepped, real from_t, const real from[DIM], real t)
{
    mask suspect = step_is_suspect(&members->guards, &members->setup, t, members->z) & stepped;
    if (__builtin_expect(!REAL(any)(suspect), 1))
        return suspect;
    StepEnds ends = step_ends(from_t, from, t, members->z);
    for (size_t lane = 0; lane < PACK_LANES; lane++)
        if (suspect[lane] && (places[lane] == NO_MEMBER ||
                              !passed_pole(job, &members->setup, &ends, lane, places[lane])))
            suspect[lane] = 0;
    return suspect;
}

OUTLINE __attribute__((cold)) void show_step(LaneMembers *members, const Batch *batch,
                                             const StepEnds *ends, size_t lane, size_t member)
{
    double points[2][ROW_STATE + DIM];
    step_points(points, &members->setup, ends, lane);
    members->lookout.wake[lane] = batch->look(batch->host, member, points[0], points[1]);
}

INLINE void look_out(LaneMembers *members, const LanePlaces places, const Batch *batch,
                     mask stepped, real from_t, const real from[DIM], real t)
{
    mask due =
        step_may_fire(&members->lookout, &members->setup, t, t - from_t, members->z) & stepped;
    if (__builtin_expect(!REAL(any)(due), 1))
        return;
    StepEnds ends = step_ends(from_t, from, t, members->z);
    for (size_t lane = 0; lane < PACK_LANES; lane++)
        if (due[lane] && places[lane] != NO_MEMBER)
            show_step(members, batch, &ends, lane, places[lane]);
}

/* As fmax does, it passes over NaN. */
INLINE void note_changes(LaneMembers *members, real t)
{
    real y[DIM], values[QUANTITIES];
    state_of(&members->setup, t, members->z, y);
    quantities_of(&members->setup, t, y, values);
    for (int q = 0; q < QUANTITIES; q++) {
        real change = REAL(abs)(values[q] - members->setup.quantities[q]);
        real largest = members->changes[q];
        members->changes[q] = WHERE(largest >= 0, REAL(max)(change, largest), change);
    }
}

OUTLINE void store_member(const LaneMembers *members, real t, size_t lane, const Batch *batch,
                          size_t member, Ending ending)
{
    real y[DIM];
    state_of(&members->setup, t, members->z, y);
    batch->endings[member] = ending;
    for (int i = 0; i < DIM; i++)
        batch->final[member * DIM + i] = y[i][lane];
    for (int i = 0; RECORDINGS && batch->look && i < DIM; i++) {
        batch->extents[2 * member * DIM + i] = members->lookout.low[i][lane];
        batch->extents[(2 * member + 1) * DIM + i] = members->lookout.high[i][lane];
    }
    for (int q = 0; batch->changes && q < QUANTITIES; q++)
        batch->changes[member * QUANTITIES + q] = members->changes[q][lane];
}

/* The CPU looks ahead by less than two evaluations, so one pack of a small system leaves it waiting
 * on its own results. IN_TURNS, the packs of this many members take each part of a step in turn. */
#define TURN_LANES 32

/* NOLINTBEGIN(bugprone-macro-parentheses): `p` and `part` are being declared */
#define EACH_PACK(p, count) for (int p = 0; p < (PACKS > 1 ? (count) : 1); p++)

/* By pairs, so that it is unrolled for as many stages as a single run's loop is. */
#define EACH_PART(part, count)                                 \
    UNROLLED_FOR(int pair = 0; pair < (count); pair += 2)      \
        UNROLLED_FOR(int part = pair; part < pair + 2; part++) \
            if ((part) < (count))
/* NOLINTEND(bugprone-macro-parentheses) */

#if ADAPTIVE
#include "driver/adaptive_lanes.h"
#else
#include "driver/fixed_lanes.h"
#endif

static void run_member(Job *job)
{
    double values[PARAMETERS + DIM], final[DIM];
    for (size_t i = 0; i < PARAMETERS + DIM; i++)
        values[i] = job->values[3 * i];
    Ending ending;
    run_batch(job, &(Batch){.count = 1, .values = values, .final = final, .endings = &ending});
    job->ending = ending;
    for (size_t i = 0; i < (size_t)3 * DIM; i++)
        job->final[i] = i % 3 ? 0 : final[i / 3];
}

__attribute__((visibility("default"))) const Kernel pendulab_kernel = {
    .run_batch = run_batch,
    .batch_size = BATCH_SIZE,
    .run_member = RECORDINGS ? run_member : NULL,
};
