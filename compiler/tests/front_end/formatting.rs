//! `ltlc fmt`

use ltlc_compiler::format::format;
use ltlc_compiler::resolve::Program;

use crate::random::Writer;
use crate::{program, rendered};

#[test]
fn the_layout() {
    let text = "\u{feff}\r\n\r\n# Places.\r\natom  shelf,desk ,\r\n dock;;exclusive \
                shelf,desk,dock;   // one at a time\r\n\r\n\r\ninput \
                low=battery<20;assume([]<>~low);def within(n,a)=F[0..n]a;atom a, “door 3”;\nspec \
                short = always(low implies(not shelf)until dock)&&GFa;\nspec commented = G F \
                shelf & # keep stock moving\n G F desk &\n # and charge\n within(300, \
                dock);\nspec long = G (low -> (!shelf & !desk) U (dock & (dock U (!low & F (shelf \
                & F (desk & F “door 3”))) | sequence(shelf & !low & !a, desk & !low & !a, shelf & \
                !low & !a, desk & !low & !a, dock & !low & !a, a))));\ntest short \
                accepts[{a,battery:15},{dock},{dock},{dock},{dock},{dock},{dock},{dock},{dock},\
                cycle[{a},{}]];\n# The end.";
    insta::assert_snapshot!(format(&program(text)).unwrap());
}

#[test]
fn a_formula_list_keeps_one_formula_a_line() {
    let long = ["F a"; 40].join(" & ");
    let text = format!("[]<>a # first\n\n\n{long}\n");
    assert_eq!(format(&program(&text)).unwrap(), format!("G F a  # first\n\n{long}\n"));
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone() {
    assert_eq!(format(&program("spec s = F (a;")), None);
    assert_eq!(format(&program("spec s=F unknown;")).unwrap(), "spec s = F unknown;\n");
}

#[test]
fn formatting_keeps_meaning_and_comments_and_is_idempotent() {
    let meaning = |program: &Program| {
        assert!(!program.has_errors(), "{}", rendered(program, &program.diagnostics));
        let specs = program
            .specs
            .iter()
            .map(|spec| format!("{}: {}", spec.name, program.formulas.display(spec.formula)));
        (
            specs.collect::<Vec<_>>(),
            program.rules.clone(),
            program.comparisons.clone(),
            program.tests[0].run.clone(),
        )
    };
    let comments = |program: &Program| -> Vec<String> {
        program
            .main()
            .tree
            .comments
            .iter()
            .map(|&span| program.sources.text(span).to_owned())
            .collect()
    };
    for seed in 0..1_000 {
        let before = program(&Writer::new(seed).file(60));
        let formatted = format(&before).unwrap();
        let after = program(&formatted);
        assert_eq!(meaning(&before), meaning(&after), "seed {seed}");
        assert_eq!(comments(&before), comments(&after), "seed {seed}");
        assert_eq!(format(&after).unwrap(), formatted, "seed {seed}");
    }
}

#[test]
fn a_name_in_a_bound_is_not_taken_apart() {
    assert_eq!(format(&program("X[Xn1]a")).unwrap(), "X[Xn1] a\n");
}
