//! Going on after a violation: what was broken is written off, and every `G` and `F` stays.

use ltlc_automata::tableau::StateId;
use ltlc_logic::alphabet::Letter;
use ltlc_logic::budget::OverBudget;
use ltlc_logic::formula::{FormulaId, Node};

use super::SubgoalGraph;

/// The most ways of going on with all the rules that are kept apart.
const MAX_WAYS: usize = 16;

impl SubgoalGraph {
    /// The states in which a run goes on after `letter`, which none of `states` survives. They come
    /// of those that lose the fewest obligations by it, and there is at least one.
    pub fn written_off(
        &mut self,
        states: &[StateId],
        letter: &Letter,
    ) -> Result<Vec<StateId>, OverBudget> {
        let (mut fewest, mut onward) = (usize::MAX, Vec::new());
        for &state in states {
            let (mut kept, mut broken) = (Vec::new(), Vec::new());
            for obligation in self.rules_before_goals(self.tableau.obligations(state).to_vec()) {
                let both = self.tableau.state_of(&[&kept[..], &[obligation]].concat())?;
                let survives = !self.states_after(both, letter)?.is_empty();
                if survives { &mut kept } else { &mut broken }.push(obligation);
            }
            if broken.len() < fewest {
                (fewest, onward) = (broken.len(), Vec::new());
            }
            if broken.len() == fewest {
                broken.retain(|&obligation| {
                    let node = self.tableau.formulas().node(obligation);
                    matches!(node, Node::Always(_) | Node::Throughout(..) | Node::Eventually(_))
                });
                let kept = self.tableau.state_of(&kept)?;
                for target in self.states_after(kept, letter)? {
                    let all = [self.tableau.obligations(target), &broken].concat();
                    onward.push(self.as_many_as_can_be(all)?);
                }
            }
        }
        onward.sort_unstable();
        onward.dedup();
        Ok(onward)
    }

    /// The states of a run that is in one of the states of each of `rules`. If those clash, it goes
    /// on with as much of them as it can.
    pub fn joined<'a>(
        &mut self,
        rules: impl IntoIterator<Item = &'a [StateId]>,
    ) -> Result<Vec<StateId>, OverBudget> {
        let mut ways = vec![Vec::new()];
        for states in rules.into_iter().filter(|states| !states.is_empty()) {
            let pairs = ways.iter().flat_map(|way| states.iter().map(move |&state| (way, state)));
            let both = pairs.map(|(way, state)| [way, self.tableau.obligations(state)].concat());
            ways = both.take(MAX_WAYS).collect();
        }
        let mut live = Vec::new();
        for way in &ways {
            let state = self.tableau.state_of(way)?;
            live.extend(self.tableau.is_live(state)?.then_some(state));
        }
        if live.is_empty() {
            live.push(self.as_many_as_can_be(ways.swap_remove(0))?);
        }
        live.sort_unstable();
        live.dedup();
        Ok(live)
    }

    /// A live state with `obligations`, less each that clashes with those before it.
    fn as_many_as_can_be(&mut self, obligations: Vec<FormulaId>) -> Result<StateId, OverBudget> {
        let mut kept = Vec::new();
        for obligation in self.rules_before_goals(obligations) {
            kept.push(obligation);
            let state = self.tableau.state_of(&kept)?;
            if !self.tableau.is_live(state)? {
                kept.pop();
            }
        }
        self.tableau.state_of(&kept)
    }

    /// Under `F a & G (b -> G !a)`, it is `F a` that gives way after a `b`.
    fn rules_before_goals(&self, mut obligations: Vec<FormulaId>) -> Vec<FormulaId> {
        let formulas = self.tableau.formulas();
        obligations.sort_by_cached_key(|&obligation| {
            formulas.subformulas([obligation]).into_iter().any(|part| {
                let node = formulas.node(part);
                matches!(node, Node::Eventually(_) | Node::Until(..) | Node::StrongRelease(..))
            })
        });
        obligations
    }
}
