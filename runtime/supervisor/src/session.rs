//! One run, step by step: the loop body that `exec`, `serve` and Python share.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::plan::Costs;

use crate::cost_table::{CostTable, InOwnUnit};
use crate::history::History;
use crate::score::{Ending, Limits};
use crate::summary::Episode;
use crate::supervisor::Supervisor;
use crate::termination::Termination;
use crate::verdict::Verdict;
use ltlc_compiler::plan::Subgoal;

/// The steps between two looks at whether a policy can still take the route.
const RECONSIDER_EVERY: u64 = 50;

/// A supervisor, with the costs that it goes by and, in an episode, the limits that end it.
#[derive(Clone, Debug)]
pub struct Session {
    supervisor: Supervisor,
    table: CostTable,
    /// Whether the table has had news since the route was chosen.
    must_replan: bool,
    termination: Option<Termination>,
    history: History,
    episode: Option<Episode>,
}

impl Session {
    /// A run of a new `supervisor`. With `limits` it is an episode, which ends and keeps its
    /// history. Without, it goes on for ever and keeps none.
    pub fn new(supervisor: Supervisor, limits: Option<Limits>) -> Session {
        Session {
            supervisor,
            table: CostTable::default(),
            must_replan: false,
            termination: limits.map(Termination::new),
            history: History::default(),
            episode: None,
        }
    }

    /// Reads the next step, and gives the verdict and what the robot is to do.
    ///
    /// `letter` must obey the rules and have its implied labels filled in, and `ending` says whether
    /// the environment has ended the episode. Routes are chosen by the costs of `policy`, or else by
    /// the table. A policy's costs change unannounced, so its route is looked at again now and then.
    pub fn step(
        &mut self,
        letter: &Letter,
        ending: Option<Ending>,
        mut policy: Option<&mut dyn Costs>,
    ) -> Result<(Verdict, &Subgoal), OverBudget> {
        let (supervisor, has_policy) = (&mut self.supervisor, policy.is_some());
        let costs: &mut dyn Costs = match &mut policy {
            Some(policy) => *policy,
            None => &mut self.table,
        };
        let verdict = supervisor.observe(letter, costs)?;
        if std::mem::take(&mut self.must_replan) {
            supervisor.replan(costs)?;
        } else if has_policy && (supervisor.steps() + 1).is_multiple_of(RECONSIDER_EVERY) {
            supervisor.reconsider(costs)?;
        }
        if let Some(termination) = &mut self.termination {
            self.history.push(letter);
            if self.episode.is_none() {
                let mut table = InOwnUnit(&mut self.table);
                let costs: &mut dyn Costs = match policy {
                    Some(policy) => policy,
                    None => &mut table,
                };
                self.episode = termination.assess(supervisor, &self.history, ending, costs)?;
            }
        }
        Ok((verdict, supervisor.subgoal()))
    }

    /// Replaces the table, and says whether that is news. If so, the route is chosen afresh at the
    /// next step, or by [`Session::apply_news`]. Costs that merely drift do not unsettle it.
    pub fn set_table(&mut self, table: CostTable) -> bool {
        let is_news = table.is_news_to(&self.table);
        self.must_replan |= is_news && self.supervisor.has_begun();
        self.table = table;
        is_news
    }

    /// Acts now on any news in the table, and not at the next step.
    pub fn apply_news(&mut self) -> Result<(), OverBudget> {
        let must_replan = std::mem::take(&mut self.must_replan);
        if must_replan { self.supervisor.replan(&mut self.table) } else { Ok(()) }
    }

    /// The costs that count at a step with no policy.
    pub fn table(&self) -> &CostTable {
        &self.table
    }

    /// Where the run stands.
    pub fn supervisor(&self) -> &Supervisor {
        &self.supervisor
    }

    /// How the episode went, as number 0, once it is over.
    pub fn episode(&self) -> Option<&Episode> {
        self.episode.as_ref()
    }

    /// The letters of an episode so far.
    pub fn history(&self) -> &History {
        &self.history
    }
}
