//! Any text through everything that reads a source.

#![no_main]

use libfuzzer_sys::fuzz_target;
use ltlc_compiler::analysis::check;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::Renderer;
use ltlc_compiler::format::{format, respell};
use ltlc_compiler::resolve::{Dialect, Options, Program, resolve};
use ltlc_compiler::source::Source;
use ltlc_lsp::features::{completion, highlight, hover, navigation, outline, rename, signature};

fuzz_target!(|input: &str| {
    // What follows a NUL is the text of every file that the source names.
    let (text, other) = input.split_once('\0').unwrap_or((input, ""));
    let load = |text: &str| -> Program {
        resolve(Source::new("task.ltl", text), ltlc_worlds::options(), &|path| {
            let is_near = path.components().count() == 1;
            is_near.then(|| other.to_owned()).ok_or(std::io::ErrorKind::NotFound.into())
        })
    };
    let (program, budget) = (load(text), Budget { max_states: 50, max_work: 20_000, cancel: None });

    let mut renderer = Renderer::new(&program.sources, false);
    for diagnostic in check(&program, &budget).iter().take(8) {
        renderer.render(diagnostic);
        for fix in diagnostic.fixes.iter().filter(|_| !diagnostic.is_error()) {
            assert!(load(&fix.apply(text)).main().is_well_formed || !program.main().is_well_formed);
        }
    }
    if let Some(formatted) = format(&program) {
        assert_eq!(format(&load(&formatted)), Some(formatted));
    }

    let syntax = Dialect::ALL[text.len() % Dialect::ALL.len()];
    let foreign = Program::from_text(text, Options { syntax, ..Options::default() });
    check(&foreign, &budget);
    respell(&foreign);

    let offset = text.floor_char_boundary(text.find('@').unwrap_or(text.len() / 2));
    hover::hover(&program, offset, &budget);
    completion::complete(&program, offset);
    signature::signature(&program, offset);
    navigation::definition(&program, offset);
    _ = rename::rename(&program, offset, "new", &[]);
    highlight::highlight(&program);
    outline::folds(&program);
});
