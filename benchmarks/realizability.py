"""`ltlc check` against Spot's `ltlsynt`: time on a family of missions, verdicts on random ones.

usage: python3 benchmarks/realizability.py family [--ltlc PATH]
       python3 benchmarks/realizability.py random [--ltlc PATH] [--count N] [--seed S]

`random` fails if ltlc is silent about a spec that `ltlsynt` calls unrealizable, if it leaves 1% or
more undecided, or if it warns of one that a robot whose moves take time could keep.
"""

import argparse
import itertools
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

PLACES = ["a", "b", "c"]
ITEM = "m"
INPUTS = ["i", "j"]
LOSSES = {"input-can-force", "unrealizable", "no-plan", "unsatisfiable"}
# The seconds that `ltlsynt` gets to explain one warning.
PATIENCE = 60

# Each pattern with its meaning, deadlines read as `F`. `x`, `y` and `z` stand for different
# places, `p` and `q` for different inputs or their negations, and `m` is an item.
RULES = [
    ("visit({x}, {y})", "F {x} & F {y}"),
    ("visit({x} & {p})", "F ({x} & {p})"),
    ("sequence({x}, {y})", "F ({x} & F {y})"),
    ("ordered_visit({x}, {y})", "F {y} & (!{y} U {x})"),
    ("patrol({x}, {y})", "G F {x} & G F {y}"),
    ("patrol({x} & {p}, {y})", "G F ({x} & {p}) & G F {y}"),
    (
        "ordered_patrol({x}, {y}, {z})",
        "(!({y} | {z}) U {x}) & G ({x} -> (!{z} U {y})) & G ({y} -> (!{x} U {z}))"
        " & G ({z} -> (!{y} U {x}))",
    ),
    (
        "fair_patrol({x}, {y})",
        "G F {x} & G F {y} & G ({x} -> ({x} W (!{x} W {y}))) & G ({y} -> ({y} W (!{y} W {x})))",
    ),
    ("stay({x})", "F G {x}"),
    ("avoid({x})", "G !{x}"),
    ("avoid({x} & {p})", "G !({x} & {p})"),
    ("reach_avoid({x}, {y})", "!{y} U {x}"),
    ("avoid_before({p}, {x})", "!{x} W {p}"),
    ("avoid_after({p}, {x})", "G ({p} -> G !{x})"),
    ("at_least(2, {x})", "F ({x} & F (!{x} & F {x}))"),
    ("at_most(1, {x})", "!F ({x} & F (!{x} & F {x}))"),
    ("alternate({x}, {y})", "G ({x} & X !{x} -> X (!{x} U {y}))"),
    ("respond({x}, {y})", "G ({x} -> F {y})"),
    ("respond({p}, {x})", "G ({p} -> F {x})"),
    ("respond({p}, {x} & {q})", "G ({p} -> F ({x} & {q}))"),
    ("respond({p}, {x} | !{p})", "G ({p} -> F ({x} | !{p}))"),
    ("respond({p}, sequence({x}, {y}))", "G ({p} -> F ({x} & F {y}))"),
    ("respond({p}, stay({x}))", "G ({p} -> F G {x})"),
    ("respond_within(40, {p}, {x})", "G ({p} -> F {x})"),
    ("respond_now({p}, !{x})", "G ({p} -> !{x})"),
    ("respond_now({x}, wait({x}, {p}))", "G ({x} -> ({x} U {p}))"),
    ("respond_next({p}, !{x})", "G ({p} -> X !{x})"),
    ("respond_next({p}, !{x})", "G ({p} -> X !{x})"),
    ("respond_next({p}, {x})", "G ({p} -> X {x})"),
    ("respond_next({p}, reach_avoid({x}, {y}))", "G ({p} -> X (!{y} U {x}))"),
    ("mirror({p}, {x})", "G ({p} <-> {x})"),
    ("mirror_next({p}, {x})", "G ({p} <-> X {x})"),
    (
        "deliver({p}, m, {x}, {y})",
        "G ({p} -> F ({x} & !m & F m)) & G (!m -> (!m W (m & {x}))) & G (m -> (m U ({y} & !m)))",
    ),
]
ASSUMPTIONS = [
    "G F {p}",
    "G F {p}",
    "G F {p} & G F !{p}",
    "G F ({p} & {q})",
    "F G {p}",
    "G ({p} -> F {q})",
    "G F (!{x} | {p})",
    "G ({p} -> X {p})",
    "G ({p} | {q})",
]


