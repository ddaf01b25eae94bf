//! Formulas as other tools read them. `tests/outside/syntax.sh` asks Spot and Spin themselves.

use ltlc_compiler::analysis::check_reading;
use ltlc_compiler::explain::bracketed;
use ltlc_compiler::format::respell;
use ltlc_compiler::resolve::{Dialect, Options, Program};
use rand::prelude::*;

use crate::{codes, program, rendered};

fn read(syntax: Dialect, text: &str) -> Program {
    Program::from_text(text, Options { syntax, ..Options::default() })
}

#[track_caller]
fn grouping(program: &Program) -> String {
    assert!(!program.has_errors(), "{}", rendered(program, &program.diagnostics));
    let term = &program.specs[0].term;
    bracketed(program, term, term.root(), usize::MAX)
}

fn table() -> impl Iterator<Item = (Dialect, &'static str, &'static str, &'static str)> {
    include_str!("../../../tests/cases/dialects.tsv").lines().skip(1).map(|row| {
        let cells: Vec<_> = row.split('\t').collect();
        (cells[0].parse().unwrap(), cells[1], cells[2], cells[3])
    })
}

#[test]
fn with_the_flag_a_formula_reads_as_in_its_tool() {
    for (syntax, formula, reads_as, _) in table() {
        let (theirs, ours) = (read(syntax, formula), program(reads_as));
        assert!(crate::are_equivalent(&grouping(&theirs), &grouping(&ours)), "{formula}");
        assert_eq!(check_reading(&theirs), [], "{formula}");
        let respelled = program(&respell(&theirs).unwrap());
        assert_eq!(grouping(&respelled), grouping(&theirs));
        assert_eq!(check_reading(&respelled), [], "{formula}");
    }
}

#[test]
fn without_the_flag_a_doubtful_reading_is_reported() {
    for (_, formula, _, expected) in table() {
        let found = check_reading(&program(formula));
        let first = found.first().map(|it| format!("{}={}", it.severity, it.code));
        assert_eq!(first.as_deref().unwrap_or("nothing"), expected, "{formula}");
    }
}

#[test]
fn xor_binds_as_in_spot() {
    assert_eq!(grouping(&program("a | b xor c & d")), "a | (b xor (c & d))");
}

#[test]
fn prefix_notation_gets_one_error_that_names_the_flag() {
    for formula in ["& F a G ! b", "G | a b", "U a b"] {
        let errors = program(formula).diagnostics;
        assert_eq!(errors.len(), 1);
        assert!(errors[0].help.as_ref().unwrap().contains("`--syntax prefix`"), "{formula}");
    }
    for (formula, message) in [
        ("& a", "this formula lacks 1 operand"),
        ("F a b", "the formula is complete before `b`"),
        ("F (a)", "prefix notation has no `(`"),
    ] {
        assert_eq!(read(Dialect::Prefix, formula).diagnostics[0].message, message);
    }
}

#[test]
fn in_spins_spelling_whatever_ltl2ba_would_take_otherwise_is_warned_of() {
    const OPERATORS: [&str; 6] = ["&&", "||", "->", "<->", "U", "V"];
    for n in 0..OPERATORS.len().pow(3) {
        let [first, second, third] = [n / 36, n / 6 % 6, n % 6].map(|index| OPERATORS[index]);
        let formula = format!("a {first} b {second} c {third} d");
        let (ours, theirs) = (program(&formula), read(Dialect::Ltl2ba, &formula));
        assert!(
            codes(&check_reading(&ours)).contains(&"unclear-grouping")
                || crate::are_equivalent(&grouping(&ours), &grouping(&theirs)),
            "{formula}"
        );
    }
}

#[test]
fn another_tools_constant_is_a_label_in_silence_only_if_that_is_plainly_meant() {
    for word in ["tt", "ff", "last", "LAST"] {
        assert_eq!(codes(&check_reading(&program(&format!("F {word}")))), ["taken-for-label"]);
        for plain in [format!("F \"{word}\""), format!("atom {word}; spec s = F {word};")] {
            assert_eq!(check_reading(&program(&plain)), []);
        }
    }
}

#[test]
fn rabinizer_leaves_the_reach_of_a_prefix_open() {
    let formula = read(Dialect::Rabinizer, "F a -> b U c");
    assert_eq!(grouping(&formula), "(F a) -> (b U c)");
    assert_eq!(codes(&check_reading(&formula)), ["unclear-grouping"]);
}

#[test]
fn declarations_are_read_in_the_dialect_too() {
    let source = "atom a, b; input low = x < 3; spec s = a || # why\n <>b && F[0,2] low;";
    let theirs = read(Dialect::Spin, source);
    assert_eq!(grouping(&theirs), "(a | (F b)) & (F[0,2] low)");
    let respelled = respell(&theirs).unwrap();
    assert!(respelled.contains("# why\n"));
    assert_eq!(grouping(&program(&respelled)), grouping(&theirs));
}

#[test]
fn nesting_without_brackets_is_within_the_limit_too() {
    for (syntax, formula) in [
        (Dialect::Spin, "a && b || ".repeat(50_000) + "c"),
        (Dialect::Prefix, "& a ".repeat(50_000) + "b"),
    ] {
        assert_eq!(codes(&read(syntax, &formula).diagnostics), ["past-limit"]);
    }
}

#[test]
fn any_text_is_refused_or_respelled_with_its_meaning_kept() {
    const OPERANDS: [&str; 12] =
        ["a", "b", "Xc", "Fa", "tt", "t", "1", "\"U\"", "room(0,1)", "(a || b && c)", "é", "G1"];
    const OPERATORS: [&str; 10] = ["&&", "||", "->", "<->", "U", "V", "xor", "xnor", "&", "W"];
    const OTHERS: [&str; 12] = ["!", "[]", "<>", "X", "G", "F[1,2]", "(", ")", "Ub", "i", "e", "+"];
    let (mut rng, mut read_in_full) = (StdRng::seed_from_u64(0), 0);
    for _ in 0..600 {
        let word = |position: usize| {
            let usual = if position.is_multiple_of(2) { &OPERANDS[..] } else { &OPERATORS };
            let other = *OTHERS.choose(&mut rng).filter(|_| rng.random_bool(0.2)).unwrap_or(&"");
            format!("{other} {}", usual.choose(&mut rng).unwrap())
        };
        let mut words: Vec<_> = (0..5).map(word).collect();
        if rng.random_bool(0.2) {
            words.shuffle(&mut rng);
        }
        let text = words.join(" ");
        for syntax in Dialect::ALL.into_iter().filter(|&syntax| syntax != Dialect::Ltlc) {
            let theirs = read(syntax, &text);
            if !theirs.has_errors() {
                rendered(&theirs, &check_reading(&theirs));
                let ours = program(&respell(&theirs).unwrap());
                assert_eq!(grouping(&ours), grouping(&theirs), "{syntax}: {text}");
                assert_eq!(check_reading(&ours), [], "{syntax}: {text}");
                read_in_full += 1;
            }
        }
    }
    assert!(read_in_full > 1000);
}
