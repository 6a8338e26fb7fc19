"""The three shipped studies: their 19 hand-written runs, and what their figures show."""


import e2e

STUDIES = ("simple", "damped", "driven")
REST_ENERGY = -1.25 * 9.81 * 1.05


def curve(rows, name):
    return [(float(row["t"]), float(row[name])) for row in rows]


def between(points, start, end):
    return [value for t, value in points if start <= t <= end]


def turning_points(values):
    return sum((b - a) * (c - b) < 0 for a, b, c in zip(values, values[1:], values[2:]))


class ClassicStudies(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.class_folder()
        e2e.pendulab("run", *STUDIES, "--no-timing", "--no-plots", cwd=folder)
        cls.results = folder / "results"
        cls.runs = {
            (study, row["method"], float(row["dt"])): row
            for study in STUDIES
            for row in e2e.summary(cls.results / study)
            if row["dt"]
        }
        cls.records = {
            (study, record["run"]): record
            for study in STUDIES
            for record in e2e.records(cls.results / study)
        }

    def figure(self, study, method, dt, name):
        record = self.records[study, self.runs[study, method, dt]["run"]]
        return record[name]

    def energies(self, study, method, dt):
        run = self.runs[study, method, dt]["run"]
        return curve(e2e.rows(self.results / study / "series" / f"{run}.csv"), "energy")

    def test_the_19_runs_match_an_independent_implementation(self):
        expected = e2e.rows(e2e.SOURCE / "tests/data/classic_figures.csv")
        keys = [(row.pop("system"), row.pop("method"), float(row.pop("dt"))) for row in expected]
        self.assertEqual(sorted(keys), sorted(self.runs))
        for key, row in zip(keys, expected):
            tolerance = 1e-7 if key[0] == "driven" else 1e-9
            self.assertEqual(float(self.runs[key]["steps"]), round(80 / key[2]))
            for name, value in row.items():
                with self.subTest(run=key, column=name):
                    self.assertAlmostEqual(
                        float(self.runs[key][name]), float(value), delta=tolerance
                    )

    def test_between_them_they_run_all_11_gsl_steppers(self):
        methods = {r["method"] for r in self.records.values() if r["method"].startswith("gsl-")}
        self.assertEqual(len(methods), 11)
        self.assertEqual({record["status"] for record in self.records.values()}, {"ok"})

    def test_simple_euler_cromer_swings_within_a_fifth_of_a_joule_and_never_grows(self):
        energies = self.energies("simple", "euler-cromer", 0.01)
        first, last = between(energies, 0, 10), between(energies, 70, 80)
        self.assertTrue(-0.2 < min(first) < -0.15 and 0.15 < max(first) < 0.2)
        self.assertAlmostEqual(max(last), max(first), delta=1e-4)
        self.assertAlmostEqual(min(last), min(first), delta=1e-4)
        self.assertEqual(self.figure("simple", "euler-cromer", 0.01, "energy_trend"), "bounded")

    def test_simple_euler_cromers_band_is_proportional_to_dt(self):
        def band_per_dt(dt):
            run = self.runs["simple", "euler-cromer", dt]
            return (float(run["energy_max"]) - float(run["energy_min"])) / dt

        for dt in (0.005, 0.001, 0.0005):
            self.assertAlmostEqual(band_per_dt(dt) / band_per_dt(0.01), 1, delta=0.001)

    def test_simple_rk4_steadily_loses_under_a_microjoule(self):
        energies = self.energies("simple", "rk4", 0.01)
        levels = [max(between(energies, t, t + 10)) for t in range(0, 80, 10)]
        losses = [a - b for a, b in zip(levels, levels[1:])]
        self.assertGreater(min(losses), 0.7 * max(losses))
        self.assertTrue(-1e-6 < energies[-1][1] < 0)
        drift = self.figure("simple", "rk4", 0.01, "energy_drift")
        self.assertAlmostEqual(drift * 80 / energies[-1][1], 1, delta=0.05)
        self.assertEqual(self.figure("simple", "rk4", 0.01, "energy_trend"), "drifting")

    def test_simple_rk4s_drift_falls_32_fold_per_halving(self):
        coarse, fine = (self.figure("simple", "rk4", dt, "energy_drift") for dt in (0.01, 0.005))
        self.assertAlmostEqual(coarse / fine, 32, delta=1)

    def test_simple_rk4_at_the_finest_step_has_as_much_round_off_as_truncation(self):
        self.assertLess(self.figure("simple", "rk4", 0.0005, "energy_error"), 5e-12)
        text = """
            [experiment]
            system = simple
            duration = 80
            [sweep exact]
            methods = rk4
            dt = 0.0005
            precision = long-double
            """
        (truncation,) = e2e.summary(self.run_experiment(text))
        rounded = self.figure("simple", "rk4", 0.0005, "energy_final")
        rounded -= self.figure("simple", "rk4", 0.0005, "energy_initial")
        round_off = abs(rounded - float(truncation["energy_final"]))
        self.assertTrue(0.1 < round_off / float(truncation["energy_error"]) < 10, round_off)

    def test_damped_energy_falls_towards_rest(self):
        for study, method, dt in self.runs:
            if study == "damped":
                energies = self.energies(study, method, dt)
                above = [max(between(energies, t, t + 5)) - REST_ENERGY for t in range(0, 80, 5)]
                self.assertEqual(above, sorted(above, reverse=True))
                self.assertTrue(0 < above[-1] < 0.06 * above[0])

    def test_damped_ripples_and_true_energy_errors(self):
        for method, dt, ripple, error in (
            ("euler-cromer", 0.01, 0.042, 0.170),
            ("euler-cromer", 0.005, 0.006, 0.085),
            ("euler-cromer", 0.001, 0.039, 0.017),
            ("rk4", 0.001, 0.048, 2e-11),
        ):
            with self.subTest(method=method, dt=dt):
                run = ("damped", method, dt)
                self.assertAlmostEqual(self.figure(*run, "ripple"), ripple, delta=0.0005)
                self.assertAlmostEqual(self.figure(*run, "true_ripple"), 0.048, delta=0.0005)
                self.assertAlmostEqual(
                    self.figure(*run, "energy_error"), error, delta=min(0.0005, error / 2)
                )

    def test_damped_rk4s_ripple_is_the_same_at_every_step(self):
        ripples = [self.figure("damped", "rk4", dt, "ripple") for dt in (0.01, 0.005, 0.001)]
        self.assertLess(max(ripples) / min(ripples), 1.001)

    def test_driven_energy_has_slow_beats_with_a_fast_ripple_on_them(self):
        energies = self.energies("driven", "rk4", 0.001)
        crests = [max(between(energies, t, t + 1)) for t in range(80)]
        self.assertGreaterEqual(turning_points(crests), 6)
        self.assertGreater(max(crests) - min(crests), 1)
        self.assertGreater(
            turning_points([energy for _, energy in energies]), 5 * turning_points(crests)
        )

    def test_driven_euler_cromer_gets_mildly_smoother(self):
        coarse, middle, fine = (
            self.figure("driven", "euler-cromer", dt, "ripple") for dt in (0.01, 0.005, 0.001)
        )
        self.assertTrue(coarse > middle > fine > coarse / 2, (coarse, middle, fine))

    def test_driven_rk4s_two_curves_look_alike(self):
        coarse, fine = (self.runs["driven", "rk4", dt] for dt in (0.01, 0.001))
        apart = float(coarse["energy_error"]) + float(fine["energy_error"])
        self.assertLess(apart, 0.002 * (float(fine["energy_max"]) - float(fine["energy_min"])))


if __name__ == "__main__":
    e2e.main()
