//! Loads the files that a source names: its imports, their imports, and its world.

use std::io;
use std::path::{Component, Path, PathBuf};

use ltlc_logic::budget::recurse;
use ltlc_plan::world::{Catalogue, World, WorldError};
use rustc_hash::FxHashSet;

use super::{Module, Options, suggest};
use crate::diagnostic::{Code, Diagnostic, list, quote};
use crate::limits;
use crate::source::{FileId, Loader, Source, Sources, Span};
use crate::syntax::{Dialect, Form, ItemKind, Name};

/// Why a world could not be had.
#[derive(Debug)]
pub enum WorldProblem {
    /// It is not built in, and no such file can be read.
    Missing {
        /// What is wrong.
        message: String,
        /// What to do.
        help: String,
    },
    /// Its file has a mistake.
    Invalid(Box<Source>, WorldError),
}

impl WorldProblem {
    /// The problem as a diagnostic, for a world that is named at `place`.
    pub fn report(self, place: Span, sources: &mut Sources) -> Diagnostic {
        match self {
            Self::Missing { message, help } => {
                Diagnostic::new(Code::BadWorld, place, message).help(help)
            }
            Self::Invalid(source, error) => {
                let text = source.text();
                let start = text.floor_char_boundary(error.span.start);
                let end = text.ceil_char_boundary(error.span.end);
                let span = Span::new(sources.add(*source), start..end);
                Diagnostic::new(Code::BadWorld, span, error.message)
            }
        }
    }
}

/// The built-in world of this name, or the world file at this path from `folder`.
pub fn find_world(
    name: &str,
    folder: &Path,
    worlds: Catalogue,
    loader: Loader,
) -> Result<World, WorldProblem> {
    if let Some(world) = worlds.builtin(name) {
        return Ok(world);
    }
    let path = folder.join(name);
    let text = loader(&path).and_then(|text| match text.len() {
        ..=limits::SOURCE_BYTES => Ok(text),
        _ => Err(io::Error::other("it is past the limit of 10 MB")),
    });
    match text {
        Ok(text) => worlds
            .parse(name, &text)
            .map_err(|error| WorldProblem::Invalid(Source::new(path, text).into(), error)),
        Err(error) if error.kind() == io::ErrorKind::NotFound && path.extension().is_none() => {
            Err(WorldProblem::Missing {
                message: format!("there is no world called {}", quote(name)),
                help: match suggest::closest(name, worlds.names()) {
                    Some(close) => format!("did you mean `{close}`?"),
                    None if worlds.names().next().is_none() => "name a `.toml` file".to_owned(),
                    None => format!(
                        "name a `.toml` file, or one of {}",
                        list(worlds.names().map(quote), "and")
                    ),
                },
            })
        }
        Err(error) => Err(WorldProblem::Missing {
            message: format!("cannot read the world {}: {error}", quote(name)),
            help: format!("it was looked for at {}", quote(&path.display().to_string())),
        }),
    }
}

/// The path with `.` and `..` worked out, by which a file is known however it was reached.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

pub(super) struct Files {
    pub sources: Sources,
    /// The main file first.
    pub modules: Vec<Module>,
    pub world: Option<World>,
    /// Whether everything could be loaded. If not, an unknown name may be in what is missing.
    pub is_complete: bool,
    pub errors: Vec<Diagnostic>,
}

pub(super) fn load(sources: Sources, options: Options, loader: Loader) -> Files {
    let files = Files {
        sources,
        modules: Vec::new(),
        world: options.world,
        is_complete: true,
        errors: Vec::new(),
    };
    let worlds = options.worlds;
    let mut search = Search {
        files,
        loader,
        worlds,
        importers: Vec::new(),
        seen: FxHashSet::default(),
        env: None,
    };
    search.visit(FileId::MAIN, &options.form, options.syntax, None);
    let Search { mut files, env, .. } = search;
    if let (None, Some((name, _))) = (&files.world, env) {
        match find_world(&name.text, folder(&files.sources, name.span), worlds, loader) {
            Ok(world) => files.world = Some(world),
            Err(problem) => {
                files.errors.push(problem.report(name.span, &mut files.sources));
                files.is_complete = false;
            }
        }
    }
    files
}

