"""Tasks in linear temporal logic, for your own policy or your own world.

Only `make` and `TaskWrapper` need Gymnasium, and import it when they are first used.
"""

import os
from typing import TYPE_CHECKING, Any

from ltlc.automaton import Automaton, Edge
from ltlc.evaluation import evaluate
from ltlc.plan import CompileError, Diagnostic, Plan, compile
from ltlc.supervision import Goal, Monitor, Subgoal, Supervisor

if TYPE_CHECKING:
    from ltlc.world import WorldEnv
    from ltlc.wrapper import TaskWrapper as TaskWrapper

__all__ = [
    "Automaton",
    "CompileError",
    "Diagnostic",
    "Edge",
    "Goal",
    "Monitor",
    "Plan",
    "Subgoal",
    "Supervisor",
    "compile",
    "evaluate",
    "make",
]


def make(world: str | os.PathLike[str], *, start: str | None = None) -> "WorldEnv":
    """A built-in world, or that of a world file, as a Gymnasium environment."""
    from ltlc.world import WorldEnv

    return WorldEnv(world, start=start)


def __getattr__(name: str) -> Any:
    if name == "TaskWrapper":
        from ltlc.wrapper import TaskWrapper

        return TaskWrapper
    raise AttributeError(f"module 'ltlc' has no attribute {name!r}")
