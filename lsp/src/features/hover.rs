//! What to say about the thing under the pointer, as Markdown.

use ltlc_compiler::budget::Budget;
use ltlc_compiler::diagnostic::{count, list, quote_in_markdown as inline};
use ltlc_compiler::explain::{
    Example, Moment, bracketed, examples, plan_in_words, reading, strategy,
};
use ltlc_compiler::resolve::{Op, Program, Spec, Symbol, SymbolKind, Term, patterns};
use ltlc_compiler::source::Span;
use ltlc_compiler::syntax::{Expr, ExprKind, Item, ItemKind, Precedence, Prefix};
use ltlc_compiler::translate::{Options, translate};

use super::navigation::{Referent, occurrence_at};
use super::{cursor, declaration, documentation};

/// The most of a formula or a declaration that is shown, in bytes.
const LONGEST: usize = 600;

/// A text about a span.
#[derive(Clone, Debug)]
pub struct Hover {
    /// What it is about.
    pub span: Span,
    /// Markdown.
    pub text: String,
}

/// What to say about a place. The budget is for each question about a spec.
pub fn hover(program: &Program, offset: usize, budget: &Budget) -> Option<Hover> {
    let item = program.main().tree.item_at(cursor(offset))?;
    let name = occurrence_at(program, offset).filter(|name| offset < name.span.range().end);
    let formula = subformula(program, item, offset);
    let own_spec = || program.specs.iter().find(|spec| item.span.contains(spec.span));
    let is_whole_line = |span: Span| program.main().tree.is_list && span == item.span;
    let (span, spec) = match (&name, &formula, &item.kind) {
        (Some(name), ..) if let Referent::Symbol(id) = name.referent => {
            let declared = program.scope[id].name.span;
            (name.span, program.specs.iter().find(|spec| spec.name_span == declared))
        }
        (_, Some(formula), _) => (
            name.as_ref().map_or(formula.span, |name| name.span),
            is_whole_line(formula.span).then(own_spec).flatten(),
        ),
        (Some(name), None, _) => (name.span, None),
        (None, None, ItemKind::Spec { .. }) => (item.span, own_spec()),
        (None, None, ItemKind::Env(_)) => return Hover::of(item.span, about_world(program)?),
        _ => return None,
    };
    if let Some(spec) = spec {
        return Hover::of(span, about_spec(program, spec, budget));
    }
    let mut sections = name.map_or(Vec::new(), |name| about_name(program, &name.referent));
    sections.extend(formula.and_then(|formula| formula.meaning));
    Hover::of(span, sections)
}

impl Hover {
    /// The sections one under another, unless all are empty.
    fn of(span: Span, mut sections: Vec<String>) -> Option<Self> {
        sections.retain(|section| !section.is_empty());
        (!sections.is_empty()).then(|| Self { span, text: sections.join("\n\n") })
    }
}

struct Subformula {
    span: Span,
    /// Its grouping and its reading, unless it is a bare name or has an error.
    meaning: Option<String>,
}

/// The smallest expression at a place.
fn subformula(program: &Program, item: &Item, offset: usize) -> Option<Subformula> {
    let is_here =
        |expr: &Expr| expr.span.range().contains(&offset) && !matches!(expr.kind, ExprKind::Number);
    let mut enclosing = program.main().tree.exprs_of(item).filter(|(_, expr)| is_here(expr));
    let (id, expr) = enclosing.next()?;
    let keeps_the_step = |kind: &ExprKind| match kind {
        ExprKind::Group | ExprKind::Prefix(Prefix::Not) => true,
        ExprKind::Infix(operator, _) => operator.precedence() != Precedence::Until,
        _ => false,
    };
    let is_first = matches!(item.kind, ItemKind::Spec { .. } | ItemKind::Assume(_))
        && enclosing.all(|(_, around)| keeps_the_step(&around.kind));
    let has_operator =
        |term: &Term| matches!(term[term.meaning(term.root())].op, Op::Prefix(..) | Op::Infix(_));
    let moment = if is_first { Moment::Start } else { Moment::Then };
    let term = program.term_of(item, id).filter(has_operator);
    Some(Subformula { span: expr.span, meaning: term.map(|term| meaning(program, &term, moment)) })
}

fn meaning(program: &Program, term: &Term, moment: Moment) -> String {
    let grouping = code(&bracketed(program, term, term.root(), LONGEST));
    format!("{grouping}\n\n{}", reading(program, term, term.root(), moment))
}