/// The folder of the file that a place is in.
fn folder(sources: &Sources, place: Span) -> &Path {
    sources[place.file].path().parent().unwrap_or(Path::new(""))
}

/// A depth-first search of the imports.
struct Search<'a> {
    files: Files,
    loader: Loader<'a>,
    worlds: Catalogue,
    /// The files on the way from the main file to this one.
    importers: Vec<PathBuf>,
    seen: FxHashSet<PathBuf>,
    /// The first `env`, and the built-in name or the path that it comes to.
    env: Option<(Name, PathBuf)>,
}

impl Search<'_> {
    fn visit(&mut self, file: FileId, form: &Form, dialect: Dialect, imported_at: Option<Span>) {
        let module =
            Module::parse(file, &self.files.sources, form, dialect, &mut self.files.errors);
        let mut imports = Vec::new();
        for item in &module.tree.items {
            match &item.kind {
                ItemKind::Env(_) | ItemKind::Import(_) if item.is_broken => {
                    self.files.is_complete = false
                }
                ItemKind::Env(name) => self.env(name),
                ItemKind::Import(name) => imports.push(name.clone()),
                _ => {}
            }
        }
        self.files.modules.push(Module { imported_at, ..module });
        if imports.is_empty() {
            return;
        }
        self.importers.push(normalize(self.files.sources[file].path()));
        for name in imports {
            if let Err(error) = recurse(|| self.import(&name)) {
                self.files.errors.push(*error);
                self.files.is_complete = false;
            }
        }
        self.importers.pop();
    }

    fn import(&mut self, name: &Name) -> Result<(), Box<Diagnostic>> {
        const MOST_SHOWN: usize = 12;
        let path = folder(&self.files.sources, name.span).join(&*name.text);
        let identity = normalize(&path);
        let error = |message| Diagnostic::new(Code::BadImport, name.span, message);
        if let Some(start) = self.importers.iter().position(|importer| *importer == identity) {
            let cycle = self.importers[start..].iter().chain([&identity]).take(MOST_SHOWN);
            let cycle: Vec<_> = cycle.map(|path| quote(&path.display().to_string())).collect();
            let error = error(format!("importing {} makes a cycle", quote(&name.text)));
            let help = "move what the files share into a file of its own, and import that";
            return Err(error.note(cycle.join(" imports ")).help(help).into());
        }
        if self.importers.len() > limits::NESTING {
            return Err(limits::too_deep(name.span).into());
        }
        if self.seen.insert(identity) {
            let text = (self.loader)(&path).map_err(|cause| {
                error(format!("cannot read {}: {cause}", quote(&name.text)))
                    .help("the path of an import is relative to the file that it is in")
            })?;
            let file = self.files.sources.add(Source::new(path, text));
            self.visit(file, &Form::File, Dialect::Ltlc, Some(name.span));
        }
        Ok(())
    }

    fn env(&mut self, name: &Name) {
        let is_builtin = self.worlds.names().any(|builtin| *builtin == *name.text);
        let from = if is_builtin { Path::new("") } else { folder(&self.files.sources, name.span) };
        let identity = normalize(&from.join(&*name.text));
        match &self.env {
            None => self.env = Some((name.clone(), identity)),
            Some((_, first)) if *first == identity => {}
            Some((first, _)) => self.files.errors.push(
                Diagnostic::new(Code::BadWorld, name.span, "a file and its imports have one world")
                    .here(format!("this names {}", quote(&name.text)))
                    .label(first.span, format!("but this names {}", quote(&first.text)))
                    .help("remove one of them"),
            ),
        }
    }
}
