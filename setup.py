"""Tells the runtime's build where MuJoCo is."""

import os
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from setuptools import setup

mujoco = Path(str(distribution("mujoco").locate_file("mujoco")))

with tempfile.TemporaryDirectory() as links:
    # The linker wants the library under a name without its version.
    Path(links, "libmujoco.so").symlink_to(next(mujoco.glob("libmujoco.so.*")))
    os.environ.setdefault("MUJOCO_DYNAMIC_LINK_DIR", links)
    os.environ["LTLC_NO_RPATH"] = "1"
    setup()
