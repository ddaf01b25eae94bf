"""Scores your own PyTorch weights in `zones_wide`. Usage: own_policy.py WEIGHTS.pt [EPISODES]"""

import sys

import numpy as np
import torch

import ltlc

LIDAR = {"blue": 3, "green": 19, "magenta": 38, "yellow": 60}  # where each colour's 16 bins start
network = torch.nn.Sequential(torch.nn.Linear(35, 64), torch.nn.Tanh(), torch.nn.Linear(64, 2))
network.load_state_dict(torch.load(sys.argv[1], weights_only=True))


def nearest(observation: np.ndarray, cubes: list[dict[str, bool]]) -> np.ndarray:
    colours = [colour for cube in cubes for colour, holds in cube.items() if holds]
    scans = [np.zeros(16), *(observation[LIDAR[c] :][:16] for c in colours)]
    return np.asarray(np.max(scans, axis=0))


def act(observation: np.ndarray, subgoal: ltlc.Subgoal) -> list[float]:
    reach, avoid = nearest(observation, [subgoal.reach]), nearest(observation, subgoal.avoid)
    inputs = torch.tensor(np.concatenate([reach, avoid, observation[57:60]]), dtype=torch.float32)
    return list(network(inputs).tolist())


for task in ["F blue & F green", "!yellow U (magenta & F blue)"]:
    episodes = int(sys.argv[2]) if sys.argv[2:] else 100
    print(ltlc.evaluate("zones_wide", task, act, episodes=episodes, max_steps=1000))
