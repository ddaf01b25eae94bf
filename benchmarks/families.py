#!/usr/bin/env python3
"""Formulas shaped like robots' tasks, at any size. `families.py N` prints one of each."""

import sys
from collections.abc import Callable


def nest(n: int, step: Callable[[int, str], str]) -> str:
    """`step(1, " & " + step(2, ...))`, down to `step(n, "")`."""
    text = step(n, "")
    for i in range(n - 1, 0, -1):
        text = step(i, " & " + text)
    return text


def each(n: int, part: Callable[[int], str]) -> str:
    return " & ".join(part(i) for i in range(1, n + 1))


FAMILIES: dict[str, Callable[[int], str]] = {
    "sequence": lambda n: nest(n, lambda i, rest: f"F (a{i}{rest})"),
    "reach-avoid": lambda n: nest(n, lambda i, rest: f"(!b{i} U (a{i}{rest}))"),
    "choice": lambda n: nest(n, lambda i, rest: f"F ((a{i} | b{i}){rest})"),
    "patrol": lambda n: each(n, lambda i: f"G F a{i}"),
    "ordered patrol": lambda n: nest(n, lambda i, rest: f"{'X' if i > 1 else 'G'} F (a{i}{rest})"),
    "cover": lambda n: each(n, lambda i: f"F a{i}"),
    "response": lambda n: each(n, lambda i: f"G (r{i} -> F g{i})"),
}


def with_safety_rule(formula: str) -> str:
    return f"({formula}) & G !w"


if __name__ == "__main__":
    for family in FAMILIES.values():
        formula = family(int(sys.argv[1]))
        print(formula, with_safety_rule(formula), sep="\n")
