"""[expect] sections, exit status 3, and --json."""

import json
import math

import e2e

STUDY = """
[experiment]
duration = 60
[equations]
x' = v
v' = -x
energy = (x^2 + v^2)/2
[observables]
size = x^2 + v^2
[initial]
x = 1
v = 0
[sweep fixed]
methods = rk4, verlet
dt = 0.1, 0.05, 0.025
"""
COARSE = "fixed_rk4_dt0.1"


def findings(folder):
    return json.loads((folder / "findings.json").read_text())["findings"]


def unmet(folder):
    return [each for each in findings(folder) if each["code"] == "expectation-failed"]


class Case(e2e.TestCase):
    def expect(self, lines, *arguments, status, study=STUDY):
        self.write("study.ini", f"{study}[expect gate]\n{lines}\n")
        self.results = self.folder / "results/study"
        return self.pendulab("run", "study.ini", "--no-timing", "--no-plots", "--resume", "-q",
                             *arguments, status=status)


class Rules(Case):
    def test_lines_that_theory_meets(self):
        # RK4's phase lags by T dt^4/120 = 5e-5, and Verlet's energy swings by dt^2/8.
        for lines in (
            "methods = RK4\nmax_error = 6e-5\norder = 4\nwarnings = none\nstatus = ok",
            "methods = velocity-verlet\norder = 2\nenergy_trend = bounded\nmax_energy_error = 0.1^2/7",
            "sweep = fixed\nmin_observed_order = 1.9\nmin_steps = 600\nmax_size_error = 0.003",
            "methods = rk4\nenergy_trend = drifting\nmax_energy_drift = 0\nmax_final_x = -0.95",
        ):
            with self.subTest(lines):
                self.assertEqual(self.expect(lines, status=0).stderr, "")
                self.assertEqual(findings(self.results)[0]["code"], "expectations-met")

    def test_lines_that_fail_and_why(self):
        for lines, words in {
            "order = 4": "fixed_verlet_dt0.1, with its other steps, has observed_order 2",
            "order = 2": "fixed_rk4_dt0.1, with its other steps, has observed_order",
            "energy_trend = bounded": f"{COARSE} has energy_trend drifting",
            "warnings = none": "fixed_verlet_dt0.1 is warned of as strays",
            "warnings = strays": f"{COARSE} has no warning",
            "status = diverged": f"{COARSE} has status ok",
            "max_evaluations = 9599": "fixed_rk4_dt0.025 has evaluations 9600",
            "max_energy_drift = 1e-8": f"{COARSE} has energy_drift -6.9",  # dt^5/144
            "max_seconds = 100": "it was not timed",
            "methods = rk4, heun\nstatus = ok": "chooses no run of heun",
        }.items():
            with self.subTest(lines):
                self.assertIn(words, self.expect(lines, status=3).stderr)

    def test_a_failure_has_its_run_value_and_bound_everywhere(self):
        self.write("study.ini", STUDY + "[expect gate]\nmethods = rk4\nmax_error = 1e-5\n")
        done = self.pendulab("run", "study.ini", "--no-timing", "-q", status=3)
        folder = self.folder / "results/study"
        (finding,) = unmet(folder)
        self.assertEqual(finding["runs"], [COARSE])
        self.assertEqual(finding["numbers"]["bound"], 1e-5)
        self.assertAlmostEqual(finding["numbers"]["error"] / (5e-5 * abs(math.cos(60))), 1, delta=0.05)
        self.assertRegex(finding["sentence"], rf"max_error = 1e-5 .* {COARSE} has error 4\.\d+e-5")
        self.assertIn(finding["sentence"], done.stderr)
        self.assertRegex((folder / "report.html").read_text(), f"Failed.*{COARSE}")

    def test_what_is_not_known_fails(self):
        done = self.expect("max_error = 1e300", "--set", "experiment.reference=none", status=3)
        self.assertIn("there is no reference", done.stderr)

    def test_a_run_that_stops_fails_unless_that_is_expected(self):
        study = STUDY.replace("v' = -x", "v' = x^3").replace("energy = (x^2 + v^2)/2\n", "")
        self.assertIn("diverged", self.expect("max_evaluations = 1e9", study=study, status=3).stderr)
        self.expect("max_evaluations = 1e9\nstatus = diverged", study=study, status=0)

    def test_an_ensemble_fails_with_any_member(self):
        study = ("[experiment]\nduration = 3\n[equations]\nx' = x^2\n[initial]\nx = 0\n"
                 "[ensemble]\nmethods = rk4\ndt = 0.01\nx = -1, 1\n")
        self.assertIn("only 1 of its 2", self.expect("status = ok", study=study, status=3).stderr)
        self.expect("status = ok\nmin_members_ok = 1", study=study, status=0)

    def test_an_error_within_the_uncertainty_is_only_a_bound(self):
        study = STUDY.replace("rk4, verlet", "gauss4").replace("v' = -x", "v' = -x - v/10")
        study = study.replace("0.1, 0.05, 0.025", "0.1").replace("x = 1", "x = 0")
        study = study.replace("size = x^2 + v^2", "size = 1 + x")
        self.expect("max_size_error = 1e-12", study=study, status=0)
        self.assertIn("at most", self.expect("max_size_error = 1e-30", study=study, status=3).stderr)

    def test_bad_lines_are_refused_before_any_work(self):
        for lines, words in {
            "max_eror = 1": "did you mean 'max_error'?",
            "max_size_eror = 1": "did you mean 'max_size_error'?",
            "error = 1": "did you mean 'max_error'?",
            "max_status = 1": "unknown column",
            "max_error = small": "small",
            "energy_trend = bonded": "did you mean 'bounded'?",
            "status = fine": "choose from ok, diverged",
            "methods = rk44\norder = 4": "did you mean 'rk4'?",
            "sweep = fixd\norder = 4": "did you mean 'fixed'?",
            "methods = rk4": "expects nothing",
        }.items():
            with self.subTest(lines):
                done = self.expect(lines, status=2)
                self.assertRegex(done.stderr, r"^study.ini:1[56]: ")
                self.assertIn(words, done.stderr)
                self.assertFalse(self.results.exists())


