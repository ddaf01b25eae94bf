"""The wrapper, the worlds and `evaluate`. These run with the oldest Gymnasium and the newest."""

import json
import pickle
import subprocess
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import ltlc

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:gymnasium")


class Corridor(gymnasium.Env):
    """Five cells: a . start . b"""

    observation_space = gymnasium.spaces.Box(-2, 2, (1,), np.float32)
    action_space = gymnasium.spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = 0
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.cell = min(2, max(-2, self.cell + int(action) - 1))
        return np.array([self.cell], np.float32), 0.25, False, False, {}


def ends(observation, info):
    return {-2: ["a"], 2: ["b"]}.get(int(observation[0]), [])


def sample(rng):
    return ["F (a & F b)", "!a U b", "G F a & G F b"][rng.integers(3)]


def corridor(spec=sample, **options):
    return ltlc.TaskWrapper(Corridor(), spec, ends, labels="ab", exclusive=[["a", "b"]], **options)


def play(env, moves):
    env.reset(seed=0)
    return [env.step("<.>".index(move))[1:4] for move in moves]


def test_check_env_passes():
    check_env(corridor(), skip_render_check=True)
    for world in ["ant16", "zones_wide", "letters"]:
        with closing(ltlc.make(world)) as env:
            check_env(env, skip_render_check=True)
            check_env(ltlc.TaskWrapper(env, f'F "{env.labels[1]}"'), skip_render_check=True)


def test_a_discrete_world_has_a_discrete_action_space():
    with closing(ltlc.make("letters")) as env:
        assert env.action_space == gymnasium.spaces.Discrete(4)
        env.reset(seed=0)
        observation, *_, info = env.step(np.int64(2))
        assert (observation.shape, info["x"], info["y"]) == ((637,), 6, 6)


def test_rewards_and_endings():
    going = (0, False, False)
    assert play(corridor("!a U b"), ">>") == [going, (1, True, False)]
    assert play(corridor("!a U b"), "<<") == [going, (-1, True, False)]
    assert play(corridor("F b", max_steps=2), "..") == [going, (0, False, True)]
    laps = play(corridor("G F a & G F b", laps=2), "<<>>>><<<<>>>>")
    assert [step for step in laps if step != going] == [(1, False, False), (1, True, False)]
    own = corridor("F b", reward=lambda event, reward: reward + (event == "success"))
    assert [reward for reward, *_ in play(own, ">>")] == [0.25, 1.25]


def test_the_observation_says_what_to_do():
    env = pickle.loads(pickle.dumps(corridor("!a U (b & F a)")))
    observation, _ = env.reset()
    assert observation["reach"].tolist() == [[0, 1], [1, 0]]
    assert observation["avoid"].tolist() == [[[1, 0], [0, 0]], [[0, 0], [0, 0]]]
    env.step(2)
    observation, *_ = env.step(2)
    assert observation["reach"].tolist() == [[1, 0], [0, 0]]
    assert observation["task"].tolist() == [1, 0, 0, 0, 0, 0, 0.5, 1, 0]


