//! Finds and loads what a subcommand is to work on.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ltlc_compiler::diagnostic::{count, list, quote};
use ltlc_compiler::limits;
use ltlc_compiler::plan::Plan;
use ltlc_compiler::resolve::{
    Dialect, Form, Options, Program, WorldProblem, closest, find_world, resolve,
};
use ltlc_compiler::source::{FileId, Source, Sources, Span};
use ltlc_compiler::world::World;
use ltlc_io::{read_regular, read_text};

use crate::{Rejected, output};

/// What messages call the text of `-f`.
pub const FORMULA_NAME: &str = "<formula>";

/// The flag of every subcommand that reads formulas.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Syntax {
    /// Read and group formulas as this tool does
    #[arg(long = "syntax", value_name = "TOOL", default_value_t, value_parser = dialects())]
    pub dialect: Dialect,
}

fn dialects() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(Dialect::ALL.map(Dialect::name))
        .try_map(|name| name.parse::<Dialect>())
}

/// What a subcommand's arguments say that it is to work on.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    /// Without this or a formula, the folder's only `.ltl` file.
    pub file: Option<&'a Path>,
    pub formula: Option<&'a str>,
    /// A world in place of the source's own.
    pub env: Option<&'a str>,
    /// The one spec to keep.
    pub spec: Option<&'a str>,
    pub syntax: Syntax,
}

impl Subject<'_> {
    /// Resolves the source. Its diagnostics are not yet printed.
    pub fn load(self) -> Result<Program> {
        let world = self.env.map(world).transpose()?;
        let (source, form) = match self.formula {
            Some(formula) => (Source::new(FORMULA_NAME, formula), Form::Formula),
            None => (source(self.file)?, Form::File),
        };
        let options =
            Options { form, world, syntax: self.syntax.dialect, ..ltlc_worlds::options() };
        let mut program = resolve(source, options, &read_named);
        let Some(name) = self.spec else { return Ok(program) };
        // A spec with an error is left out of the program, and its error says more than this would.
        if !program.has_errors() {
            let names = program.specs.iter().map(|spec| spec.name.as_str());
            check_spec_name(program.sources[FileId::MAIN].path(), name, names)?;
        }
        program.specs.retain(|spec| spec.name == name);
        program.tests.retain(|test| test.spec == name);
        Ok(program)
    }
}

/// Runs a command on each file, or on `None` if there are none. One failure does not stop the rest.
pub fn for_each(files: &[PathBuf], command: impl Fn(Option<&Path>) -> Result<()>) -> Result<()> {
    if files.len() <= 1 {
        return command(files.first().map(PathBuf::as_path));
    }
    let (mut outcome, mut skipped) = (Ok(()), 0);
    for error in files.iter().filter_map(|file| command(Some(file)).err()) {
        if error.is::<Rejected>() {
            outcome = Err(error);
        } else {
            output::complain(error);
            skipped += 1;
        }
    }
    if skipped > 0 {
        bail!("skipped {} of {}", count(skipped, "file"), files.len());
    }
    outcome
}

/// Fails unless `name` is among the `names` of the specs in `file`.
pub fn check_spec_name<'a>(
    file: &Path,
    name: &str,
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Result<()> {
    if names.clone().any(|known| known == name) {
        return Ok(());
    }
    let hint = match closest(name, names.clone()) {
        Some(close) => format!("did you mean {}?", quote(close)),
        None if names.len() == 0 => "it has none".into(),
        None => format!("it has {}", some_of(names.map(quote))),
    };
    bail!("{} has no spec called {}; {hint}", file.display(), quote(name))
}

/// The source in a file, in standard input for `-`, or in the folder's only `.ltl` file.
pub fn source(file: Option<&Path>) -> Result<Source> {
    let path = file.map_or_else(only_file, |path| Ok(path.to_owned()))?;
    if path == Path::new("-") {
        return Ok(Source::new(
            "<stdin>",
            read(io::stdin()).context("cannot read standard input")?,
        ));
    }
    let text = File::open(&path)
        .and_then(read)
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        !Plan::is_meant(&text),
        "{} is a plan or other JSON, and this command needs a source",
        path.display()
    );
    Ok(Source::new(path, text))
}

/// The only `.ltl` file in the current folder.
fn only_file() -> Result<PathBuf> {
    let entries = fs::read_dir(".").context("cannot list the current folder")?;
    let is_source = |path: &PathBuf| {
        let is_hidden = path.as_os_str().as_encoded_bytes().starts_with(b".");
        path.extension().is_some_and(|extension| extension == "ltl") && !is_hidden && path.is_file()
    };
    let mut files: Vec<_> =
        entries.flatten().map(|entry| entry.file_name().into()).filter(is_source).collect();
    files.sort();
    match files.len() {
        0 => bail!("there is no .ltl file in this folder; name the file to use"),
        1 => Ok(files.remove(0)),
        _ => bail!(
            "this folder has several .ltl files: {}; name the one to use",
            some_of(files.iter().map(|file| file.display().to_string()))
        ),
    }
}

/// The world that `--env` names: a built-in one, or a file.
pub fn world(name: &str) -> Result<World> {
    match find_world(name, Path::new(""), ltlc_worlds::CATALOGUE, &read_named) {
        Ok(world) => Ok(world),
        Err(WorldProblem::Missing { message, help }) => bail!("{message}; {help}"),
        Err(invalid) => {
            let mut sources = Sources::new(Source::new("--env", name));
            let error = invalid.report(Span::new(FileId::MAIN, 0..name.len()), &mut sources);
            output::insist(&sources, &[error]).and(Err(Rejected.into()))
        }
    }
}

/// Reads a file that a source names.
pub fn read_named(path: &Path) -> io::Result<String> {
    read_regular(path, limits::SOURCE_BYTES)
}

fn read(from: impl Read) -> io::Result<String> {
    read_text(from, limits::SOURCE_BYTES)
}

/// Names for a message, or the first few if there are many.
pub fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 20;
    let more = (names.len() > MOST).then(|| format!("{} more", names.len() - MOST));
    list(names.take(MOST).chain(more), "and")
}
