#!/usr/bin/env bash
# The tutorial's last step, which needs the simulator: its last source, run by its `sh` block.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$(dirname "$(realpath "${LTLC:-target/release/ltlc}")"):$PATH
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

last_block() {
    awk -v fence="\`\`\`$1" '
        /^```/ { inside = index($0, fence) == 1; if (inside) text = ""; next }
        inside { text = text $0 "\n" }
        END { printf "%s", text }' docs/tutorial.md
}
last_block ltl >"$work/task.ltl"
last_block sh >"$work/run.sh"
cd "$work"
bash -e run.sh
grep -q '<svg' paths.svg
