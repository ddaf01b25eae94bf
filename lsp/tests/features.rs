//! The editor's features. A snippet marks the cursor with `‸`.

use std::io;
use std::path::Path;

use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::Fix;
use ltlc_compiler::resolve::{Program, resolve};
use ltlc_compiler::source::{FileId, Source, Span};
use ltlc_lsp::features::highlight::highlight;
use ltlc_lsp::features::outline::{folds, implied_brackets, lenses, symbols};
use ltlc_lsp::features::{completion, hover, navigation, rename, signature, spec_near};

const FILES: [(&str, &str); 2] = [
    ("lib.ltl", "# Reach a *first*.\ndef before(a, b) = !b U a;\natom home;"),
    ("depot.toml", "labels = [\"hall\", \"dock\"]"),
];

fn at_cursor(snippet: &str) -> (Program, usize) {
    let load = |path: &Path| {
        let file = FILES.iter().find(|(name, _)| path == Path::new(name));
        file.map(|(_, text)| text.to_string()).ok_or(io::ErrorKind::NotFound.into())
    };
    let source = Source::new("task.ltl", snippet.replace('‸', ""));
    (resolve(source, ltlc_worlds::options(), &load), snippet.find('‸').unwrap_or(0))
}

fn edited(program: &Program, edits: impl IntoIterator<Item = (Span, String)>) -> String {
    Fix { title: String::new(), edits: edits.into_iter().collect() }
        .apply(program.sources[FileId::MAIN].text())
}

#[test]
fn hovers() {
    let entry = |snippet: &str| {
        let (program, offset) = at_cursor(snippet);
        let hover = hover::hover(&program, offset, &Budget::states(1_000));
        let said = hover.map_or("nothing".into(), |hover| {
            format!("on {}\n{}", program.sources.text(hover.span), hover.text)
        });
        format!("=== {snippet}\n{said}\n")
    };
    let snippets = [
        "env \"zones\"; atom hazard = red | yellow; spec s = G !haz‸ard;",
        "env \"ant16\"; spec s = F ro‸om(0, 2);",
        "e‸nv \"zones\";",
        "input low = battery < 20; spec s = G F !‸low;",
        "import \"lib.ltl\"; atom a; spec s = be‸fore(home, a);",
        "def d(p) = G (p ‸-> F[0,5] !p) & ;",
        "atom a, b; spec s = F a ‸U b & a;",
        "atom a, b; spec s = F a & ‸patrol(a, b);",
        "env \"zones\"; spec to‸ur = F (red & F white) & G !black;",
        "‸X[5000] a",
        "F a # ‸comment",
    ];
    insta::assert_snapshot!(snippets.map(entry).join("\n"));
}

#[test]
fn completion_offers_what_fits_in_half_typed_text() {
    for (snippet, replaced, offered, withheld) in [
        ("‸", "", "spec env patrol", ""),
        ("atom a; sp‸", "sp", "spec test", "a patrol"),
        ("env \"zo‸\"", "\"zo\"", "\"zones\" \"ant16\"", "spec"),
        (
            "env \"ant16\"; atom \"my dock\"; spec s = F (ro‸",
            "ro",
            "room(0,2) \"my dock\" visit G",
            "spec s",
        ),
        (
            "import \"lib.ltl\"; def d(first, n) = G‸\nspec s = F home;",
            "G",
            "first before home",
            "s",
        ),
        ("atom GFx; atom b = GF‸", "GF", "GFx", "patrol G"),
        ("atom a; spec s = F a; test ‸", "", "s", "a"),
        ("atom a; spec s = F a; test s ‸", "", "accepts rejects", "s"),
        ("atom a; spec s = F a; test s accepts [{‸", "", "a", "cycle"),
        ("atom a; spec s = F a; test s accepts [{a}, ‸", "", "cycle", "a"),
        ("atom a; spec ‸", "", "", "a spec"),
        ("atom a; spec s = # a‸", "", "", "a"),
    ] {
        let (program, offset) = at_cursor(snippet);
        let (span, completions) = completion::complete(&program, offset);
        let is_offered = |word: &str| {
            completions.iter().any(|completion| completion.text.split(' ').any(|part| part == word))
        };
        assert_eq!(program.sources.text(span), replaced, "{snippet}");
        assert!(offered.split_whitespace().all(is_offered), "{snippet}");
        assert!(!withheld.split_whitespace().any(is_offered), "{snippet}");
    }
}

#[test]
fn signature_help_follows_the_innermost_call() {
    for (snippet, expected) in [
        ("import \"lib.ltl\"; spec s = before(F[0,3] (home), G (‸", Some(("before", "b"))),
        ("respond(a, visit(b, c, d, ‸", Some(("visit", "..."))),
        ("respond(room(0, ‸", Some(("respond", "trigger"))),
        ("visit(a) & ‸", None),
    ] {
        let (program, offset) = at_cursor(snippet);
        let found = signature::signature(&program, offset);
        assert_eq!(
            found.as_ref().map(|found| (&*found.name, &*found.parameters[found.active])),
            expected,
            "{snippet}"
        );
    }
}

#[test]
fn definitions() {
    for (snippet, expected) in [
        ("import \"lib.ltl\"; spec s = F home‸;", Some("lib.ltl:3:6")),
        ("import \"l‸ib.ltl\";", Some("lib.ltl:1:1")),
        ("env \"depot.toml\"; spec s = F ‸dock;", Some("depot.toml:1:20")),
        ("atom a; def d(a) = GF‸a;", Some("task.ltl:1:15")),
        ("atom at(1,2); spec s = F ‸at(1, 2);", Some("task.ltl:1:6")),
        ("atom at(1); spec s = F ‸at(01);", Some("task.ltl:1:6")),
        ("spec s = true; test ‸s accepts [{}];", Some("task.ltl:1:6")),
        ("env \"zones\"; spec s = F ‸red;", None),
    ] {
        let (program, offset) = at_cursor(snippet);
        let found = navigation::definition(&program, offset).map(|place| {
            let (line, column) = place.source.position(place.span.start);
            format!("{}:{line}:{column}", place.source.path().display())
        });
        assert_eq!(found.as_deref(), expected, "{snippet}");
    }
}

