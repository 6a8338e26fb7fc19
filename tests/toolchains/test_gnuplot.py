"""Every kind of figure, in every format, and animations, under the newest gnuplot."""

import os
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import e2e

GNUPLOT = Path(os.environ["PENDULAB_TOOLCHAINS"]) / "gnuplot/bin/gnuplot"
EXPERIMENTS = (
    "damped", "slack-spring", "round-off", "small-swing", "amplitude", "double-map", "bounce",
    "fermi-pasta-ulam", "chaos", "resonance",
)


def kinds_of_figure():
    """The fixed part of each figure's name, from the source, so that a new kind is noticed."""
    sources = "".join(path.read_text("utf-8") for path in e2e.SOURCE.glob("src/report/figures/*.c"))
    return set(re.findall(r'Figure \w+ = \{\s*\.name = [^"\n]*"(?:%s)?([a-z-]+)', sources))


class NewestGnuplot(e2e.TestCase):
    def setUp(self):
        """pendulab shows gnuplot's words only after a failure, so a wrapper keeps them."""
        super().setUp()
        self.said = self.folder / "said"
        wrapper = self.write("bin/gnuplot", f'#!/bin/sh\nexec "{GNUPLOT}" "$@" >>"{self.said}" 2>&1\n')
        wrapper.chmod(0o755)
        self.env = {"PATH": f"{wrapper.parent}:{os.environ['PATH']}"}

    def test_every_kind_of_figure_is_drawn_without_a_warning(self):
        self.pendulab("run", *EXPERIMENTS, "--format", "svg,png,pdf", env=self.env)
        self.assertEqual(self.said.read_text(), "")
        figures = list(self.folder.glob("results/*/plots/*.svg"))
        for figure in figures:
            self.assertRegex(ElementTree.parse(figure).findtext("{*}desc"), r"GNUPLOT ([6-9]|\d\d)")
        self.assertGreater(len(kinds_of_figure()), 15)
        for kind in kinds_of_figure():
            quantity = r"\w+" if kind.startswith("-") else ""
            self.assertTrue(any(re.match(quantity + kind, figure.name) for figure in figures), kind)

    def test_animations_are_drawn_without_a_warning(self):
        for arguments in (["slack-spring"], ["double", "--overlay", "--methods", "rk4,euler"]):
            self.pendulab("animate", *arguments, "--set", "experiment.duration=2", env=self.env)
        self.assertEqual(self.said.read_text(), "51 frames in animation sequence\n" * 2)


if __name__ == "__main__":
    e2e.main()
