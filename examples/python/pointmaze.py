"""SAC with HER learns single goals, then does LTL tasks. Usage: pointmaze.py [STEPS [EPISODES]]"""

import sys
from typing import Any

import gymnasium
import gymnasium_robotics
import numpy as np
import torch
from stable_baselines3 import SAC, HerReplayBuffer

import ltlc

steps, episodes = [*map(int, sys.argv[1:]), *[15_000, 100][len(sys.argv) - 1 :]]
PLACES = {"nw": (-1.0, 1.0), "ne": (1.0, 1.0), "se": (1.0, -1.0), "sw": (-1.0, -1.0)}
TASKS = ["F (ne & F (sw & F nw))", "F ((nw | sw) & F se)", "G F nw & G F sw"]
gymnasium.register_envs(gymnasium_robotics)
torch.set_num_threads(1)

model = SAC(
    "MultiInputPolicy",
    gymnasium.wrappers.RepeatAction(gymnasium.make("PointMaze_UMaze-v3"), 8),
    replay_buffer_class=HerReplayBuffer,
    learning_starts=steps // 3,
    learning_rate=2e-3,
    gamma=0.92,
    tau=0.02,
    policy_kwargs={"net_arch": [64, 64]},
    seed=0,
).learn(steps)


def act(observation: dict[str, np.ndarray], subgoal: ltlc.Subgoal) -> np.ndarray:
    goal = np.array(PLACES[subgoal.target]) if subgoal.target else observation["achieved_goal"]
    return np.asarray(model.predict({**observation, "desired_goal": goal}, deterministic=True)[0])


def value(observation: dict[str, np.ndarray], goal: ltlc.Goal) -> float:
    """The critic, scaled from the reward for staying at the goal for ever to 1."""
    if goal.target is None:
        return 1.0
    state, _ = model.policy.obs_to_tensor(
        {**observation, "desired_goal": np.array(PLACES[goal.target])}
    )
    with torch.no_grad():
        return max(
            1e-3, float(min(model.critic(state, model.actor(state, True)))) * (1 - model.gamma)
        )


def labeller(observation: dict[str, np.ndarray], info: dict[str, Any]) -> list[str]:
    here = observation["achieved_goal"]
    return [name for name, place in PLACES.items() if np.linalg.norm(here - place) < 0.45]


env = gymnasium.make("PointMaze_UMaze-v3", max_episode_steps=5000)
for task in TASKS:
    spec = ltlc.compile(task, exclusive=[PLACES])
    figures = ltlc.evaluate(env, spec, act, value, labeller=labeller, episodes=episodes)
    print(f"{task}: {figures['successes']} of {episodes}")
