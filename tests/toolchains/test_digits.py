"""Kernels of every engine give right results, and the same digits, under other compilers and on
aarch64. `.ci/run toolchains` installs those, and names their places in the environment."""

import os
import shlex
import subprocess
from pathlib import Path

import e2e

TOOLCHAINS = Path(os.environ["PENDULAB_TOOLCHAINS"])
AARCH64_PROGRAM = os.environ["PENDULAB_AARCH64"]
REGIONS = "stability/regions.csv"

QUANTILES = ("energy_error_p05", "energy_error_p50", "energy_error_p95")
EXPERIMENTS = {
    "engines": """
        [experiment]
        system = simple
        duration = 1
        samples = 20
        [sweep fixed]
        methods = midpoint, rk4, rk4-projected, dprkn12, pefrl, yoshida6, gauss8
        dt = 0.001
        [sweep adaptive]
        methods = dop853, dprkn12, taylor
        tolerance = 1e-10
        [sweep precisions]
        methods = verner9, gauss16
        dt = 0.01
        precision = float, quad
        [ensemble lanes]
        methods = rk4, pefrl, gauss4, dopri5
        dt = 0.01
        theta = linspace(0.1, 3, 19)
    """,
    "gsl": """
        [experiment]
        system = simple
        duration = 1
        samples = 20
        [sweep]
        methods = gsl-rk8pd, gsl-rk4imp, gsl-msbdf
        tolerance = 1e-10
    """,
    "masses": """
        [experiment]
        system = double
        duration = 0.5
        samples = 20
        [sweep fixed]
        methods = rk4, yoshida4, gauss8, three-eighths
        dt = 0.001
        [sweep compensated]
        methods = rk4
        dt = 0.001
        summation = compensated
        [sweep adaptive]
        methods = taylor
        tolerance = 1e-12
    """,
    "switches": """
        [experiment]
        duration = 4
        samples = 20
        [equations]
        x'' = -max(x, 0) - 4*min(x, 0)
        [initial]
        x = 1
        x' = 0
        [sweep]
        methods = dop853, taylor
        tolerance = 1e-10
        events = locate
    """,
}


class Digits(e2e.TestCase):
    @classmethod
    def run_all(cls, *program, env=None):
        """Gives the root of the results. The cache is new, so that nothing is taken from another."""
        folder = cls.class_folder()
        for name, text in EXPERIMENTS.items():
            (folder / f"{name}.ini").write_text(text)
        files = [f"{name}.ini" for name in EXPERIMENTS]
        done = subprocess.run(
            [*program, "run", *files, "--stepper", "three-eighths.c", "--no-timing", "--no-plots"],
            cwd=folder, env=e2e.environment({"XDG_CACHE_HOME": str(folder), **(env or {})}),
            capture_output=True, text=True, check=False,
        )
        if done.returncode != 0:
            raise AssertionError(f"{shlex.join(map(str, done.args))}\n{done.stderr}")
        return folder / "results"

    @classmethod
    def setUpClass(cls):
        cls.usual = cls.run_all(e2e.PROGRAM)

    def check(self, root, compiler, same_gsl):
        for name in EXPERIMENTS:
            self.assertIn(compiler, (root / name / "manifest.json").read_text("utf-8"))
            for row in e2e.summary(root / name):
                with self.subTest(run=row["run"]):
                    self.assertEqual(row["status"], "ok")
                    if row["sweep"] != "lanes":
                        # Against the true solution. Order 2 at dt = 0.001 gives about 1e-5.
                        rough = row["precision"] == "float" or row["method"] == "midpoint"
                        self.assertLess(float(row["error"]), 1e-4 if rough else 1e-6)
            found, usual = e2e.untimed(root / name), e2e.untimed(self.usual / name)
            for row in () if same_gsl else found["summary.csv"] + usual["summary.csv"]:
                row.update(dict.fromkeys(QUANTILES))
                row.update({name: f"{float(cell):.9g}" for name, cell in row.items()
                            if cell and name.endswith("_uncertainty")})  # from GSL's statistics
            if not same_gsl and usual.pop(REGIONS, None):  # traced by GSL's root finder
                for a, b in zip(e2e.rows(root / name / REGIONS), e2e.rows(self.usual / name / REGIONS),
                                strict=True):
                    z, w = (complex(float(row["real"]), float(row["imaginary"])) for row in (a, b))
                    self.assertLessEqual(abs(z - w), 1e-5 * abs(w), a)  # they have six digits
            if same_gsl or name != "gsl":
                self.assertEqual(found["summary.csv"], usual["summary.csv"])
                self.assertEqual([file for file in usual if found[file] != usual[file]], [])
        self.assertIn("three-eighths", {row["method"] for row in e2e.summary(root / "masses")})

    def check_compiler(self, path, *program, same_gsl=True):
        version = subprocess.check_output([path, "-dumpversion"], text=True).strip()
        print(f"{path} {version}")
        self.check(self.run_all(*program, env={"CC": str(path)}), f" {version}", same_gsl)

    def test_the_newest_gcc(self):
        self.check_compiler(TOOLCHAINS / "gcc/bin/gcc", e2e.PROGRAM)

    def test_the_newest_clang(self):
        self.check_compiler(TOOLCHAINS / "clang/bin/clang", e2e.PROGRAM)

    def test_aarch64(self):
        # Debian's GSL rounds differently there, in its steppers and between an ensemble's members.
        # On one core, since qemu can deadlock in a child that one of several threads has forked.
        core = str(min(os.sched_getaffinity(0)))
        emulator = ("taskset", "-c", core, "qemu-aarch64", "-L", TOOLCHAINS / "aarch64")
        self.check_compiler("aarch64-linux-gnu-gcc", *emulator, AARCH64_PROGRAM, same_gsl=False)


if __name__ == "__main__":
    e2e.main()
