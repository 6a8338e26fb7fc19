"""Runs a study with figures, and reads what they show."""

import html
import math
import re

import e2e

ONE_RUN = "[sweep one]\nmethods = rk4\ndt = 0.01\n"


def pieces(folder, name):
    """A figure's points, as a list for each stretch between gaps."""
    found = [[]]
    for row in e2e.rows(folder / f"plots/{name}.csv"):
        point = [float(value or "nan") for value in (row["x"], row["y"])]
        if math.isnan(sum(point)):
            found.append([])
        else:
            found[-1].append(point)
    return [piece for piece in found if piece]


def points(folder, name):
    return [point for piece in pieces(folder, name) for point in piece]


def script(folder, name):
    return (folder / f"plots/{name}.gp").read_text(encoding="utf-8")


def words(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return html.unescape(re.sub(r"<[^>]*>", "", page))


class FigureTest(e2e.TestCase):
    def draw(self, text, *arguments, name="study"):
        self.write(f"{name}.ini", text)
        self.said = self.pendulab("run", f"{name}.ini", "--no-timing", *arguments)
        return self.folder / "results" / name

    def assertOnCurve(self, found, curve, tolerance, least=10):
        self.assertGreaterEqual(len(found), least)
        self.assertLess(max(abs(y - curve(x)) for x, y in found), tolerance)
