#!/usr/bin/env bash
# `exec --report` in a real browser. It needs what .ci/install-editors installs, and borrows the
# extension's Playwright. With SCREENSHOT=FILE.png, a picture of the page is left there.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cat >"$work/task.ltl" <<'END'
env "zones_wide";
spec "</script><b>a\"b" = F[0,60] blue & G !green;
spec easy = F yellow;
END
"${LTLC:-target/release/ltlc}" exec "$work/task.ltl" --episodes 1000 --hold 1 --report "$work/report.html"
[[ -d editors/vscode/node_modules ]] || (cd editors/vscode && npm ci --silent)
REPORT=$work/report.html node --test tests/outside/report.test.mjs
