#include "report/html/terms.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "report/html/html.h"

typedef struct {
    const char *scope, *word;
    bool in_prose; /* it means this in a sentence too */
    const char *meaning;
} TermEntry;

#define HEADING HEADING_SCOPE

/* clang-format off */
static const TermEntry all_terms[] = {
    {HEADING, "dt", false, "The length of a step, for a method that keeps it fixed."},
    {HEADING, "tolerance", true, "The error that an adaptive method allows itself in each step. It chooses its steps to suit. The error of the whole run can be far larger."},
    {HEADING, "absolute tolerance", true, "The error allowed in a step for a state that is near zero, where a relative one would be too strict."},
    {HEADING, "max_step", true, "The longest step that an adaptive method may take."},
    {HEADING, "precision", false, "The kind of number: float has about 7 digits, double 16, long-double 19 or more, and quad 34."},
    {HEADING, "summation", false, "Compensated summation carries each step's rounding error into the next, so that less of it adds up."},
    {HEADING, "events", false, "Whether a run locates each event or switch and stops on it, or ignores it until the end of the step."},
    {HEADING, "stabilise", false, "What is done about a run's drift off its constraints."},
    {HEADING, "status", false, "How the run ended. That is no judgement of its accuracy."},
    {HEADING, "members finished", false, "How many of the ensemble's starts ran to the end."},
    {HEADING, "final error", true, "The largest difference of any state from the true motion at the end of the run, in that state's unit."},
    {HEADING, "path error", true, "The largest error of any state at any time, as a share of that state's own range. 0.01 is about what shows in a figure."},
    {HEADING, "trusted until", false, "When the path error first passes 1%. For a run that never strays, it is where the run or the reference ends."},
    {HEADING, "error", false, "A quantity's error is its largest difference from its true value during the run. An ensemble's is that of its worst member."},
    {HEADING, "median error", false, "Half of the ensemble's members have a smaller error."},
    {HEADING, "trend", false, "How a quantity's error develops with time. It says nothing of how large the error is."},
    {HEADING, "largest exponent", true, "The Lyapunov exponent of the run's own steps: nearby motions part as exp(exponent × t). Above zero, it points to chaos."},
    {HEADING, "at least", false, "The lower end of the exponent's 95% interval."},
    {HEADING, "at most", false, "The upper end of the exponent's 95% interval."},
    {HEADING, "motion", false, "What the exponent shows of the run's motion."},
    {HEADING, "evaluations", true, "How often the run worked out the equations of motion. The count is the same on any computer, but leaves out a method's other work."},
    {HEADING, "seconds", false, "The median wall-clock time of the integration alone, without compiling or recording."},
    {HEADING, "warnings", false, "Reasons to take care with this run."},
    {HEADING, "stated order", true, "The order that theory gives the method. At order p, halving the step divides the error by 2 to the power p."},
    {HEADING, "observed order", true, "The measured slope of the final error against the step, on log axes. At order 4, halving the step divides the error by 16."},
    {HEADING, "from dt", false, "The shortest step of the range in which the order was measured."},
    {HEADING, "to dt", false, "The longest step of the range in which the order was measured."},
    {HEADING, "round-off below dt", false, "Below this step, rounding outweighs the method's own error, so a shorter one only costs more."},

    {"", "too small", false, "The error is lost in rounding, or in the reference's own error, so it has no figure."},
    {"", "reference", true, "The true motion: an exact solution, or one worked out to far more digits than any run has."},
    {"", "symplectic", true, "A symplectic method keeps areas in phase space, as the true motion does. At a fixed step its energy error then stays in a band."},
    {"", "stiff", true, "A stiff system has a part that dies away far faster than the motion of interest. It forces explicit methods to tiny steps."},
    {"", "invariant", true, "A quantity that should stay constant on the true motion."},
    {"", "Jacobian", true, "The matrix of the equations' derivatives by the states. Implicit methods solve linear systems with it."},
    {"", "Lyapunov exponent", true, "The rate at which nearby motions part, as exp(exponent × t). Above zero, it points to chaos."},
    {"", "ripple", true, "The swing of a quantity about its smooth course."},
    {"", "frontier", true, "The runs that no cheaper run beats."},

    {"status", "ok", false, "The run reached its end. It may still be far from the truth."},
    {"status", "diverged", true, "The run's numbers grew out of all bounds, and it was stopped."},
    {"status", "failed", false, "The method could not take a step. The notes on the runs say why."},
    {"status", "unsupported", false, "The method does not apply to this system or these options, and was not run."},
    {"status", "timed-out", false, "The run was stopped at the time limit."},

    {"trend", "bounded", true, "The error keeps to a band. The band may be wide, so this does not mean that the error is small."},
    {"trend", "drifting", true, "The error moves one way, so a longer run has more. It may still be far smaller than a bounded one."},
    {"trend", "random-walk", true, "The error wanders, and grows as the square root of time."},
    {"trend", "round-off", true, "The error that comes from rounding every number to the computer's digits, and not from the method."},
    {"trend", "unclear", false, "The run is too short, or its error too small, to show a trend."},

    {"motion", "chaotic", true, "Nearby motions part exponentially, so every run leaves the true motion sooner or later."},
    {"motion", "regular", false, "Nearby motions do not part exponentially."},
    {"motion", "transient", false, "The motion is chaotic at first, and then settles."},
    {"motion", "unstable", false, "Nearby motions part exponentially for another reason than chaos, as from an upright pendulum."},
    {"motion", "unclear", false, "The run does not show whether the motion is chaotic."},
    {"motion", "unmeasured", false, "No exponent could be measured. The notes on the runs say why."},

    {"verdict", "ok", false, "The observed order is at least the stated one."},
    {"verdict", "below stated order", false, "The error falls more slowly than theory says. Look for a kink in the forces, ignored events, stiffness or a mistake in the method."},
    {"verdict", "above stated order", false, "The leading error happens to cancel at the final time. Along the path, the order is lower."},
    {"verdict", "too few steps", false, "An order needs three steps with a known error, which span a factor of 2."},
    {"verdict", "not asymptotic", true, "The slopes between these steps do not settle on the stated order, and confirm no other. Try shorter steps or a shorter duration."},
    {"verdict", "no reference", false, "There is no true final state, and so no error to fit."},

    {"warnings", "strays", true, "At some time a state is off the true motion by over 1% of its range, even if the run ends in the right place."},
    {"warnings", "unstable", true, "The run grows without bound, and the true motion does not."},
    {"warnings", "numerical-damping", true, "The method drains a motion that the true system keeps."},
    {"warnings", "energy-misleads", true, "The energy looks good while the state is wrong."},
    {"warnings", "smoother-than-truth", true, "The run's error hides a ripple that is real."},
    {"warnings", "invariant-not-conserved", true, "Something listed as an invariant changes on the true motion. Look for a slip in the equations."},
    {"warnings", "below-stated-order", true, "The method's error falls more slowly with the step than theory says."},
    {"warnings", "round-off", false, "The step is so short that rounding outweighs the method's own error. A shorter one only costs more."},
    {"warnings", "no-reference", true, "The true motion is not known up to the end of the run, so there is no final error."},
    {"warnings", "below-reference-error", true, "The run is too accurate for the reference to measure."},
    {"warnings", "events-ignored", true, "The run steps across a switch or an event, which spoils the method's order."},
    {"warnings", "events-late", true, "Events act at the end of the step that passed them, and not at their own time."},
    {"warnings", "chatters", true, "The true motion sticks to a switch, and the run is thrown from side to side of it."},
    {"warnings", "miscounts", true, "The run fires an event more or fewer times than the true motion does."},
    {"warnings", "simultaneous-contacts", true, "Two contacts share an impact, so the true motion is one answer among several."},
    {"warnings", "not-symplectic", true, "The method is symplectic only where accelerations do not depend on velocities, and here they do."},
    {"warnings", "wrong-section", true, "In the long run, it visits other states than accurate runs do."},
    {"warnings", "threshold-shifted", true, "Its motion changes kind at another value of the parameter than the true motion does."},
    {"warnings", "false-chaos", true, "The run is chaotic, and accurate runs are not."},
    {"warnings", "hidden-chaos", true, "Accurate runs are chaotic, and this one is not."},
    {"warnings", "below-file-digits", true, "The error is smaller than the file's digits can show."},
    {"warnings", "degrees", false, "An angle seems to be in degrees, where the system has radians."},
    {"warnings", "scaled-column", true, "A column follows the true motion times a constant. Look at its sign and its unit."},
    {"warnings", "shifted-times", true, "The rows follow the true motion, but at other times than they say."},
    {"warnings", "wrong-start", true, "The file does not start where the experiment does."},
};
/* clang-format on */

