"""Monitoring and supervising one run."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ltlc import _native
from ltlc.plan import Spec, Syntax, compile

Cube = dict[str, bool]
"""A conjunction, such as `{"a": True, "b": False}`."""

Labels = Iterable[str] | Mapping[str, Any]
"""A step: the names of the labels that hold, or a mapping as a line of a log is."""


@dataclass(frozen=True)
class Goal:
    """Keep out of every cube of `avoid` until `reach` holds."""

    reach: Cube
    avoid: list[Cube]

    @property
    def target(self) -> str | None:
        """The first label that has to hold, if any has: for most goals, the place to go."""
        return next((label for label, holds in self.reach.items() if holds), None)


@dataclass(frozen=True)
class Subgoal(Goal):
    """What to do now. The fields are those of a reply of `ltlc serve`, whose `for` is `for_`."""

    mode: str
    stay: bool
    ahead: list[Goal]
    until: list[Cube]
    forbidden: list[Cube] = field(default_factory=list)
    for_: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    reason: str | None = None


class Monitor:
    """Audits a run, as `ltlc monitor` does a log."""

    def __init__(
        self, spec: Spec, *, finite: bool = False, all: bool = False, syntax: Syntax = "ltlc"
    ) -> None:
        self._arguments = (compile(spec, check=False, syntax=syntax), finite, all)
        self._native = _native.Monitor(self._arguments[0]._native, finite, all)

    def step(self, labels: Labels) -> str:
        """Reads a step, and returns the verdict: `satisfied`, `violated` or `open`."""
        return self._native.step(labels)

    def report(self) -> dict[str, Any]:
        """What `ltlc monitor --json` would print if the log ended here."""
        report = self._native.report()
        for warning in report.get("warnings", []):
            warnings.warn(warning, stacklevel=2)
        return report

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments, self._native.history()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._arguments, history = state
        self._native = _native.Monitor(self._arguments[0]._native, *self._arguments[1:])
        self._native.replay(history)


def _cost(value: float) -> float | None:
    value = float(value)
    if math.isnan(value):
        raise ValueError("the value function returned NaN")
    return -math.log(min(value, 1.0)) if value > 0 else None


def ending(terminated: bool, truncated: bool, off_edge: bool) -> str | None:
    """The native half's word for how a world has ended an episode."""
    return (
        "edge" if off_edge else "terminated" if terminated else "truncated" if truncated else None
    )


class Supervisor:
    """Picks the subgoals of a run, and says when it has succeeded by the rules of `ltlc exec`."""

    def __init__(
        self,
        spec: Spec,
        *,
        laps: int = _native.LAPS,
        hold: int = _native.HOLD,
        max_steps: int | None = None,
        keep_going: bool = False,
        syntax: Syntax = "ltlc",
    ) -> None:
        self.plan = compile(spec, syntax=syntax)
        self._limits = (laps, hold, max_steps, keep_going)
        self._native = _native.Session(self.plan._native, *self._limits)
        self._subgoal: Subgoal | None = None

    def reset(self) -> None:
        """Starts another run."""
        self._native.reset()

    def step(
        self,
        labels: Labels,
        *,
        costs: Mapping[str, float | None] | None = None,
        between: Mapping[str, Mapping[str, float | None]] | None = None,
        pace: float | None = None,
        value: Callable[[Goal], float] | None = None,
        value_after: Callable[[Cube, Goal], float] | None = None,
        terminated: bool = False,
        cut_off: bool = False,
        off_edge: bool = False,
    ) -> Subgoal:
        """Reads a step, and returns the subgoal.

        Routes are chosen by `costs`, `between` and `pace`, which are kept until replaced, as in
        `ltlc serve`. Or they are chosen by −log of `value(goal)`, which is V: how good `goal` is
        from here, from 0 for out of reach to 1; and of `value_after(reached, goal)`, which is W.

        The rest say that the world has ended the episode: `terminated` in a state that lasts for
        ever, `cut_off` as by a step limit, and `off_edge` because the robot has left it.
        """

        def cost(after: Cube | None, fields: dict[str, Any]) -> float | None:
            goal = Goal(**fields)
            if after is None and value:
                return _cost(value(goal))
            if after is None or goal.reach.items() <= after.items():
                return 0.0
            return _cost(value_after(after, goal)) if value_after else 1.0

        prices = (
            None if costs is None and between is None and pace is None else (costs, between, pace)
        )
        asking = cost if value or value_after else None
        ended = ending(terminated, cut_off, off_edge)
        if self._native.step(labels, ended, prices, asking)[0] or self._subgoal is None:
            fields = self._native.subgoal()
            fields["ahead"] = [Goal(**goal) for goal in fields["ahead"]]
            self._subgoal = Subgoal(for_=fields.pop("for"), **fields)
        return self._subgoal

    @property
    def verdict(self) -> str:
        """`satisfied`, `violated` or `open`."""
        return self._native.verdict()

    @property
    def outcome(self) -> str | None:
        """`success`, `violation` or `timeout`, once the run is over as an episode."""
        return self._native.outcome()

    @property
    def cause(self) -> str | None:
        """Why the episode failed, if it has."""
        return self._native.cause()

    @property
    def laps(self) -> int:
        """The laps that the run has made, whatever route it was told to take."""
        return self._native.laps()

    def __getstate__(self) -> tuple[Any, ...]:
        return self.plan, self._limits, self._native.history()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.plan, self._limits, history = state
        self._native, self._subgoal = _native.Session(self.plan._native, *self._limits), None
        self._native.replay(history)
