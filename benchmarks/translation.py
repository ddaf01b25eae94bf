#!/usr/bin/env python3
"""Runs `ltlc translate` beside Spot, and prints the translation tables of docs/benchmarks.md.

Needs Spot's programs on PATH and a release build. A time is the least processor time (user and
system) of several runs of a whole process that writes its automata to a file.
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from families import FAMILIES, with_safety_rule

Row = list[object]

HERE = Path(__file__).resolve().parent

# For each family, its size and the factor by which we mean to be faster.
TARGETS = {
    "sequence": (128, 10),
    "reach-avoid": (18, 10),
    "choice": (16, 10),
    "patrol": (18, 10),
    "ordered patrol": (18, 10),
    "cover": (11, 3),
    "response": (8, 3),
}

LITERATURE = "--dac-patterns --eh-patterns --sb-patterns --hkrss-patterns --p-patterns"
# The families that were looked at while the passes were chosen, and those that were not.
TUNED = """
    --and-f=1..5 --and-fg=1..5 --and-gf=1..6 --ccj-alpha=1..4 --ccj-beta=1..4
    --ccj-beta-prime=1..4 --fxg-or=1..5 --gf-equiv=1..4 --gf-implies=1..4 --gh-q=1..4
    --gh-r=1..3 --go-theta=1..5 --gxf-and=1..5 --ms-example=1..3,1..3 --ms-phi-h=1..3
    --ms-phi-r=1..2 --or-g=1..5 --r-left=1..5 --r-right=1..5 --rv-counter=1..3
    --sejk-f=1..2,1..2 --sejk-patterns --tv-f1=1..4 --tv-g1=1..4 --tv-uu=1..4
    --u-left=1..5 --gf-equiv-xn=1..3 --kr-n=1 --pps-arbiter-standard=1..2
"""
HELD_OUT = """
    --eil-gsi=1..4 --gf-implies-xn=1..5 --kr-nlogn=1 --kv-psi=1 --lily-patterns
    --ms-phi-s=1..3 --or-fg=1..6 --or-gf=1..6 --pps-arbiter-strict=1..3
    --rv-counter-carry=1..4 --rv-counter-carry-linear=1..4 --rv-counter-linear=1..4
    --sejk-j=1..4 --sejk-k=1..4 --tv-f2=1..6 --tv-g2=1..6 --u-right=1..6
