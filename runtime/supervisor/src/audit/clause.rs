//! The account of one clause of a spec: what it is owed and since when, and each time it is broken.

use ltlc_compiler::alphabet::Letter;
use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::formula::Node;
use ltlc_compiler::plan::Clause;
use ltlc_logs::Time;

use super::report::{Breach, Owed};
use crate::memo::Shared;
use crate::monitor::cases::Cases;
use crate::monitor::standing::{Follower, Standing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Moment {
    pub step: u64,
    pub time: Option<Time>,
}

#[derive(Clone, Debug)]
pub(super) struct Account {
    pub text: String,
    pub standing: Shared<Standing>,
    /// When each of the standing's pending formulas arose.
    since: Vec<Moment>,
    /// For listing every breach of a rule `G a`.
    cases: Option<Cases<Moment>>,
    pub breaches: Vec<Breach>,
}

impl Account {
    pub fn new(
        clause: &Clause,
        follower: &mut Follower,
        lists_breaches: bool,
    ) -> Result<Account, OverBudget> {
        let cases = match *follower.formulas().node(clause.formula) {
            Node::Always(body) if lists_breaches => Some(Cases::new(follower.start(body)?)),
            _ => None,
        };
        let (text, standing) = (clause.text.clone(), follower.start_with_pending(clause.formula)?);
        Ok(Account { text, standing, since: Vec::new(), cases, breaches: Vec::new() })
    }

    pub fn observe(
        &mut self,
        follower: &mut Follower,
        letter: &Letter,
        now: Moment,
    ) -> Result<(), OverBudget> {
        let was_alive = self.standing.is_alive;
        if was_alive {
            follower.advance(&mut self.standing, letter)?;
            self.date_pending(now);
        }
        let Some(cases) = &mut self.cases else {
            if was_alive && !self.standing.is_alive {
                self.note_breach(None, now);
            }
            return Ok(());
        };
        if let Some(since) = cases.observe(follower, letter, now, usize::MAX)? {
            self.note_breach(Some(since), now);
        }
        Ok(())
    }

    /// What is pending is as old as the oldest that it comes of.
    fn date_pending(&mut self, now: Moment) {
        let (pending, old) = (self.standing.pending(), self.since.len());
        if pending.len() == old && pending.iter().enumerate().all(|(at, item)| item.origins == [at])
        {
            return;
        }
        for item in pending {
            let dates = item.origins.iter().map(|&origin| &self.since[origin]);
            self.since.push(*dates.min_by_key(|since| since.step).unwrap_or(&now));
        }
        self.since.drain(..old);
    }

    /// A state of affairs that goes on breaking the rule, step after step, is one breach.
    fn note_breach(&mut self, since: Option<Moment>, now: Moment) {
        match self.breaches.last_mut() {
            Some(last) if last.until + 1 >= now.step => last.until = now.step,
            _ => self.breaches.push(Breach {
                rule: self.text.clone(),
                step: now.step,
                time: now.time,
                until: now.step,
                since: since.map(|since| since.step),
            }),
        }
    }

    /// A finite log has ended, and whatever is still owed is a breach.
    pub fn close(&mut self, now: Moment) {
        let unmet =
            self.cases.iter().flat_map(|cases| &cases.open).filter(|case| !case.0.may_end());
        let is_owing = self.cases.is_none() && self.standing.is_alive && !self.standing.may_end();
        let own =
            is_owing.then(|| *self.since.iter().min_by_key(|since| since.step).unwrap_or(&now));
        if let Some(since) = unmet.map(|case| case.1).chain(own).min_by_key(|since| since.step) {
            self.note_breach(Some(since), now);
        }
    }

    pub fn pending<'a>(&'a self, follower: &'a Follower) -> impl Iterator<Item = Owed> + 'a {
        self.standing.pending().iter().zip(&self.since).map(|(item, since)| Owed {
            owed: format!("{:.200}", follower.formulas().display(item.formula)),
            rule: self.text.clone(),
            since: since.step,
            time: since.time,
        })
    }
}
