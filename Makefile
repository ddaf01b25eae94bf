# `make demo` and `make test` are all the set-up. They need Rust and Python; `make train`, and so
# `make test`, also need a C++ compiler.

PYTHON ?= python3
# MuJoCo and libtorch come from their makers' wheels. These are the versions that the `mujoco-rs`
# and `tch` crates link. pip's index settings apply, so PyTorch's CPU wheel will do.
MUJOCO_WHEEL = mujoco==3.17.0
TORCH_WHEEL = torch==2.16.0
# .cargo/config.toml points the build at these links, whatever Python's version is.
MUJOCO = .venv/native/mujoco/libmujoco.so
TORCH = .venv/native/torch
SITE = $$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
LTLC = target/demo/ltlc

.PHONY: demo build train test test-python test-install lint native vsix

# It builds without optimising, which is quickest. For real use, `make build`.
demo: $(MUJOCO)
	cargo build --profile demo --locked --package ltlc --package ltlc-runtime
	mkdir -p out
	$(LTLC) compile examples/demo.ltl -o out/demo.plan.json
	$(LTLC) exec out/demo.plan.json --policy policies/ant.pt --episodes 10 --plot out/demo.svg

# The command, the runtime and the Python module.
build: $(MUJOCO)
	cargo build --release --locked --workspace --exclude ltlc-train
	cp target/release/libltlc_native.so python/ltlc/_native.abi3.so

# Those, and what `ltlc train` needs to train networks.
train: native
	cargo build --release --locked --workspace
	cp target/release/libltlc_native.so python/ltlc/_native.abi3.so

# The end-to-end tests run the simulator, and so run the release build.
test: train
	cargo test --locked
	cargo test --release --workspace --locked --test end_to_end --test inference

# The Python package and its examples, with the newest Gymnasium and with the oldest.
test-python: export PYTHONPATH = $(CURDIR)/python
test-python: export PATH := $(CURDIR)/target/release:$(PATH)
test-python: train
	.venv/bin/pip install --quiet $(MUJOCO_WHEEL) $(TORCH_WHEEL) pytest gymnasium gymnasium-robotics stable-baselines3 'dask[distributed]'
	.venv/bin/pytest --quiet python/tests
	.venv/bin/pip install --quiet --upgrade --no-deps --target target/old-gymnasium gymnasium==0.28.1
	PYTHONPATH=python:target/old-gymnasium .venv/bin/pytest --quiet python/tests/test_gymnasium.py

# Each way of installing the last commit. It builds everything afresh, so CI leaves it out.
test-install:
	tests/install.sh

lint: native
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	.venv/bin/pip install --quiet ruff mypy gymnasium setuptools types-setuptools
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy python/ltlc examples benchmarks setup.py runtime/launcher
	.venv/bin/mypy runtime/train/setup.py

native: $(MUJOCO) $(TORCH)

.venv/bin/pip:
	$(PYTHON) -m venv .venv

# Only the library is used, so its Python dependencies are left out.
$(MUJOCO): | .venv/bin/pip
	.venv/bin/pip install --no-deps $(MUJOCO_WHEEL)
	mkdir -p $(@D)
	ln -sf "$(SITE)"/mujoco/libmujoco.so.* $(@D)/
	cd $(@D) && ln -sf libmujoco.so.* libmujoco.so

# The tests load policies in PyTorch, which complains at every start without NumPy.
$(TORCH): | .venv/bin/pip
	.venv/bin/pip install $(TORCH_WHEEL) numpy
	mkdir -p $(@D)
	ln -sfn "$(SITE)/torch" $@

# The VS Code extension. It needs Node.js.
vsix:
	cd editors/vscode && npm ci && npm run package
