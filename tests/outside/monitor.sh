#!/usr/bin/env bash
# The monitor's verdicts and their steps, against Spot's automata.
set -euo pipefail
cd "$(dirname "$0")/../.."
python3 tests/outside/monitor.py "${LTLC:-target/release/ltlc}" "${1:-5000}" "${2:-1}"
