#!/usr/bin/env bash
# Checks that `--syntax` groups every pair of operators as Spot and Spin themselves do.
#
# Needs Spot's programs and spin on PATH. LTLC names the binary to check.
set -euo pipefail
ltlc=${LTLC:-$(cd "$(dirname "$0")/../.." && pwd)/target/release/ltlc}
hash "$ltlc" autfilt ltl2tgba ltlfilt spin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# pairs INFIXES PREFIXES: each infix after each infix, and each prefix on either side of each.
pairs() {
    local infixes prefixes first second
    read -ra infixes <<< "$1"
    read -ra prefixes <<< "$2"
    for first in "${infixes[@]}"; do
        for second in "${infixes[@]}"; do echo "a $first b $second c"; done
        for second in "${prefixes[@]}"; do echo "$second a $first b"; echo "a $first $second b $first c"; done
    done
}

# differing SYNTAX FILE TOOL...: the formulas that ltlc reads otherwise than the tool does.
differing() {
    local syntax=$1 file=$2 formula status
    shift 2
    while IFS= read -r formula; do
        "$@" "$formula" > theirs
        "$ltlc" translate --syntax "$syntax" -f "$formula" > ours 2> warnings || exit
        status=0
        autfilt --quiet --equivalent-to=theirs ours || status=$?
        case $status in 0) ;; 1) echo "$formula" ;; *) exit "$status" ;; esac
    done < "$file"
}

agree() {
    differing "$@" > differences
    if [ -s differences ]; then
        echo "--syntax $1 reads these otherwise than $3:" >&2
        cat differences >&2
        exit 1
    fi
    echo "--syntax $1: $(wc -l < "$2") formulas read as by $3"
}

pairs '-> <-> xor | & U W R M' '! X F G' > spot.ltl
agree ltlc spot.ltl ltl2tgba -f
ltlfilt --lbt -F spot.ltl > prefix.ltl
agree prefix prefix.ltl ltl2tgba --lbt-input -f
printf '%s\n' 'Goal U next' 'a + b * c' 'a UXFb' 'G1 Wa' 'XF1 & Xtrue' 'tt V last' >> spot.ltl
agree spot spot.ltl ltl2tgba -f

# Spin is seldom built with X. It reads a condition in brackets by other rules, so both are tried.
pairs '-> <-> || && U V' '! <> []' | sed 'p; s/.*/[](&)/' > spin.ltl
printf '%s\n' 'a Ub' 'always a until b || c && not d' '(a || b && c) && <>d || a' >> spin.ltl
agree spin spin.ltl spin -f

# The control: read by Spot's rules, some of Spin's formulas must differ.
head -n 30 spin.ltl > control.ltl
differing spot control.ltl spin -f > differences
[ -s differences ] || { echo "the check cannot tell Spin's grouping from Spot's" >&2; exit 1; }
