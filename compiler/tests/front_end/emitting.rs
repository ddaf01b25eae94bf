//! What becomes of a user's names in the formats for other programs.

use ltlc_compiler::emit::Format;
use ltlc_compiler::translate::{Options, translate};

use crate::program;

fn emitted(formula: &str, format: Format) -> String {
    let program = program(formula);
    let (formula, options) = (program.specs[0].formula, Options::default());
    let mut translation = translate(&program.formulas, formula, &program.rules, &options).unwrap();
    translation.emit(format, "task").unwrap()
}

#[test]
fn a_name_that_promela_cannot_read_gets_a_stand_in() {
    for name in ["run", "c_state", "pc_value", "door 3"] {
        let claim = emitted(&format!("G \"{name}\""), Format::Never);
        assert!(claim.contains(&format!("/* label0 stands for: {name} */")), "{claim}");
        assert!(claim.contains(":: (label0) ->"), "{claim}");
    }
}

#[test]
fn a_name_cannot_end_the_quotes_or_the_comment_around_it() {
    let formula = r#"G "a\"\\*/&""#;
    for (format, expected) in [
        (Format::Hoa, r#"AP: 1 "a\"\\*/&""#),
        (Format::Dot, r#"[label="\"a\\\"\\\\*/&amp;\""]"#),
        (Format::Never, r#"stands for: a"\* /& */"#),
    ] {
        let text = emitted(formula, format);
        assert!(text.contains(expected), "{text}");
    }
}
