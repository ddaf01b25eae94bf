//! Inputs at and past each limit. They run on a test's small stack.

use ltlc_compiler::diagnostic::Code;
use ltlc_compiler::explain::{Moment, bracketed, reading};
use ltlc_compiler::format::format;

use crate::{codes, program, rendered};

#[track_caller]
fn assert_past(limit: &str, text: &str) {
    let program = program(text);
    let last = program.diagnostics.last().expect("an error");
    assert!(last.code == Code::PastLimit && last.message.contains(limit), "{}", last.message);
    assert!(rendered(&program, std::slice::from_ref(last)).len() < 1_500);
}

fn nested(open: &str, depth: usize, close: &str) -> String {
    format!("{}a{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_source_over_ten_megabytes() {
    assert_past("10 MB", &"a".repeat(10_000_001));
}

#[test]
fn nesting_is_allowed_up_to_the_limit_and_no_further() {
    for (open, close) in
        [("(", ")"), ("X ", ""), ("!", ""), ("a U ", ""), ("F (b & ", ")"), ("(a | ", " & b)")]
    {
        let program = program(&nested(open, if open == "(a | " { 1_000 } else { 2_000 }, close));
        assert_eq!(codes(&program.diagnostics), [""; 0], "{open}");
        let term = &program.specs[0].term;
        assert!(format(&program).unwrap().len() >= 2_000);
        assert!(!bracketed(&program, term, term.root(), usize::MAX).ends_with('…'));
        assert!(reading(&program, term, term.root(), Moment::Start).to_string().len() < 200_000);
        assert_past("2,000", &nested(open, 2_001, close));
    }
    assert_past("2,000", &"(".repeat(100_000));
    assert_past("2,000", &format!("{}a", "X".repeat(100_000)));
}

#[test]
fn a_flat_chain_is_not_nesting() {
    let chain: Vec<_> = (0..20_000).map(|n| format!("F p{n}")).collect();
    assert_eq!(codes(&program(&chain.join(" & ")).diagnostics), [""; 0]);
}

#[test]
fn definitions_that_grow() {
    let tower = |body: &str, levels: usize| {
        let defs: String = (0..levels)
            .map(|n| format!("def d{}(p) = {};\n", n + 1, body.replace('#', &n.to_string())))
            .collect();
        format!("atom a; def d0(p) = p & X p;\n{defs}spec s = d{levels}(a);")
    };
    assert_past("a million nodes", &tower("d#(p & F p)", 60));
    assert_past("a million nodes", &tower("d#(d#(p))", 60));
    assert_past("2,000", &tower("d#(p)", 20_000));
    assert_past("a million", "F[0,1000001] a");
}

#[test]
fn a_pattern_that_grows_with_the_square_of_its_arguments() {
    let patrol = |places| format!("ordered_patrol({})\n", vec!["a"; places].join(","));
    assert_past("a million nodes", &patrol(30_000));
    assert_past("five million nodes in all", &patrol(2_000).repeat(6));
}

#[test]
fn errors_without_end() {
    assert_past("1,000 errors", &"a b ) ".repeat(50_000));
    assert_past("1,000 errors", &"spec;".repeat(50_000));
}
