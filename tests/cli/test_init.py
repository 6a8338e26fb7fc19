"""pendulab init."""

import re

import e2e


class Init(e2e.TestCase):
    def check_runs(self, name):
        self.pendulab("run", f"{name}.ini", "--no-timing", "--no-plots")
        rows = e2e.summary(self.folder / "results" / name)
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        return rows

    def test_the_file_runs_as_it_is_for_every_built_in_system(self):
        systems = [line.split()[0] for line in self.pendulab("list", "systems").stdout.splitlines()]
        self.assertGreaterEqual(len(systems), 7)
        for system in systems:
            with self.subTest(system):
                self.pendulab("init", f"{system}.ini", "--system", system)
                self.assertIn(f"system = {system}", (self.folder / f"{system}.ini").read_text())
                self.check_runs(system)

    def test_the_examples_in_its_comments_run(self):
        self.pendulab("init", "first.ini")
        text = (self.folder / "first.ini").read_text()
        examples = re.findall(r"^; \[\w+.*\]\n(?:; \S+ = .*\n)+", text, re.MULTILINE)
        ensemble, *systems = [re.sub(r"(?m)^; ", "", example) for example in examples]
        self.assertEqual(len(systems), 2)
        self.write("grid.ini", text + ensemble)
        self.assertEqual(self.check_runs("grid")[-1]["sweep"], "starts")
        for system in systems:
            self.write("own.ini", f"{system}[parameters]\nk = 1\nm = 1\n[initial]\nx = 1\nx_dot = 0\n"
                       "[experiment]\nduration = 1\n[sweep]\nmethods = rk4\ndt = 0.01\n")
            self.assertAlmostEqual(float(self.check_runs("own")[0]["final_x"]), 0.5403023, places=6)

    def test_nothing_is_overwritten(self):
        path = self.write("mine.ini", "precious")
        self.assertIn("already exists", self.pendulab("init", "mine.ini", status=2).stderr)
        self.assertEqual(path.read_text(), "precious")

    def test_an_unknown_system_writes_nothing(self):
        done = self.pendulab("init", "a.ini", "--system", "dampd", status=2)
        self.assertIn("did you mean 'damped'", done.stderr)
        self.assertEqual(e2e.files_in(self.folder), [])


if __name__ == "__main__":
    e2e.main()