@dataclass
class Mission:
    """One spec, as ltlc and as `ltlsynt` are given it."""

    source: str
    rules: list[str]
    assumptions: list[str]
    own: list[str]
    inputs: list[str]

    def realizable(self, limit: float | None = None) -> bool:
        """Whether a robot that moves at once can keep it."""
        return synthesise(self.assumptions, self.rules, self.inputs, limit)

    def realizable_from_nowhere(self) -> bool:
        """The same, if none of its labels holds at first."""
        rules = [*self.rules, *(f"!{label}" for label in self.own)]
        return synthesise(self.assumptions, rules, self.inputs, PATIENCE)

    def realizable_in_time(self) -> bool:
        """The same, if it only asks for labels, and a false one turns true when `go` says.

        It gets a label in the end if it asks again and again.
        """
        motion = []
        for label in self.own:
            asks = f"!{label} & X ask_{label}"
            motion += [
                f"!{label}",
                f"G (X {label} <-> X ask_{label} & ({label} | X go))",
                f"G F ({asks}) -> G F ({asks} & X go)",
            ]
        inputs = [*self.inputs, *self.own, "go"]
        return synthesise([*self.assumptions, *motion], self.rules, inputs, PATIENCE)


def synthesise(
    assumptions: list[str], rules: list[str], inputs: list[str], limit: float | None
) -> bool:
    assumed, kept = (
        " & ".join(f"({part})" for part in parts or ["true"]) for parts in (assumptions, rules)
    )
    command = ["ltlsynt", "--semantics=Moore", "--realizability"]
    command += [f"--ins={','.join(inputs)}", "-f", f"({assumed}) -> ({kept})"]
    said = subprocess.run(command, capture_output=True, text=True, timeout=limit, check=False)
    return {"REALIZABLE": True, "UNREALIZABLE": False}[said.stdout.strip()]


def apart(places: list[str]) -> list[str]:
    return [f"G !({a} & {b})" for a, b in itertools.combinations(places, 2)]


def family(size: int) -> Mission:
    places, orders, doors = ([f"{kind}{n}" for n in range(size)] for kind in "pos")
    rules = [f"G (o{n} -> F p{n}) & G (s{n} -> X !p{n})" for n in range(size)]
    assumptions = [f"G F !{door}" for door in doors]
    source = (
        f"atom {', '.join(places)}; exclusive {', '.join(places)};\n"
        f"input {', '.join(orders + doors)};\n"
        f"assume {' & '.join(assumptions)};\nspec mission = {' & '.join(rules)};\n"
    )
    return Mission(source, rules + apart(places), assumptions, places, orders + doors)


def random_mission(rng: random.Random) -> Mission:
    def names() -> dict[str, str]:
        inputs = [rng.choice(["", "!"]) + name for name in rng.sample(INPUTS, 2)]
        return dict(zip("xyzpq", rng.sample(PLACES, 3) + inputs, strict=True))

    chosen = rng.choices(RULES, k=rng.randint(0, 3))
    chosen.append(rng.choice([rule for rule in RULES if "{p}" in rule[0]]))
    calls, rules = [], []
    for call, meaning in chosen:
        filled = names()
        calls.append(call.format(**filled))
        rules.append(meaning.format(**filled))
    assumptions = [
        assumption.format(**names()) for assumption in rng.choices(ASSUMPTIONS, k=rng.randint(0, 2))
    ]
    exclusive = PLACES[: rng.choice([2, 3, 3, 3])]
    spec = f"priority({', '.join(calls)})" if rng.random() < 0.2 else " & ".join(calls)
    source = (
        f"atom {', '.join([*PLACES, ITEM])}; exclusive {', '.join(exclusive)}; "
        f"input {', '.join(INPUTS)}; "
        + "".join(f"assume {assumption}; " for assumption in assumptions)
        + f"spec mission = {spec};\n"
    )
    own = [*PLACES, ITEM] if any("deliver" in call for call in calls) else PLACES
    return Mission(source, rules + apart(exclusive), assumptions, own, INPUTS)


