"""How long short commands take, process start included, beside Spot's `ltl2tgba -f a`.

usage: python3 benchmarks/startup.py [LTLC]
"""

import subprocess
import sys
import time

RUNS = 200


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    ltlc = sys.argv[1] if sys.argv[1:] else "target/release/ltlc"
    for command in [
        ["ltl2tgba", "-f", "a"],
        [ltlc, "--version"],
        [ltlc, "check", "examples/patrol.ltl"],
    ]:
        best = min(milliseconds(command) for _ in range(RUNS))
        print(f"{best:5.1f} ms  {' '.join(command)}")


if __name__ == "__main__":
    main()
