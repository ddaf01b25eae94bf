"""Compares streams of HOA automata over the labels p0 to p3, for learning.sh.

Every automaton is spelled out letter by letter, so nothing here shares a method with the compiler.
"""

import functools
import random
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

LETTERS = range(16)


@dataclass
class Automaton:
    name: str
    start: int
    # For each state and letter, the (target, mark) of each edge. A mark is a number or None.
    edges: list = field(default_factory=list)
    jumps: list = field(default_factory=list)
    state_marks: list = field(default_factory=list)


@functools.cache
def letters_of(guard, labels):
    words = {"!": " not ", "&": " and ", "|": " or ", "t": "True", "f": "False"}
    code = re.sub(
        r"\d+|[!&|tf]",
        lambda m: words.get(m[0]) or f"(letter >> {labels[int(m[0])]} & 1)",
        guard,
    )
    holds = eval(f"lambda letter: ({code})")
    return [letter for letter in LETTERS if holds(letter)]


def read(path):
    for text in Path(path).read_text().split("--END--")[:-1]:
        header, body = text.split("--BODY--\n")
        fields = dict(line.split(": ", 1) for line in header.strip().splitlines())
        labels = tuple(re.findall(r'"p(\d)"', fields["AP"]))
        automaton = Automaton(fields["name"], int(fields["Start"]))
        for line in body.splitlines():
            kind, guard, number, mark = re.fullmatch(
                r"(State: |\[(.*)\] |)(\d+)(?: \{(\d+)\})?", line
            ).groups()
            mark = mark and int(mark)
            if kind == "State: ":
                automaton.edges.append([[] for _ in LETTERS])
                automaton.jumps.append([])
                automaton.state_marks.append(mark)
            elif guard is None:
                automaton.jumps[-1].append(int(number))
            else:
                mark = automaton.state_marks[-1] if mark is None else mark
                for letter in letters_of(guard, labels):
                    automaton.edges[-1][letter].append((int(number), mark))
        yield automaton


def side_by_side(paths):
    return zip(*map(read, paths), strict=True)


def classes(states, signature):
    """The coarsest partition in which states of one class have one `signature(state, class_of)`."""
    class_of, count = dict.fromkeys(states, 0), 1
    while True:
        numbers = {}
        class_of = {
            state: numbers.setdefault(signature(state, class_of), len(numbers)) for state in states
        }
        if len(numbers) == count:
            return class_of
        count = len(numbers)


def bisimilar_states(tables):
    """Classes of the states (table, state), where `table[state][letter]` lists (target, mark)."""

    def signature(state, class_of):
        side, number = state
        return tuple(
            frozenset((class_of[side, to], mark) for to, mark in row)
            for row in tables[side][number]
        )

    return classes(
        [(side, n) for side, table in enumerate(tables) for n in range(len(table))],
        signature,
    )


def compare_jumps(*paths):
    total = jumping = 0
    for ours, folded in side_by_side(paths):
        assert all(len(row) <= 1 for rows in ours.edges for row in rows), (
            f"{ours.name} has a choice besides jumps"
        )
        # An edge that a jump is folded into is marked only if it enters an accepting sink.
        mark = [
            0 if all(row == [(n, 0)] for row in rows) else None for n, rows in enumerate(ours.edges)
        ]
        table = [
            [
                rows[letter]
                + [(to, mark[to]) for jump in jumps for to, _ in ours.edges[jump][letter]]
                for letter in LETTERS
            ]
            for rows, jumps in zip(ours.edges, ours.jumps, strict=True)
        ]
        class_of = bisimilar_states([table, folded.edges])
        assert class_of[0, ours.start] == class_of[1, folded.start], (
            f"{ours.name} changes with --epsilon"
        )
        total, jumping = total + 1, jumping + any(ours.jumps)
    assert jumping > 0
    print(f"--epsilon: all {total} fold to the automaton without it; {jumping} have a jump")


