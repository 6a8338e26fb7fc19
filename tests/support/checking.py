"""A base class for tests that give `pendulab check` the rows of a simulator."""

import json

import claims
import e2e
import simulators


class TestCase(e2e.TestCase):
    def check_files(self, text, *arguments, plots=False):
        """The JSON, with its `sentences` by code. Every claim in the findings is checked."""
        self.write("model.ini", text)
        options = ["--json"] + ["--no-plots"] * (not plots)
        answer = json.loads(self.pendulab("check", "model.ini", *arguments, *options).stdout)
        answer["folder"] = self.folder / answer["folder"]
        answer["sentences"] = {f["code"]: f["sentence"] for f in claims.check(answer["folder"])}
        answer["matches"] = [file["matches"] for file in answer["files"]]
        return answer

    def check(self, model, files, *arguments, names=None, form="%.17g", stem="sim", plots=False):
        paths = [f"{stem}-{number}.csv" for number in range(len(files))]
        for path, rows in zip(paths, files):
            self.write(path, simulators.as_csv(names or ["t", *model.names], rows, form))
        return self.check_files(model.text, *paths, *arguments, plots=plots)

    def assertConverges(self, answer, order, delta=0.15):
        self.assertEqual(answer["verdict"], "converges", answer["sentences"])
        self.assertAlmostEqual(answer["observed_order"], order, delta=delta)
