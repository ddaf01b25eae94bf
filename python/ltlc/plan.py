"""Compiling."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ltlc import _native

if TYPE_CHECKING:
    from ltlc.automaton import Automaton


@dataclass(frozen=True)
class Diagnostic:
    """A finding, with the fields of `ltlc check --json`. `text` is what the command prints."""

    file: str
    line: int
    column: int
    severity: str
    code: str
    message: str
    text: str


class CompileError(ValueError):
    """The source has errors. `diagnostics` has them all, and `diagnostic` the first."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics
        self.diagnostic = diagnostics[0]

    def __str__(self) -> str:
        return "\n" + "\n".join(diagnostic.text for diagnostic in self.diagnostics)


class Plan:
    """Compiled specs. `plan[name]` is the plan of just one, and iterating gives each in turn."""

    def __init__(self, native: _native.Plan, diagnostics: Sequence[Diagnostic] = ()) -> None:
        self._native = native
        self.diagnostics = diagnostics

    @classmethod
    def from_json(cls, text: str) -> "Plan":
        """The plan in the text of a plan file."""
        return cls(_native.Plan.from_json(text))

    def to_json(self) -> str:
        """The text of a plan file, which the `ltlc` command runs."""
        return self._native.to_json()

    @property
    def names(self) -> list[str]:
        """The names of the specs."""
        return self._native.names()

    @property
    def labels(self) -> list[str]:
        """The labels that the specs use, sorted."""
        return self._native.labels()

    @property
    def world(self) -> str | None:
        """The name of the world, if there is one."""
        return self._native.world()

    @property
    def formula(self) -> str:
        """The spec, with its definitions written out."""
        return self._native.formula()

    @property
    def route(self) -> str:
        """The spec's plan in words."""
        return self._native.route()

    def automaton(
        self,
        type: Literal["nba", "ldba", "dfa"] = "nba",
        *,
        acceptance: Literal["state", "edge"] = "state",
        complete: bool = False,
        epsilon: bool = False,
        max_states: int = 1_000_000,
    ) -> "Automaton":
        """The spec's automaton, with the options of `ltlc translate`."""
        from ltlc.automaton import Automaton

        return Automaton(self, type, acceptance, complete, epsilon, max_states)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> "Plan":
        if name not in self._positions:
            raise KeyError(f"there is no spec called {name!r}, only {self.names}")
        return Plan(self._native.select(self._positions[name]), self.diagnostics)

    def __iter__(self) -> Iterator["Plan"]:
        return (self[name] for name in self._positions)

    def __len__(self) -> int:
        return len(self._positions)

    def __repr__(self) -> str:
        return f"<ltlc.Plan of {', '.join(self.names)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan.from_json, (self.to_json(),), {"diagnostics": self.diagnostics}


Spec = Plan | str | os.PathLike[str]
Syntax = Literal["ltlc", "spot", "spin", "ltl2ba", "rabinizer", "nusmv", "prefix"]


def _is_file(name: str) -> bool:
    # With no ending, as in `a`, it is a formula whatever files there are.
    return "." in name and os.path.isfile(name)


def _read(source: str | os.PathLike[str]) -> tuple[str, str]:
    """The text of `source`, and its name. A string may be either."""
    is_named = not isinstance(source, str) or source.lower().endswith((".ltl", ".json"))
    if isinstance(source, str) and ("\n" in source or not (is_named or _is_file(source))):
        return source, "<string>"
    try:
        return Path(source).read_text(encoding="utf-8"), os.fspath(source)
    except UnicodeDecodeError:
        raise ValueError(f"{os.fspath(source)} is not UTF-8 text; save it as UTF-8") from None


def compile(
    source: Spec,
    *,
    env: str | os.PathLike[str] | None = None,
    exclusive: Iterable[Iterable[str]] = (),
    check: bool = True,
    syntax: Syntax = "ltlc",
) -> Plan:
    """Compiles a formula, the text of a source, a `.ltl` file or a `.json` plan.

    `env` names a world, and `exclusive` lists groups of labels of which at most one holds; a plan
    keeps those that it was compiled with. With `check`, the findings of `ltlc check` apply: errors
    raise `CompileError`, and warnings are issued as Python's. `syntax` reads formulas as another
    tool does.
    """
    if isinstance(source, Plan):
        return source
    text, path = _read(source)
    if path.lower().endswith(".json") or _native.Plan.is_meant(text):
        return Plan.from_json(text)
    groups = list(exclusive)
    if any(isinstance(group, str) for group in groups):
        raise TypeError("`exclusive` is a list of groups, such as [['a', 'b']]")
    world = None if env is None else os.fspath(env)
    rules = [list(group) for group in groups]
    native, found = _native.compile(text, path, world, rules, check, syntax)
    names = [field.name for field in fields(Diagnostic)]
    diagnostics = [Diagnostic(*(entry[name] for name in names)) for entry in found]
    if native is None:
        raise CompileError([entry for entry in diagnostics if entry.severity == "error"])
    for diagnostic in diagnostics:
        if diagnostic.severity == "warning":
            warnings.warn("\n" + diagnostic.text, stacklevel=2)
    return Plan(native, diagnostics)