def first_difference(ours, theirs, their_start):
    """A shortest trace on which two complete DFAs differ, and whether ours accepts it."""
    traces = {(0, their_start): []}
    queue = list(traces)
    for pair in queue:
        for letter in LETTERS:
            [(a, our_mark)], [(b, mark)] = ours[pair[0]][letter], theirs[pair[1]][letter]
            if our_mark != mark:
                return [*traces[pair], letter], our_mark is not None
            if (a, b) not in traces:
                traces[a, b] = [*traces[pair], letter]
                queue.append((a, b))
    raise AssertionError("the automata agree")


def holds(formula, trace):
    """Whether a finite trace satisfies a formula, straight from the definitions."""
    words = iter(subprocess.check_output(["ltlfilt", "--lbt", "-f", formula], text=True).split())
    steps = range(len(trace))
    # Each operator's arity, its value past the end, and its value from that one step later.
    laws = {
        "t": (0, None, lambda later: True),
        "f": (0, None, lambda later: False),
        "!": (1, None, lambda later, a: not a),
        "&": (2, None, lambda later, a, b: a and b),
        "|": (2, None, lambda later, a, b: a or b),
        "i": (2, None, lambda later, a, b: not a or b),
        "e": (2, None, lambda later, a, b: a == b),
        "^": (2, None, lambda later, a, b: a != b),
        "F": (1, False, lambda later, a: a or later),
        "G": (1, True, lambda later, a: a and later),
        "U": (2, False, lambda later, a, b: b or (a and later)),
        "W": (2, True, lambda later, a, b: b or (a and later)),
        "M": (2, False, lambda later, a, b: b and (a or later)),
        "V": (2, True, lambda later, a, b: b and (a or later)),
    }

    def values():
        word = next(words)
        if word == "X":
            return [*values()[1:], False]
        if word not in laws:
            return [bool(letter >> int(word[1:]) & 1) for letter in trace]
        count, later, law = laws[word]
        operands, result = [values() for _ in range(count)], []
        for step in reversed(steps):
            later = law(later, *(operand[step] for operand in operands))
            result.insert(0, later)
        return result

    return values()[0]


def compare_dfas(*paths):
    total = spot_larger = 0
    for spot, on_edges, on_states in side_by_side(paths):
        sink = [(len(spot.edges), None)]
        completed = [[row or sink for row in rows] for rows in spot.edges] + [
            [sink for _ in LETTERS]
        ]
        marks = on_states.state_marks
        moved = [[[(to, marks[to]) for to, _ in row] for row in rows] for rows in on_states.edges]
        class_of = bisimilar_states([completed, on_edges.edges, moved])
        assert class_of[1, 0] == class_of[2, 0], f"{spot.name}: two languages"
        if class_of[0, spot.start] != class_of[1, 0]:
            trace, accepted = first_difference(on_edges.edges, completed, spot.start)
            assert accepted == holds(on_edges.name.strip('"'), trace), f"{spot.name} on {trace}"
            print(f"Spot is wrong about {spot.name} on the letters {trace}")
            continue

        # The minimal automata are read off Spot's, with the sink that it leaves out.
        entered = {(class_of[0, to], mark) for rows in completed[:-1] for [(to, mark)] in rows}
        entered.add((class_of[0, spot.start], None))
        dead = class_of[0, len(spot.edges)]
        if any(state == dead for state, _ in entered):
            entered.add((dead, None))
        assert len(on_states.edges) == len(entered), f"{spot.name}: not minimal on states"
        assert len(on_edges.edges) == len({state for state, _ in entered}), (
            f"{spot.name}: not minimal on edges"
        )
        total += 1
        spot_larger += len({class_of[0, n] for n in range(len(spot.edges))}) < len(spot.edges)
    print(f"DFAs: {total} agree with Spot's in language, and in size once that is minimal;")
    print(f"      {spot_larger} of Spot's have states that can be merged")


