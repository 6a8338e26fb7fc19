/* The run record: all that is known of one run. Summaries and verdicts derive from records alone.
 */
#ifndef RESULTS_RECORD_H
#define RESULTS_RECORD_H

#include <stdbool.h>
#include <stddef.h>

#include "base/run_status.h"
#include "base/timeline.h"
#include "kernel/abi.h"
#include "model/system.h"
#include "results/exponents.h"

/* What one run does to one quantity Q. Each member is the column NAME_member, such as energy_min,
 * where docs/results.md lists it. */
typedef struct {
    bool conserved; /* by the true motion */
    double initial, final, min, max;
    double error, drift; /* the largest |Q - Q_true|, and the slope of Q - Q_true */
    double floor;        /* the uncertainty of Q_true; a smaller error is not known */
    double scale;        /* how much of Q the motion moves about: Q(0) may be 0 */
    double true_change;  /* the largest |Q_true - Q(0)|, unless it is conserved */
    char *trend;
    /* The trend's evidence: how far the error swings either side of its course, and how fast that
     * course moves once the swings are taken out. Each has the half-width of a 95% interval. */
    double band, band_uncertainty, steady_drift, steady_drift_uncertainty;
    double ripple, true_ripple; /* rms of Q about a smooth fit, in the run and in the reference */
    double error_p05, error_p50, error_p95; /* quantiles over an ensemble's members */
} QuantityRecord;

enum { TREND_COUNT = 5 };
extern const char *const trend_names[TREND_COUNT];

/* Of a true motion, and of the eigenvalues of the Jacobian along it. */
typedef struct {
    double motion_time;  /* the mean time for which every state keeps close to a straight line */
    double decay_rate;   /* of the fastest mode, on average over the time */
    double fastest_rate; /* the largest size of an eigenvalue that decays */
} TimeScales;

/* The firings of one of the user's events in one run. Each member is the column
 * NAME_member, where docs/results.md lists it. */
typedef struct {
    double count;
    double period; /* the mean interval */
    double cycle;  /* after how many firings the state repeats */
    double last;   /* the time of the last firing */
    double period_error, true_count;
    bool miscounted; /* by more than a firing at the very end */
    /* The states at its firings, held against those of accurate runs: see docs/sections.md. */
    double section_distance, section_scatter, section_points, true_section_points;
    bool attracts;        /* the system can have attractors */
    bool other_attractor; /* the run is on a true one, which is not that of the accurate runs */
    double true_cycle;    /* that both accurate runs have; infinite if neither has one */
} EventRecord;

/* A number that does not apply is NaN, and such a string is "".
 * Most fields are columns of summary.csv, which docs/results.md defines. Owns what it points to. */
