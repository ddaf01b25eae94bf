#!/usr/bin/env python3
"""Measures the built-in policies, and prints the tables of docs/benchmarks.md.

Usage: benchmarks/policies.py [--seed N] [--scale SHARE] [TABLE...]   (after `make build`)
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LTLC = os.environ.get("LTLC", str(ROOT / "target/release/ltlc"))
ROOMS = [f"room({row},{column})" for row in range(4) for column in range(4)]

Figures = dict[str, Any]


@dataclass
class Bench:
    seed: int
    scale: float

    def run(self, source: str, episodes: int, *options: str) -> list[Figures]:
        """The figures of each spec in the text `source`."""
        count = str(max(1, round(episodes * self.scale)))
        with tempfile.NamedTemporaryFile("w", suffix=".ltl") as file:
            file.write(source)
            file.flush()
            command = [LTLC, "exec", file.name, "--json", "--seed", str(self.seed)]
            done = subprocess.run(
                [*command, "--episodes", count, *options], capture_output=True, text=True
            )
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]


def tasks(name: str) -> str:
    return (ROOT / "benchmarks" / f"{name}.ltl").read_text()


def pooled(name: str, specs: list[Figures]) -> Figures:
    """Several specs as one."""
    total: Figures = {
        key: sum(s[key] for s in specs) for key in ("episodes", "successes", "violations")
    }
    steps = sum((spec["mean_steps"] or 0) * spec["successes"] for spec in specs)
    means = {key: sum(s[key] for s in specs) / len(specs) for key in ("mean_laps", "mean_hold")}
    return {"spec": name, "mean_steps": steps / max(1, total["successes"]), **total, **means}


def table(title: str, specs: list[Figures], decimals: int = 0) -> None:
    print(f"\n{title}\n\n| task | episodes | success | violations | steps | laps | hold |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for spec in specs:
        episodes, laps, hold = spec["episodes"], spec["mean_laps"], spec["mean_hold"]
        print(
            f"| {spec['spec']} | {episodes} | {spec['successes'] / episodes:.3f} "
            f"| {spec['violations'] / episodes:.3f} | {spec['mean_steps'] or 0:.{decimals}f} "
            f"| {f'{laps:.1f}' if laps else ''} | {f'{hold:.0f}' if hold > 2 else ''} |",
            flush=True,
        )


def ant(bench: Bench) -> None:
    table("Ant", bench.run(tasks("ant16"), 500) + bench.run(tasks("ant16_loops"), 500))


def ant_avoid(bench: Bench) -> None:
    table("Ant, with avoidance", bench.run(tasks("ant16_avoid"), 200))


def ant_random(bench: Bench) -> None:
    rng = random.Random(bench.seed)
    kinds: dict[str, Callable[[], str]] = {
        "chains": lambda: f"sequence({', '.join(rng.sample(ROOMS, rng.randint(2, 5)))})",
        "any-order visits": lambda: f"visit({', '.join(rng.sample(ROOMS, rng.randint(2, 6)))})",
        "patrols": lambda: f"patrol({', '.join(rng.sample(ROOMS, rng.randint(2, 3)))})",
        "go and stay": lambda: f"F G {rng.choice(ROOMS)}",
    }
    rows = []
    for kind, draw in kinds.items():
        for start in ("room(0,0)", "random"):
            specs = []
            # Specs of one run share their starts, so each few get episodes of their own.
            for first in range(0, 100, 5):
                source = "\n".join(draw() for _ in range(5))
                where = ["--env", "ant16_open", "--start", start, "--first-episode", str(first)]
                specs += bench.run(source, 1, *where, "--jobs", "1")
            rows.append(pooled(f"{kind}, from {start}", specs))
    table("Ant, a random task for each episode", rows)


def permuted(source: str, colours: list[str]) -> str:
    """The same tasks with each colour replaced by the next."""
    following = dict(zip(colours, colours[1:] + colours[:1], strict=True))
    return re.sub("|".join(colours), lambda match: following[match[0]], source)


def zone_tables(bench: Bench, title: str, turn: bool) -> None:
    def run(name: str, colours: str, episodes: int, *limits: str) -> list[Figures]:
        source = permuted(tasks(name), colours.split()) if turn else tasks(name)
        return bench.run(source, episodes, *limits)

    wide, narrow = "blue green magenta yellow", "black white red yellow"
    finite = run("zones_wide", wide, 1000, "--max-steps", "1000")
    endless = run("zones_wide_endless", wide, 500, "--max-steps", "1000", "--keep-going")
    table(
        f"`zones_wide`{title}", [*finite[:6], pooled("z1 to z6", finite[:6]), finite[6], *endless]
    )
    overlap = 'env "zones_overlap"; spec both = F (black & red); spec one = F (black & !red);'
    overlap = permuted(overlap, ["black", "red"]) if turn else overlap
    poster = run("zones", narrow, 500, "--max-steps", "3000")
    overlapping = bench.run(overlap, 1000, "--max-steps", "3000")
    table(f"`zones` and `zones_overlap`{title}", poster + overlapping)


def rule(bench: Bench) -> None:
    """The published method, at its own threshold and at one that suits our faster picker."""
    rows = []
    for sigma in ("0.85", "0.94"):
        options = ["--avoid", "rule", "--sigma", sigma, "--max-steps"]
        wide = bench.run(tasks("zones_wide"), 200, *options, "1000")
        poster = bench.run(tasks("zones"), 50, *options, "3000")
        groups = {"z1 to z6": wide[:6], "nested": wide[6:], "the six tasks of `zones`": poster}
        rows += [pooled(f"{name}, σ = {sigma}", specs) for name, specs in groups.items()]
    table("The published rule", rows)


def letters(bench: Bench) -> None:
    finite = bench.run(tasks("letters"), 5000, "--max-steps", "75")
    endless = bench.run(tasks("letters_endless"), 1000, "--max-steps", "75", "--keep-going")
    table("`letters`", [*finite, pooled("l1 to l5", finite), *endless], decimals=2)


def throughput(bench: Bench) -> None:
    build = ["cargo", "build", "--quiet", "--release", "--example", "bare_ant"]
    build += ["--workspace", "--exclude", "ltlc-train"]
    subprocess.run(build, cwd=ROOT, check=True)

    def bare() -> float:
        return float(subprocess.check_output(ROOT / "target/release/examples/bare_ant"))

    def rate(jobs: int) -> float:
        started = time.perf_counter()
        [spec] = bench.run(tasks("ant16"), 80, "--spec", "phi5", "--jobs", str(jobs))
        return float(spec["total_steps"] / (time.perf_counter() - started))

    floor, one, two = map(max, zip(*[(bare(), rate(1), rate(2)) for _ in range(3)], strict=True))
    print("\nThroughput\n\n| | actions a second | ratio |\n|---|--:|---|")
    print(f"| bare loop | {floor:.0f} | |")
    print(f"| `exec --jobs 1` | {one:.0f} | {one / floor:.2f} of the bare loop |")
    print(f"| `exec --jobs 2` | {two:.0f} | {two / one:.2f} of one job |")


TABLES: dict[str, Callable[[Bench], None]] = {
    "ant": ant,
    "ant-random": ant_random,
    "ant-avoid": ant_avoid,
    "zones": lambda bench: zone_tables(bench, "", False),
    "zones-permuted": lambda bench: zone_tables(bench, ", colours permuted", True),
    "zones-rule": rule,
    "letters": letters,
    "throughput": throughput,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--scale", type=float, default=1, help="the share of the episodes to run")
    arguments = parser.parse_args()
    for name in arguments.tables or TABLES:
        TABLES[name](Bench(arguments.seed, arguments.scale))
