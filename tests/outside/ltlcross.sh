#!/usr/bin/env bash
# Cross-checks `ltlc translate` against Spot's translator.
#
#   tests/outside/ltlcross.sh [RANDOM_FORMULAS [SEED [MUTATIONS_OF_EACH_TASK]]]
#
# Needs Spot's programs on PATH. LTLC names the binary to check.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
ltlc=${LTLC:-$root/target/release/ltlc}
count=${1:-300} seed=${2:-1} mutations=${3:-4}
hash "$ltlc" python3 ltlcross ltl2tgba randltl genltl ltlfilt ltlgrind autfilt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cross() {
    checked=$("$root/tests/outside/cross" "'$ltlc' translate")
    echo "ltlcross: no error on $checked $1"
}

randltl -n "$count" --seed="$seed" --tree-size=10..35 4 | cross 'random formulas'

genltl --dac-patterns --eh-patterns --sb-patterns --hkrss-patterns --p-patterns |
    ltlfilt --relabel=pnn | cross 'formulas from the literature'

for size in 3 5; do python3 -B "$root/benchmarks/families.py" "$size"; done |
    ltlgrind --max-count="$mutations" | ltlfilt --unique | cross 'mutations of the task families'

# Under label rules, our automaton must equal Spot's for the formula and the rules together. The
# tautology keeps all four labels in the alphabet.
rules='G (!(p0 & p1) & !(p0 & p2) & !(p1 & p2) & !(p2 & p3))'
any='(p0 | p1 | p2 | p3)'
randltl -n "$((count / 10))" --seed="$seed" --tree-size=10..25 5 > formulas.ltl
while read -r formula; do
    "$ltlc" translate --exclusive p0,p1,p2 --exclusive p2,p3 -f "($formula) & ($any | !$any)" > ours.hoa
    ltl2tgba --low "($formula) & $rules" | autfilt --quiet --equivalent-to=ours.hoa ||
        { echo "with exclusive labels, the automaton of $formula is wrong" >&2; exit 1; }
done < formulas.ltl
echo "autfilt: $(wc -l < formulas.ltl) automata over exclusive labels equal Spot's"