_Static_assert(COUNT_OF(all_terms) <= MOST_TERMS, "a TermSet has room for each");

static void write_link(Text *page, TermSet *terms, const TermEntry *term, const char *shown)
{
    terms->used[term - all_terms] = true;
    text_printf(page, "<a class=\"term\" href=\"#term-%td\">", term - all_terms);
    html_text(page, shown);
    text_add(page, "</a>");
}

bool terms_link(Text *page, TermSet *terms, const char *scope, const char *word, const char *shown)
{
    for (const TermEntry *term = all_terms; term < all_terms + COUNT_OF(all_terms); term++)
        if (strcmp(term->scope, scope) == 0 && strcmp(term->word, word) == 0) {
            write_link(page, terms, term, shown);
            return true;
        }
    html_text(page, shown);
    return false;
}

/* So that a method called symplectic-euler is not taken for a term. */
static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '-' || c == '_' || !isascii(c);
}

/* The term that `text` starts with. A space in it also stands for the _ of a column's name. */
static const TermEntry *term_at(const char *text)
{
    for (const TermEntry *term = all_terms; term < all_terms + COUNT_OF(all_terms); term++) {
        size_t i = 0;
        while (term->word[i] &&
               (text[i] == term->word[i] || (text[i] == '_' && term->word[i] == ' ') ||
                (i == 0 && text[0] == toupper(term->word[0]))))
            i++;
        if (term->in_prose && !term->word[i] && !is_in_word(text[i]))
            return term;
    }
    return NULL;
}

