//! `ltlc translate`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use clap::ValueEnum;
use ltlc_compiler::analysis;
use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{Diagnostic, quote};
use ltlc_compiler::drawing;
use ltlc_compiler::emit::Format;
use ltlc_compiler::resolve::{self, Form, Program, Spec, closest, resolve};
use ltlc_compiler::source::{Source, Sources};
use ltlc_compiler::syntax::formula_lines;
use ltlc_compiler::translate::{Acceptance, Kind, Options, too_large, translate};
use rayon::prelude::*;

use crate::{input, output};

/// How many formulas each thread translates before their automata are printed.
const BATCH: usize = 64;

/// Translate formulas to automata, with no analysis
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("input").required(true).args(["formula", "file"]))]
#[command(after_help = "Examples:
  ltlc translate -f 'G F a & G F b'
  ltlc translate -F formulas.ltl --exclusive a,b,c --emit dot")]
pub struct Arguments {
    /// One formula
    #[arg(short, long, allow_hyphen_values = true)]
    formula: Option<String>,
    /// A file with a formula on each line or with specs, or `-` for standard input
    #[arg(short = 'F', long)]
    file: Option<PathBuf>,
    /// The format to print
    #[arg(long, value_enum, default_value = "hoa")]
    emit: Emit,
    /// Labels of which at most one holds at a time; may be given several times
    #[arg(long, value_name = "A,B,C")]
    exclusive: Vec<String>,
    /// Take labels and their rules from this world: a built-in name or a .toml file
    #[arg(long, value_name = "WORLD")]
    env: Option<String>,
    /// Translate this many formulas at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    syntax: input::Syntax,
    #[command(flatten)]
    automaton: AutomatonArguments,
}

/// The flags that choose an automaton.
#[derive(clap::Args)]
pub struct AutomatonArguments {
    /// The kind of automaton
    #[arg(long = "type", value_enum, default_value = "nba", value_name = "TYPE")]
    kind: Type,
    /// Where to mark acceptance [default: state, or edge with --epsilon]
    #[arg(long, value_enum, value_name = "WHERE")]
    acceptance: Option<Marks>,
    /// Give every state an edge for every letter that can occur
    #[arg(long)]
    complete: bool,
    /// Write the jumps of an ldba as edges with no label, as Rabinizer does
    #[arg(long)]
    epsilon: bool,
    /// Give up on an automaton with more states than this
    #[arg(long, value_name = "N", default_value_t = Budget::DEFAULT_STATES)]
    max_states: usize,
}

