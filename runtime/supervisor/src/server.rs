//! The supervisor behind `ltlc serve`: a line of JSON in, a line of JSON out.

use ltlc_compiler::plan::{Plan, Task};
use ltlc_logs::{Clock, Line, Record, Sampler, Timing, Vocabulary};
use serde::Serialize;

use crate::cost_table::CostTable;
use crate::session::Session;
use crate::subgoal::NamedSubgoal;
use crate::supervisor::{Refusal, Supervisor};
use crate::verdict::Verdict;

/// The most requests that are gone through again to take a step back.
const MAX_REPLAYED: usize = 1024;

/// The answer to a request.
#[derive(Debug, Serialize)]
pub struct Reply<'a> {
    verdict: Verdict,
    laps: u64,
    #[serde(flatten)]
    subgoal: NamedSubgoal<'a>,
    /// The number of the last step, from 0.
    step: Option<u64>,
}

/// One robot's mission, request by request. The same requests always get the same replies, so
/// replaying a log carries a mission on.
#[derive(Clone, Debug)]
pub struct Server {
    name: String,
    vocabulary: Vocabulary,
    clock: Clock,
    run: Run,
    fresh: (Clock, Run),
    /// An earlier state of the run, and the requests since. A request on the time of a step is
    /// answered at once, but the next may have the same time, and then that step is taken again.
    /// It is kept only where steps are counted: elsewhere one step more does no harm.
    checkpoint: Option<(Run, Vec<Request>)>,
}

/// A request that has been found right.
#[derive(Clone, Debug)]
struct Request {
    /// Its step, and the nanoseconds from the first.
    record: Option<(Record, i128)>,
    table: Option<CostTable>,
}

#[derive(Clone, Debug)]
struct Run {
    session: Session,
    sampler: Option<Sampler>,
}

impl Run {
    /// `is_last` says that no other request is known to come at the same time.
    fn apply(&mut self, request: &Request, is_last: bool) -> Result<(), String> {
        let Run { session, sampler } = self;
        if let Some(table) = &request.table {
            session.set_table(table.clone());
        }
        let mut step =
            |letter: &_, _| session.step(letter, None, None).map(drop).map_err(|e| e.to_string());
        match (&request.record, sampler) {
            (None, _) => {}
            (Some((record, _)), None) => step(&record.letter, record.time)?,
            (Some((record, elapsed)), Some(sampler)) => {
                sampler.take(record, *elapsed, &mut step)?;
                if is_last {
                    sampler.flush(&mut step)?;
                }
            }
        }
        session.apply_news().map_err(|error| error.to_string())
    }
}

impl Server {
    /// The mission of carrying out `task`, with a step for each request or for each period.
    pub fn new(plan: &Plan, task: &Task, timing: &Timing) -> Result<Server, Refusal> {
        let run = Run {
            session: Session::new(Supervisor::new(plan, task)?, None),
            sampler: timing.period.map(|period| Sampler::new(plan, task, period)),
        };
        let counts_steps = run.sampler.as_ref().is_some_and(Sampler::counts_steps);
        Ok(Server {
            name: task.name.clone(),
            vocabulary: Vocabulary::timed(plan, timing),
            clock: Clock::new(timing),
            fresh: (Clock::new(timing), run.clone()),
            checkpoint: counts_steps.then(|| (run.clone(), Vec::new())),
            run,
        })
    }

    /// What has been doubtful about the requests. The list only grows.
    pub fn warnings(&self) -> &[String] {
        self.vocabulary.warnings.all()
    }

    /// No request follows: adds the warnings that only a whole log gives cause for.
    pub fn finish(&mut self) {
        self.end_run();
        if let Some(doubt) = self.vocabulary.doubt() {
            self.vocabulary.warnings.add("labels never seen", || doubt);
        }
    }

    fn end_run(&mut self) {
        let warnings = &mut self.vocabulary.warnings;
        if let Err(why) = self.clock.finish(warnings) {
            warnings.add("unit of time", || why);
        }
    }

    /// Acts on one request. One that is wrong changes nothing, and its error says why.
    pub fn request(&mut self, line: &[u8]) -> Result<(), String> {
        self.act(line, false)
    }

    /// Acts on a request that has been answered before. The robot has gone by that answer, so an
    /// objection to the request comes too late, and is a warning.
    pub fn replay(&mut self, line: &[u8], number: u64) -> Result<(), String> {
        self.vocabulary.warnings.line = Some(number);
        let outcome = self.act(line, true);
        self.vocabulary.warnings.line = None;
        outcome
    }

    fn act(&mut self, line: &[u8], is_answered: bool) -> Result<(), String> {
        let Line { record, reset, costs, between, pace, objection } =
            self.vocabulary.parse(line)?;
        let time = record.as_ref().and_then(|record| record.time.as_ref());
        let (pace, objection) = match pace.map(CostTable::check_pace) {
            Some(Err(why)) => (None, objection.or(Some(why))),
            _ => (pace, objection),
        };
        match objection.or_else(|| self.clock.objection(time)) {
            Some(why) if is_answered => self.vocabulary.warnings.add("answered before", || why),
            Some(why) => return Err(why),
            None => {}
        }
        let table = self.run.session.table().revised(costs, between, pace, &mut self.vocabulary)?;
        if reset {
            self.end_run();
            let table = self.run.session.table().clone();
            (self.clock, self.run) = self.fresh.clone();
            self.run.session.set_table(table);
            self.checkpoint.iter_mut().for_each(|kept| *kept = (self.run.clone(), Vec::new()));
        }
        let elapsed = self.clock.advance(time, &mut self.vocabulary.warnings)?;
        let request = Request { record: record.map(|record| (record, elapsed)), table };
        self.remember(&request)?;
        self.run.apply(&request, true)?;
        if let Some(sampler) = &self.run.sampler {
            sampler.warn(&self.name, &mut self.vocabulary.warnings);
        }
        Ok(())
    }

    /// Adds `request` to the checkpoint, and takes the last step back if the request revises it.
    fn remember(&mut self, request: &Request) -> Result<(), String> {
        let (Some((earlier, since)), Some(sampler)) = (&mut self.checkpoint, &self.run.sampler)
        else {
            return Ok(());
        };
        let is_later = |(_, elapsed): &(Record, i128)| sampler.is_past_last_step(*elapsed);
        match &request.record {
            Some(step) if !is_later(step) && !sampler.changed(&step.0.letter).is_empty() => {
                since.drain(..).try_for_each(|request| earlier.apply(&request, false))?;
                self.run = earlier.clone();
            }
            _ if since.len() < MAX_REPLAYED => {}
            Some(step) if is_later(step) => {
                (*earlier, *since) = (self.run.clone(), Vec::new());
            }
            _ => since.drain(..).try_for_each(|request| earlier.apply(&request, false))?,
        }
        since.push(request.clone());
        Ok(())
    }

    /// Where the mission stands, and what the robot is to do.
    pub fn reply(&self) -> Reply<'_> {
        let supervisor = self.run.session.supervisor();
        Reply {
            verdict: supervisor.verdict(),
            laps: supervisor.laps(),
            subgoal: supervisor.named_subgoal(),
            step: supervisor.has_begun().then(|| supervisor.steps()),
        }
    }
}
