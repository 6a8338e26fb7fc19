"""Checks every number and claim in a results folder's findings against its records.

    claims.check(folder)  # raises AssertionError; gives the findings

It shares no code with the program. A new kind of finding fails until it has a function here.
"""

import json
import math
import re
from pathlib import Path

import attractor_claims
import chaos_claims
import e2e

NAN = math.nan
TRUSTED = 0.01
EPSILON = {"float": 2.0**-23, "double": 2.0**-52, "double-double": 2.0**-104, "quad": 2.0**-112}
TEXTS = {
    "sweep", "note", "warnings", "cpu", "reference", "reference_note", "reference_end", "trend",
    "file", "step_name", "path_state", "growing_state", "damped_state", "case_name", "summation", "events",
}
ENERGY_KEYS = {"conservative": "conserved", "ripple": "ripple", "true_ripple": "true_ripple"}
NUMBER = re.compile(r"(?<![\w.])-?(\d+(?:\.\d+)?)(?:e(-?\d+))?(%| ns| µs| ms)?(?!\w)")
UNITS = {"%": 1e-2, " ms": 1e-3, " µs": 1e-6, " ns": 1e-9}


class Fields:
    """A JSON object whose absent numbers are NaN, and whose absent strings are empty."""

    def __init__(self, stored):
        vars(self).update({k: float(v) if v in ("inf", "-inf") else v for k, v in stored.items()})

    def __getattr__(self, name):
        return "" if name in TEXTS else NAN


class Run(Fields):
    def __init__(self, stored, names):
        super().__init__({**stored, **stored.get("elapsed", {})})
        self.own_times = {name: stored[name] for name in stored.get("elapsed", ())}
        energy = {k[len("energy_"):]: v for k, v in stored.items() if k.startswith("energy_")}
        energy.update({new: stored[old] for old, new in ENERGY_KEYS.items() if old in stored})
        self.of = dict(zip(names, map(Fields, [energy, *stored.get("quantities", [])])))
        self.ok = self.status == "ok"
        self.fixed = known(self.dt)
        self.setting = self.dt if self.fixed else self.tolerance
        self.single = not known(self.members) and self.status != "unsupported"
        self.unstable, self.damped = known(self.growth), known(self.motion_kept)
        measured = known(self.path_error)
        self.strays = self.path_error > TRUSTED if measured else self.trusted_until < self.t_reached
        self.troubled = self.unstable or self.damped or self.strays
        self.error_known = self.ok and self.error > 10 * largest(self.reference_error, self.resolution)
        self.path_known = self.ok and self.path_error > 10 * largest(self.path_floor, self.path_resolution)
        self.scheme = (self.case_name, self.method, self.precision, self.summation, self.events,
                       stored.get("stabilise"), self.fixed)
        self.codes = self.warnings.split()
        self.chatters = (self.events == "ignore" and self.sticks_at < abs(self.duration) and
                         not (self.ok and self.path_error == 0))
        self.overruns = self.events_overrun > 0 or self.chatters

    def own_time(self, elapsed):
        return self.start + math.copysign(elapsed, self.duration) if known(self.start) else elapsed


def known(number):
    return not math.isnan(number)


def largest(*numbers):
    return max(filter(known, numbers), default=NAN)


def require(condition, *what):
    if not condition:
        raise AssertionError(" ".join(map(str, what)))


def slope(coarse, fine, size):
    return math.log(size(coarse) / size(fine)) / math.log(coarse.dt / fine.dt)


class Study:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.manifest = e2e.manifest(folder)
        energy = {
            "name": "energy", "unit": self.manifest.get("energy_unit", ""),
            "invariant": self.manifest.get("energy_invariant"),
        }
        self.quantities = {q["name"]: q for q in [energy, *self.manifest.get("quantities", [])]}
        self.runs = [Run(stored, self.quantities) for stored in e2e.records(folder)]
        self.singles = [run for run in self.runs if run.single]
        self.named = {run.run: run for run in self.runs}
        stored = json.loads((self.folder / "findings.json").read_text(encoding="utf-8"))
        self.findings = stored["findings"]
        self.fits = {self.runs[fit["record"]].run: Fields(fit) for fit in stored["orders"]}
        self.symbols = [symbol["name"] for symbol in self.manifest["symbols"]]

    def order(self, run):
        return next(m["order"] or NAN for m in self.manifest["methods"] if m["name"] == run.method)

    def like(self, run, any_sweep=False):
        """The runs that differ from this one only in their setting, the coarsest first."""
        runs = [r for r in self.singles if r.scheme == run.scheme and (any_sweep or r.sweep == run.sweep)]
        return sorted(runs, key=lambda r: (-r.max_step if known(r.max_step) else -math.inf, -r.setting))


