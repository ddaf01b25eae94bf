"""Tells the build where libtorch is, and leaves the rest to the main package's script."""

import os
import runpy
from importlib.metadata import distribution
from pathlib import Path

os.environ.setdefault("LIBTORCH", str(distribution("torch").locate_file("torch")))
runpy.run_path(str(Path(__file__).resolve().parents[2] / "setup.py"))
