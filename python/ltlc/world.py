"""The simulated worlds as Gymnasium environments. Each runs in an `ltlc env --serve` of its own."""

import json
import os
import shutil
import subprocess
import sysconfig
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


def _command() -> str:
    """The `ltlc` that came with this package, or else the one on PATH."""
    found = shutil.which("ltlc", path=sysconfig.get_path("scripts")) or shutil.which("ltlc")
    if found is None:
        raise FileNotFoundError("the `ltlc` command is not on PATH")
    return found


def _action_space(controls: int, choices: int) -> gymnasium.Space[Any]:
    parts: list[gymnasium.Space[Any]] = []
    if controls:
        parts.append(gymnasium.spaces.Box(-1, 1, (controls,), np.float64))
    if choices:
        parts.append(gymnasium.spaces.Discrete(choices))
    return parts[0] if len(parts) == 1 else gymnasium.spaces.Tuple(parts)


class WorldEnv(gymnasium.Env[Vector, Any]):
    """A world with no task: the reward is 0, and `info["labels"]` has the labels that hold.

    `reset(seed=S)` begins episode 0 of `ltlc exec --seed S`, and each reset without a seed the
    next one; `options={"episode": K}` picks one.
    """

    def __init__(self, world: str | os.PathLike[str], *, start: str | None = None) -> None:
        self.ltlc_world, self.start = os.fspath(world), start
        self._process = subprocess.Popen(
            [_command(), "env", "--serve", "--", self.ltlc_world],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        greeting = self._receive()
        self.labels: list[str] = greeting["labels"]
        shape = (greeting["observation_size"],)
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, shape, np.float64)
        self.action_space = _action_space(greeting["action_size"], greeting["choices"])
        self._next: tuple[int, int] | None = None

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout
        if not (line := self._process.stdout.readline()):
            raise RuntimeError(self._process.communicate()[1].decode() or "the simulator has ended")
        reply: dict[str, Any] = json.loads(line)
        if "error" in reply:
            raise ValueError(reply["error"])
        return reply

    def _ask(self, **request: Any) -> tuple[Vector, dict[str, Any]]:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(request, allow_nan=False).encode() + b"\n")
        self._process.stdin.flush()
        info = self._receive()
        return np.array(info.pop("obs")), info

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._next is None:
            self._next = (int(self.np_random.integers(2**63)) if seed is None else seed, 0)
        seed, episode = self._next[0], int((options or {}).get("episode", self._next[1]))
        self._next = (seed, episode + 1)
        observation, info = self._ask(reset=True, seed=seed, episode=episode, start=self.start)
        del info["over"]
        return observation, info

    def step(self, action: Any) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        parts = action if isinstance(self.action_space, gymnasium.spaces.Tuple) else [action]
        numbers = [x for part in parts for x in np.asarray(part, dtype=float).ravel().tolist()]
        observation, info = self._ask(action=numbers)
        info["off_edge"] = info.pop("over")
        return observation, 0.0, False, info["off_edge"], info

    def close(self) -> None:
        # Not by closing its input: a forked process may hold that open too.
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is the same world in a simulator of its own, to be reset before use."""
        return WorldEnv, (self.ltlc_world,), {"start": self.start}