#[test]
fn renaming_keeps_the_meaning_or_says_why_it_cannot() {
    for (snippet, name, expected) in [
        (
            "atom a; def d(a) = X a; spec a = GFa & d(\"a\"‸);",
            "dock",
            "atom dock; def d(a) = X a; spec a = GF dock & d(dock);",
        ),
        (
            "atom a; def d(‸a) = X a; spec s = d(a);",
            "until",
            "atom a; def d(\"until\") = X \"until\"; spec s = d(a);",
        ),
        (
            "atom a; spec ‸s = F a; test s accepts [{a}];",
            "a",
            "atom a; spec a = F a; test a accepts [{a}];",
        ),
        (
            "input low = ‸x < 1; spec s = low; test s accepts [{x = 0}];",
            "y",
            "input low = y < 1; spec s = low; test s accepts [{y = 0}];",
        ),
        ("F ‸a\nG\"a\"or b", "Goal", "F \"Goal\"\nG \"Goal\" or b"),
        ("atom a; spec ‸s = F a; spec t = G s;", "a", "the name `a` is already in use"),
        ("atom ‸a, b;", "b", "the name `b` is already in use"),
        ("atom ‸a; def d(p) = p & a;", "p", "the name `p` is already in use"),
        ("atom a; def d(‸p) = p & a;", "a", "the name `a` is already in use"),
        ("atom a, ‸b; spec s = Fa & b;", "Fa", "the name `Fa` is already in use"),
        ("atom ‸a; spec s = visit(a);", "visit", "the name `visit` is already in use"),
        ("env \"zones\"; atom ‸a = red;", "white", "the name `white` is already in use"),
        (
            "env \"zones\"; atom a = ‸red;",
            "b",
            "`red` is a label of the world; give it another name with `atom`",
        ),
        ("‸visit(a)", "b", "`visit` is built in"),
    ] {
        let (program, offset) = at_cursor(snippet);
        let result = match rename::rename(&program, offset, name, &[]) {
            Ok(edits) => {
                edited(&program, edits.into_iter().map(|(place, text)| (place.span, text)))
            }
            Err(reason) => reason,
        };
        assert_eq!(result, expected);
    }
}

#[test]
fn the_structure_of_a_file() {
    let (program, _) = at_cursor(
        "# One\n# two.\nenv \"zones\";\natom a = red; input low = x < 1;\ndef d(p) =\n  G (\n    \
         p\n    -> F p\n  );\nspec s = GFa & d(white) | visit(low) U a;\ntest s rejects [cycle \
         [{}]];",
    );
    let words: Vec<_> = highlight(&program)
        .iter()
        .map(|(span, role)| format!("{}:{role:?}", program.sources.text(*span)))
        .collect();
    let outline: Vec<_> = symbols(&program)
        .iter()
        .map(|entry| format!("{:?} {} = {}", entry.role, entry.name, entry.detail))
        .collect();
    let lenses: Vec<_> = lenses(&program).into_iter().map(|(_, lens)| lens).collect();
    insta::assert_snapshot!(format!(
        "{}\n{}\n{:?}\n{lenses:?}",
        words.join(" "),
        outline.join("\n"),
        folds(&program)
    ));
}

#[test]
fn hints_show_only_the_grouping_that_is_not_obvious() {
    let (program, _) = at_cursor("F a & G b -> !c\na | b & c\nF a U b U c & d\nG a -> b");
    let hinted = edited(
        &program,
        implied_brackets(&program).into_iter().map(|(span, text)| (span, text.into())),
    );
    assert_eq!(hinted, "F a & G b -> !c\na | (b & c)\n((F a) U (b U c)) & d\n(G a) -> b");
}

#[test]
fn the_preview_follows_the_nearest_spec() {
    let near = |snippet| {
        let (program, offset) = at_cursor(snippet);
        spec_near(&program, offset).map(|(name, spec)| format!("{name} {}", spec.is_some()))
    };
    assert_eq!(near("‸atom a; spec s = F a; spec t = G a;").unwrap(), "s true");
    assert_eq!(near("atom a; spec s = F a; spec t = G ‸;").unwrap(), "t false");
    assert_eq!(
        near("atom a; spec s = F a; spec t = G a; test s accepts [‸{a}];").unwrap(),
        "s true"
    );
    assert_eq!(near("atom a;‸"), None);
}

#[test]
fn no_feature_fails_at_any_point_of_typing_a_file() {
    let text = include_str!("../../examples/delivery.ltl").replace("desk", "“bü😀”");
    for (end, _) in text.char_indices() {
        for snippet in [
            format!("{}‸", &text[..end]),
            format!("{}‸{}", &text[..end], &text[text.ceil_char_boundary(end + 3)..]),
        ] {
            let (program, offset) = at_cursor(&snippet);
            let (replaced, _) = completion::complete(&program, offset);
            assert!(replaced.range().start <= offset && offset <= replaced.range().end);
            hover::hover(&program, offset, &Budget::states(50));
            signature::signature(&program, offset);
            navigation::definition(&program, offset);
            _ = rename::rename(&program, offset, "x", &[]);
            assert!(highlight(&program).array_windows().all(|[(a, _), (b, _)]| a.end <= b.start));
        }
    }
}