class Finding:
    def __init__(self, study, stored):
        self.study, self.stored = study, stored
        self.kind, self.text = stored["kind"], stored["sentence"]
        self.quantity = stored.get("quantity", "energy")
        self.runs = [study.named[name] for name in stored["runs"]]
        self.subject = self.runs[0]
        self.own = self.subject.of[self.quantity]
        self.numbers = {}
        for key, value in stored["numbers"].items():
            run, _, name = key.rpartition(":")
            self.numbers[study.named[run] if run else self.subject, name] = float(value)
        self.derived = {}  # what the kind's function works out, by (run, name)

    def cited(self, name):
        """The runs that have a number of this name."""
        return [run for run, own in self.numbers if own == name]

    def expect(self, run=None, **numbers):
        self.derived.update({(run or self.subject, name): value for name, value in numbers.items()})

    def says(self, phrase, condition):
        require((phrase in self.text) == bool(condition), repr(phrase), "should be there:", bool(condition))

    def is_about(self, runs, code=None):
        require(set(self.runs) == set(runs), "the runs should be", [run.run for run in runs])
        for run in self.study.runs if code else ():
            require((code in run.codes) == (run in runs), run.run, "and the warning", code)
        self.expect(count=len(runs), others=len(runs) - 1)

    def recomputed(self, run, name):
        if (run, name) in self.derived:
            return self.derived[run, name]
        if name in run.own_times:
            return run.own_times[name]
        if name.startswith("value."):
            return run.values[self.study.symbols.index(name[len("value."):])]
        if name == "trusted_percent":
            return 100 * TRUSTED
        of_quantity = "quantity" in self.stored and name in vars(run.of[self.quantity])
        return getattr(run.of[self.quantity] if of_quantity else run, name)

    def check_numbers(self):
        for (run, name), value in self.numbers.items():
            expected = self.recomputed(run, name)
            require(math.isclose(value, expected, rel_tol=1e-9), name, "of", run.run, "should be", expected)

        # Names, units and the notes that it quotes have digits of their own.
        study, text = self.study, self.text
        quoted = {self.subject.note, self.subject.reference_note, *study.symbols, *study.quantities}
        quoted |= {event["name"] for event in study.manifest.get("events", [])}
        quoted |= {run.method for run in study.runs} | {f"sweep {run.sweep}" for run in study.runs}
        quoted |= {run.file for run in study.runs}
        quoted |= {f" {q['unit']}" for q in study.quantities.values() if q.get("unit")}
        for words in sorted(quoted, key=len, reverse=True):
            text = text.replace(words, " ") if re.search(r"\d", words) else text
        require(not re.search(r"\b(nan|inf)\b", text), "a number is not finite")
        for written in NUMBER.finditer(text):
            require(any(reads_as(written, abs(value)) for value in self.numbers.values()), written[0], "is not in the numbers")

    def check_figure(self):
        plots, figure = self.study.folder / "plots", self.stored["figure"]
        require(not (figure and plots.is_dir()) or (plots / f"{figure}.gp").exists(), "no figure", figure)


def reads_as(written, value):
    """Whether the text is the value, rounded to two digits or more."""
    digits, exponent, unit = written[1], int(written[2] or 0), written[3]
    places = len(digits.partition(".")[2])
    last = 10.0 ** (exponent - places if places else exponent + len(digits) - len(digits.rstrip("0")))
    shown = float(digits) * 10.0**exponent
    return any(
        abs(shown - value / scale) <= 0.5001 * min(last, max(shown / 10, 0.01 * (places == 2)))
        or math.isclose(shown, value / scale, rel_tol=1e-14)
        for scale in (1, UNITS.get(unit, 1))
    )


def check_cures(f, has, is_clear, limit):
    """What is said of each method holds for all of its runs, in any sweep."""
    for run in f.cited(limit):
        runs = f.study.like(run, any_sweep=True)
        step = f.numbers[run, limit]
        require(step in [getattr(r, limit) for r in runs], limit, "is in no record")
        require(all(is_clear(r) for r in runs if r.dt <= step and r.status != "timed-out"), "a run contradicts", limit)
        f.expect(run, **{limit: step})
    for run in f.cited("estimated_dt"):
        require(all(not is_clear(r) for r in f.study.like(run, True) if r.dt <= run.dt), "no estimate is needed")
        excess = run.path_error / TRUSTED
        if run.path_error > 0.25 and known(run.parting_rate):
            excess = max(excess, math.exp(run.parting_rate * (run.t_reached - run.trusted_until)))
        f.expect(run, estimated_dt=run.dt / excess ** (1 / f.study.order(run)))
    f.says("an estimate", f.cited("estimated_dt"))
    f.says("it may step over", f.cited("trusted_max_step"))

    schemes = {run.scheme: f.study.like(run, True) for run in f.runs}
    clauses = f.text.partition(". By method: ")[2]
    clauses = [c for c in re.split(r"; (?!if )", clauses) if not c.startswith("summary.csv")]
    f.expect(more=len(schemes) - len(clauses))
    for clause in clauses:
        named = [runs for runs in schemes.values() if clause.startswith(f"{runs[0].method} ")]
        require(any(clause_holds(f, clause, runs, has, is_clear) for runs in named), "untrue:", clause)


