"""The `ltlc-runtime` command of the full package: finds the libraries, and starts the real one.

pip may put PyTorch and MuJoCo anywhere on Python's path, so only Python can say where they are.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def _folder(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        print(f"error: the runtime needs `{package}`; install ltlc again with pip", file=sys.stderr)
        sys.exit(2)
    return Path(spec.origin).parent


def main() -> None:
    folders = [_folder("torch") / "lib", _folder("mujoco"), os.environ.get("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(str(folder) for folder in folders if folder)
    os.execv(Path(__file__).with_name("ltlc-runtime"), sys.argv)
