"""Trends and warnings on systems that we do not ship, against what theory dictates (support/theory.py)."""

from concurrent.futures import ThreadPoolExecutor

import claims
import e2e
import theory


class Theory(e2e.TestCase):
    def rows_of(self, case):
        """Every finding is checked against the records on the way."""
        rows = []
        for name, text in case.experiments():
            folder = self.run_experiment(text, name=name)
            claims.check(folder)
            rows += [(name, row) for row in e2e.summary(folder)]
        return rows

    def test_no_verdict_is_wrong_and_few_are_unclear(self):
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(self.rows_of, theory.CASES))
        right, unclear, wrong = [], [], []
        for case, rows in zip(theory.CASES, results):
            met = set()
            for name, row in rows:
                for quantity, expect in case.expected(row).items():
                    met.add(expect)
                    for code, due in theory.WARNINGS.get(expect.reason, {}).items():
                        if (code in row["warnings"].split()) != due:
                            wrong.append(f"{name} {row['run']}: {code} is wrong; {expect.reason}")
                    found = row[f"{quantity}_trend"]
                    tally = {expect.trend: right, "unclear": unclear}.get(found, wrong)
                    tally.append(
                        f"{name} {row['run']}: {quantity} is {found}; expected {expect.trend}, "
                        f"since {expect.reason}"
                    )
            self.assertEqual(met, set(case.trends), f"{case.name} has an expectation of no run")
        print(f"{len(right)} right, {len(unclear)} unclear, {len(wrong)} wrong")
        self.assertFalse(wrong, "\n".join(wrong))
        self.assertLessEqual(len(unclear), (len(right) + len(unclear)) / 10, "\n".join(unclear))


if __name__ == "__main__":
    e2e.main()
