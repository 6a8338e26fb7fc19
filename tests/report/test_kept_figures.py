"""The user's figures through resumes, shards, `check` and `plot --figures`."""

import math
import shutil

import e2e
from drawn import ONE_RUN, FigureTest, points


class Keeping(FigureTest):
    SHORT = "[experiment]\nduration = 2\n[equations]\nx' = -x\n[initial]\nx = 1\n" + ONE_RUN

    def assertMultiple(self, folder, name, factor):
        self.assertOnCurve(points(folder, name), lambda t: factor * math.exp(-t), 1e-2 * factor, 5)

    def test_an_edited_figure_is_redrawn_from_the_kept_runs(self):
        text = self.SHORT + "[figure mine]\ny = x\n"
        folder = self.draw(text, "--format", "png")
        before, picture = e2e.manifest(folder), (folder / "plots/mine.png").read_bytes()
        self.draw(text, "--resume", "--set", "mine.y=2*x")
        self.assertEqual(e2e.manifest(folder)["fingerprint"], before["fingerprint"])
        self.assertIn("[figure mine]\ny = 2*x\n", e2e.manifest(folder)["experiment"])
        self.assertMultiple(folder, "mine", 2)
        self.assertNotEqual((folder / "plots/mine.png").read_bytes(), picture)
        self.draw(self.SHORT, "--resume")
        self.assertEqual(list(folder.glob("plots/mine.*")), [])

    def test_added_figures_stay_until_they_are_replaced(self):
        folder = self.draw(self.SHORT + "[figure mine]\ny = x\n")
        self.write("a.ini", "[figure mine]\ny = 2*x\n[figure old]\ny = x\n")
        self.pendulab("plot", folder, "--figures", "a.ini")
        self.write("a.ini", "[figure mine]\ny = 2*x\n[figure new]\ny = 3*x\nmethods = rk4\n")
        self.pendulab("plot", folder, "--figures", "a.ini", env={"CC": "false"})
        self.assertEqual(list(folder.glob("plots/old.*")), [])
        self.pendulab("plot", folder)
        self.assertMultiple(folder, "mine", 2)

        self.draw(self.SHORT + "[figure mine]\ny = 4*x\n", "--set", "experiment.duration=3")
        self.assertMultiple(folder, "mine", 4)
        self.assertMultiple(folder, "new", 3)
        self.draw(self.SHORT, "--set", "one.methods=heun")
        self.assertRegex(self.said.stderr, r"\[figure new\] does not fit.*no run of rk4")
        self.assertIn("3*x", (folder / "added-figures.json").read_text())

    def test_they_survive_shards_and_check(self):
        self.write("study.ini", self.SHORT.replace("0.01", "0.01, 0.02") + "[figure mine]\ny = 2*x\n")
        for part in (1, 2):
            self.pendulab("run", "study.ini", "--no-timing", "--shard", f"{part}/2", "-o", part)
        self.pendulab("merge", "1/study", "2/study")
        self.assertMultiple(self.folder / "results/study", "mine", 2)
        self.write("data.csv", "t,x\n" + "".join(f"{i / 50},{math.exp(-i / 50)}\n" for i in range(101)))
        self.pendulab("check", "study.ini", "data.csv", "-o", "checked")
        self.assertMultiple(self.folder / "checked/study", "mine", 2)

    def test_the_releases_results_take_figures_and_a_fault_changes_nothing(self):
        folder = self.folder / "old"
        shutil.copytree(e2e.SOURCE / "tests/data/format-1", folder)
        before = e2e.files_in(folder)
        for text, cause in [("[figure a]\ny = thta\n", "more.ini:2: unknown symbol 'thta'"),
                            ("[figure a]\ny = theta\nmethods = euler\n", "more.ini:3: .* no run"),
                            ("[figur a]\ny = theta\n", "did you mean 'figure'"),
                            ("[experiment]\n", r"no \[figure\] section")]:
            self.write("more.ini", text)
            self.assertRegex(self.pendulab("plot", "old", "--figures", "more.ini", status=2).stderr, cause)
            self.assertEqual(e2e.files_in(folder), before)
        self.write("more.ini", "[experiment]\nsystem = simple\n[figure a]\nx = cos(theta)\n"
                               "y = omega^2*l/g\n[figure b]\nx = initial.theta\ny = final_theta\n"
                               "sweep = starts\n")
        self.pendulab("plot", "old", "--figures", "more.ini")
        self.assertOnCurve(points(folder, "a"), lambda cosine: 2 * cosine, 1e-3, 4)
        self.assertEqual([x for x, _ in points(folder, "b")], [0.5, 1, 2])


if __name__ == "__main__":
    e2e.main()
