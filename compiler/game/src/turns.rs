//! Whose turn it is among the objectives that are owed: all that a run remembers beyond its
//! position.
//!
//! Cost decides, but within bounds that make starving impossible. An objective joins the *queue*
//! when the robot begins on it, or when too many others have been met before it; when the robot
//! is free, the first of the queue that can be worked on goes before all others. One that is put aside for others too often
//! *insists*: the robot then does nothing else, even while it has to wait. Since every layer of an
//! attractor leads on to the objective, an objective that insists is met.

/// How many others may be met before an objective, beyond two for each that is owed.
const OVERTAKEN: u32 = 4;
/// How often an objective is put aside before it insists.
const SETBACKS: u8 = 3;
/// How often new work may make the robot think again about an objective that it has set out for.
const SECOND_THOUGHTS: u8 = 2;
/// The steps that the robot waits for what nobody has promised, if it has other things to do. They
/// double each time that they run out for an objective that insists.
const PATIENCE: u64 = 1000;

/// What is remembered of an objective until it is met.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Claim {
    /// Whether an input asked for it, or for the work that led to it.
    pub is_asked: bool,
    /// Whether it was owed again at the very step at which it was last met.
    pub is_renewed: bool,
    /// The goals that the robot has reached for it without coming nearer.
    pub detours: u8,
    /// Whether it has lost something by what the robot has done since the last change of turn.
    pub is_put_out: bool,
    /// Whether it could have been worked on since another was last met.
    pub had_chance: bool,
    second_thoughts: u8,
    overtaken: u32,
    setbacks: u8,
    /// The steps for which the robot has waited for what nobody has promised.
    pub waited: u64,
    doublings: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Turns {
    pub claims: Vec<Claim>,
    pub queue: Vec<usize>,
    /// The objective that the robot is serving.
    pub current: Option<usize>,
    /// The objectives that have been met unasked, the latest last. They go round in this order.
    pub rounds: Vec<usize>,
    /// Those of them that have lost their priority until something of a lower one is met.
    pub yielding: Vec<usize>,
}

impl Turns {
    pub fn new(objectives: usize) -> Turns {
        let claims = vec![Claim::default(); objectives];
        Turns { claims, queue: Vec::new(), current: None, rounds: Vec::new(), yielding: Vec::new() }
    }

    pub fn insists(&self, objective: usize) -> bool {
        self.claims[objective].setbacks >= SETBACKS
    }

    /// The queue, first those that do not wait for the robot to be free: the one that it is serving,
    /// and those that have been put aside before.
    pub fn in_order(&self) -> Vec<usize> {
        let mut queue = self.queue.clone();
        queue.sort_by_key(|&it| self.claims[it].setbacks == 0 && self.current != Some(it));
        queue
    }

    /// Forgets what can no longer make a difference, so that situations repeat sooner.
    pub fn tidy(&mut self) {
        for (objective, claim) in self.claims.iter_mut().enumerate() {
            let is_queued = self.queue.contains(&objective);
            claim.had_chance &= !is_queued;
            claim.is_put_out &= is_queued && claim.setbacks < SETBACKS;
            if !claim.is_asked {
                claim.second_thoughts = 0;
            }
        }
    }

    fn enqueue(&mut self, objective: usize) {
        if !self.queue.contains(&objective) {
            self.claims[objective].overtaken = 0;
            self.queue.push(objective);
        }
    }

    /// Lets `objective` keep its place in the queue, whatever new work comes.
    pub fn commit(&mut self, objective: usize) {
        self.claims[objective].second_thoughts = SECOND_THOUGHTS;
    }

    /// New work has come, which may lie on the way. An order for which the robot has done nothing
    /// yet but set out is compared with it by cost.
    pub fn think_again(&mut self) {
        let Some(current) = self.current else { return };
        let claim = &mut self.claims[current];
        if claim.is_asked && claim.second_thoughts < SECOND_THOUGHTS {
            claim.second_thoughts += 1;
            self.queue.retain(|&queued| queued != current);
        }
    }

    /// Notes that what has been done for `objective` may have been for nothing.
    pub fn set_back(&mut self, objective: usize) {
        self.commit(objective);
        self.enqueue(objective);
        self.claims[objective].setbacks = SETBACKS.min(self.claims[objective].setbacks + 1);
    }

    /// Notes that `objective` has been met, while the `others` are still owed.
    pub fn meet(&mut self, objective: usize, others: &[usize], priority: impl Fn(usize) -> u32) {
        let is_asked = std::mem::take(&mut self.claims[objective]).is_asked;
        self.queue.retain(|&queued| queued != objective);
        self.yielding.retain(|&other| other != objective && priority(other) <= priority(objective));
        if !is_asked {
            self.rounds.retain(|&other| other != objective);
            self.rounds.push(objective);
            self.yielding.extend((priority(objective) > 0).then_some(objective));
            self.yielding.sort_unstable();
        }
        self.current.take_if(|current| *current == objective);
        for &other in others {
            let is_peer = priority(other) >= priority(objective);
            if other != objective
                && is_peer
                && std::mem::take(&mut self.claims[other].had_chance)
                && !self.queue.contains(&other)
            {
                self.claims[other].overtaken += 1;
                if self.claims[other].overtaken > OVERTAKEN + 2 * others.len() as u32 {
                    self.commit(other);
                    self.enqueue(other);
                }
            }
        }
    }

    /// Gives the turn to `objective`, before those of the queue that were `passed_over`.
    pub fn give(&mut self, objective: usize, has_begun: bool, passed_over: &[usize]) {
        if self.current.replace(objective) != Some(objective) {
            for &other in passed_over {
                if std::mem::take(&mut self.claims[other].is_put_out) {
                    self.set_back(other);
                }
            }
        }
        if has_begun {
            self.enqueue(objective);
        }
    }

    /// Counts a step of waiting for what nobody has promised. When there have been too many, the
    /// `others` get a turn each, and the answer is true.
    pub fn wait(&mut self, objective: usize, others: &[usize]) -> bool {
        let insists = self.insists(objective);
        let claim = &mut self.claims[objective];
        claim.waited += 1;
        if claim.waited < PATIENCE << claim.doublings {
            return false;
        }
        let doublings = (claim.doublings + u8::from(insists)).min(32);
        *claim = Claim { is_asked: claim.is_asked, doublings, ..Claim::default() };
        self.queue.retain(|&queued| queued != objective);
        others.iter().filter(|&&other| other != objective).for_each(|&other| self.enqueue(other));
        self.enqueue(objective);
        true
    }
}
