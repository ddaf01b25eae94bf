#!/usr/bin/env bash
# Installs the last commit in each way that the README gives, and uses it from an empty folder.
set -euo pipefail
url=file://$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python=$(python3 -c 'import sys; print(sys.executable)')
export CARGO_TARGET_DIR=$work/target

# Runs a command as on a machine that has no Rust, and no other ltlc.
bare() { env -i HOME="$work" PATH=/usr/bin:/bin "$@"; }

has_no_runtime() {
    bare "$1" check -f 'G F a & G F b'
    bare "$1" exec "${url#file://}/benchmarks/letters.ltl" --min-success 1
    if bare "$1" exec --env zones -f 'F red' 2>message; then exit 1; fi
    grep 'pip install git+URL' message
}

has_module() {
    bare "$1" -c 'import ltlc; assert ltlc.compile("F (a & F b)", exclusive=[["a", "b"]]).route == "reach a, then reach b"'
}

has_runtime() {
    bare "$1/ltlc" exec --env zones -f 'F red' --episodes 3 --min-success 1
    bare "$1/ltlc" exec --env ant16 -f 'F room(0,1)' --episodes 3 --min-success 1
    bare "$1/ltlc" train --env "${url#file://}/examples/flat.toml" --from builtin -o explored.pt
    has_module "$1/python"
}

trains() { bare "$1/ltlc" train --env zones --from builtin --minutes 0.02 -o adapted.pt; }

echo "== cargo install"
cargo install --quiet --git "$url" ltlc --locked --root cargo
has_no_runtime cargo/bin/ltlc

echo "== the light package, from its URL and from its wheel"
"$python" -m venv light
light/bin/pip install --quiet "git+$url#subdirectory=python"
has_module light/bin/python
light/bin/pip wheel --quiet --wheel-dir light-wheel "git+$url#subdirectory=python"
"$python" -m venv no-rust
bare no-rust/bin/pip install --quiet --no-index light-wheel/ltlc-*.whl
has_module no-rust/bin/python
has_no_runtime no-rust/bin/ltlc

echo "== the full package, from its URL and from its wheel"
"$python" -m venv full
full/bin/pip install --quiet "git+$url"
has_runtime full/bin
if full/bin/pip show --quiet torch; then exit 1; fi

echo "== training, by the command that ltlc gives"
if trains full/bin 2>message; then exit 1; fi
sh -c "$(tail -n 1 message) --quiet"
trains full/bin

# Here PyTorch and MuJoCo lie in another folder on Python's path, as the system's would.
full/bin/pip wheel --quiet --no-deps --wheel-dir full-wheel "git+$url"
"$python" -m venv apart
packages() { "$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))'; }
full/bin/pip uninstall --quiet --yes ltlc
packages full >"$(packages apart)/shared.pth"
bare apart/bin/pip install --quiet --no-deps full-wheel/ltlc-*.whl
has_runtime apart/bin
trains apart/bin
echo "every way works"
