#!/usr/bin/env bash
# `input-can-force` and `unrealizable` against Spot's `ltlsynt`, on random missions.
# usage: realizability.sh [COUNT [SEED]]
set -euo pipefail
cd "$(dirname "$0")/../.."
python3 benchmarks/realizability.py random --ltlc "${LTLC:-target/release/ltlc}" \
    --count "${1:-200}" --seed "${2:-1}"
