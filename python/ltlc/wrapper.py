"""A Gymnasium wrapper to train on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ltlc import _native
from ltlc.evaluation import Labeller, is_off_edge, labels_in_info, world_of
from ltlc.plan import Plan, Spec, Syntax, compile
from ltlc.supervision import Labels, ending

KEYS = ("reach", "avoid", "task")
REMEMBERED_SPECS = 256

Reward = Callable[[str | None, float], float]
"""From a step's event (`success`, `lap`, `violation`, `timeout` or None) and the environment's own
reward, to the reward."""


def sparse_reward(event: str | None, reward: float) -> float:
    """+1 for success or a lap, and −1 for a violation."""
    return 1.0 if event in ("success", "lap") else -1.0 if event == "violation" else 0.0


class TaskWrapper(gymnasium.Wrapper[dict[str, Any], Any, Any, Any]):
    """Sets `env` a task: `spec`, or what `spec(rng)` returns at each reset.

    The observation is a dict of the environment's own, under `observation` unless it is a dict
    already, and three arrays with a column for each of `labels`:

    - `reach[g]`: the cube of the subgoal `g` steps ahead, as 1, −1 or 0 for each label;
    - `avoid[g, k]`: its `k`th cube to avoid, likewise, or zeros;
    - `task`: the mode, one-hot (reach, hold, wait, done, stuck); whether to stay; one over the
      subgoals left; and for each label, whether what is left of the spec speaks of it.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        spec: Spec | Callable[[np.random.Generator], Spec],
        labeller: Labeller = labels_in_info,
        *,
        labels: Sequence[str] | None = None,
        exclusive: Iterable[Iterable[str]] = (),
        reward: Reward = sparse_reward,
        goals: int = 2,
        max_avoid: int | None = None,
        laps: int = _native.LAPS,
        hold: int = _native.HOLD,
        max_steps: int | None = None,
        syntax: Syntax = "ltlc",
    ) -> None:
        super().__init__(env)
        self._syntax = syntax
        self._labeller, self._reward, self._exclusive = labeller, reward, list(exclusive)
        self._limits = (laps, hold, max_steps, False)
        self._task = spec if callable(spec) else self._compile(spec, check=True)
        if labels is None and world_of(env):
            labels = getattr(env.unwrapped, "labels")  # noqa: B009
        elif labels is None and isinstance(self._task, Plan):
            labels = self._task.labels
        if labels is None:
            raise ValueError("with sampled specs, pass `labels` to fix the observation's columns")
        self.labels = list(labels)
        rows = min(len(self.labels), 16) if max_avoid is None else max_avoid
        self._shape = (self.labels, goals, rows)
        self._encoding = _native.Encoding(*self._shape)
        self._sessions: dict[Spec, _native.Session] = {}

        own = env.observation_space
        self._is_dict = isinstance(own, spaces.Dict)
        parts = dict(own.spaces) if isinstance(own, spaces.Dict) else {"observation": own}
        if clash := parts.keys() & set(KEYS):
            raise ValueError(f"the environment's observation already has {sorted(clash)}")
        for key, shape in zip(KEYS, self._encoding.shapes(), strict=True):
            parts[key] = spaces.Box(-1, 1, shape, np.float32)
        self.observation_space = spaces.Dict(parts)

    def _compile(self, spec: Spec, check: bool) -> Plan:
        world = world_of(self.env)
        return compile(spec, env=world, exclusive=self._exclusive, check=check, syntax=self._syntax)

    @contextmanager
    def _set_to(self, plan: Plan, limits: tuple[int, int, int | None, bool]) -> Iterator[None]:
        """Sets another task and other limits for a while."""
        own = self._task, self._limits, self._sessions
        self._task, self._limits, self._sessions = plan, limits, {}
        try:
            yield
        finally:
            self._task, self._limits, self._sessions = own

    def _label(self, observation: Any, info: dict[str, Any]) -> Labels:
        """The labels of a step, which are kept for `evaluate` to read again."""
        labels = self._labeller(observation, info)
        self._labels = list(labels) if hasattr(labels, "__next__") else labels
        return self._labels

    def _observe(self, observation: Any, is_news: bool) -> dict[str, Any]:
        if is_news:
            parts = zip(self._encoding.encode(self._session), self._encoding.shapes(), strict=True)
            self._arrays = [np.frombuffer(raw, np.float32).reshape(shape) for raw, shape in parts]
        reach, avoid, task = self._arrays
        added = {"reach": reach.copy(), "avoid": avoid.copy(), "task": task.copy()}
        if self._is_dict:
            added.update(observation)
        else:
            added["observation"] = observation
        return added

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        spec = self._task if isinstance(self._task, Plan) else self._task(self.np_random)
        if spec not in self._sessions:
            if len(self._sessions) >= REMEMBERED_SPECS:
                self._sessions.clear()
            self._sessions[spec] = _native.Session(
                self._compile(spec, check=False)._native, *self._limits
            )
        self._session, self._laps = self._sessions[spec], 0
        self._session.reset()
        # If these first labels settle the episode already, its first step says so.
        self._session.step(self._label(observation, info), None, None, None)
        return self._observe(observation, True), info

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        ended = None
        if terminated or truncated:
            ended = ending(terminated, truncated, is_off_edge(self.env, info))
        is_news, outcome, laps = self._session.step(
            self._label(observation, info), ended, None, None
        )
        event = outcome or ("lap" if laps > self._laps else None)
        self._laps = laps
        if outcome:
            info["outcome"], info["is_success"] = outcome, outcome == "success"
            if cause := self._session.cause():
                info["cause"] = cause
            terminated = bool(terminated) or outcome != "timeout"
            truncated = not terminated
        reward = self._reward(event, float(reward))
        return self._observe(observation, is_news), reward, terminated, truncated, info

    def __getstate__(self) -> dict[str, Any]:
        """A copy is to be reset before use."""
        native = ("_encoding", "_sessions", "_session", "_labels")
        return {key: value for key, value in vars(self).items() if key not in native}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _sessions={})
        self._encoding = _native.Encoding(*self._shape)
