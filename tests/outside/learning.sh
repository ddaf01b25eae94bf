#!/usr/bin/env bash
# Checks the limit-deterministic and finite-trace automata against Spot's.
#
#   tests/outside/learning.sh [RANDOM_FORMULAS [SEED]]
#
# Needs Spot's programs and python3 on PATH. LTLC names the binary to check.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
ltlc=${LTLC:-$here/../../target/release/ltlc}
count=${1:-200} seed=${2:-1}
hash "$ltlc" python3 ltlcross ltl2tgba ltlf2dfa randltl autfilt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
compare() { python3 -B "$here/compare.py" "$@"; }

randltl -n "$count" --seed="$seed" --tree-size=10..25 4 > formulas.ltl
checked=$("$here/cross" "'$ltlc' translate --type ldba" < formulas.ltl)
echo "ltlcross: no error in the limit-deterministic automata of $checked random formulas"

for acceptance in state edge; do
    "$ltlc" translate --type ldba --acceptance "$acceptance" --complete -F formulas.ltl > folded.hoa
    [ "$(autfilt --trust-hoa=no --is-semi-deterministic --is-complete --count folded.hoa)" = "$count" ]
done
echo "autfilt: each is semi-deterministic and, with --complete, complete"

"$ltlc" translate --type ldba --acceptance edge -F formulas.ltl > folded.hoa
"$ltlc" translate --type ldba --epsilon -F formulas.ltl > jumps.hoa
compare jumps jumps.hoa folded.hoa

# Three labels keep the products small. An ordinary Büchi automaton is the control: it must lose.
randltl -n "$((count / 4))" --seed="$seed" --tree-size=6..14 3 --ltl-priorities=X=4 --format='%f
G F (%f)
F G (%f)' > tasks.ltl
ltl2tgba --deterministic --colored-parity='max even' -F tasks.ltl > parity.hoa
"$ltlc" translate --type ldba --epsilon -F tasks.ltl > jumps.hoa
"$ltlc" translate --type ldba -F tasks.ltl > folded.hoa
"$ltlc" translate -F tasks.ltl > control.hoa
compare mdps parity.hoa control.hoa jumps.hoa folded.hoa

# Spot spells our X, which needs a next step, as X[!].
sed 's/X/X[!]/g' formulas.ltl | ltlf2dfa -Ht > spot.hoa
"$ltlc" translate --type dfa --acceptance edge -F formulas.ltl > edges.hoa
"$ltlc" translate --type dfa -F formulas.ltl > states.hoa
compare dfas spot.hoa edges.hoa states.hoa
