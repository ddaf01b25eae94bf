"""The examples, in short form."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import torch

ROOT = Path(__file__).parents[2]


def run(example, *arguments):
    command = [sys.executable, ROOT / "examples/python" / example, *map(str, arguments)]
    return subprocess.check_output(command, text=True).splitlines()


def test_own_weights_are_scored(tmp_path):
    layers = [torch.nn.Linear(35, 64), torch.nn.Tanh(), torch.nn.Linear(64, 2)]
    torch.save(torch.nn.Sequential(*layers).state_dict(), tmp_path / "weights.pt")
    figures = [ast.literal_eval(line) for line in run("own_policy.py", tmp_path / "weights.pt", 2)]
    assert [sum(f[key] for key in ("successes", "violations", "timeouts")) for f in figures] == [
        2,
        2,
    ]


def test_pointmaze_trains_and_is_set_its_tasks():
    assert [line.endswith(" of 1") for line in run("pointmaze.py", 600, 1)] == [True] * 3


def test_a_cluster_gives_the_totals_of_one_exec():
    source = ROOT / "examples/meadow.ltl"
    [spread] = map(json.loads, run("cluster.py", source, 60))
    whole = json.loads(subprocess.check_output(["ltlc", "exec", source, "--episodes=60", "--json"]))
    assert spread.items() <= whole.items() and spread["episodes"] == 60


def test_the_manual_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    assert len(blocks) == 3
    for block in blocks:
        subprocess.run([sys.executable, "-c", block], check=True)
