"""Simulators as a student would write them, some with a slip, for `pendulab check` to judge.

They share no code with the program. A state is a list, and for the partitioned steppers it holds
the positions and then the velocities."""

import math
import struct
from collections import namedtuple

Model = namedtuple("Model", "text names start rhs")


def pendulum(g=9.81, sign=-1):
    text = (
        "[equations]\ntheta'' = -9.81*sin(theta)\n"
        "energy = theta'^2/2 + 9.81*(1 - cos(theta))\n[initial]\ntheta = 0.5\ntheta' = 0\n"
    )
    return Model(text, ["theta", "theta'"], [0.5, 0.0], lambda t, y: [y[1], sign * g * math.sin(y[0])])


def oscillator():
    text = "[equations]\nx'' = -4*x\nenergy = x'^2/2 + 2*x^2\n[initial]\nx = 1\nx' = 0\n"
    return Model(text, ["x", "x'"], [1.0, 0.0], lambda t, y: [y[1], -4 * y[0]])


def driven(sign=-1):
    text = "[equations]\nx'' = -x - x^3 - 0.2*x' + cos(1.3*t)\n[initial]\nx = 1\nx' = 0\n"
    return Model(
        text, ["x", "x'"], [1.0, 0.0],
        lambda t, y: [y[1], -y[0] - y[0] ** 3 + sign * 0.2 * y[1] + math.cos(1.3 * t)],
    )


def lorenz(beta=8 / 3):
    text = (
        "[equations]\nx' = 10*(y - x)\ny' = x*(28 - z) - y\nz' = x*y - 8/3*z\n"
        "[initial]\nx = 1\ny = 1\nz = 20\n"
    )
    return Model(
        text, ["x", "y", "z"], [1.0, 1.0, 20.0],
        lambda t, y: [10 * (y[1] - y[0]), y[0] * (28 - y[2]) - y[1], y[0] * y[1] - beta * y[2]],
    )


def moved(y, h, slope):
    return [a + h * b for a, b in zip(y, slope)]


def euler(f, t, y, h):
    return moved(y, h, f(t, y))


def euler_cromer(f, t, y, h):
    half = len(y) // 2
    velocities = moved(y[half:], h, f(t, y)[half:])
    return moved(y[:half], h, velocities) + velocities


def verlet(f, t, y, h):
    half = len(y) // 2
    velocities = moved(y[half:], h / 2, f(t, y)[half:])
    positions = moved(y[:half], h, velocities)
    return positions + moved(velocities, h / 2, f(t + h, positions + velocities)[half:])


def heun(f, t, y, h):
    first = f(t, y)
    return moved(moved(y, h / 2, first), h / 2, f(t + h, moved(y, h, first)))


def rk4(f, t, y, h, third_from=1, middle=0.5):
    k = [f(t, y)]
    k.append(f(t + middle * h, moved(y, h / 2, k[0])))
    k.append(f(t + middle * h, moved(y, h / 2, k[third_from])))
    k.append(f(t + h, moved(y, h, k[2])))
    return moved(y, h / 6, [a + 2 * b + 2 * c + d for a, b, c, d in zip(*k)])


def rk4_with_a_wrong_stage(f, t, y, h):
    """The third stage starts from the first slope, which leaves order 2."""
    return rk4(f, t, y, h, third_from=0)


def rk4_with_stale_times(f, t, y, h):
    """The middle stages are taken at the step's start, which leaves order 1 if f uses t."""
    return rk4(f, t, y, h, middle=0)


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def simulate(model, step, dt, duration, *, every=1, start=None, t=0.0, rounded=float):
    """Rows of t and the state. The clock adds up its steps. `dt` may be a function of the step's
    number, and `rounded=single` keeps the clock and the state in floats."""
    y = [rounded(value) for value in start or model.start]
    rows, n, elapsed = [[t, *y]], 0, 0
    while elapsed < duration * (1 - 1e-9):
        h = dt(n) if callable(dt) else dt
        y = [rounded(value) for value in step(model.rhs, t, y, rounded(h))]
        t, n, elapsed = rounded(t + rounded(h)), n + 1, elapsed + abs(h)
        if n % every == 0:
            rows.append([t, *y])
    return rows


def as_csv(names, rows, form="%.17g", separator=","):
    """`names` is None for no header."""
    lines = [separator.join(form % value for value in row) for row in rows]
    return "\n".join([separator.join(names), *lines] if names else lines) + "\n"
