"""The checks of claims.py for the findings that come from Lyapunov exponents."""

import math

EPSILON = {"float": 2.0**-23, "double": 2.0**-52, "long-double": 2.0**-63, "quad": 2.0**-112}
ENDS_REGULAR = ("regular", "transient")


def word(run, name):
    return vars(run).get(name, "")


def largest(run):
    return {key: float(value) for key, value in run.exponents[0].items()}


def expect_exponents(f):
    f.expect(confidence_percent=95)
    for run in f.cited("lyapunov"):
        own = largest(run)
        f.expect(run, lyapunov=own["value"], lyapunov_low=own["low"], lyapunov_high=own["high"])


def about_cases(motion):
    def claim(f):
        alike = [run for run in f.study.singles if word(run, "true_motion") == motion]
        cases = {run.case_name for run in alike}
        assert {run.case_name for run in f.runs} == cases, f"the cases should be {cases}"
        assert not f.stored["warning"], "it is no warning"
        expect_exponents(f)
        f.expect(cases=len(cases))
        run = f.subject
        if math.isnan(run.true_lyapunov):
            f.says("exponent of", False)
        elif motion == "regular":
            assert run.true_lyapunov_low <= 0, "the exponent is positive"
            f.says("cannot be told from zero", run.true_lyapunov_high >= 0)
        elif motion == "chaotic":
            assert run.true_lyapunov_low > 0, "the exponent may be 0"
            f.expect(tenfold_time=math.log(10) / run.true_lyapunov)
            used = {r.precision for r in alike if r.case_name == run.case_name}
            assert {r.precision for r in f.cited("horizon")} == used, "a horizon is missing"
            for other in f.cited("horizon"):
                f.expect(other, horizon=math.log(0.01 / EPSILON[other.precision]) / run.true_lyapunov)
            for own in map(largest, f.cited("lyapunov")):
                assert own["low"] > run.true_lyapunov_high or own["high"] < run.true_lyapunov_low, "they meet"

    return claim


def differs(run):
    truth, own = word(run, "true_motion"), word(run, "motion")
    opposite = own in ENDS_REGULAR if truth == "chaotic" else (truth, own) == ("regular", "chaotic")
    return opposite and not math.isnan(run.true_lyapunov)


def makes(run):
    return differs(run) and run.motion == "chaotic" and word(run, "truth_from_run") == "regular"


def hides(run):
    return (differs(run) and word(run, "method_from_truth") in ENDS_REGULAR and
            word(run, "truth_from_run") in ("", "chaotic", "unstable"))


def about_runs(shows, warns):
    def claim(f):
        f.is_about([run for run in f.study.runs if shows(run)], f.kind if warns else None)
        assert f.stored["warning"] == warns, "the warning flag"
        expect_exponents(f)

    return claim


KINDS = {
    "chaos": about_cases("chaotic"),
    "no-chaos": about_cases("regular"),
    "transient-chaos": about_cases("transient"),
    "unstable-motion": about_cases("unstable"),
    "chaos-unclear": about_cases("unclear"),
    "chaos-unknown": about_cases("unmeasured"),
    "false-chaos": about_runs(makes, True),
    "hidden-chaos": about_runs(hides, True),
    "other-motion": about_runs(lambda run: differs(run) and not makes(run) and not hides(run), False),
    "no-exponents": about_runs(lambda run: "no Lyapunov exponents" in run.note, False),
}