"""


@dataclass
class Run:
    seconds: float
    megabytes: int
    states: list[int]
    errors: str

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.{1 if self.seconds < 0.1 else 0}f} ms"


def measure(command: list[str], formulas: str | Path, runs: int) -> Run:
    """Runs a translator on some formulas, or on a file."""
    with tempfile.TemporaryDirectory() as folder:
        source, output, errors = (Path(folder, name) for name in ("in.ltl", "out.hoa", "errors"))
        if isinstance(formulas, Path):
            source = formulas
        else:
            source.write_text(formulas + "\n")
        usages = []
        for _ in range(runs):
            with output.open("w") as out, errors.open("w") as err:
                process = subprocess.Popen([*command, "-F", source], stdout=out, stderr=err)
                usages.append(os.wait4(process.pid, 0)[2])
        with output.open() as lines:
            states = [int(line.split()[1]) for line in lines if line.startswith("States:")]
        seconds = min(usage.ru_utime + usage.ru_stime for usage in usages)
        return Run(seconds, usages[0].ru_maxrss // 1024, states, errors.read_text())


def ltlc(formulas: str | Path, *flags: str) -> Run:
    run = measure([options.ltlc, "translate", "--jobs", "1", *flags], formulas, 3 * options.runs)
    assert not run.errors, run.errors
    return run


def spot(command: str, formulas: str) -> Run:
    run = measure(command.split(), formulas, options.runs)
    assert not run.errors, run.errors
    return run


def generate(command: str) -> str:
    formulas = subprocess.check_output(command.split(), text=True)
    return subprocess.check_output(["ltlfilt", "--relabel=pnn"], input=formulas, text=True)


def table(title: str, heading: list[str], rows: Iterable[Row]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def compared(ours: Run, theirs: Run, factor: int) -> Row:
    """States, times and their ratio, and whether the target is met."""
    ratio = theirs.seconds / ours.seconds
    is_met = ratio >= factor and sum(ours.states) <= sum(theirs.states)
    cells = [
        f"{sum(ours.states):,}",
        f"{sum(theirs.states):,}",
        ours,
        theirs,
        f"{ratio:,.1f} ×",
    ]
    return [*cells, f"{factor} ×, " + ("met" if is_met else "**missed**")]


COMPARED = ["states", "Spot's", "time", "Spot's", "ratio", "target"]


def sets() -> None:
    random = "randltl -n 500 --tree-size=15..30 5 --ltl-priorities=xor=0,M=0 --seed="
    commands = {
        "literature (tuned)": f"genltl {LITERATURE} --positive --negative",
        "random, seed 42 (tuned)": f"{random}42",
    }
    commands |= {f"random, seed {seed}": f"{random}{seed}" for seed in options.seeds}
    commands["`genltl` families (tuned)"] = f"genltl {TUNED} --positive --negative"
    commands["other `genltl` families"] = f"genltl {HELD_OUT} --positive --negative"

    def row(name: str, formulas: str) -> Row:
        ours, theirs = ltlc(formulas), spot("ltl2tgba -B", formulas)
        larger = sum(a > b for a, b in zip(ours.states, theirs.states, strict=True))
        return [name, len(ours.states), larger, *compared(ours, theirs, 4)]

    rows = (row(name, generate(command)) for name, command in commands.items())
    table(
        "Sets of formulas, against `ltl2tgba -B`",
        ["set", "formulas", "ours larger", *COMPARED],
        rows,
    )


def families() -> None:
    def rows() -> Iterator[Row]:
        for name, (n, factor) in TARGETS.items():
            for suffix in "", " and `G !w`":
                formula, wide = (FAMILIES[name](size) for size in (n, 64))
                if suffix:
                    formula, wide = with_safety_rule(formula), with_safety_rule(wide)
                cells = compared(ltlc(formula), spot("ltl2tgba -B --low --any", formula), factor)
                yield [name + suffix, n, *cells, ltlc(wide) if n == 18 else ""]

    heading = ["family", "n", *COMPARED, "our time at n = 64"]
    table("Task families, against `ltl2tgba -B --low --any`", heading, rows())


def finite() -> None:
    def row(name: str) -> Row:
        formula = FAMILIES[name](TARGETS[name][0])
        ours, theirs = (
            ltlc(formula, "--type", "dfa", "--acceptance", "edge"),
            spot("ltlf2dfa", formula),
        )
        return [
            name,
            TARGETS[name][0],
            *compared(ours, theirs, 2),
            ltlc(formula, "--type", "dfa"),
        ]

    heading = ["family", "n", *COMPARED, "our time, on states"]
    table(
        "Finite traces, against `ltlf2dfa`",
        heading,
        map(row, ["sequence", "choice", "cover", "response"]),
    )


def limit_deterministic() -> None:
    flags = ["--type", "ldba", "--epsilon"]

    def file_row(path: Path) -> Row:
        run = ltlc(path, *flags)
        return [f"`{path.name}`", len(run.states), max(run.states), run]

    heading = ["file", "specs", "most states", "time for the whole file"]
    table(
        "Limit-deterministic automata of the robots' tasks",
        heading,
        map(file_row, sorted(HERE.glob("*.ltl"))),
    )

    def cell(name: str, n: int) -> str:
        formula = FAMILIES[name](n)
        run = ltlc(
            formula,
            *flags,
            "--exclusive",
            ",".join(sorted(set(re.findall(r"[a-z]\d+", formula)))),
        )
        return f"{run.states[0]} in {run}"

    sizes = [8, 16, 32, 64, 128]
    names = ["sequence", "choice", "patrol", "ordered patrol"]
    rows: list[Row] = [[name, *(cell(name, n) for n in sizes)] for name in names]
    table(
        "Their states over exclusive labels",
        ["family", *(f"n = {n}" for n in sizes)],
        rows,
    )


def too_large() -> None:
    def row(name: str, formula: str) -> Row:
        run = measure([options.ltlc, "translate"], formula, 1)
        assert "too-large" in run.errors
        return [name, f"{run.seconds:.1f} s", f"{run.megabytes:,} MB"]

    formulas = {
        "cover, n = 30": FAMILIES["cover"](30),
        "response, n = 20": FAMILIES["response"](20),
        "`G F a & G (x -> X[30] y)`": "G F a & G (x -> X[30] y)",
        "`X[1000000] X[1000000] a`": "X[1000000] X[1000000] a",
        "20 of `G F a \\| F G b`": " & ".join(f"(G F a{i} | F G b{i})" for i in range(20)),
    }
    table(
        "Until the `too-large` error",
        ["formula", "time", "memory"],
        (row(*item) for item in formulas.items()),
    )


if __name__ == "__main__":
    tables = {
        function.__name__: function
        for function in (sets, families, finite, limit_deterministic, too_large)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=tables,
        default=list(tables),
        help="the tables to print",
    )
    parser.add_argument(
        "--ltlc",
        default=HERE.parent / "target/release/ltlc",
        help="the binary to measure",
    )
    parser.add_argument("--runs", type=int, default=3, help="runs of Spot, and a third of ours")
    parser.add_argument(
        "--seeds",
        type=int,
        nargs="+",
        default=[1001, 1002, 1003],
        help="for the random sets",
    )
    options = parser.parse_args()
    for name in options.only:
        tables[name]()