fn about_name(program: &Program, referent: &Referent) -> Vec<String> {
    match referent {
        Referent::Symbol(id) => about_symbol(program, &program.scope[*id]),
        Referent::Parameter(span) => {
            vec![format!("{} is a parameter.", inline(program.sources.text(*span)))]
        }
        Referent::Label(label) => vec![code(label), about_label(program, label)],
        Referent::Field(field) => vec![format!(
            "{} is a numeric field, which the robot's program supplies.",
            inline(field)
        )],
        Referent::Pattern(name) => patterns::find(name)
            .map_or(Vec::new(), |pattern| vec![code(pattern.signature), pattern.summary.into()]),
    }
}

fn about_symbol(program: &Program, symbol: &Symbol) -> Vec<String> {
    let written = program.sources.text(declaration(program, symbol).span);
    let shown = &written[..written.floor_char_boundary(LONGEST)];
    let role = match (symbol.kind, symbol.body) {
        (SymbolKind::Input, _) => "An input: the robot cannot make it true or false.".into(),
        (SymbolKind::Atom, None) => about_label(program, &symbol.name.text),
        _ => String::new(),
    };
    vec![
        code(&format!("{shown}{}", if shown == written { "" } else { "…" })),
        plain(&documentation(program, symbol)),
        role,
    ]
}

fn about_label(program: &Program, name: &str) -> String {
    const MOST: usize = 6;
    let mut text = match &program.world {
        Some(world) if program.scope.is_world_label(name) => {
            format!("A label of the world {}.", inline(&world.name))
        }
        _ => "A label.".into(),
    };
    let Some(label) = program.formulas.find_label(name) else { return text };
    let rules = &program.rules;
    let implied: Vec<_> =
        rules.implies.iter().filter(|(from, _)| *from == label).map(|&(_, to)| to).collect();
    let groups = rules.exclusive.iter().chain(&rules.one_of).filter(|group| group.contains(&label));
    let mut excluded: Vec<_> = groups.flatten().copied().filter(|&other| other != label).collect();
    excluded.sort_unstable();
    excluded.dedup();
    for (verb, labels) in [("implies", implied), ("excludes", excluded)] {
        if !labels.is_empty() {
            let names = labels.iter().take(MOST).map(|&label| inline(program.formulas.name(label)));
            let more = (labels.len() > MOST).then(|| format!("{} more", labels.len() - MOST));
            text += &format!(" It {verb} {}.", list(names.chain(more), "and"));
        }
    }
    text
}

fn about_world(program: &Program) -> Option<Vec<String>> {
    const MOST: usize = 40;
    let world = program.world.as_ref()?;
    let labels = world.labels.iter().take(MOST).map(|label| inline(label));
    let more = (world.labels.len() > MOST).then(|| "more".into());
    Some(vec![plain(&world.description), format!("Labels: {}.", list(labels.chain(more), "and"))])
}

fn about_spec(program: &Program, spec: &Spec, budget: &Budget) -> Vec<String> {
    let words = meaning(program, &spec.term, Moment::Start);
    let [satisfying, breaking] = examples(program, spec, budget);
    // One run is the least that can be asked for, so the other questions would only take time.
    if satisfying.is_err() {
        let phrases = strategy(program, spec, budget).and_then(Result::ok);
        return vec![
            words,
            phrases.map(|phrases| plan(&phrases)).unwrap_or_default(),
            "This is too large to explore while you wait; try `ltlc explain`.".into(),
        ];
    }
    let options = Options { budget: budget.clone(), ..Options::default() };
    let size = match translate(&program.formulas, spec.formula, &program.rules, &options) {
        Ok(translation) => format!(
            "{}, {}",
            count(translation.automaton.state_count(), "state"),
            count(translation.automaton.edge_count(), "edge")
        ),
        Err(_) => "too large to build while you wait".into(),
    };
    let run = |example: &Example| match example {
        Ok(Some(run)) => format!("\n{}", code(&run.to_string())),
        Ok(None) => " no run".into(),
        Err(_) => " too large to search while you wait".into(),
    };

    vec![
        words,
        "---".into(),
        format!("**Automaton:** {size}"),
        plan(&plan_in_words(program, spec, budget)),
        format!("**Satisfied by:**{}", run(&satisfying)),
        format!("**Broken by:**{}", run(&breaking)),
    ]
}

fn plan(phrases: &[String]) -> String {
    let joint = if phrases.len() > 1 { "\n- " } else { " " };
    phrases.iter().fold("**Plan:**".into(), |text, phrase| text + joint + &plain(phrase))
}

/// A block of code, in a fence that nothing in it can close.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}ltl\n{text}\n{fence}")
}

/// Text that Markdown shows as it is, so that a file cannot put a link or a picture in a hover.
fn plain(text: &str) -> String {
    text.chars()
        .flat_map(|c| "\\`*_[]<>#~".contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}
