#!/usr/bin/env python3
"""A robot in a corridor that does whatever `ltlc serve` says.

Usage: courier.py PLAN LOG

An order comes, the door is shut for a while, and the battery runs low in mid-delivery. Half-way
through, the supervisor is killed and started again from its log.
"""

import json
import subprocess
import sys
from typing import Any

PLACES = {"dock": 0, "shelf": 6, "doorway": 12, "desk": 16}

Json = dict[str, Any]


class Supervisor:
    def __init__(self, plan: str, log: str, *options: str) -> None:
        command = ["ltlc", "serve", plan, "--log", log, *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, request: Json) -> Json:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        if not (line := self.process.stdout.readline()):
            sys.exit(self.process.wait())
        reply: Json = json.loads(line)
        if "error" in reply:
            sys.exit(reply["error"])
        return reply

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def holds(cube: dict[str, bool], position: int) -> bool:
    return all((PLACES[label] == position) == wanted for label, wanted in cube.items())


def distance(here: int, there: int, is_open: bool) -> int | None:
    is_barred = not is_open and min(here, there) <= PLACES["doorway"] <= max(here, there)
    return None if is_barred else abs(there - here)


def move(position: int, reply: Json) -> int:
    """One step toward the nearest place where `reach` holds, unless that steps into `avoid`."""
    if reply["mode"] not in ("reach", "hold"):
        return position
    targets = [there for there in range(17) if holds(reply["reach"], there)]
    target = min(targets, key=lambda there: abs(there - position))
    ahead = position + (target > position) - (target < position)
    return position if any(holds(cube, ahead) for cube in reply["avoid"]) else ahead


def main(plan: str, log: str) -> None:
    supervisor = Supervisor(plan, log)
    position, battery, said = 0, 29, ""
    for time in range(60):
        labels = [label for label, there in PLACES.items() if there == position]
        labels += ["order"] * (time == 2) + ["open"] * (not 8 <= time < 40)
        costs = {label: distance(position, to, "open" in labels) for label, to in PLACES.items()}
        request = {"time": time, "labels": labels, "battery": battery, "costs": costs}
        reply = supervisor.ask(request)
        if (saying := f"{reply['mode']} {reply['reach']} avoiding {reply['avoid']}") != said:
            print(f"{time:2}: at {position:2} with {battery:3}%: {(said := saying)}")
        position = move(position, reply)
        battery = 100 if position == PLACES["dock"] and battery < 20 else battery - 1
        if time == 12:
            print("    the supervisor is killed, and resumed")
            supervisor.kill()
            supervisor = Supervisor(plan, log, "--resume")
    supervisor.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