def clause_holds(f, clause, runs, has, is_clear):
    last = [run for run in runs if has(run)][-1]
    finer = runs[runs.index(last) + 1:]
    if " up to dt" in clause:
        return any(run is last for run, name in f.numbers if name.endswith("_dt"))
    if "but not at" in clause:
        named = [run for run in finer if run in f.cited("dt" if run.fixed else "tolerance")]
        return any(all(is_clear(r) or r.status == "timed-out" for r in runs[runs.index(n):]) for n in named)
    holds = not (finer and is_clear(finer[-1]))
    if "at every" in clause:
        holds &= all(map(has, runs))
    if "the only one tried" in clause or "the finest tried" in clause:
        holds &= not finer and (len(runs) == 1) == ("the only one" in clause)
    if "does no better" in clause:
        holds &= any(last.path_error >= 0.8 * run.path_error for run in runs[:runs.index(last)])
    if "but not with events = locate" in clause:
        located = (*last.scheme[:4], "locate", *last.scheme[5:])
        holds &= any(r.scheme == located and r.setting == last.setting and is_clear(r) for r in f.study.singles)
    return holds


def ends_well(run):
    return run.ok or run.t_reached >= run.reference_reach


def unstable(f):
    f.is_about([run for run in f.study.runs if run.unstable], "unstable")
    f.says(f"{f.subject.growing_state} keeps growing", True)
    check_cures(f, lambda r: r.unstable, lambda r: ends_well(r) and not r.unstable, "stable_dt")


def numerical_damping(f):
    f.is_about([run for run in f.study.runs if run.damped], "numerical-damping")
    f.expect(kept_percent=100 * f.subject.motion_kept, gone_percent=1)
    f.says("under 1%", f.subject.motion_kept < 0.01)
    check_cures(f, lambda r: r.damped, lambda r: ends_well(r) and not (r.unstable or r.damped), "undamped_dt")


def strays(f):
    f.is_about([run for run in f.study.runs if run.strays], "strays")
    f.says("chaotic", known(f.subject.parting_rate) and not vars(f.subject).get("true_motion"))
    f.expect(tenfold_time=math.log(10) / f.subject.parting_rate)
    check_cures(f, lambda r: r.strays, lambda r: ends_well(r) and not r.troubled, "trusted_dt")


def trusted_until(f):
    judged = [run for run in f.study.runs if run.ok and known(run.trusted_until)]
    times = [run.trusted_until for run in judged if run.strays]
    require([run.trusted_until for run in f.runs] == [min(times), max(times)], "not first and last")
    f.expect(count=len(times), finished=len(judged))


def has_status(f):
    f.is_about([run for run in f.study.runs if run.status == f.kind])
    f.says(f.subject.note, True)


def invariant_not_conserved(f):
    require(f.study.quantities[f.quantity]["invariant"], "no invariant")
    f.is_about([r for r in f.study.runs if not r.of[f.quantity].conserved and r.of[f.quantity].true_change > 0])
    require(all(f.kind in run.codes and run.reference != "none" for run in f.runs), "not warned")
    require(f.own.true_change == max(run.of[f.quantity].true_change for run in f.runs), "not the worst")


def no_reference(f):
    run = f.subject
    require(all(not known(r.error) and f.kind in r.codes for r in f.runs), "a run has a final error")
    skipped, ends = run.reference_end == "skipped", run.reference_end in ("singular", "chatters", "piles-up")
    alike = [r for r in f.runs if skipped or r.case_name == run.case_name]
    f.expect(count=len(alike), others=len(f.runs) - len(alike))
    require(f.stored["warning"] != skipped, "the warning flag")
    f.says("means nothing", ends)
    f.says("path_error and trusted_until stand", not ends and known(run.path_error))
    standing = [name for name, q in run.of.items() if q.conserved and known(q.error)]
    f.says("still stand", standing and not ends)
    if "still stand" in f.text:
        f.says(f"The figures for {standing[0]}", True)


