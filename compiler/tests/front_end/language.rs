//! What sources without errors mean.

use ltlc_compiler::resolve::{Form, Options, Program};
use ltlc_compiler::source::FileId;
use ltlc_compiler::syntax::formula_lines;
use ltlc_compiler::syntax::token::{Kind, is_word, tokens};

use crate::{are_equivalent, codes, program, project, rendered, rows};

/// The last spec of a program, as the formula that it comes to.
#[track_caller]
fn last_spec(program: &Program) -> String {
    assert!(program.diagnostics.is_empty(), "{}", rendered(program, &program.diagnostics));
    program.formulas.display(program.specs.last().unwrap().formula).to_string()
}

#[track_caller]
fn meaning(text: &str) -> String {
    last_spec(&program(text))
}

#[test]
fn other_tools_spellings_are_read() {
    for (typed, means) in [
        (
            r"$\mathbf{G} \left( \text{at\_dock} \Rightarrow \mathsf{F}\, b \right)$",
            "G (!at_dock | F b)",
        ),
        (r"\G \F a \land (b \mathbin{\mathsf{U}} \top)", "G F a"),
        ("ALWAYS (a AND NOT b)", "G (a & !b)"),
        ("X[!] a xnor 1", "X a"),
        ("F[2:5] a", "X[2] F[0,3] a"),
        (r#"F "say \"hi\"""#, r#"F "say \"hi\"""#),
        ("test U input", "test U input"),
        ("A & E & O & S", "A & E & O & S"),
    ] {
        assert_eq!(meaning(typed), means, "{typed}");
    }
}

#[test]
fn every_spelling_in_the_table_is_read() {
    for (typed, means) in rows(include_str!("../../../tests/cases/spellings.tsv")) {
        assert!(are_equivalent(typed, means), "{typed}");
    }
}

#[test]
fn declarations_come_in_any_order() {
    let text = "spec s = before(charger, hazard); def before(a, b) = !b U a;
                atom hazard = red | yellow; atom charger = white; env \"zones\";";
    assert_eq!(meaning(text), "(!red & !yellow) U white");
}

#[test]
fn integers_pass_through_parameters() {
    let text = "env \"ant16\"; def go(i, j, n) = F[0,n] room(i, j); def row(j) = go(1, j, 9); \
                spec s = row(2);";
    assert_eq!(meaning(text), "F[0,9] room(1,2)");
}

#[test]
fn a_bound_may_be_a_parameter_in_quotes() {
    let text = r#"atom a; def soon("time limit") = F[0,"time limit"] a; spec s = soon(3);"#;
    assert_eq!(meaning(text), "F[0,3] a");
}

#[test]
fn an_index_is_the_same_with_leading_zeros() {
    assert_eq!(
        meaning("atom shelf(01); spec s = shelf(01) & X shelf(1);"),
        "shelf(1) & X shelf(1)"
    );
}

#[test]
fn a_declared_word_is_never_split() {
    assert_eq!(meaning("atom GFa, a; spec s = GFa & FGa;"), "\"GFa\" & F G a");
}

#[test]
fn own_names_come_before_patterns_and_keywords() {
    assert_eq!(meaning("atom a; def visit(p) = G p; spec visit = visit(a);"), "G a");
    assert_eq!(meaning("atom test; input input; spec spec = test U input;"), "test U input");
    assert_eq!(meaning("atom dock; spec dock = F dock; spec both = X dock;"), "X dock");
    assert_eq!(meaning("atom a; spec once = F a; spec again = G once;"), "G F a");
}

#[test]
fn imports_are_relative_and_read_once() {
    let files = [
        ("lib/places.ltl", "import \"../rules.ltl\"; env \"depot.toml\"; atom home = dock;"),
        ("lib/depot.toml", "labels = [\"dock\", \"hall\"]"),
        ("rules.ltl", "def twice(a) = F (a & X F a); spec theirs = true;"),
    ];
    let program =
        project("import \"lib/places.ltl\"; import \"rules.ltl\"; spec s = twice(home);", &files);
    assert_eq!(last_spec(&program), "F (dock & X F dock)");
    assert_eq!(program.specs.len(), 1);
}

#[test]
fn lines_of_a_list_are_specs_and_can_be_resolved_apart() {
    let text = "# a comment; with = signs\r\n\r\nF a\r\n  // another\rG \"x=1;\" # the last";
    let names: Vec<_> = program(text).specs.into_iter().map(|spec| spec.name).collect();
    assert_eq!(names, ["line3", "line5"]);

    let (number, bytes) = formula_lines(text).unwrap().pop().unwrap();
    let alone =
        Program::from_text(text, Options { form: Form::Line(number, bytes), ..Options::default() });
    assert_eq!((last_spec(&alone).as_str(), alone.specs[0].name.as_str()), ("G \"x=1;\"", "line5"));
    assert_eq!(formula_lines("atom a;"), None);
}

#[test]
fn a_world_closes_a_formula_list() {
    let world = ltlc_worlds::CATALOGUE.builtin("zones");
    let options = Options { form: Form::Formula, world, ..Options::default() };
    assert_eq!(
        codes(&Program::from_text("F red & F purple", options).diagnostics),
        ["unknown-name"]
    );
}

#[test]
fn files_as_people_save_them_read_as_clean_ones() {
    let clean = "env \"zones\";\natom \"the dock\" = white;\nspec s = G F \"the dock\";\n";
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.trim_end().to_owned(),
        clean.replace('\n', "\n \n\t\n"),
        clean.replace(" = ", "\u{a0}=\u{a0}").replace("G F", "G\u{202f}F"),
        clean.replace(" \"", " “").replace('"', "”"),
    ] {
        assert_eq!(meaning(&saved), "G F white", "{saved:?}");
    }
}

#[test]
fn zero_is_one_threshold_with_either_sign() {
    assert_eq!(meaning("atom a = x < 0; atom b = x >= -0.0; spec s = F b;"), "F !a");
}

#[test]
fn the_rules_among_thresholds_allow_just_what_some_value_gives() {
    let program = program(
        "atom a = x < 10; atom b = x > 20; atom c = x > 5; atom d = 30 >= x; atom e = x == 10;
         input f = x >= 15; atom g = x != 5;",
    );
    let letter_at = |x| {
        program.comparisons.iter().filter(|test| test.holds(x)).map(|test| test.label).collect()
    };
    let possible: Vec<_> = (0..80).map(|half| letter_at(f64::from(half) / 2.0)).collect();
    let labels: Vec<_> = program.formulas.labels().collect();
    for bits in 0..1 << labels.len() {
        let letter =
            labels.iter().copied().filter(|label| bits >> label.index() & 1 == 1).collect();
        assert_eq!(program.rules.check(&letter).is_ok(), possible.contains(&letter), "{letter:?}");
    }
    let inputs: Vec<_> = program.inputs.iter().map(|&label| program.formulas.name(label)).collect();
    assert_eq!(inputs, ["f"]);
}

#[test]
fn a_name_needs_no_quotes_just_if_it_is_read_as_one_name() {
    let starts = ('\0'..'\u{3100}').chain('𝒜'..='𝒵').map(|first| format!("{first}x"));
    for name in starts.chain(["", "U", "GF", "GFa", "Until", "a-b", "_1"].map(String::from)) {
        let read = tokens(FileId::MAIN, &name, 0..name.len()).next();
        let is_one_name =
            read.is_some_and(|it| it.kind == Kind::Name && it.span.range() == (0..name.len()));
        assert_eq!(is_word(&name), is_one_name, "{name:?}");
    }
}
