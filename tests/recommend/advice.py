"""What the tests of `pendulab recommend` share."""

import json

import e2e


class AdviceTest(e2e.TestCase):
    def answer(self, *arguments, status=0):
        return json.loads(self.pendulab("recommend", *arguments, "--json", status=status).stdout)

    def shown(self, *arguments):
        return " ".join(self.pendulab("recommend", *arguments).stdout.split())

    def take(self, system, choice, lines="", **changes):
        """The rows of a plain run of the advised setting."""
        keys = "dt", "tolerance", "max_step", "events", "precision", "stabilise"
        setting = {key: choice[key] for key in keys if key in choice} | changes
        sweep = "".join(f"{key} = {value}\n" for key, value in setting.items())
        text = f"{system}\n[sweep taken]\nmethods = {choice['method']}\n{sweep}{lines}\n"
        return e2e.summary(self.run_experiment(text))