def reference(f):
    require(f.subject.reference_error == largest(*(r.reference_error for r in f.study.runs)), "not the weakest")
    hidden = [run for run in f.study.runs if run.ok and known(run.error) and not run.error_known]
    hidden = [run for run in hidden if not run.resolution > run.reference_error]
    require(all(("below-reference-error" in r.codes) == (r in hidden) for r in f.study.runs), "warnings")
    f.expect(count=len(hidden))


def check_power(f, size):
    for run in f.cited("power"):
        runs = f.study.like(run, any_sweep=f.kind == "error")
        first = f.subject if f.kind != "error" else next(r for r in runs if r in f.cited("error"))
        power = slope(first, run, lambda r: size(r.of[f.quantity]))
        require(abs(power - round(power)) <= 0.05 + 0.03 * round(power), "the power is", power)
        require(f.kind != "error" or runs.index(run) - runs.index(first) >= 2, "two steps are too few")
        f.expect(run, power=round(power))


def check_trend(f, trend):
    for run in f.runs:
        own = run.of[f.quantity]
        require(run.ok and own.conserved and own.trend == trend, run.run, "is", own.trend)
    others = re.search(r"runs of (.*?)(\. |\.$)", f.text)
    named = r"([^\s,]+)(?: \((project|baumgarte)\))?( \(which [a-z ]+\))?(?: \((upwards|downwards)\))?"
    for method, cure, marked, way in re.findall(named, others[1] if others else ""):
        runs = [run for run in f.runs if run.method == method and
                (vars(run).get("stabilise") or "none") == (cure or "none")]
        require(runs or method in ("and", "others"), method, "has no such run")
        only = all(run.unstable if trend == "drifting" else run.strays for run in runs)
        require(not runs or bool(marked) == only, method, "and its mark")
        if runs and trend == "drifting" and not marked:
            ways = {"downwards" if rate(run.of[f.quantity]) < 0 else "upwards" for run in runs}
            alike = ("downwards" if rate(f.own) < 0 else "upwards") in ways
            require(way == ("" if alike else ways.pop()), method, "and its direction")
    if trend != "drifting":
        require(not any(run.unstable or run.damped for run in f.runs), "praise for a broken run")
        f.says("Even so", f.subject.strays)


def kept(f):
    check_trend(f, "round-off")
    f.expect(error_bound=largest(f.own.error, f.own.floor))


def bounded(f):
    check_trend(f, "bounded")
    f.says("does not grow", False)
    f.expect(most_drift=abs(f.own.steady_drift) + f.own.steady_drift_uncertainty)
    f.says("the finer one strays too", any(run.strays for run in f.cited("power")))
    check_power(f, lambda own: own.error)


def rate(own):
    return own.steady_drift if abs(own.steady_drift) > own.steady_drift_uncertainty else own.drift


def drifting(f):
    check_trend(f, "drifting")
    f.says("it falls", rate(f.own) < 0)
    band = f.own.band
    f.says("hidden under", band > f.own.band_uncertainty and band > abs(f.own.steady_drift) * f.subject.t_reached)
    for rival in f.cited("error_ratio"):
        band = rival.of[f.quantity].error
        require(rival.of[f.quantity].trend == "bounded" and rival.dt == f.subject.dt, "no like band")
        f.expect(rival, error_ratio=band / f.own.error, overtaken_at=rival.own_time(band / abs(rate(f.own))))
    for method in re.findall(r"outside (\S+)'s band", f.text):
        rivals = [r.of[f.quantity] for r in f.study.singles if r.method == method and r.dt == f.subject.dt]
        require(any(own.trend == "bounded" and own.error < f.own.error for own in rivals), "inside")
    check_power(f, rate)


def error(f):
    for run in f.runs:
        own = run.of[f.quantity]
        require(run.ok and not own.conserved and own.error > 10 * own.floor, run.run, "has no such error")
    require(f.text.count("a run that strays") == sum(run.troubled for run in f.runs), "straying")
    f.says("as far as t", any(run.reference_reach < run.t_reached for run in f.runs))
    if "This system does not conserve" in f.text:
        require(not any(run.of["energy"].conserved for run in f.study.singles), "some case does")
    check_power(f, lambda own: own.error)


def ensemble(f):
    lost = f.subject.members - f.subject.members_ok
    f.expect(members_lost=lost)
    f.says("did not reach the end", lost)


def smoother_than_truth(f):
    for run in f.runs:
        own = run.of[f.quantity]
        require(own.ripple < 0.7 * own.true_ripple and f.kind in run.codes, run.run, "is not smoother")
    f.expect(count=len(f.runs))
    for finer in f.cited("times_closer"):
        own = finer.of[f.quantity]
        require(finer.setting <= f.subject.setting and own.ripple > f.own.ripple and own.error < f.own.error, "finer")
        f.expect(finer, times_closer=f.own.error / own.error)


