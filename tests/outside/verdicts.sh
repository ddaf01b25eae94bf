#!/usr/bin/env bash
# `unsatisfiable` and `always-true` against Spot, on random formulas.
# usage: verdicts.sh [COUNT [SEED]]
set -euo pipefail
cd "$(dirname "$0")/../.."
ltlc=${LTLC:-target/release/ltlc}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

randltl -n "${1:-1000}" --seed="${2:-1}" --tree-size=5..30 --simplify=0 3 >"$work/all.ltl"
"$ltlc" check --json "$work/all.ltl" >"$work/found.jsonl" || [[ $? == 1 ]]

lines_with() {
    python3 -c '
import json, sys
for found in map(json.loads, open(sys.argv[1])):
    if found["code"] == sys.argv[2]:
        print(found["line"])' "$work/found.jsonl" "$1"
}

for code in syntax unknown-name too-large; do
    diff /dev/null <(lines_with $code)
done
ltlfilt --equivalent-to=0 --format=%L "$work/all.ltl" >"$work/unsatisfiable"
ltlfilt --equivalent-to=1 --format=%L "$work/all.ltl" >"$work/always-true"
for code in unsatisfiable always-true; do
    diff "$work/$code" <(lines_with $code)
    echo "$code: the same $(wc -l <"$work/$code") of $(wc -l <"$work/all.ltl") formulas as Spot"
done