typedef struct {
    double index; /* the run's place in the plan */
    char *run, *sweep, *method, *precision, *summation, *events;
    char *stabilise; /* "" for a system without constraints */
    char *case_name; /* shared by the runs that have the same parameters and start */
    double dt, tolerance, abs_tolerance, max_step;
    char *step_formula; /* of dt or max_step, if that follows the parameters */
    /* As the user gave them, so a duration may be negative. The other times here are elapsed ones,
     * which files and sentences give in the user's own time. */
    double start, duration;
    double *values; /* the parameters, then the initial state; NaN on an ensemble's axes */

    RunStatus status;
    char *note;
    bool lost_symplecticity; /* its method is called symplectic, but is not so on this system */
    double t_reached;
    Counts counts;
    double *final; /* by state */

    /* Filled by the timing pass. */
    double seconds, seconds_low, seconds_high, timings;
    char *cpu; /* times from different CPUs are not ranked against each other */

    QuantityRecord *quantities; /* the energy first, whether or not the system has one */
    size_t quantity_count;
    EventRecord *firings; /* by the user's events */
    size_t event_count;
    Exponent *exponents; /* the largest first; none unless its sweep asks for them */
    size_t exponent_count;
    ChaosRecord chaos;

    char *reference, *reference_note;
    char *reference_end;       /* why it ends: a word from docs/results.md */
    double reference_reach;    /* the time up to which there is a true solution */
    double reference_end_time; /* of the singularity, chatter or pile-up that ends it */
    double parting_rate;       /* at which nearby true motions part exponentially, if they do */
    TimeScales scales;
    char *shared_impact; /* the first contacts that take one together, as "a and b" */
    double shared_impact_time;
    double error, reference_error;
    double stop_time_error; /* where an event stops the run or the true motion */
    double sticks_at;       /* when the true motion first sticks to a switch, if it does */
    double true_jumps;      /* the true motion's firings that set or stop */
    double events_overrun;  /* of those, the ones that a run which ignores them stepped past */
    double state_range;     /* the largest range of a state in the reference */

    /* Over the whole path, as far as the reference reaches. States are given by name. */
    double path_error, path_floor; /* shares of a state's range; the floor is the uncertainty */
    char *path_state;              /* whose error that is */
    double path_range;             /* of that state, on the true motion */
    double trusted_until;
    double growth;      /* if it grows without bound: its last amplitude over the true one */
    double motion_kept; /* if it is damped numerically: its last amplitude over the true one */
    char *growing_state, *damped_state;
    /* From further runs, for the coarsest of some that differ only in dt: the largest step found at
     * and below which they are not unstable, are not damped, and do not stray. */
    double stable_dt, undamped_dt, trusted_dt;
    /* The same for the tightest of some adaptive runs, if it strays: a max_step that ends that. */
    double trusted_max_step;

    /* An ensemble's: its size, and how many members ended ok. Where some did not, the note goes on
     * from `shared_note` to say so, with the reason for the first of them. */
    double members, members_ok;
    char *shared_note, *first_fault;

    /* For rows that another program wrote. */
    char *file;
    char *file_methods; /* that it is said or found to use, each ended by a newline */
    double file_order;  /* that the files show together */
    char *step_name;    /* what `dt` is, where the rows do not show the program's own step */
    /* What the rounding of the file's numbers leaves open in `error`, and in `path_error`. */
    double resolution, path_resolution;

    char *warnings; /* set by judging, from all the records together */
} Record;

/* Every number NaN and every string "". */
void record_init(Record *record, size_t value_count, size_t dim, size_t quantity_count);
/* Gives a record that has none the empty firings of `count` events. */
void record_add_events(Record *record, size_t count);
/* The same for exponents. */
void record_add_exponents(Record *record, size_t count);
/* `to` is uninitialised. */
void record_copy(Record *to, const Record *from, size_t value_count, size_t dim);
void record_free(Record *record);
/* Replaces one of a record's strings with a copy of `text`. */
void record_set(char **field, const char *text);

/* Its dt, or its max_step; infinite if it has neither. */
double record_longest_step(const Record *record);
/* What to call its dt. */
const char *record_step_name(const Record *record);
Timeline record_timeline(const Record *record);
/* The user's own t at an elapsed time of this run, with timeline_text's digits. */
NumberText record_time(const Record *record, double elapsed, int digits);

/* Adds a clause to the end of the record's note, or puts one, unless it is "", at its start. */
void record_add_note(Record *record, const char *format, ...) PRINTF_LIKE(2, 3);
void record_lead_note(Record *record, const char *clause);

/* How uncertain `error` and `path_error` are: by the reference's own error, or a file's digits. */
double record_error_floor(const Record *record);
double record_path_floor(const Record *record);
/* An error must be this many times its uncertainty to count as known. */
#define KNOWN_MARGIN 10.0
/* Whether the error stands clear of that, and so may be plotted, fitted or ranked. */
bool record_error_known(const Record *record);
bool record_path_error_known(const Record *record);
bool record_quantity_error_known(const Record *record, size_t quantity);

/* A run is trusted until its path_error passes this. */
#define TRUSTED_SHARE 0.01

/* Whether something is done about its drift off the constraints. */
bool record_is_stabilised(const Record *record);
/* Whether an event ended it before its duration. */
bool record_is_stopped(const Record *record);
bool record_strays(const Record *record);
/* Whether a reference shows that it never does. */
bool record_follows_truth(const Record *record);
/* Whether it steps across a switch that the true motion sticks to. */
bool record_chatters(const Record *record);
/* Whether it acts late on an event or chatters, as a run that ignores them does. */
bool record_overruns_events(const Record *record);
/* Whether the run lacks much of a ripple that the true quantity has. */
bool record_smoother_than_truth(const Record *record, size_t quantity);

#endif
