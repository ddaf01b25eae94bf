"""Tells the runtime's build where libtorch and MuJoCo are now, and where they will be."""

import os
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from setuptools import setup

torch, mujoco = (Path(str(distribution(name).locate_file(name))) for name in ("torch", "mujoco"))
sites = [f"$ORIGIN/../lib/python3.{minor}/site-packages" for minor in range(10, 17)]

with tempfile.TemporaryDirectory() as links:
    # The linker wants the library under a name without its version.
    Path(links, "libmujoco.so").symlink_to(next(mujoco.glob("libmujoco.so.*")))
    os.environ["LIBTORCH"] = str(torch)
    os.environ["MUJOCO_DYNAMIC_LINK_DIR"] = links
    os.environ["LTLC_RPATH"] = ":".join(f"{site}/torch/lib:{site}/mujoco" for site in sites)
    setup()
