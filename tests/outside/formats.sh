#!/usr/bin/env bash
# Checks that Spot, Spin and Graphviz read what `ltlc translate` writes, and read it rightly.
#
# Needs Spot's programs, spin, gcc and dot on PATH. LTLC names the binary to check.
set -euo pipefail
ltlc=${LTLC:-$(cd "$(dirname "$0")/../.." && pwd)/target/release/ltlc}
hash "$ltlc" autfilt ltlcross randltl spin gcc dot
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "$1" >&2; exit 1; }
awkward='F "<b>" & G F "a\"b" & G !"*/ &lt; \\n"'

# Nine labels are too many for a truth table, so guards come from decision diagrams.
randltl -n 40 --seed=2 --tree-size=10..30 9 > formulas.ltl
ltlcross --quiet --stop-on-error --products=0 -F formulas.ltl \
    "'$ltlc' translate -f %f >%O" "'$ltlc' translate --emit never -f %f >%O"
"$ltlc" translate -f "$awkward" | autfilt > read.hoa
grep -qF '"<b>"' read.hoa && grep -qF '"a\"b"' read.hoa || fail "HOA lost a name"
# Seventy exclusive labels are written with an alias for their rule.
labels=$(seq -s , -f 'p%g' 70)
"$ltlc" translate --exclusive "$labels" -f "F (p1 & F p2) | G (${labels//,/ | })" > alias.hoa
only() { echo "p$1 & $(seq -f '!p%g' 70 | grep -vx "!p$1" | paste -sd '&')"; }
grep -q '^Alias:' alias.hoa &&
    autfilt --quiet --accept-word="$(only 1); $(only 2); cycle{!p1 & $(only 1 | cut -d '&' -f 2-)}" \
        --reject-word='cycle{p1 & p2}' alias.hoa || fail "Spot misreads the alias"
echo "Spot reads HOA and never claims"

# A robot that shuttles between two places. Spin counts an error if the claim accepts its run.
errors() {
    echo 'bool a = 1, b, label0, label1, label2; active proctype robot() { do :: d_step { a = !a; b = !b } od }' > model.pml
    "$ltlc" translate --emit never -f "$1" >> model.pml
    spin -a model.pml > /dev/null && gcc -w -DNOREDUCE -o pan pan.c && ./pan -a -w16 | grep -o 'errors: [0-9]*'
}
[ "$(errors 'G F a & G F b')" = 'errors: 1' ] || fail "Spin misses the patrol"
[ "$(errors 'F G a | F (a & b)')" = 'errors: 0' ] || fail "Spin finds a run that the robot does not have"
[ "$(errors "$awkward")" = 'errors: 0' ] || fail "Spin stumbles on a name"
echo "Spin checks never claims"

"$ltlc" translate --emit dot -F formulas.ltl | dot -Tcanon > /dev/null
"$ltlc" translate --emit dot -f "$awkward" | dot -Tsvg > picture.svg
grep -qF '&lt;b&gt;' picture.svg && grep -qF '&amp;lt;' picture.svg || fail "Graphviz took a name for markup"
echo "Graphviz draws DOT"
