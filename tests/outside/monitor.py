"""Compares `ltlc monitor` with Spot's automata on random formulas and logs.

Usage: monitor.py LTLC COUNT SEED
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LABELS = ["a", "b", "c"]
BATCH = 20


def output(*command, text=None, check=True):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=check).stdout


def automata(formulas, *options):
    """Spot's automata, which have no useless state: each as its edges by state."""
    hoa = output("ltl2tgba", "-B", "--low", *options, text="\n".join(formulas))
    for text in hoa.split("--END--")[:-1]:
        names = re.findall(r'"(\w+)"', re.search(r"^AP:.*", text, re.M)[0])
        edges = {}
        for state, body in re.findall(r"^State: (\d+).*\n((?:\[.*\n)*)", text, re.M):
            edges[state] = re.findall(r"\[(.*)\] (\d+)", body)
        yield re.search(r"^Start: (\d+)", text, re.M)[1], names, edges


def death(automaton, log):
    """The first step after which the automaton has no state left."""
    start, names, edges = automaton
    states = {start}
    for step, letter in enumerate(log):
        true = {"t"} | {f"{'' if name in letter else '!'}{i}" for i, name in enumerate(names)}
        states = {
            target
            for state in states
            for guard, target in edges[state]
            if any(set(cube.split("&")) <= true for cube in guard.split(" | "))
        }
        if not states:
            return step
    return None


def main(ltlc, count, seed):
    rng = random.Random(seed)
    sizes = "--tree-size=5..25"
    formulas = output("randltl", f"-n{count}", f"--seed={seed}", sizes, "-p", *LABELS).splitlines()
    pairs = list(zip(automata(formulas), automata(formulas, "--negate"), strict=True))
    seen = {"satisfied": 0, "violated": 0, "open": 0}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "formulas.ltl")
        for first in range(0, len(formulas), BATCH):
            source.write_text("\n".join(formulas[first : first + BATCH]))
            log = [{x for x in LABELS if rng.random() < 0.5} for _ in range(rng.randint(1, 12))]
            lines = "".join(json.dumps({"labels": sorted(letter)}) + "\n" for letter in log)
            reports = output(ltlc, "monitor", source, "--json", text=lines, check=False)
            for report in map(json.loads, reports.splitlines()):
                index = first + int(report["spec"].removeprefix("line")) - 1
                violated, satisfied = (death(automaton, log) for automaton in pairs[index])
                expected = ("open", None)
                expected = expected if satisfied is None else ("satisfied", satisfied)
                expected = expected if violated is None else ("violated", violated)
                assert (report["verdict"], report["step"]) == expected, (formulas[index], log)
                seen[report["verdict"]] += 1
    assert sum(seen.values()) == len(formulas) == int(count), seen
    print(f"the monitor agrees with Spot on {count} formulas: {seen}")


if __name__ == "__main__":
    main(*sys.argv[1:])