impl AutomatonArguments {
    pub fn options(&self) -> Options {
        let kind = match self.kind {
            Type::Nba => Kind::Nondeterministic,
            Type::Ldba => Kind::LimitDeterministic,
            Type::Dfa => Kind::Finite,
        };
        // Programs that read Rabinizer's jumps look for acceptance on edges only.
        let acceptance = match (self.acceptance, self.epsilon) {
            (Some(Marks::Edge), _) | (None, true) => Acceptance::Edge,
            (Some(Marks::State), _) | (None, false) => Acceptance::State,
        };
        Options {
            kind,
            acceptance,
            complete: self.complete,
            epsilon: self.epsilon,
            budget: Budget::states(self.max_states),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Type {
    /// A small nondeterministic Büchi automaton
    Nba,
    /// A limit-deterministic Büchi automaton that is good for MDPs
    Ldba,
    /// The minimal complete deterministic automaton for finite traces
    Dfa,
}

#[derive(Clone, Copy, ValueEnum)]
enum Marks {
    State,
    Edge,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// The Hanoi Omega-Automata format
    Hoa,
    /// A never claim for Spin
    Never,
    /// A graph for Graphviz
    Dot,
    /// A picture
    Svg,
}

impl Emit {
    fn format(self) -> Format {
        match self {
            Self::Hoa => Format::Hoa,
            Self::Never => Format::Never,
            Self::Dot => Format::Dot,
            Self::Svg => Format::Svg,
        }
    }
}

/// What one formula comes to: text to print, and errors or warnings.
struct Outcome {
    text: String,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    arguments.automaton.options().check(arguments.emit.format()).map_err(anyhow::Error::msg)?;
    let world = arguments.env.as_deref().map(input::world).transpose()?;
    let source = Arc::new(match &arguments.formula {
        Some(formula) => Source::new(input::FORMULA_NAME, formula),
        None => input::source(arguments.file.as_deref())?,
    });
    let exclusive: Vec<_> = arguments.exclusive.iter().map(|group| names(group)).collect();
    let load = |form| {
        let options = resolve::Options {
            form,
            world: world.clone(),
            syntax: arguments.syntax.dialect,
            ..ltlc_worlds::options()
        };
        let mut program = resolve(source.clone(), options, &input::read_named);
        // A label that this formula does not use excludes nothing.
        let labels = |group: &Vec<String>| {
            group.iter().filter_map(|name| program.formulas.find_label(name)).collect()
        };
        program.rules.exclusive.extend(exclusive.iter().map(labels));
        program
    };
    if let Some(group) = exclusive.iter().find(|group| group.len() < 2) {
        bail!(
            "`--exclusive` needs two or more labels with commas between, not {}",
            quote(&group.concat())
        );
    }

    let forms = match formula_lines(source.text()) {
        _ if arguments.formula.is_some() => vec![Form::Formula],
        Some(lines) => lines.into_iter().map(|(number, bytes)| Form::Line(number, bytes)).collect(),
        None => {
            let program = load(Form::File);
            insist_on_labels(&program, &exclusive)?;
            let declared = output::insist(&program.sources, &analysis::check_reading(&program));
            let named = |spec: &Spec| arguments.write(&program, spec, &spec.name, Vec::new());
            return print_in_order(&program.specs, arguments.jobs, named).and(declared);
        }
    };
    if let (Some(_), Some(first)) = (&world, forms.first()) {
        insist_on_labels(&load(first.clone()), &exclusive)?;
    }
    // A line is resolved alone, but a comment that allows its warning may be on another.
    let comments = LazyLock::new(|| source.text().contains("allow").then(|| load(Form::File)));
    print_in_order(&forms, arguments.jobs, |form| {
        let program = load(form.clone());
        let mut diagnostics = analysis::check_reading(&program);
        if !diagnostics.is_empty()
            && let Some(whole) = &*comments
        {
            analysis::drop_allowed(whole, &mut diagnostics);
        }
        match program.specs.first().filter(|_| !program.has_errors()) {
            Some(spec) => {
                let title = program.sources.text(spec.span).trim();
                arguments.write(&program, spec, title, diagnostics)
            }
            None => Outcome { text: String::new(), sources: program.sources, diagnostics },
        }
    })
}

/// Where labels are declared, one that is not must be a slip.
fn insist_on_labels(program: &Program, groups: &[Vec<String>]) -> Result<()> {
    let formulas = &program.formulas;
    match groups.iter().flatten().find(|name| formulas.find_label(name).is_none()) {
        Some(name) if !program.has_errors() => {
            let close = closest(name, formulas.labels().map(|label| formulas.name(label)));
            let hint = close.map(|close| format!("; did you mean {}?", quote(close)));
            bail!(
                "`--exclusive` names {}, which is not a label{}",
                quote(name),
                hint.unwrap_or_default()
            )
        }
        _ => Ok(()),
    }
}

impl Arguments {
    fn write(
        &self,
        program: &Program,
        spec: &Spec,
        title: &str,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Outcome {
        let options = self.automaton.options();
        let text = translate(&program.formulas, spec.formula, &program.rules, &options)
            .and_then(|mut translation| translation.emit(self.emit.format(), title))
            .unwrap_or_else(|reason| {
                diagnostics.push(match self.emit {
                    Emit::Svg => drawing::too_large(spec, reason),
                    _ => too_large(program, spec, &options, reason),
                });
                String::new()
            });
        Outcome { text, sources: program.sources.clone(), diagnostics }
    }
}

/// Prints what each item comes to. One item's error does not stop the rest.
fn print_in_order<T: Sync>(
    items: &[T],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&T) -> Outcome + Sync,
) -> Result<()> {
    let threads = match jobs {
        _ if items.len() <= 1 => 1,
        Some(jobs) => jobs.get(),
        None => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
    };
    let pool = (threads > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads.min(items.len())).build());
    let pool = pool.transpose()?;
    let mut status = Ok(());
    let mut print = |Outcome { text, sources, diagnostics }| {
        if !diagnostics.is_empty()
            && let Err(rejected) = output::insist(&sources, &diagnostics)
        {
            status = Err(rejected);
        }
        output::print(text)
    };
    match pool {
        None => items.iter().map(&work).try_for_each(print)?,
        Some(pool) => {
            for batch in items.chunks(BATCH.saturating_mul(threads)) {
                let outcomes: Vec<_> = pool.install(|| batch.par_iter().map(&work).collect());
                outcomes.into_iter().try_for_each(&mut print)?;
            }
        }
    }
    status
}

/// The labels in a list such as `dock, room(0, 2), "door, left"`, as formulas name them.
fn names(list: &str) -> Vec<String> {
    let mut names = vec![String::new()];
    let (mut in_quotes, mut in_brackets) = (false, false);
    for character in list.chars() {
        match character {
            '"' => in_quotes = !in_quotes,
            ',' if !in_quotes && !in_brackets => names.push(String::new()),
            _ if !in_quotes && character.is_whitespace() => {}
            _ => {
                in_brackets = !in_quotes && (character == '(' || in_brackets && character != ')');
                names.last_mut().into_iter().for_each(|name| name.push(character));
            }
        }
    }
    names
}
