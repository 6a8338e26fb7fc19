"""The part of claims.py for findings on sections and thresholds."""

import json
import math

TRUSTED = 0.01


def require(condition, *what):
    if not condition:
        raise AssertionError(" ".join(map(str, what)))


def event_of(f):
    names = [event["name"] for event in f.study.manifest["events"]]
    told = [i for i, name in enumerate(names) if f" at {name}, " in f.text or f"cycle of {name} " in f.text]
    require(len(told) == 1, "it names no one event")
    return told[0]


def section(f):
    event = event_of(f)
    for run in f.runs:
        own = run.firings[event]
        require(run.case_name == f.subject.case_name, "the runs are of several cases")
        distance, scatter = own.get("section_distance", math.inf), own.get("section_scatter", 0)
        far = distance > max(scatter, 0.05 if own.get("cycle", 0) == own.get("true_cycle") else TRUSTED)
        cycles = {own.get("cycle", "inf"), own.get("true_cycle", own.get("cycle", "inf"))}
        sharp = distance <= TRUSTED or scatter <= 0.1
        kind = ("another-attractor" if own.get("other_attractor") else
                "wrong-section" if far or (len(cycles) == 2 and "inf" not in cycles) else
                "same-section" if sharp and len(cycles) == 1 else "section-unclear")
        require(f.kind == kind, run.run, "should be", kind)
        require(kind != "wrong-section" or kind in run.codes, run.run, "is not warned")
        require(distance <= f.subject.firings[event].get("section_distance", math.inf), "not the farthest")
    own = f.subject.firings[event]
    f.says("attractor", own.get("attracts"))
    f.expect(others=len(f.runs) - 1, **{name: float(value) for name, value in own.items()})


def thresholds(f):
    stored = json.loads((f.study.folder / "findings.json").read_text(encoding="utf-8"))["thresholds"]
    event, number = event_of(f), f.study.runs.index(f.subject)
    truth = [t for t in stored if t["event"] == event and t.get("accurate")]
    own = truth if f.kind == "true-thresholds" else [
        t for t in stored if t["event"] == event and not t.get("accurate") and t["record"] == number]
    numbers = {name: value for (_, name), value in f.numbers.items()}

    def bracket(listed, key, middle):
        alike = [t for t in listed if f"{t['cycle_below']}_to_{t['cycle_above']}" == key.rstrip("'")]
        found = min(alike, key=lambda t: abs(t["low"] + t["high"] - 2 * middle))
        return (found["low"] + found["high"]) / 2, (found["high"] - found["low"]) / 2

    shifted = False
    for name in numbers:
        key, _, part = name.rpartition("_")
        if part in ("below", "above"):
            f.expect(**{name: int(key.rstrip("'").split("_to_")[part == "above"])})
        if part != "at":
            continue
        middle, half = bracket(own, key, numbers[name])
        f.expect(**{name: middle, f"{name}_uncertainty": half})
        if f"{key}_shift" in numbers:
            true_middle, true_half = bracket(truth, key, middle)
            require(abs(middle - true_middle) > half + true_half, "the brackets overlap")
            f.expect(**{f"{key}_shift": middle - true_middle, f"{key}_shift_uncertainty": half + true_half})
            shifted = True
    require(shifted == (f.kind == "threshold-shifted") == f.stored["warning"], "the kind")
    require(not shifted or f.kind in f.subject.codes, "not warned")


KINDS = {
    **dict.fromkeys(("wrong-section", "another-attractor", "same-section", "section-unclear"), section),
    **dict.fromkeys(("true-thresholds", "thresholds", "threshold-shifted"), thresholds),
}
