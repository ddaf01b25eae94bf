#!/usr/bin/env bash
# Lints and packages the extension, then tries the .vsix in VS Code in a browser. It needs what
# .ci/install-editors installs. With SCREENSHOTS=DIR, pictures of the test are left there.
set -euo pipefail
cd "$(dirname "$0")/../.."
# code-server runs on the first `node` that it finds, and needs the one that came with it.
PATH=$(dirname "$(realpath "${LTLC:-target/release/ltlc}")"):$PWD/.editors/bin:$PATH
[[ -z ${SCREENSHOTS:-} ]] || SCREENSHOTS=$(realpath "$SCREENSHOTS")

cd editors/vscode
npm ci --silent
npm run --silent lint
npm run --silent package
npm test --silent
