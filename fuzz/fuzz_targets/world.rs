//! Any text as a world file, which a source then names.

#![no_main]

use libfuzzer_sys::fuzz_target;
use ltlc_compiler::analysis::check;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::Renderer;
use ltlc_compiler::resolve::resolve;
use ltlc_compiler::source::Source;

fuzz_target!(|text: &str| {
    let source = Source::new("task.ltl", "env \"w.toml\"; spec s = F dock | F red | F room(0,1);");
    let program = resolve(source, ltlc_worlds::options(), &|_| Ok(text.to_owned()));
    let mut renderer = Renderer::new(&program.sources, false);
    for diagnostic in check(&program, &Budget::states(200)) {
        renderer.render(&diagnostic);
    }
});
