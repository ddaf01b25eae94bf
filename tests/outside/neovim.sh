#!/usr/bin/env bash
# The language server under headless Neovim, which .ci/install-editors installs.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
PATH=$(dirname "$(realpath "${LTLC:-target/release/ltlc}")"):$PATH:$root/.editors/bin
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cd "$work"
XDG_STATE_HOME=$work SETUP=$root/editors/neovim nvim --clean --headless -n \
    --cmd 'lua vim.opt.runtimepath:append(vim.env.SETUP)' -l "$root/editors/neovim/test.lua"
