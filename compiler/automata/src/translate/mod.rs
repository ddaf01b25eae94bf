//! From a formula to a whole automaton, as small as can be found quickly.

mod buchi;
mod finite;
mod limit;
mod options;

use ltlc_logic::alphabet::{Alphabet, Letter, Rules};
use ltlc_logic::budget::{Budget, OverBudget};
use ltlc_logic::formula::{FormulaId, Formulas, LabelId, Node};
use ltlc_logic::rewrite::simplify;
pub use options::{Acceptance, Kind, Options};

use crate::automaton::{Automaton, Edge};
use crate::reduce::complete;
use crate::tableau::Explorer;

/// An automaton, with all that is needed to read it.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The automaton. It has one mark, so each edge is accepting or not.
    pub automaton: Automaton,
    /// Whether its states or its edges are to be shown as accepting.
    pub acceptance: Acceptance,
    /// The alphabet of its guards. It has the formula's labels, numbered from 0.
    pub alphabet: Alphabet,
    /// The store that names those labels.
    pub formulas: Formulas,
}

impl Translation {
    /// The edges out of `state` that read `letter`, whose labels are named in `source`: the
    /// automaton numbers its own in its own way. Each comes with its position among the state's.
    pub fn edges_reading(
        &self,
        state: usize,
        letter: &Letter,
        source: &Formulas,
    ) -> impl Iterator<Item = (usize, &Edge)> + use<'_> {
        let own = |label| self.formulas.find_label(source.name(label));
        let letter = letter.labels().filter_map(own).collect();
        let edges = self.automaton.edges(state).iter().enumerate();
        edges
            .filter(move |(_, edge)| !edge.is_jump() && self.alphabet.contains(edge.guard, &letter))
    }
}

/// Translates a formula, over the letters that obey the rules.
pub fn translate(
    formulas: &Formulas,
    formula: FormulaId,
    rules: &Rules,
    options: &Options,
) -> Result<Translation, OverBudget> {
    let isolated = Isolated::new(formulas, formula, rules, options.budget.clone());
    let pipeline = match options.kind {
        Kind::Nondeterministic => buchi::translate,
        Kind::LimitDeterministic => limit::translate,
        Kind::Finite => return finite::translate(isolated, options.acceptance),
    };
    let (mut explorer, formula) = isolated.simplified();
    let mut automaton = pipeline(&mut explorer, formula, options)?;
    let (formulas, mut alphabet) = explorer.finish();
    if options.complete {
        automaton = complete(&automaton, options.acceptance == Acceptance::State, &mut alphabet)?;
    }
    alphabet.check()?;
    Ok(Translation { automaton, acceptance: options.acceptance, alphabet, formulas })
}

/// The work of the passes that a translation cannot do without, and of setting them up.
pub fn least_work(
    formulas: &Formulas,
    formula: FormulaId,
    rules: &Rules,
    options: &Options,
) -> Result<u64, OverBudget> {
    let isolated = Isolated::new(formulas, formula, rules, options.budget.clone());
    let overhead = 512 + 64 * isolated.formulas.size() as u64;
    if options.kind == Kind::Finite {
        return Ok(
            overhead + finite::translate(isolated, Acceptance::Edge)?.alphabet.meter().spent()
        );
    }
    let (mut explorer, formula) = isolated.simplified();
    match options.kind {
        Kind::LimitDeterministic => limit::translate(&mut explorer, formula, &Options::default())?,
        _ => explorer.automaton(formula)?,
    };
    Ok(overhead + explorer.alphabet().meter().spent())
}

/// A formula in a store and an alphabet of its own, so that its cost is its own too.
struct Isolated {
    formulas: Formulas,
    alphabet: Alphabet,
    formula: FormulaId,
}

impl Isolated {
    fn new(source: &Formulas, formula: FormulaId, rules: &Rules, budget: Budget) -> Self {
        let (mut formulas, formula) = source.extract(formula);
        // Every guard tests the labels of `G !(lava | water)` alike. First in the list is last in a
        // diagram, where all guards can share that test.
        let mut labels = fixed_labels(&formulas, formula);
        labels.extend(formulas.labels_by_use());
        let rules = rules.map(|&label| formulas.label(source.name(label)));
        Self { alphabet: Alphabet::new(&labels, &rules, budget), formulas, formula }
    }

    /// Rewrites the formula for infinite runs, ready to be explored.
    fn simplified(mut self) -> (Explorer, FormulaId) {
        let formula = simplify(&mut self.formulas, &mut self.alphabet, self.formula);
        (Explorer::new(self.formulas, self.alphabet), formula)
    }
}

/// The labels whose value a conjunct of the formula fixes for ever.
fn fixed_labels(formulas: &Formulas, formula: FormulaId) -> Vec<LabelId> {
    let invariant = |conjunct| match *formulas.node(conjunct) {
        Node::Always(body) => formulas.conjuncts(body),
        _ => Vec::new(),
    };
    formulas
        .conjuncts(formula)
        .into_iter()
        .flat_map(invariant)
        .filter_map(|id| formulas.node(id).label())
        .collect()
}
