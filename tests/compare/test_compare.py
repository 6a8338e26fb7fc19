"""compare passes a rerun and round-off, and finds each planted regression."""

import json

import e2e

RELEASED = e2e.SOURCE / "tests/data/format-1"
STUDY = """
[experiment]
duration = 60
[equations]
x' = v
v' = -k*x
energy = (k*x^2 + v^2)/2
[parameters]
k = 1
[initial]
x = 1
v = 0
[sweep fixed]
methods = rk4
dt = 0.04, 0.02, 0.01
"""
LEAPFROG = """
#include <math.h>
#include "pendulab_stepper.h"
void step(real t, real h, real y[DIM]) {
    real k[DIM];
    y[0] += h * DRIFT * y[1];
    rhs(t, y, k);
    y[1] += h * k[1];
    y[0] += h * (1 - DRIFT) * y[1];
    EXTRA;
}
"""


class Compare(e2e.TestCase):
    def study(self, root, *arguments, text=STUDY, **options):
        self.write("study.ini", text)
        self.pendulab("run", "study.ini", "--no-plots", "--no-timing", "-o", root, *arguments,
                      **options)
        return f"{root}/study"

    def leapfrog(self, root, drift="0.5", extra="", **options):
        self.write("mine.c", LEAPFROG.replace("DRIFT", drift).replace("EXTRA", extra))
        return self.study(root, "--stepper", "mine.c", "--set", "fixed.methods=mine", **options)

    def compare(self, *arguments, status):
        return json.loads(self.pendulab("compare", *arguments, "--json", status=status).stdout)

    def regressions(self, *arguments):
        return {each["what"] for each in self.compare(*arguments, status=3)["regressions"]}

    def test_planted_regressions(self):
        old = self.leapfrog("old")
        self.assertIn("No regressions", self.pendulab("compare", old, self.leapfrog("again")).stdout)
        skewed = self.leapfrog("skewed", drift="0")
        self.assertLessEqual({"error", "path_error", "energy_error", "observed_order", "warnings"},
                             self.regressions(old, skewed))
        self.assertEqual(self.compare(skewed, old, status=0)["regressions"], [])
        self.assertIn("energy_trend", self.regressions(old, self.leapfrog("leaks", extra="y[1] *= 1 - h*h*h")))
        self.assertIn("status", self.regressions(old, self.leapfrog("nan", extra="if (t > 9) y[0] = NAN")))
        wasteful = self.leapfrog("wasteful", extra="rhs(t, y, k)")
        self.assertEqual(self.regressions(old, wasteful), {"evaluations"})
        self.compare(old, wasteful, "--evaluations-factor", "2.5", status=0)
        done = self.pendulab("compare", old, wasteful, "-q", status=3)
        self.assertIn("fixed_mine_dt0.04: evaluations rose from 1500 to 3000", done.stderr)

    def test_other_round_off_passes(self):
        """The same system, typed so that it rounds otherwise, at steps where that is all the error."""
        fine = STUDY.replace("rk4", "rk4, dop853, gauss8") + "tolerance = 1e-13, 1e-8\n"
        lorenz = ("[experiment]\nduration = 45\n[equations]\nx' = 10*(y - x)\ny' = x*(28 - z) - y\n"
                  "z' = x*y - 8/3*z\n[initial]\nx = 1\ny = 1\nz = 1\n[sweep]\nmethods = dop853\n"
                  "dt = 0.02, 0.005, 0.001\ntolerance = 1e-6, 1e-14\n")
        for text, typed, retyped in ((fine, "-k*x", "-k*(x + v/3) + k*v*sin(pi/6)*2/3"),
                                     (lorenz, "x*(28 - z) - y", "28*x - y - x*z")):
            old, new = self.study("old", text=text), self.study("new", text=text.replace(typed, retyped))
            self.assertNotEqual(*(e2e.untimed(self.folder / each) for each in (old, new)))
            for pair in ((old, new), (new, old)):
                self.assertTrue(self.compare(*pair, status=0)["same_problem"])

    def test_missing_runs_fail_and_added_or_renamed_ones_do_not(self):
        old, fewer = self.study("old"), self.study("fewer", "--set", "fixed.dt=0.04, 0.02")
        missing = self.compare(old, fewer, status=3)["regressions"]
        self.assertEqual([each["run"] for each in missing], ["fixed_rk4_dt0.01"])
        self.compare(fewer, old, status=0)
        self.compare(old, self.study("renamed", text=STUDY.replace("fixed", "other")), status=0)

    def test_different_problems_are_named(self):
        old = self.study("old")
        for setting, words in {
            "parameters.k=2": "k was 1, and is 2",
            "initial.x=0.5": "x was 1, and is 0.5",
            "experiment.duration=30": "the duration was 60",
            "equations.v'=-k*x - v/1000": "the equations differ",
        }.items():
            answer = self.compare(old, self.study("new", "--set", setting), status=3)
            self.assertFalse(answer["same_problem"])
            self.assertIn(words, answer["regressions"][0]["sentence"])

    def test_a_released_folder_is_a_baseline(self):
        new = self.study("new", text=e2e.manifest(RELEASED)["experiment"])
        for pair in ((RELEASED, new), (new, RELEASED)):
            answer = self.compare(*pair, status=0)
            self.assertEqual((answer["runs_compared"], answer["same_problem"]), (6, True))

    def test_a_shard_is_not_the_whole(self):
        done = self.pendulab("compare", self.study("old"), self.study("part", "--shard", "1/2"), status=2)
        self.assertIn("only shard 1/2", done.stderr)


if __name__ == "__main__":
    e2e.main()