def ripple_cancels(f):
    for run in f.cited("hidden_percent"):
        own = run.of[f.quantity]
        f.expect(run, hidden_percent=100 * (1 - own.ripple / own.true_ripple))
    for finer in f.cited("cancelling_dt"):
        power = slope(f.subject, finer, lambda r: r.of[f.quantity].error)
        step = finer.dt / (f.derived[finer, "hidden_percent"] / 100) ** (1 / power)
        require(all(run.dt > step for run in f.cited("ripple")), "no overshoot")
        f.expect(finer, cancelling_dt=step)


def not_symplectic(f):
    for run in f.runs:
        own = run.of["energy"]
        require("not symplectic here" in run.note and own.conserved, run.run)
        require(own.trend not in ("bounded", "round-off"), run.run, "keeps its energy")
    f.expect(gain=f.own.max - f.own.initial, loss=f.own.initial - f.own.min)


def energy_misleads(f):
    f.is_about([run for run in f.study.runs if f.kind in run.codes])
    for run in f.runs:
        own = run.of["energy"]
        share = largest(own.error, own.floor) / own.scale
        require(run.strays and share <= TRUSTED and not run.path_error < 10 * share, run.run)
    f.expect(error_bound=largest(f.own.error, f.own.floor))


def events_ignored(f):
    ignoring, locating = f.runs
    require((ignoring.events, locating.events) == ("ignore", "locate"), "the wrong way round")
    require(ignoring.scheme[:4] == locating.scheme[:4] and ignoring.setting == locating.setting, "no twins")
    f.expect(locating, times_closer=ignoring.error / locating.error)
    f.says("Even then", locating.troubled)
    f.says("every event", ignoring.events_overrun > 0)


def miscounts(f):
    def wrong(run):
        firings = zip(f.study.manifest["events"], vars(run).get("firings", []))
        return [(event["name"], own) for event, own in firings if own.get("miscounted")]

    f.is_about([run for run in f.study.runs if wrong(run)], f.kind)
    name, own = wrong(f.subject)[0]
    require(own["count"] != own["true_count"] and f.subject.ok, "the counts agree")
    f.says(f" of {name}, ", True)
    f.says("it strays", f.subject.strays)
    f.expect(firings=own["count"], true_firings=own["true_count"])


def events_late(f):
    require(all(r.events == "ignore" for r in f.study.singles), "a run locates them")
    f.is_about([run for run in f.study.singles if run.events_overrun > 0], "events-ignored")


def chatters(f):
    f.is_about([run for run in f.study.runs if run.chatters], f.kind)
    f.says("from the true state", f.subject.error_known)
    require(all(run.error >= f.subject.error for run in f.runs if run.error_known), "not the most accurate")


def stabilise(f):
    cures = [run.stabilise for run in f.runs]
    require(len(set(cures)) == len(cures) > 1, "it compares", cures)
    require(len({(r.case_name, r.method, r.precision, r.setting) for r in f.runs}) == 1, "they differ in more")
    for run in f.runs:
        opening = "With no cure" if run.stabilise == "none" else f"With stabilise = {run.stabilise}"
        clause, own = f.text.partition(opening)[2].partition(" With ")[0], run.of[f.quantity]
        verb = {"round-off": "held to round-off", "drifting": "drifts by"}.get(own.trend, "stays within")
        require((verb if run.ok else "does not get past") in clause, run.run, "should read", verb)
        f.expect(run, residual=own.error, error=run.error)


def simultaneous_contacts(f):
    f.is_about([run for run in f.study.runs if vars(run).get("shared_impact")], f.kind)
    f.says(f"The contacts {f.subject.shared_impact} share", True)


def rivals_of(f):
    """The runs that compete with the subject, and what each costs."""
    runs = [r for r in f.study.singles if r.case_name == f.subject.case_name and r.ok and known(r.error)]
    timed = all(known(run.seconds) and run.cpu == runs[0].cpu for run in runs)
    return runs, (lambda run: run.seconds if timed else run.evaluations)


