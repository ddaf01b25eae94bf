#!/usr/bin/env python3
"""Times every command and the Python API on a small, a usual and a ten-times input.

Usage, after `make build`: .venv/bin/python benchmarks/scaling.py [SEED] [WORD...]
Each seed gives other inputs. With words, only the rows that have one of them are run.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = os.environ.get("LTLC_PROGRAMS", str(ROOT / "target/release"))
INPUTS = ["order", "alarm"]


def places(count: int) -> list[str]:
    return [f"bay{index}" for index in range(count)]


def warehouse(names: list[str], specs: list[str]) -> str:
    """A source with exclusive places, two inputs and a battery."""
    listed = ", ".join(names)
    lines = ["# allow-file(unused)", f"atom {listed};", f"exclusive {listed};"]
    lines += [f"input {', '.join(INPUTS)};", "input low = battery < 20;", "assume G F !low;"]
    return "\n".join(lines + [f"spec s{index} = {spec};" for index, spec in enumerate(specs)])


def many_specs(rng: random.Random, count: int) -> None:
    """Everyday tasks, in a warehouse that grows with their number."""
    names = places(8 + count // 10)
    shapes = [
        "sequence({0}, {1}, {2}) & avoid({3})",
        "visit({0}, {1}, {2}, {3})",
        "patrol({0}, {1}) & respond(low, {2}) & avoid({3})",
        "respond(order, {0} & F {1}) & respond(alarm, {2})",
        "ordered_visit({0}, {1}, {2}) & stay({3})",
        "(!{0} U {1}) & F ({2} | {3})",
    ]
    specs = [rng.choice(shapes).format(*rng.sample(names, 4)) for _ in range(count)]
    Path("task.ltl").write_text(warehouse(names, specs))
    write_log(rng, names, 1000, kept_clear=0)


def one_wide_spec(rng: random.Random, count: int) -> None:
    """A round of visits, half of them in order, and then a patrol, with a place to avoid."""
    names = places(count + 1)
    goals = rng.sample(names[1:], count)
    first, second, rest = (", ".join(goals[start::3]) for start in range(3))
    spec = f"sequence({first}) & visit({second}) & patrol({rest}) & avoid(bay0)"
    Path("task.ltl").write_text(warehouse(names, [spec]))
    write_log(rng, names, 1000, kept_clear=1)


def long_log(rng: random.Random, count: int) -> None:
    names = places(12)
    spec = "respond(order, bay1 & F bay2) & respond(low, bay3) & patrol(bay4, bay5) & avoid(bay0)"
    Path("task.ltl").write_text(warehouse(names, [spec]))
    write_log(rng, names, count, kept_clear=1)


def write_log(rng: random.Random, names: list[str], steps: int, kept_clear: int) -> None:
    """A robot's wanderings among all but the first places, as JSON lines and as CSV."""
    labels: list[str] = []
    battery = 50.0
    with open("log.jsonl", "w") as lines, open("log.csv", "w") as rows:
        table = csv.writer(rows)
        table.writerow(["time", "battery", *names, *INPUTS])
        for step in range(steps):
            if rng.random() < 0.2:
                labels = [rng.choice(names[kept_clear:])] * (rng.random() < 0.5)
                labels += [name for name in INPUTS if rng.random() < 0.1]
                battery = round(rng.uniform(10, 100), 1)
            print(json.dumps({"time": step / 10, "labels": labels, "battery": battery}), file=lines)
            table.writerow([step / 10, battery, *(int(name in labels) for name in names + INPUTS)])


def formula_list(rng: random.Random, count: int) -> None:
    def formula(size: int) -> str:
        if size < 2:
            return rng.choice(["", "!"]) + rng.choice("abcde")
        if rng.random() < 0.4:
            return f"{rng.choice('FGX')} {formula(size - 1)}"
        left = rng.randrange(1, size)
        return f"({formula(left)} {rng.choice(['&', '|', '->', 'U'])} {formula(size - left)})"

    Path("task.ltl").write_text("".join(formula(8) + "\n" for _ in range(count)))


def zone_task(rng: random.Random, _: int) -> None:
    a, b, c = rng.sample(["blue", "green", "magenta", "yellow"], 3)
    Path("task.ltl").write_text(f'env "zones_wide"; spec s = !{a} U ({b} & F {c});')


def ant_task(rng: random.Random, _: int) -> None:
    a, b = rng.sample([f"room({i},{j})" for i in range(3) for j in range(1, 3)], 2)
    Path("task.ltl").write_text(f'env "ant16"; spec s = sequence({a}, {b});')


def maze(rng: random.Random, rooms: int) -> None:
    """Rooms of 7.5 m a side in two rows, with doors in random places."""
    columns = rooms // 2
    grid = [
        ["#" if x % 6 == 0 or y % 6 == 0 else "." for x in range(6 * columns + 1)]
        for y in range(13)
    ]
    regions = []
    for column in range(columns):
        door = 6 * column + rng.randint(1, 3)
        grid[6][door : door + 3] = "..."
        for row in range(2):
            door = 6 * row + rng.randint(1, 3)
            for y in range(door, door + 3) if column else ():
                grid[y][6 * column] = "."
            at = [9 * column + 5.25, 9 * row + 5.25]
            regions.append(f"r{2 * column + row} = {{ at = {at}, radius = 1 }}")
    walls = "\n".join(map("".join, grid))
    lines = ["[maze]", "cell = 1.5", 'start = "r0"', f'walls = """\n{walls}\n"""', "[regions]"]
    Path("world.toml").write_text("\n".join(lines + regions))


STEPS = "steps = (json.loads(line) for line in open('log.jsonl')); "
STEPS += "steps = (dict.fromkeys(s['labels'], True) | {'battery': s['battery']} for s in steps)\n"


