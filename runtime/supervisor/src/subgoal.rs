//! The one form in which programs are given a subgoal: with names in place of numbers.

use ltlc_compiler::alphabet::{Cube, any_of};
use ltlc_compiler::diagnostic::quote;
use ltlc_compiler::formula::Formulas;
use ltlc_compiler::plan::{Clause, Goal, Mode, Obstacle, Subgoal};
use serde::{Serialize, Serializer};

/// A [`Subgoal`] as `ltlc serve`, Python and traces give it.
#[derive(Debug, Serialize)]
pub struct NamedSubgoal<'a> {
    mode: Mode,
    reach: Named<'a, Cube>,
    avoid: Named<'a, [Cube]>,
    until: Named<'a, [Cube]>,
    forbidden: Named<'a, [Cube]>,
    stay: bool,
    ahead: Vec<NamedGoal<'a>>,
    #[serde(rename = "for")]
    serves: Vec<&'a str>,
    late: Vec<&'a str>,
    broken: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl<'a> NamedSubgoal<'a> {
    /// `broken` are the positions among `clauses` of those that the last step broke.
    pub(crate) fn new(
        subgoal: &'a Subgoal,
        broken: &[usize],
        clauses: &'a [Clause],
        formulas: &'a Formulas,
    ) -> Self {
        let texts = |rules: &[usize]| {
            let mut texts: Vec<_> = rules.iter().map(|&rule| clauses[rule].rule()).collect();
            texts.dedup();
            texts
        };
        let rule = |rule: usize| quote(clauses[rule].rule());
        let reason = || match &subgoal.obstacle {
            Some(Obstacle::OutOfReach(wanting, goal)) => {
                let goal = quote(&any_of(formulas, std::slice::from_ref(goal)));
                format!(
                    "{} needs {goal}, and the costs say that it is out of reach",
                    rule(*wanting)
                )
            }
            Some(Obstacle::Unsafe(wanting)) => {
                format!(
                    "{} cannot be served from here without the risk of breaking a rule",
                    rule(*wanting)
                )
            }
            None => "no route from here satisfies the spec".to_owned(),
        };
        NamedSubgoal {
            mode: subgoal.mode,
            reach: Named(&subgoal.goal.reach, formulas),
            avoid: Named(&subgoal.goal.avoid, formulas),
            until: Named(&subgoal.until, formulas),
            forbidden: Named(&subgoal.forbidden, formulas),
            stay: subgoal.stay,
            ahead: subgoal.ahead.iter().map(|goal| NamedGoal::new(goal, formulas)).collect(),
            serves: texts(&subgoal.serves),
            late: texts(&subgoal.late),
            broken: texts(broken),
            reason: (subgoal.mode == Mode::Stuck).then(reason),
        }
    }
}

/// A [`Goal`], likewise.
#[derive(Debug, Serialize)]
pub struct NamedGoal<'a> {
    reach: Named<'a, Cube>,
    avoid: Named<'a, [Cube]>,
}

impl<'a> NamedGoal<'a> {
    /// `goal` with the names that `formulas` has for its labels.
    pub fn new(goal: &'a Goal, formulas: &'a Formulas) -> Self {
        NamedGoal { reach: Named(&goal.reach, formulas), avoid: Named(&goal.avoid, formulas) }
    }
}

#[derive(Debug)]
struct Named<'a, T: ?Sized>(&'a T, &'a Formulas);

impl Serialize for Named<'_, Cube> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0.literals().iter().map(|literal| (self.1.name(literal.label), literal.holds)),
        )
    }
}

impl Serialize for Named<'_, [Cube]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|cube| Named(cube, self.1)))
    }
}
