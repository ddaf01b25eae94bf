# `make demo` and `make test` are all the set-up. They need Rust, a C++ compiler and Python.

PYTHON ?= python3
# libtorch and MuJoCo come from their makers' wheels. These are the versions that the `tch` and
# `mujoco-rs` crates link. pip's index settings apply, so PyTorch's CPU wheel will do.
WHEELS = torch==2.16.0 mujoco==3.17.0
NATIVE = .venv/native/ready
LTLC = target/release/ltlc

.PHONY: demo build test test-python test-install lint native vsix

demo: build
	mkdir -p out
	$(LTLC) compile examples/demo.ltl -o out/demo.plan.json
	$(LTLC) exec out/demo.plan.json --policy policies/ant.pt --episodes 10 --plot out/demo.svg

build: native
	cargo build --release --workspace --locked
	cp target/release/libltlc_native.so python/ltlc/_native.abi3.so

# The end-to-end tests run the simulator, and so run the release build.
test: build
	cargo test --locked
	cargo test --release --workspace --locked --test end_to_end

# The Python package and its examples, with the newest Gymnasium and with the oldest.
test-python: export PYTHONPATH = $(CURDIR)/python
test-python: export PATH := $(CURDIR)/target/release:$(PATH)
test-python: build
	.venv/bin/pip install --quiet $(WHEELS) pytest gymnasium gymnasium-robotics stable-baselines3 'dask[distributed]'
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

native: $(NATIVE)

# .cargo/config.toml points the build at these links, whatever Python's version is.
$(NATIVE):
	$(PYTHON) -m venv .venv
	.venv/bin/pip install $(WHEELS)
	mkdir -p .venv/native/mujoco
	site=$$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("platlib"))') && \
	ln -sfn "$$site/torch" .venv/native/torch && \
	ln -sf "$$site"/mujoco/libmujoco.so.* .venv/native/mujoco/
	cd .venv/native/mujoco && ln -sf libmujoco.so.* libmujoco.so
	touch $@

# The VS Code extension. It needs Node.js.
vsix:
	cd editors/vscode && npm ci && npm run package
