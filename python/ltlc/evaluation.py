"""Scores any policy with the seeds, rules and fields of `ltlc exec`."""

import os
import random
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from ltlc import _native
from ltlc.plan import Spec, Syntax, compile
from ltlc.supervision import Cube, Goal, Labels, Subgoal, Supervisor

Labeller = Callable[[Any, dict[str, Any]], Labels]
"""From an observation and its `info` to the labels that hold."""


def labels_in_info(observation: Any, info: dict[str, Any]) -> Labels:
    """The labeller for environments that give `info["labels"]`, as those of `ltlc.make` do."""
    if "labels" not in info:
        raise ValueError("the environment gives no info['labels']; pass a `labeller`")
    labels: Labels = info["labels"]
    return labels


def world_of(env: Any) -> str | None:
    """The name of the ltlc world under the wrappers of `env`, if it is one."""
    return getattr(getattr(env, "unwrapped", env), "ltlc_world", None)


def is_off_edge(env: Any, info: dict[str, Any]) -> bool:
    """Whether `env` is an ltlc world, and the step with this `info` has left it."""
    return bool(info.get("off_edge") and world_of(env))


def _task_wrapper(env: Any) -> Any:
    """The `TaskWrapper` among the wrappers of `env`, if there is one."""
    # There can be none unless its module, which needs Gymnasium, has been imported.
    module = sys.modules.get("ltlc.wrapper")
    while module and env is not None:
        if isinstance(env, module.TaskWrapper):
            return env
        env = getattr(env, "env", None)
    return None


def evaluate(
    env: Any,
    spec: Spec,
    act: Callable[[Any, Subgoal], Any],
    value: Callable[[Any, Goal], float] | None = None,
    *,
    value_after: Callable[[Any, Cube, Goal], float] | None = None,
    labeller: Labeller = labels_in_info,
    episodes: int = 20,
    first_episode: int = 0,
    seed: int = 0,
    laps: int = _native.LAPS,
    hold: int = _native.HOLD,
    max_steps: int | None = None,
    keep_going: bool = False,
    syntax: Syntax = "ltlc",
) -> dict[str, Any]:
    """Runs `act(observation, subgoal)` on one spec, and returns the fields of `ltlc exec --json`.

    `env` is a Gymnasium environment, or a world's name. `value(observation, goal)` and
    `value_after(observation, reached, goal)` choose routes, as in `Supervisor.step`. A
    `TaskWrapper` is set this spec and these limits for as long as the evaluation lasts.
    """
    if episodes < 1:
        raise ValueError("`episodes` must be at least 1")
    is_named = isinstance(env, str | os.PathLike)
    world = os.fspath(env) if is_named else world_of(env)
    wrapper = _task_wrapper(env)
    if wrapper and (value or value_after or labeller not in (labels_in_info, wrapper._labeller)):
        raise ValueError(
            "a TaskWrapper reads the labels and chooses the route that its agent is told; leave out"
            " `labeller`, `value` and `value_after`, or evaluate the environment inside it"
        )
    plan = compile(spec, env=world, exclusive=wrapper._exclusive if wrapper else (), syntax=syntax)
    supervisor = Supervisor(plan, laps=laps, hold=hold, max_steps=max_steps, keep_going=keep_going)

    def run(env: Any, number: int) -> _native.Episode:
        if world is None:
            observation, info = env.reset(seed=random.Random(f"{seed} {number}").getrandbits(31))
        else:
            observation, info = env.reset(seed=seed, options={"episode": number})
        supervisor.reset()
        terminated = truncated = False
        while True:
            subgoal = supervisor.step(
                wrapper._labels if wrapper else labeller(observation, info),
                value=value and partial(value, observation),
                value_after=value_after and partial(value_after, observation),
                terminated=bool(terminated),
                cut_off=bool(truncated),
                off_edge=is_off_edge(env, info),
            )
            # A TaskWrapper passes its own outcome on as `terminated` or `truncated`.
            episode: _native.Episode | None = wrapper and wrapper._session.episode()
            if episode := episode or supervisor._native.episode():
                return episode
            observation, _, terminated, truncated, info = env.step(act(observation, subgoal))

    with ExitStack() as stack:
        if is_named:
            from ltlc.world import WorldEnv

            env = stack.enter_context(closing(WorldEnv(env)))
        if wrapper:
            stack.enter_context(wrapper._set_to(plan, supervisor._limits))
        if world and (unknown := sorted(set(plan.labels) - set(env.unwrapped.labels))):
            raise ValueError(f"the spec uses {unknown}, which {world!r} never makes true")
        started = time.perf_counter()
        results = [run(env, number) for number in range(first_episode, first_episode + episodes)]
        seconds = time.perf_counter() - started
    if doubt := supervisor._native.doubt():
        warnings.warn(doubt, stacklevel=2)
    return _native.summarise(plan.names[0], results, seconds)
