"""The code of every engine compiles clean, and ends on the bits where the study's run ends."""

import json
import re

import e2e
import exported

PENDULUM = """
[equations]
theta'' = -g*sin(theta) + 0.3*cos(2*t)
[parameters]
g = 9.81
[initial]
theta = 1
theta' = 0
"""
FREE = PENDULUM.replace(" + 0.3*cos(2*t)", "\nenergy = theta'^2/2 - g*cos(theta)")
DOUBLE = "system = double\n"
STIFF = """
[equations]
x' = v
v' = mu*((1 - x^2)*v - x)
[parameters]
mu = 50
[initial]
x = 2
v = 0
"""
DRIVEN_DECAY = """
[equations]
x' = sin(2*t) - x*y/(1 + x^2)
y' = 0.5
[initial]
x = 1
y = 1
"""
MANY_FUNCTIONS = """
[equations]
x' = -x^p + tanh(y) + sqrt(1 + y^2)/(2 + t) + sech(x)
y' = atan2(x, 2) - erf(y) + hypot(x, 1) - exp(-x)
[parameters]
p = 3
[initial]
x = 1
y = 0.5
"""
TABLE = """
[equations]
x'' = -x - 0.1*abs(x')*x' + load(t) + 0.1*floor(2*t) + if(x > 0.5, -1, 0) + mod(t, 0.7)
[table load]
file = load.csv
[initial]
x = 1
x' = 0
"""
BALL = """
[equations]
height'' = -9.8 + u
[parameters]
u = 0
[initial]
height = 1
height' = 0
[event bounce]
when = height
direction = down
set.height' = -0.9*height'
[event control]
every = 0.3
set.u = -0.1*height'
[event top]
when = height'
[event enough]
when = t - 1.9
stop = yes
"""
ROD = """
[lagrangian]
coordinates = x, y
kinetic = (x'^2 + y'^2)/2
potential = 9.81*y
[constraints]
rod = x^2 + y^2 - 1
[initial]
x = 0.6
y = -0.8
x' = 0
y' = 0
"""
STRING = ROD.replace("rod = x^2 + y^2 - 1", "string = x^2 + y^2 <= 1").replace("y = -0.8", "y = 0.3")
FRICTION = """
[equations]
x'' = -x - 0.3*sign(x')
[initial]
x = 0.8
x' = 0
"""
RALSTON = PENDULUM + "[method ralston]\norder = 2\nc = 0, 2/3\na2 = 2/3\nb = 1/4, 3/4\n"
BACKWARD = "start = 3\nduration = -2\n"

# The system, the method, and the rest of the sweep. Each engine's header is in at least one.
CASES = [
    (PENDULUM, "euler", "dt = 0.0003; precision = float; summation = compensated"),
    (FREE, "rk4-projected", "dt = 0.03"),
    (RALSTON, "ralston", "dt = 0.003"),
    (PENDULUM, "dop853", "tolerance = 1e-9; abs_tolerance = 1e-11; max_step = 0.1"),
    (BACKWARD + PENDULUM, "yoshida4", "dt = 0.01"),
    (PENDULUM, "symplectic-euler", "dt = 0.001"),
    (DOUBLE, "symplectic-euler", "dt = 0.0002"),
    (BACKWARD + DOUBLE, "verlet", "dt = 0.002"),
    (PENDULUM, "dprkn12", "tolerance = 1e-10"),
    (PENDULUM, "gauss16", "dt = 0.1"),
    (DOUBLE, "gauss4", "dt = 0.01; precision = float"),
    (BACKWARD + DOUBLE, "gauss16-adaptive", "tolerance = 1e-9"),
    (DRIVEN_DECAY, "gauss16-adaptive", "tolerance = 1e-9"),
    (FRICTION, "gauss16-adaptive", "tolerance = 1e-5; events = locate; precision = float"),
    (MANY_FUNCTIONS, "taylor", "tolerance = 1e-12"),
    (STIFF, "trapezoid", "dt = 0.001"),
    (STIFF, "radau5", "tolerance = 1e-7"),
    (STIFF, "rodas5p", "tolerance = 1e-7"),
    (TABLE, "dopri5", "tolerance = 1e-5; events = locate; precision = float"),
    (BALL, "rk4", "dt = 0.01; events = locate"),
    (BALL, "verlet", "dt = 0.0001; events = ignore"),
    (FRICTION, "tsit5", "tolerance = 1e-8; events = locate"),
    (FRICTION.replace("sign(x')", "sign(x' - 0.5*sin(t))").replace("0.8", "0.1"), "rk4", "dt = 0.01; events = locate"),
    (ROD, "rk4", "dt = 0.01; stabilise = baumgarte"),
    (ROD, "dopri5", "tolerance = 1e-8; stabilise = project"),
    (STRING, "rattle", "dt = 0.001; events = locate"),
    (PENDULUM, "gsl-rkck", "dt = 0.01"),
    (STIFF, "gsl-msbdf", "tolerance = 1e-8"),
    (PENDULUM, "gsl-rk4imp", "dt = 0.01"),
]


class Engines(e2e.TestCase):
    def try_case(self, system, method, sweep):
        self.write("load.csv", "t,load\n0,0\n0.5,1\n1,-1\n1.5,0.25\n")
        duration = "" if "duration" in system else "duration = 2\n"
        lines = sweep.replace("; ", "\n")
        results = self.run_experiment(
            f"[experiment]\nmath = libm\n{duration}{system}[sweep]\nmethods = {method}\n{lines}\n"
        )
        (run,) = e2e.summary(results)
        self.assertEqual(run["status"], "ok", run["note"])

        key, value = sweep.split("; ")[0].split(" = ")
        said = self.pendulab("export", "study.ini", "--method", method, f"--{key}", value, "-o", ".")
        self.assertIn("on the same bits", said.stdout)
        libraries = ["-lgsl", "-lgslcblas"] if method.startswith("gsl") else []
        text = exported.build_and_run(self.folder, "example.c", "study.c", flags=libraries)
        header, rows = exported.table(text)
        self.assertEqual(rows[-1][1:], [float(run[f"final_{name}"]) for name in header[1:]])
        self.assertEqual(len(rows), int(run["steps"]) + 1)

        code = (self.folder / "study.c").read_text(encoding="utf-8")
        self.assertNotRegex(code, r"\b__(?!clang__)|_Pragma|_Thread_local|\basm\b")
        if not libraries:
            self.assertNotRegex(code, r"alloc\(")
        self.assertEqual(re.findall(r"^static (?!const|inline)[^(\n]*[;=]", code, re.M), [])

        self.write("rows.csv", text)
        checked = self.pendulab("check", "study.ini", "rows.csv", "--json", "--no-plots")
        (judged,) = json.loads(checked.stdout)["files"]
        self.assertLess(judged["path_error"], 2 * float(run["path_error"]) + 1e-6)

    def test_each_engine_ends_where_its_run_ends(self):
        for system, method, sweep in CASES:
            with self.subTest(method=method, sweep=sweep):
                self.setUp()
                self.try_case(system, method, sweep)


if __name__ == "__main__":
    e2e.main()