class WithTheRest(Case):
    def test_editing_an_expectation_keeps_the_runs(self):
        self.expect("max_error = 1", status=0)
        series = self.results / "series" / f"{COARSE}.csv"
        written = series.stat().st_mtime_ns
        self.expect("max_error = 1", "--set", "gate.max_error=1e-9", status=3)
        self.assertEqual(series.stat().st_mtime_ns, written)

    def test_shards_are_judged_when_merged(self):
        lines = "max_error = 1e-5\norder = 4"
        self.expect(lines, status=3)
        for part in (1, 2):
            done = self.expect(lines, "--shard", f"{part}/2", "-o", part, status=0)
            self.assertIn("cannot judge", done.stderr)
        merge = ("merge", "1/study", "2/study", "-o", "merged", "--no-plots")
        self.pendulab(*merge, status=3)
        self.assertEqual(unmet(self.folder / "merged/study"), unmet(self.results))
        self.expect("max_error = 1", "--shard", "2/2", "-o", 2, status=0)
        self.assertIn("[expect] sections differ", self.pendulab(*merge, status=2).stderr)


class OtherPrograms(e2e.TestCase):
    def check(self, lines, status):
        """Of a program that takes Euler-Cromer steps."""
        self.write("study.ini", STUDY.replace("60", "2") + f"[expect]\n{lines}\n")
        for count in (100, 200, 400):
            x, v, rows = 1.0, 0.0, ["t,x,v"]
            for n in range(count + 1):
                rows.append(f"{2 * n / count!r},{x!r},{v!r}")
                v -= 2 / count * x
                x += 2 / count * v
            self.write(f"{count}.csv", "\n".join(rows))
        done = self.pendulab("check", "study.ini", "100.csv", "200.csv", "400.csv", "--no-plots",
                             "--json", status=status)
        self.assertEqual(json.loads(done.stdout)["exit_status"], status)
        return done.stderr

    def test_files_are_held_to_the_same_lines(self):
        self.check("methods = euler-cromer\nsweep = fixed\norder = 1\nmax_error = 0.02", 0)
        self.assertIn("has observed_order 1", self.check("order = 4", 3))
        self.assertIn("100 has error", self.check("max_error = 0.006", 3))
        self.assertIn("chooses no run of rk4", self.check("methods = rk4\nmax_error = 1", 3))


class Json(Case):
    def test_run_gives_one_document_whatever_happens(self):
        for lines, status, outcome in (("max_error = 1", 0, "met"), ("max_error = 0", 3, "failed")):
            answer = json.loads(self.expect(lines, "--json", status=status).stdout)
            (study,) = answer["experiments"]
            self.assertEqual((answer["exit_status"], study["expectations"]), (status, outcome))
            self.assertEqual(study["runs"], e2e.records(self.results))
        plan = json.loads(self.expect("order = 4", "--json", "--dry-run", status=0).stdout)
        self.assertEqual(plan["experiments"][0]["runs"][0]["steps"], 600)

    def test_errors_are_documents_too(self):
        for words in ("run absent\udcff.ini", "run --zzz", "audit absent", "compare a", "compare a b",
                      "check simple"):
            done = self.pendulab(*words.split(), "--json", status=2)
            self.assertEqual(json.loads(done.stdout)["exit_status"], 2)
            self.assertTrue(json.loads(done.stdout)["message"])

    def test_what_a_stepper_prints_stays_out_of_the_document(self):
        self.write("loud.c", """
            #include <stdio.h>
            #include "pendulab_stepper.h"
            void step(real t, real h, real y[DIM]) {
                real k[DIM];
                if (t == 0) puts("hello"), fflush(stdout);
                rhs(t, y, k);
                for (int i = 0; i < DIM; i++) y[i] += h * k[i];
            }""")
        done = self.pendulab("audit", "simple", "--stepper", "loud.c", "--methods", "loud", "--json")
        (row,) = json.loads(done.stdout)["methods"]
        self.assertAlmostEqual(row["observed_order"], 1, delta=0.1)
        self.assertEqual(row["symplectic"]["answer"], "no")


if __name__ == "__main__":
    e2e.main()