def python(code: str) -> list[str]:
    return [sys.executable, "-c", f"import json, ltlc, pickle, sys; n = int(sys.argv[1])\n{code}"]


class Row(NamedTuple):
    title: str
    unit: str
    sizes: tuple[int, int, int]
    prepare: Callable[[random.Random, int], None]
    command: str | list[str]
    """A shell's command with `{n}` for the size, or a program that takes it as an argument."""


SPECS = ("specs", (2, 200, 2000), many_specs)
PLACES = ("places in one spec", (3, 9, 90), one_wide_spec)
LINES = ("steps", (100, 100_000, 1_000_000), long_log)
FORMULAS = ("formulas", (1, 500, 5000), formula_list)
ZONES = ("episodes", (1, 100, 1000), zone_task)
ANT = ("episodes", (1, 20, 200), ant_task)
ROOMS = ("rooms", (2, 4, 40), maze)

ROWS = [
    Row("`check`", *SPECS, "ltlc check"),
    Row("`check`", *PLACES, "ltlc check"),
    Row("`compile`", *SPECS, "ltlc compile"),
    Row("`compile`", *PLACES, "ltlc compile"),
    Row("`explain`", *SPECS, "ltlc explain"),
    Row("`explain`", *PLACES, "ltlc explain"),
    Row("`fmt`", *SPECS, "ltlc fmt - < task.ltl"),
    Row("`translate`", *FORMULAS, "ltlc translate -F task.ltl"),
    Row("`translate --type ldba`", *SPECS, "ltlc translate -F task.ltl --type ldba"),
    Row("`monitor`, JSON", *LINES, "ltlc monitor log.jsonl"),
    Row("`monitor`, CSV", *LINES, "ltlc monitor log.csv"),
    Row("`monitor`, 1,000 steps", *SPECS, "ltlc monitor log.jsonl || [ $? = 1 ]"),
    Row("`monitor`, 1,000 steps", *PLACES, "ltlc monitor log.jsonl"),
    Row("`serve`", *LINES, "ltlc serve < log.jsonl"),
    Row("`serve`, 1,000 requests", *PLACES, "ltlc serve < log.jsonl"),
    Row("`exec`, ant", *ANT, "ltlc exec --episodes {n}"),
    Row("`exec`, zones", *ZONES, "ltlc exec --episodes {n}"),
    Row("`exec --report --trace`", *ZONES, "ltlc exec --episodes {n} --report r.html --trace t"),
    Row("`env`", *ROOMS, "ltlc env world.toml"),
    Row(
        "`train --from`", *ROOMS, f"ltlc train --env world.toml --from {ROOT}/policies/ant.pt -o p"
    ),
    Row("`ltlc.compile`", *SPECS, python("ltlc.compile('task.ltl')")),
    Row(
        "`Plan.route` of each",
        *SPECS,
        python("for plan in ltlc.compile('task.ltl', check=False): plan.route"),
    ),
    Row(
        "`Plan.automaton` of each",
        *FORMULAS,
        python("for plan in ltlc.compile('task.ltl', check=False): plan.automaton().edges"),
    ),
    Row(
        "`Monitor.step`, then pickle",
        *LINES,
        python(STEPS + "m = ltlc.Monitor('task.ltl')\nfor s in steps: m.step(s)\npickle.dumps(m)"),
    ),
    Row(
        "`Supervisor.step`",
        *LINES,
        python(
            STEPS + "supervisor = ltlc.Supervisor('task.ltl')\nfor s in steps: supervisor.step(s)"
        ),
    ),
    Row(
        "`evaluate`, 100 steps each",
        *ZONES,
        python(
            "act = lambda *_: [1, 0.5]\n"
            "ltlc.evaluate('zones_wide', 'task.ltl', act, episodes=n, max_steps=100)"
        ),
    ),
    Row(
        "`TaskWrapper` on `make`",
        "steps",
        (100, 10_000, 100_000),
        zone_task,
        python(
            "env = ltlc.TaskWrapper(ltlc.make('zones_wide'), 'task.ltl'); env.reset(seed=0)\n"
            "for _ in range(n): any(env.step([1, 0.5])[2:4]) and env.reset()"
        ),
    ),
]


def measure(row: Row, size: int) -> tuple[float, float]:
    """The seconds and peak megabytes of the best of three runs, or of one that is long."""
    command = row.command
    command = ["sh", "-c", command.format(n=size)] if isinstance(command, str) else command
    runs: list[tuple[float, float]] = []
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 5:
        started = time.perf_counter()
        # A child of this process would start with this process's peak as its own.
        timed = ["/usr/bin/time", "--format=%M", *command, str(size)]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(f"{row.title} failed on {size} {row.unit}:\n{done.stderr[-2000:]}")
        runs.append((time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024))
    return min(runs)


def main() -> None:
    seed, *words = sys.argv[1:] or ["0"]
    os.environ["PATH"] = PROGRAMS + os.pathsep + os.environ["PATH"]
    os.environ["PYTHONPATH"] = str(ROOT / "python")
    print("| | sizes | small | usual | ten times | growth | memory, usual and ten times |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for row in ROWS:
        if words and not any(word in f"{row.title} {row.unit}" for word in words):
            continue
        figures = []
        for size in row.sizes:
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                row.prepare(random.Random(seed), size)
                figures.append(measure(row, size))
        _, usual, large = figures
        cells = [row.title, f"{' / '.join(f'{size:,}' for size in row.sizes)} {row.unit}"]
        cells += [f"{s:.1f} s" if s >= 1 else f"{s * 1000:.0f} ms" for s, _ in figures]
        cells += [f"{large[0] / usual[0]:.1f} ×", f"{usual[1]:.0f} and {large[1]:.0f} MB"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
