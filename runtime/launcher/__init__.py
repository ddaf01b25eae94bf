"""The `ltlc-runtime` and `ltlc-train` commands of the pip package. Each starts the real program.

pip may put MuJoCo and PyTorch anywhere on Python's path, so only Python can say where they are.
This runs before every `ltlc exec`, so it imports as little as it can.
"""

import os
import sys
from importlib.machinery import PathFinder


def _folder(package: str) -> str | None:
    spec = PathFinder.find_spec(package)
    return os.path.dirname(spec.origin) if spec and spec.origin else None


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(2)


def _prepend(variable: str, *folders: str | None) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [*folders, os.environ.get(variable)]))


def _start(program: str, *libraries: str) -> None:
    mujoco = _folder("mujoco")
    if mujoco is None:
        _fail("the runtime needs `mujoco`; install ltlc again with pip")
    _prepend("LD_LIBRARY_PATH", mujoco, *libraries)
    os.execv(program, sys.argv)


def _how_to_add_training() -> str:
    """The pip command for the training package, from where ltlc itself was installed (PEP 610)."""
    import json
    import shlex
    from importlib.metadata import distribution

    origin = json.loads(distribution("ltlc").read_text("direct_url.json") or "{}")
    pip = [sys.executable, "-m", "pip", "install"]
    if "vcs_info" in origin:
        commit = origin["vcs_info"]["commit_id"]
        return shlex.join([*pip, f"git+{origin['url']}@{commit}#subdirectory=runtime/train"])
    if "dir_info" in origin:
        return shlex.join([*pip, f"{origin['url']}/runtime/train"])
    command = shlex.join([*pip, "git+URL#subdirectory=runtime/train"])
    return f"{command}  # URL is ltlc's repository"


def runtime() -> None:
    # It may have to start `ltlc-train`, which lies beside this command, on PATH or not.
    _prepend("PATH", os.path.dirname(sys.argv[0]))
    _start(os.path.join(os.path.dirname(__file__), "ltlc-runtime"))


def train() -> None:
    package, torch = _folder("ltlc_train"), _folder("torch")
    if package and torch:
        _start(os.path.join(package, "ltlc-train"), os.path.join(torch, "lib"))
    _fail(f"training networks takes PyTorch; to add it, run\n  {_how_to_add_training()}")
