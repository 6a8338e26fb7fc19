"""What a report says first, and what else it must have that needs no browser."""

import html
import re
import shutil

import e2e

OSCILLATOR = """
    [experiment]
    duration = {duration}
    {experiment}
    [parameters]
    w = 1
    [equations]
    x'' = -w^2*x
    energy = (x'^2 + w^2*x^2)/2
    [initial]
    x = 1
    x' = 0
"""


def plain(markup):
    return " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())


def leaders(page):
    """Each question's first word or two, with its run and what is said of it."""
    items = re.findall('<span class="question">(.*?)</span> <strong>(.*?)</strong>(.*?)</li>', page)
    return {question.split()[0]: (plain(run), plain(said)) for question, run, said in items}


class Answer(e2e.TestCase):
    def report(self, sweeps, duration=20, experiment="", system=OSCILLATOR, status=0):
        self.write("study.ini", system.format(duration=duration, experiment=experiment) + sweeps)
        self.pendulab("run", "study.ini", "--no-timing", status=status)
        return (self.folder / "results/study/report.html").read_text("utf-8")

    def test_a_small_drift_beats_a_wide_band_and_a_run_that_strays_is_not_the_cheapest(self):
        # Verlet's phase is off by t h²/24, which is 1% of x's range of 2 at h = 0.155.
        found = leaders(self.report("[sweep]\nmethods = verlet, rk4\ndt = 0.2, 0.1, 0.05"))
        self.assertEqual([found[key][0] for key in ("Most", "Cheapest", "Best")],
                         ["rk4, dt = 0.05", "verlet, dt = 0.1", "rk4, dt = 0.05"])
        # RK4 loses h⁶/72 of the energy in each step, and Verlet's swings by h²/4 of it.
        self.assertIn(f"largest error is {0.5 * 400 * 0.05**6 / 72:.1e}".replace("e-0", "e-"), found["Best"][1])
        self.assertIn(f"and drifting. Next is verlet: {0.5 * 0.05**2 / 4:.2g}", found["Best"][1])

    def test_methods_that_take_the_same_steps_tie(self):
        found = leaders(self.report("[sweep]\nmethods = heun, midpoint\ndt = 0.01"))
        self.assertRegex(found["Most"][1], "About as good: (heun|midpoint)")
        self.assertRegex(found["Cheapest"][1], "It ties with (heun|midpoint)")

    def test_where_every_run_is_lost_none_is_called_accurate_or_cheap(self):
        page = self.report("[sweep]\nmethods = verlet, gauss2\ndt = 0.1", duration=2000)
        found = leaders(page)
        self.assertEqual(found["Most"][0], "verlet, dt = 0.1")  # its phase error is half the other's
        self.assertIn("Even this run strays", found["Most"][1])
        self.assertEqual(found["Cheapest"], ("None", "Every run that finished strays."))
        self.assertEqual(found["Best"][0], "gauss2, dt = 0.1")  # it keeps quadratic invariants
        self.assertIn("Yet the run strays", found["Best"][1])

    def test_without_a_reference_no_accuracy_is_claimed(self):
        page = self.report("[sweep]\nmethods = verlet, rk4\ndt = 0.1", experiment="reference = none")
        self.assertEqual(leaders(page)["Most"][0], "Not known")
        self.assertIn("Cheapest, at any accuracy", page)

    def test_cases_do_not_compete_and_the_others_are_counted(self):
        # At w dt = 2.5 Verlet diverges and RK4 strays, so nothing there is cheap enough to count.
        page = self.report("[sweep]\nmethods = verlet, rk4\ndt = 0.1\nw = 1, 0.5, 2, 25")
        self.assertIn("For w = 1, one of 4 cases", page)
        found = leaders(page)
        self.assertEqual(found["Cheapest"][0], "verlet, dt = 0.1")
        self.assertIn("In 2 of 3 cases, verlet leads or ties", found["Cheapest"][1])  # it strays at w = 2

    def test_a_case_at_rest_does_not_stand_for_the_study(self):
        page = self.report("[sweep]\nmethods = euler, rk4\ndt = 0.1\nx = 0, 1, 2")
        self.assertIn("For x(0) = 1, one of 3 cases", page)
        self.assertEqual({run for run, _ in leaders(page).values()}, {"rk4, dt = 0.1"})

    def test_stepping_over_a_singularity_wins_nothing(self):
        system = "[experiment]\nduration = 2\n[equations]\nx' = x^2\n[initial]\nx = 1\n"  # 1/(1 - t)
        found = leaders(self.report("[sweep]\nmethods = rk4\ndt = 0.5, 0.01", system=system))
        self.assertEqual([run for run, _ in found.values()], ["Not ranked"])
        self.assertIn("only to t = 1,", found["Most"][1])

    def test_a_finer_precision_leads_though_both_path_errors_are_too_small_to_measure(self):
        found = leaders(self.report("[sweep]\nmethods = yoshida8\ndt = 0.005\nprecision = double, quad", duration=1))
        self.assertEqual(found["Most"][0], "yoshida8, dt = 0.005, quad")

    def test_of_runs_that_keep_the_energy_exactly_the_cheapest_is_named(self):
        found = leaders(self.report("[sweep]\nmethods = rk4-projected\ndt = 0.01, 0.1, 0.05", duration=2))
        self.assertEqual(found["Best"][0], "rk4-projected, dt = 0.1")

    def test_the_methods_that_are_not_compared_are_named(self):
        page = self.report("[sweep]\nmethods = euler\ndt = 0.1\n[ensemble e]\nmethods = verlet, rk4\ndt = 0.1\nx = 1, 2")
        self.assertIn("That leaves out euler.", page)
        self.assertEqual(leaders(page)["Best"][0], "rk4, dt = 0.1")

    def test_runs_that_an_event_stops_are_not_said_to_reach_the_end(self):
        page = self.report("[event down]\nwhen = x\nstop = yes\n[sweep]\nmethods = rk4\ndt = 0.1")
        self.assertIn("to t = 20 or until stopped by an event.", page)
        self.assertNotIn("Most accurate", page)  # one run has no rival

    def test_a_failed_expectation_comes_before_the_answer(self):
        page = self.report("[sweep]\nmethods = verlet\ndt = 0.1\n[expect]\nmax_error = 1e-9", status=3)
        self.assertLess(page.index("<strong>Failed."), page.index('<ul class="leaders">'))

    def test_a_system_without_an_energy_names_its_first_invariant(self):
        system = OSCILLATOR.replace("energy = (x'^2 + w^2*x^2)/2", "[invariants]\n    radius = hypot(x, x')")
        self.assertIn("Best at keeping radius", self.report("[sweep]\nmethods = rk4\ndt = 0.1, 0.2", system=system))

    def test_every_warning_code_has_an_explanation(self):
        sources = "".join(path.read_text("utf-8") for path in e2e.SOURCE.glob("src/**/*.[ch]"))
        codes = set(re.findall(r'#define CODE_\w+ "(.*)"', sources))
        self.assertGreater(len(codes), 15)
        self.assertEqual(codes - set(re.findall(r'\{"warnings", "(.*?)"', sources)), set())

    def test_the_index_links_each_report_but_never_replaces_a_users_page(self):
        title = '<b>"quoted"</b> & more'
        self.report("[sweep]\nmethods = rk4\ndt = 0.1", experiment=f"title = {title}")
        root = self.folder / "results"
        shutil.move(root / "study", root / "a #b")
        self.pendulab("plot", root / "a #b")
        index = (root / "index.html").read_text("utf-8")
        self.assertIn(f'<a href="a%20%23b/report.html">a #b</a></dt><dd>{html.escape(title)}', index)
        (root / "index.html").write_text("mine", encoding="utf-8")
        self.pendulab("plot", root / "a #b")
        self.assertEqual((root / "index.html").read_text("utf-8"), "mine")
        self.assertIn("../index.html", (root / "a #b/report.html").read_text("utf-8"))
        (root / "index.html").unlink()
        self.pendulab("plot", root / "a #b")
        self.assertNotIn("../index.html", (root / "a #b/report.html").read_text("utf-8"))


if __name__ == "__main__":
    e2e.main()