def check(ltlc: str, missions: list[Mission]) -> list[set[str]]:
    """The codes of what `ltlc check` says of each."""
    codes: dict[str, set[str]] = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{number}.ltl" for number in range(len(missions))]
        for name, mission in zip(names, missions, strict=True):
            Path(folder, name).write_text(mission.source)
        command = [str(Path(ltlc).resolve()), "check", "--json", *names]
        said = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if said.returncode not in (0, 1):
        sys.exit(said.stderr)
    for found in map(json.loads, said.stdout.splitlines()):
        if found["severity"] == "error" and found["code"] not in LOSSES:
            sys.exit(f"a spec is malformed: {found}")
        codes[found["file"]].add(found["code"])
    return [codes[name] for name in names]


def processor_time() -> float:
    """The seconds that the finished child processes have taken."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_family(ltlc: str) -> None:
    for size in (6, 7, 8, 20, 50):
        mission, times = family(size), []
        for _ in range(9):
            start = processor_time()
            if said := check(ltlc, [mission])[0]:
                sys.exit(f"n = {size}: ltlc says {said}")
            times.append(processor_time() - start)
        ours = statistics.median(times)
        line = f"n = {size:2}: ltlc {ours:.4f} s"
        if size <= 8:
            start = processor_time()
            if not mission.realizable():
                sys.exit(f"n = {size}: ltlsynt calls it unrealizable")
            theirs = processor_time() - start
            line += f", ltlsynt {theirs:.2f} s, {theirs / ours:.0f} times as long"
        print(line, flush=True)


def verdict(mission: Mission, codes: set[str]) -> str:
    warns = bool(codes & LOSSES)
    if not warns and "too-large" in codes:
        return "undecided"
    if not mission.realizable():
        return "both unrealizable" if warns else "MISSED"
    if not warns:
        return "both realizable"
    if synthesise(mission.assumptions, ["false"], mission.inputs, None):
        return "only ltlc warns: ltlsynt wins because the assumptions can be made false"
    try:
        if not mission.realizable_from_nowhere():
            return "only ltlc warns: the robot would have to start in a place"
        if not mission.realizable_in_time():
            return "only ltlc warns: the robot would have to arrive at a given step"
    except subprocess.TimeoutExpired:
        return "only ltlc warns: ltlsynt could not say why in time"
    return "UNEXPLAINED"


def compare(ltlc: str, count: int, seed: int) -> None:
    rng = random.Random(seed)
    missions = [random_mission(rng) for _ in range(count)]
    verdicts: Counter[str] = Counter()
    for mission, codes in zip(missions, check(ltlc, missions), strict=True):
        outcome = verdict(mission, codes)
        verdicts[outcome] += 1
        if outcome in ("MISSED", "UNEXPLAINED", "undecided"):
            print(f"{outcome} {sorted(codes)}: {mission.source}", end="", flush=True)
    for outcome in sorted({"MISSED", "UNEXPLAINED", "undecided", *verdicts}):
        print(f"{verdicts[outcome]:5} {outcome}")
    if verdicts["MISSED"] or verdicts["UNEXPLAINED"]:
        sys.exit("ltlc and ltlsynt disagree")
    if 100 * verdicts["undecided"] >= count:
        sys.exit("too many are undecided")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["family", "random"])
    parser.add_argument("--ltlc", default="target/release/ltlc")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.what == "family":
        time_family(arguments.ltlc)
    else:
        compare(arguments.ltlc, arguments.count, arguments.seed)


if __name__ == "__main__":
    main()
