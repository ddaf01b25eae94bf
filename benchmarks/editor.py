"""The language server's latencies, measured over its standard input and output.

usage: python3 benchmarks/editor.py [LTLC]
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]

URI = "file:///benchmark.ltl"
EDITS = 300
SHAPES = [
    "F ({} & F ({} & F {})) & G !{}",
    "G F {} & G F {} & G F {} & avoid({})",
    "(!{} U {}) & F ({} | {})",
    "ordered_patrol({}, {}, {}) & G !{}",
    "F {} & G ({} -> F {}) & F G !{}",
]


class Server:
    """`ltlc lsp`, with one document open."""

    def __init__(self, ltlc: str, lines: list[str]) -> None:
        self.process = subprocess.Popen(
            [ltlc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.count = 0
        self.request("initialize", {"capabilities": {}})
        self.send({"method": "initialized", "params": {}})
        document = {
            "uri": URI,
            "languageId": "ltl",
            "version": 0,
            "text": "".join(lines),
        }
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        self.wait(lambda message: message.get("params", {}).get("version") == 0)

    def send(self, message: Message) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, is_wanted: Callable[[Message], bool]) -> None:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split()[1])
            self.process.stdout.readline()
            if is_wanted(json.loads(self.process.stdout.read(length))):
                return

    def request(self, method: str, params: Message) -> float:
        """Milliseconds until the answer."""
        self.count += 1
        start = time.perf_counter()
        self.send({"id": self.count, "method": method, "params": params})
        self.wait(lambda message: message.get("id") == self.count)
        return 1000 * (time.perf_counter() - start)

    def replace(self, line: int, text: str) -> float:
        """Replaces a line, and returns the milliseconds until its diagnostics."""
        self.count += 1
        whole = {
            "start": {"line": line, "character": 0},
            "end": {"line": line + 1, "character": 0},
        }
        params = {
            "textDocument": {"uri": URI, "version": self.count},
            "contentChanges": [{"range": whole, "text": text}],
        }
        start = time.perf_counter()
        self.send({"method": "textDocument/didChange", "params": params})
        self.wait(lambda reply: reply.get("params", {}).get("version") == self.count)
        return 1000 * (time.perf_counter() - start)

    def close(self) -> None:
        self.process.communicate()


def spec(rng: random.Random, number: int) -> str:
    rooms = [f"room({row},{column})" for row in range(4) for column in range(4)]
    return f"spec s{number} = {rng.choice(SHAPES).format(*rng.sample(rooms, 4))};\n"


def huge(number: int) -> str:
    """A spec whose automaton has to remember the last few dozen steps."""
    echo = f"G (room(0,1) <-> X[{20 + number}] room(1,1))"
    return f"spec s1 = {echo} & G F room(0,1) & F G !room(1,1);\n"


def report(what: str, times: list[float]) -> None:
    times.sort()
    median, slow = times[len(times) // 2], times[len(times) * 95 // 100]
    print(f"{what:52} median {median:5.1f} ms, 95th percentile {slow:5.1f} ms")


def main() -> None:
    ltlc = sys.argv[1] if sys.argv[1:] else "target/release/ltlc"
    rng = random.Random(1)

    def open_file(specs: int) -> Server:
        lines = [spec(rng, number) for number in range(1, specs + 1)]
        return Server(ltlc, ['env "ant16_open";\n', *lines])

    for specs in (200, 2000):
        server = open_file(specs)
        lines = [rng.randint(1, specs) for _ in range(EDITS)]
        times = [server.replace(line, spec(rng, line)) for line in lines]
        report(f"edit to diagnostics, {specs} specs", times)
        server.close()

    server = open_file(200)
    for what, method, line in [
        ("hover on a spec", "hover", 100),
        ("hover on the huge spec", "hover", 1),
        ("completion", "completion", 100),
    ]:
        position = {"line": line, "character": 6 if method == "hover" else 14}
        times = []
        for number in range(EDITS):
            # Each edit starts a new analysis, which is still going at the request.
            server.replace(1, huge(number))
            params = {"textDocument": {"uri": URI}, "position": position}
            times.append(server.request(f"textDocument/{method}", params))
        report(f"{what} while a huge spec is analysed", times)
    server.close()


if __name__ == "__main__":
    main()
