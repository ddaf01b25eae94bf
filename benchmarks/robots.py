#!/usr/bin/env python3
"""Measures `monitor`, `serve` and the Gymnasium wrapper, and prints a table for docs/benchmarks.md.

Usage, after `make build`: PYTHONPATH=python .venv/bin/python benchmarks/robots.py
"""

import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import ltlc

ROOT = Path(__file__).resolve().parent.parent
LTLC = os.environ.get("LTLC", str(ROOT / "target/release/ltlc"))
SPEC = ROOT / "examples/delivery.ltl"


def timed(*arguments: str | Path, requests: Path) -> tuple[float, float]:
    """The best of three runs' seconds, with standard input piped, and the peak megabytes."""
    runs = []
    for _ in range(3):
        started = time.perf_counter()
        feeder = subprocess.Popen(["cat", requests], stdout=subprocess.PIPE)
        # A child of this process would start with this process's peak as its own.
        command: list[str | Path] = ["/usr/bin/time", "--format=%M", LTLC, *arguments]
        done = subprocess.run(
            command, stdin=feeder.stdout, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        feeder.wait()
        done.check_returncode()
        runs.append((time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024))
    return min(runs)


def shift(steps: int, changing: float) -> list[dict[str, Any]]:
    """A delivery robot's log, in which a share of the steps differ from the one before."""
    rng, labels, battery = random.Random(0), [], 50.0
    log = []
    for step in range(steps):
        if rng.random() < changing:
            labels = rng.choice([[], ["shelf"], ["desk"], ["dock"]])
            labels, battery = labels + ["order"] * (rng.random() < 0.1), rng.uniform(10, 100)
        log.append({"time": step / 10, "labels": labels, "battery": round(battery, 1)})
    return log


class Idle(gymnasium.Env[Any, Any]):
    """Does nothing but pass two places, each every 100 steps."""

    observation_space = action_space = gymnasium.spaces.Box(0, 1, (4,))
    observation, clock = np.zeros(4, np.float32), 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return self.observation, {"labels": []}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.clock += 1
        labels = [] if self.clock % 50 else ["a"] if self.clock % 100 else ["b"]
        return self.observation, 0.0, False, False, {"labels": labels}


def microseconds_a_step(env: gymnasium.Env[Any, Any]) -> float:
    env.reset()
    times = []
    for _ in range(5):
        started = time.perf_counter()
        for _ in range(100_000):
            env.step(None)
        times.append((time.perf_counter() - started) * 10)
    return min(times)


def main(folder: Path) -> None:
    print("| | input | speed | peak memory |\n|---|---|--:|--:|")
    requests = folder / "log.jsonl"
    for command, steps, changing in [
        ("monitor", 100_000, 1),
        ("monitor", 1_000_000, 1),
        ("serve", 200_000, 0.05),
        ("serve", 200_000, 1),
    ]:
        requests.write_text("".join(json.dumps(line) + "\n" for line in shift(steps, changing)))
        seconds, peak = timed(command, SPEC, requests=requests)
        about = f"{steps:,} lines, {changing:.0%} of them drawn afresh"
        print(f"| `{command}` | {about} | {steps / seconds:,.0f} a second | {peak:.0f} MB |")

    places = ", ".join(f"p{place}" for place in range(30))
    source = folder / "wide.ltl"
    source.write_text(f"atom {places}; exclusive {places}; spec all = visit({places});")
    requests.write_text('{"labels": []}\n')
    seconds, peak = timed("serve", source, requests=requests)
    print(f"| `serve` | visit 30 places | first reply in {seconds:.2f} s | {peak:.0f} MB |")

    wrapper = ltlc.TaskWrapper(Idle(), "G F a & G F b & G !c", exclusive=[list("abc")], laps=10**9)
    extra = microseconds_a_step(wrapper) - microseconds_a_step(Idle())
    print(f"| `TaskWrapper` | a patrol with a safety rule | {extra:.1f} µs a step on top | |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