void terms_sentence(Text *page, TermSet *terms, const char *sentence)
{
    enum { LONGEST_WHOLE = 24 }; /* bytes of a word that a narrow line has room for */
    TermSet linked = {0};
    for (const char *at = sentence; *at;) {
        const TermEntry *term = term_at(at);
        size_t length = term ? strlen(term->word) : 1;
        while (!term && is_in_word(*at) &&
               (is_in_word(at[length]) ||
                (at[length] == '.' && isdigit((unsigned char)at[length + 1]))))
            length++;
        char *word = string_printf("%.*s", (int)length, at);
        if (term && !linked.used[term - all_terms]) {
            linked.used[term - all_terms] = true;
            write_link(page, terms, term, word);
        } else if (length > 1 && length < LONGEST_WHOLE && strchr(word, '-')) {
            html_element(page, "span class=\"whole\"", word);
        } else {
            html_text(page, word);
        }
        free(word);
        at += length;
    }
}

static int by_word(const void *left, const void *right)
{
    const TermEntry *a = *(const TermEntry *const *)left, *b = *(const TermEntry *const *)right;
    int order = strcasecmp(a->word, b->word);
    return order ? order : (a > b) - (a < b);
}

void terms_list(Text *page, const TermSet *terms)
{
    const TermEntry *used[MOST_TERMS];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all_terms); i++)
        if (terms->used[i])
            used[count++] = &all_terms[i];
    qsort(used, count, sizeof *used, by_word);
    text_add(page, "<dl class=\"terms\">\n");
    for (size_t i = 0; i < count; i++) {
        const TermEntry *term = used[i];
        bool twice = (i && strcmp(used[i - 1]->word, term->word) == 0) ||
                     (i + 1 < count && strcmp(used[i + 1]->word, term->word) == 0);
        text_printf(page, "<dt id=\"term-%td\">%s", term - all_terms, term->word);
        if (twice)
            text_printf(page, " (%s)", term->scope);
        text_add(page, "</dt>");
        html_element(page, "dd", term->meaning);
        text_add(page, "\n");
    }
    text_add(page, "</dl>\n");
}