def test_processes_see_what_one_would():
    seen = []
    for kind in (gymnasium.vector.AsyncVectorEnv, gymnasium.vector.SyncVectorEnv):
        with closing(kind([corridor] * 3)) as envs:
            envs.reset(seed=5)
            steps = [envs.step([step // 4 % 2 * 2] * 3) for step in range(60)]
        seen.append(
            [(obs["reach"].tolist(), obs["task"].tolist(), list(r)) for obs, r, *_ in steps]
        )
    assert seen[0] == seen[1] and any(1 in rewards for *_, rewards in seen[0])


def test_worlds_run_in_several_processes():
    def make():
        return ltlc.TaskWrapper(ltlc.make("zones"), "F red", max_steps=5)

    with closing(gymnasium.vector.AsyncVectorEnv([make] * 2)) as envs:
        envs.reset(seed=0)
        truncated = [envs.step(np.zeros((2, 2)))[3].all() for _ in range(5)]
    assert truncated == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("world", "task"),
    [("ant16", "F room(0,1)"), ("zones_wide", "G F blue & G F green & G !yellow")],
)
def test_replaying_a_trace_gives_the_figures_of_exec(tmp_path, world, task):
    options = ["--seed=9", "--first-episode=4", "--episodes=2", "--laps=2", "--json", "--trace=."]
    printed = subprocess.check_output(
        ["ltlc", "exec", "--env", world, "-f", task, *options], cwd=tmp_path
    )
    lines = [json.loads(line) for k in (4, 5) for line in (tmp_path / f"line1-{k}.jsonl").open()]
    states = iter([line for line in lines if line.get("action")])

    def act(observation, subgoal):
        state = next(states)
        assert observation.tolist() == state["obs"]
        return state["action"]

    figures = ltlc.evaluate(world, task, act, seed=9, first_episode=4, episodes=2, laps=2)
    speed = {"steps_per_second": 0}
    assert figures | speed == json.loads(printed) | speed


def test_any_environment_can_be_evaluated():
    def act(observation, subgoal):
        return {"a": 0, "b": 2}[subgoal.target]

    def value(observation, goal):
        return 0.9 if goal.target == "b" else 0.5

    spec = ltlc.compile("F ((a | b) & F b)", exclusive=[["a", "b"]], check=False)
    figures = ltlc.evaluate(Corridor(), spec, act, value, labeller=ends, episodes=3)
    assert (figures["successes"], figures["mean_steps"]) == (3, 2)


def test_mistakes_are_named():
    with pytest.raises(RuntimeError, match="did you mean `zones`"):
        ltlc.make("zonez")
    with closing(ltlc.make("zones")) as env, pytest.raises(ValueError, match="2 numbers"):
        env.step([0.0])
    with pytest.raises(ValueError, match="not among `labels`"):
        corridor("F c").reset()


def as_told(observation, subgoal):
    """Goes where the observation of a `TaskWrapper` says."""
    a, b = observation["reach"][0]
    return 0 if a > 0 else 2 if b > 0 else 1


def test_a_task_wrapper_tells_its_agent_the_task_that_is_evaluated():
    env = gymnasium.Wrapper(corridor("F a", max_steps=2))
    figures = ltlc.evaluate(env, "F (b & F a)", as_told, episodes=2)
    assert (figures["successes"], figures["mean_steps"]) == (2, 6)
    figures = ltlc.evaluate(env, "G F a & G F b", as_told, max_steps=82, keep_going=True)
    assert (figures["successes"], figures["mean_laps"]) == (20, 10)
    assert play(env, "<<")[1] == (1, True, False)
    limited = gymnasium.wrappers.TimeLimit(env, 3)
    assert ltlc.evaluate(limited, "F (b & F a)", as_told)["causes"] == {"step limit": 20}
    with pytest.raises(ValueError, match="chooses the route"):
        ltlc.evaluate(env, "F b", as_told, lambda observation, goal: 1)


class Cliff(Corridor):
    """A corridor that terminates at either end."""

    def step(self, action):
        observation, reward, _, truncated, info = super().step(action)
        return observation, reward, abs(self.cell) == 2, truncated, info


@pytest.mark.parametrize(
    ("kind", "spec", "action", "cause"),
    [
        (Cliff, "F G b", 2, None),
        (Cliff, "F b", 0, "environment terminated"),
        (Corridor, "F b & G !a", 2, None),
        (Corridor, "F b & G !a", 0, "broke G !a"),
        (Corridor, "F G b", 2, "step limit"),
    ],
)
def test_a_failure_has_its_cause(kind, spec, action, cause):
    figures = ltlc.evaluate(kind(), spec, lambda *_: action, labeller=ends, max_steps=9)
    assert figures["causes"] == ({cause: 20} if cause else {})
    env = ltlc.TaskWrapper(kind(), spec, ends, labels="ab", max_steps=9)
    env.reset()
    info = next(info for _ in range(9) if "outcome" in (info := env.step(action)[4]))
    assert (info["is_success"], info.get("cause")) == (cause is None, cause)


def test_driving_off_the_edge_is_a_failure_though_the_last_step_holds():
    spec = ltlc.compile("G !(blue & green)", check=False)
    figures = ltlc.evaluate("zones_wide", spec, lambda *_: [1, 0], episodes=1, hold=5000)
    assert figures["causes"] == {"off the edge": 1}