def random_mdp(rng):
    """Each state's letter, and for each of its actions the (probability, successor) pairs."""
    size, backwards = rng.randint(4, 7), rng.choice([1, 2, 7])

    def action(state):
        # Where few steps lead backwards, probabilities other than 0 and 1 come up.
        targets = rng.sample(range(max(0, state - rng.randint(0, backwards)), size + 1), 2)
        chance = rng.choice([0.25, 0.5, 0.75])
        return [
            (chance, min(targets[0], size - 1)),
            (1 - chance, min(targets[1], size - 1)),
        ]

    return [
        (rng.randrange(8), [action(state) for _ in range(rng.choice([1, 1, 2]))])
        for state in range(size)
    ]


def product(mdp, automaton):
    """Each reachable pair's actions, as (priority, distribution); edges and jumps are chosen."""
    actions, pending = {}, [(0, automaton.start)]
    while pending:
        place, state = pair = pending.pop()
        if pair not in actions:
            letter, moves = mdp[place]
            actions[pair] = [(-1, [(1.0, (place, jump))]) for jump in automaton.jumps[state]] + [
                (
                    -1 if mark is None else mark,
                    [(chance, (successor, to)) for chance, successor in move],
                )
                for to, mark in automaton.edges[state][letter]
                for move in moves
            ]
            pending += [successor for _, outcomes in actions[pair] for _, successor in outcomes]
    return actions


def reachable(actions, start):
    seen, pending = {start}, [start]
    while pending:
        new = {to for _, outcomes in actions[pending.pop()] for _, to in outcomes} - seen
        seen |= new
        pending += new
    return seen


def end_component_actions(actions):
    """Drops actions until each that is left is sure to allow a return to its state."""
    while True:
        reach = {state: reachable(actions, state) for state in actions}
        kept = {
            s: [a for a in actions[s] if all(s in reach[to] for _, to in a[1])] for s in actions
        }
        if kept == actions:
            return actions
        actions = kept


def best_probability(mdp, automaton):
    """The best probability that the highest priority seen for ever is even, as Büchi's 0 is."""
    actions = product(mdp, automaton)
    value = dict.fromkeys(actions, 0.0)
    for even in {p for state in actions for p, _ in actions[state] if p % 2 == 0}:
        lasting = end_component_actions(
            {s: [a for a in actions[s] if a[0] <= even] for s in actions}
        )
        value.update({s: 1.0 for s in lasting if any(p == even for p, _ in lasting[s])})
    change = 1.0
    while change > 1e-12:
        change = 0.0
        for state in reversed(actions):
            best = max(
                (
                    sum(chance * value[to] for chance, to in outcomes)
                    for _, outcomes in actions[state]
                ),
                default=0,
            )
            change, value[state] = (
                max(change, best - value[state]),
                max(best, value[state]),
            )
    return value[0, automaton.start]


def compare_mdps(*paths):
    rng = random.Random(1)
    total = uncertain = lost = 0
    for parity, control, *ours in side_by_side(paths):
        for mdp in (random_mdp(rng) for _ in range(5)):
            best = best_probability(mdp, parity)
            for automaton in ours:
                found = best_probability(mdp, automaton)
                assert abs(found - best) < 1e-6, (
                    f"{automaton.name}: {found} and not {best} on {mdp}"
                )
            total, uncertain = total + 1, uncertain + (1e-6 < best < 1 - 1e-6)
            lost += best_probability(mdp, control) < best - 1e-6
    assert lost > 0, "these MDPs cannot tell a good automaton from a bad one"
    print(f"MDPs: the best probability is that with Spot's deterministic automaton in all {total};")
    print(f"      it is not 0 or 1 in {uncertain}; a plain Büchi automaton loses in {lost}")


if __name__ == "__main__":
    {"jumps": compare_jumps, "dfas": compare_dfas, "mdps": compare_mdps}[sys.argv[1]](*sys.argv[2:])