def cheapest(f):
    runs, cost = rivals_of(f)
    target = f.numbers[f.subject, "target"]
    unit = 1000.0 ** ((math.log10(f.subject.state_range or 1) + 1) // 3)
    f.expect(target=min((unit * share for share in (1e-3, 1e-6, 1e-10)), key=lambda t: abs(t - target)))
    within = [run for run in runs if run.error + run.reference_error <= target]
    good = [run for run in within if not run.troubled]
    require(f.subject in good and cost(f.subject) == min(map(cost, good)), "not the cheapest")
    others = [run for run in good if run.method != f.subject.method]
    f.says("no other method's", not others)
    for run in f.cited("cost_ratio"):
        require(run in others and cost(run) == min(map(cost, others)), "not the next")
        f.expect(run, cost_ratio=cost(run) / cost(f.subject))
    for run in f.runs[1:] if "in a tie" in f.text else ():
        tied = run.seconds_low <= f.subject.seconds_high or cost(run) == cost(f.subject)
        require(run.troubled or (run in others and tied), "no tie with", run.run)
    f.says("are not counted", any(run.troubled and cost(run) < cost(f.subject) for run in within))


def outclassed(f):
    runs, cost = rivals_of(f)
    winner, loser = f.runs
    require(not winner.troubled and cost(winner) < cost(loser), "no winner")
    require(loser.error == min(run.error for run in runs if run.method == loser.method), "not its best")
    f.expect(loser, error_ratio=loser.error / winner.error)
    f.says("which strays", loser.troubled)


def check_fit(f, run):
    """The program thins close steps, so a fit through all of them differs a little."""
    fit = f.study.fits[run.run]
    runs = [r for r in f.study.like(run) if fit.dt_min <= r.dt <= fit.dt_max and r.error_known]
    x, y = [math.log(r.dt) for r in runs], [math.log(r.error) for r in runs]
    middle = sum(x) / len(x)
    order = sum((a - middle) * b for a, b in zip(x, y)) / sum((a - middle) ** 2 for a in x)
    require(len(f.study.like(run)) >= 3 and abs(order / fit.observed_order - 1) < 0.02, "the order is", order)
    f.expect(run, observed_order=fit.observed_order, stated_order=f.study.order(run))
    if run in f.cited("path_order"):
        coarser = [r for r in runs if r.dt >= 1.3 * fit.dt_min][-1]
        f.expect(run, path_order=slope(coarser, runs[-1], lambda r: r.path_error))
    return fit.observed_order - f.study.order(run)


def observed_order(f):
    fits = f.study.fits
    require(f.subject.run in fits, "no fit")
    for run in f.cited("observed_order"):
        check_fit(f, run)
    for name, fit in fits.items():
        runs = f.study.like(f.study.named[name])
        paced = [
            run for run, finer in zip(runs, [*runs[1:], None])
            if run.true_jumps > 0 and run.steps >= 2 * run.t_reached / run.dt and
            not (finer and finer.steps >= run.steps * math.sqrt(run.dt / finer.dt))
        ]
        steps = {run.dt for run in runs if run.error_known and not run.dt < fit.round_off_dt and run not in paced}
        few = len(steps) < 3 or max(steps) < 1.9 * min(steps)
        if not known(fit.observed_order) and known(runs[0].reference_error):
            require(fit.verdict == ("too few steps" if few else "not asymptotic"), name, fit.verdict)
    late = {name for name in fits if f.study.like(f.study.named[name])[-1].overruns}
    verdicts = [
        "scattered" if name in late and fit.verdict == "not asymptotic" else fit.verdict for name, fit in fits.items()
    ]
    f.says("scatter too widely", "scattered" in verdicts)
    f.expect(more_scattered=verdicts.count("scattered") - 8)
    f.says("too few steps", "too few steps" in verdicts)
    f.says("do not settle", "not asymptotic" in verdicts)
    f.expect(more=sum(known(fit.observed_order) for fit in fits.values()) - 8)
    f.expect(more_too_few=verdicts.count("too few steps") - 8, more_unsettled=verdicts.count("not asymptotic") - 8)


def off_the_stated_order(f):
    sign, at_the_end = (1 if f.kind.startswith("above") else -1), "at the final time" in f.text
    for run in f.cited("observed_order"):
        require(sign * check_fit(f, run) > 0.4, run.run, "is near its order")
        lower = f.derived.get((run, "path_order"), NAN) < f.derived[run, "observed_order"] - 0.4
        require(lower or not at_the_end, "path_error has that order too")
        late = f.study.like(run)[-1].overruns and f.derived[run, "observed_order"] < 2
        f.says("a step late", late and sign < 0)
    verdict = "below stated order" if sign < 0 else "above stated order" if at_the_end else "ok"
    fits = [
        fit for name, fit in f.study.fits.items() if fit.verdict == verdict and
        (sign > 0 or ("a step late" in f.text) ==
         (f.study.like(f.study.named[name])[-1].overruns and fit.observed_order < 2))
    ]
    f.expect(more=sum(sign * (fit.observed_order - fit.stated_order) > max(0.4, fit.stated_order / 10) for fit in fits) - 8)


def round_off(f):
    for first in f.cited("round_off_dt"):
        step, runs = f.study.fits[first.run].round_off_dt, f.study.like(first)
        f.expect(first, round_off_dt=step)
        past = [run for run in runs if run.dt < step and run.ok]
        require(past and all((f.kind in run.codes) == (run in past) for run in runs), "warnings")
        epsilon = EPSILON.get(first.precision, 2.0**-63)
        for run in past:
            twins = [r for r in f.study.singles if r.scheme[:2] == run.scheme[:2] and r.dt == run.dt]
            finer = [r.error for r in twins if r.ok and EPSILON.get(r.precision, 2.0**-63) < epsilon]
            held = max(10 * epsilon, run.path_floor * epsilon / EPSILON["double"])
            explained = not run.path_known or run.path_error <= held * max(run.steps, 10)
            require(min(finer) < run.error / 2 if finer and run.error_known else explained, run.run, "is not round-off")
    f.expect(more=sum(known(fit.round_off_dt) for fit in f.study.fits.values()) - 8)


STIFF_METHODS = {
    "backward-euler", "trapezoid", "radau5", "rodas5p", "gsl-rk1imp", "gsl-rk2imp", "gsl-rk4imp",
    "gsl-bsimp", "gsl-msbdf",
}


def stiff(f):
    run, singles = f.subject, f.study.singles
    ratio = run.decay_rate * run.motion_time
    ratios = {r.case_name: r.decay_rate * r.motion_time for r in singles}
    require(not ratio < 3 and not any(r >= 30 and r > ratio for r in ratios.values()), "the ratio is", ratio)
    f.says("eigenvalues", known(ratio))
    f.says("as far as that is known", known(ratio) and run.reference_end != "whole")
    if known(ratio):
        step = 2.785 / run.fastest_rate
        f.expect(decay_time=1 / run.decay_rate, stiffness_ratio=ratio, rk4_dt=step, rk4_steps=run.reference_reach / step)
    f.expect(cases=len(ratios))
    least, most = sum(r >= 30 for r in ratios.values()), sum(not r < 3 for r in ratios.values())
    f.expect(count=min(max(least, f.numbers.get((run, "count"), least)), most))

    explicit = [r for r in singles if r.case_name == run.case_name and r.method not in STIFF_METHODS]
    f.says("Use radau5", explicit)
    require(f.stored["warning"] == bool(explicit), "the warning flag")
    level = sorted((r for r in f.cited("steps") if r in explicit), key=lambda r: -r.tolerance)
    f.says("Stability sets", level)
    if level:
        loose, tight = level
        require(loose.scheme == tight.scheme and loose.ok and tight.ok, "not one method's runs")
        require(loose.tolerance >= 99 * tight.tolerance and 1 / 1.2 < tight.steps / loose.steps < 1.2, "steps follow")
    for rival in f.cited("jacobians"):
        require(rival.ok and rival.method in STIFF_METHODS and rival.evaluations < tight.evaluations, "no rival")
        require(rival.tolerance <= loose.tolerance, "a looser tolerance")
        f.says("for an error of", rival.error_known and tight.error_known)
        require(ratio >= 30 or 10 * rival.steps <= tight.steps, "too little gain")
    require(ratio >= 30 or f.cited("jacobians"), "no evidence")


def check_pair(f):
    """The errors that a verdict on files cites are within the files' own. Gives them."""
    coarse, fine = (f.numbers.get((f.subject, name), NAN) for name in ("coarse_error", "fine_error"))
    if known(coarse):
        other = next(run for run in f.runs if run is not f.subject)
        for run, error in (other, coarse), (f.subject, fine):
            require(error <= 1.001 * run.path_error + 2 * run.path_resolution, run.run, "is not that far off")
    until = f.numbers.get((f.subject, "until"), f.subject.start)
    require(abs(until - f.subject.start) <= 1.001 * min(run.t_reached for run in f.runs), "past a file's end")
    f.expect(coarse_error=coarse, fine_error=fine, until=until)
    return coarse, fine


def converges(f):
    require(len(f.study.runs) > 1, "one file shows no convergence")
    coarse, fine = check_pair(f)
    f.says("too small to give an order", not known(coarse))
    if f.cited("observed_order"):
        other = next(run for run in f.runs if run is not f.subject)
        order = math.log(coarse / fine) / math.log(other.dt / f.subject.dt)
        require(order >= 0.5 and f.subject.path_error > 9 * f.subject.path_resolution, "no order shows")
        f.expect(observed_order=order)
        f.says("spacing of their rows", f.subject.step_name)
        for name, least in ("stated_order", 0.4), ("coarser_order", 0.4):
            other_order = f.numbers.get((f.subject, name), NAN)
            require(not abs(other_order - order) < least, name, "is no different")
            f.expect(**{name: other_order})
    require(f.stored["warning"] == ("too slow" in f.text), "the warning flag")


def other_system(f):
    coarse, fine = check_pair(f)
    difference = f.numbers[f.subject, "difference"]
    require(len(f.runs) == 2 and fine > 4 * difference and f.stored["warning"], "the files do not agree")
    require(not abs(coarse - fine) > 1.001 * difference, "the errors differ by more than the files")
    require(f.subject.path_error > 9 * f.subject.path_resolution, "the error is not measured")
    f.expect(difference=difference)


def unclear(f):
    check_pair(f)
    f.says("One file cannot", len(f.study.runs) == 1)


def first_row(f, run):
    return e2e.rows(f.study.folder / "series" / f"{run.run}.csv")[0]


def slip(f):
    require(all(f.kind in run.codes for run in f.runs) and f.stored["warning"], "not warned")
    row = first_row(f, f.subject)
    f.expect(first_time=float(row["t"]), factor=f.numbers.get((f.subject, "factor")))
    if f.cited("value"):
        state, expected = re.search(r"wrong: (\S+) is", f.text)[1], f.numbers[f.subject, "expected"]
        at_start = float(row["t"]) == f.subject.start
        f.expect(value=float(row[state]), expected=f.recomputed(f.subject, f"value.{state}") if at_start else expected)
        require(float(row[state]) != expected, "the start is right")


def method(f):
    """Only the test that wrote the rows knows the method. Here the steps must add up."""
    for run in f.runs if f.cited("substeps") else ():
        times = [float(row["t"]) for row in e2e.rows(f.study.folder / "series" / f"{run.run}.csv")[:2]]
        rows_apart = abs(times[1] - times[0]) / run.dt / (1 if run.step_name else f.numbers[f.subject, "substeps"])
        require(abs(rows_apart - round(rows_apart)) < 1e-6, "the steps do not fill a row")
    f.expect(**{name: value for (_, name), value in f.numbers.items()})
    f.says("to the digits that are written" if f.kind == "method" else ": on these equations, it", f.kind == "method")
    f.says("floats", f.kind == "method" and f.subject.precision == "float")


def missing_states(f):
    for run in f.runs:
        row, states = first_row(f, run), f.study.symbols[f.study.manifest["parameter_count"]:]
        lacking = [name for name in states if row[name] == ""]
        require(all(name in f.text for name in lacking[:4]), "it lacks", lacking)
        f.says("those of the other states", lacking)
        unknown = f.text.partition(" cannot be known")[0].rpartition(", and ")[2]
        require(all(not known(own.error) for name, own in run.of.items() if name in unknown.split()), "it is known")


def columns(f):
    require(all(f.text.partition(", ")[2][:-1].rpartition(".csv, ")[2] in run.note for run in f.runs), "not noted")


def below_file_digits(f):
    require(all(run.error <= 10 * run.resolution and f.kind in run.codes for run in f.runs), "it is measured")


KINDS = {
    **attractor_claims.KINDS,
    **chaos_claims.KINDS,
    **dict.fromkeys(("degrees", "scaled-column", "shifted-times", "wrong-start"), slip),
    "method-unknown": method,
    "above-stated-order": off_the_stated_order,
    "below-stated-order": off_the_stated_order,
    **dict.fromkeys(("diverged", "failed", "timed-out", "unsupported"), has_status),
    **{
        claim.__name__.replace("_", "-"): claim
        for claim in (
            unstable, numerical_damping, strays, trusted_until, invariant_not_conserved,
            no_reference, reference, kept, bounded, drifting, error, ensemble, smoother_than_truth,
            ripple_cancels, not_symplectic, energy_misleads, events_ignored, cheapest, outclassed,
            converges, other_system, unclear, method, missing_states, columns, below_file_digits,
            observed_order, round_off, stiff, events_late, miscounts, chatters, stabilise,
            simultaneous_contacts,
        )
    },
}


def check(folder):
    study = Study(folder)
    for stored in study.findings:
        try:
            require(stored["kind"] in KINDS, "an unknown kind")
            finding = Finding(study, stored)
            KINDS[finding.kind](finding)
            finding.check_numbers()
            finding.check_figure()
        except AssertionError as fault:
            raise AssertionError(f"{folder}: {fault}\n{stored['sentence']}\n{stored['numbers']}") from None
    kinds = {stored["kind"] for stored in study.findings}
    for run in study.runs:
        shown = [("unstable", run.unstable), ("numerical-damping", run.damped), ("strays", run.strays)]
        troubles = [code for code, has in shown if has]
        require(run.codes[:len(troubles)] == troubles and kinds >= set(troubles), run.run, "hides", troubles)
    return study.findings
