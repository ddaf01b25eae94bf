"""Whole automata."""

from functools import cached_property
from typing import Any, Literal, NamedTuple

from ltlc import _native
from ltlc.plan import Plan
from ltlc.supervision import Cube, Labels


class Edge(NamedTuple):
    """An edge. It reads the steps that satisfy any cube of `guard`; a `jump` reads none."""

    source: int
    target: int
    guard: list[Cube]
    accepting: bool
    jump: bool


class Automaton:
    """The automaton of one spec; see `Plan.automaton`."""

    initial = 0

    def __init__(
        self, plan: Plan, type: str, acceptance: str, complete: bool, epsilon: bool, max_states: int
    ) -> None:
        self._arguments = (plan, type, acceptance, complete, epsilon, max_states)
        self._native = _native.Automaton(plan._native, *self._arguments[1:])
        self.states = range(self._native.state_count())

    @cached_property
    def accepting(self) -> frozenset[int]:
        """The accepting states; none if acceptance is on edges."""
        return frozenset(self._native.accepting())

    @cached_property
    def edges(self) -> list[Edge]:
        """Every edge, by source."""
        return [Edge(*edge) for edge in self._native.edges()]

    @cached_property
    def _out(self) -> list[list[Edge]]:
        out: list[list[Edge]] = [[] for _ in self.states]
        for edge in self.edges:
            out[edge.source].append(edge)
        return out

    def edges_from(self, state: int, labels: Labels | None = None) -> list[Edge]:
        """The edges out of `state`; with `labels`, those that read that step."""
        if labels is None:
            return list(self._out[state])
        return [self._out[state][index] for index in self._native.step(state, labels)]

    def step(self, state: int, labels: Labels) -> list[int]:
        """The states that a step with these labels can lead to from `state`."""
        return [edge.target for edge in self.edges_from(state, labels)]

    def emit(self, format: Literal["hoa", "never", "dot", "svg"] = "hoa") -> str:
        """The automaton as `ltlc translate --emit` writes it."""
        return self._native.emit(format)

    def _repr_svg_(self) -> str | None:
        try:
            return self.emit("svg")
        except ValueError:  # Too large to draw; the notebook shows the repr instead.
            return None

    def __repr__(self) -> str:
        return f"<ltlc.Automaton with {len(self.states)} states>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Automaton, self._arguments
