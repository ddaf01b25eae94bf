//! Sets of letters as the cubes that a robot is told.

use ltlc_logic::alphabet::diagram::{Diagram, Diagrams};
use ltlc_logic::alphabet::{Cube, Literal};

use crate::symbolic::{Symbolic, Valuation};
use crate::variables::{Variable, Variables};

impl Variables {
    /// Up to `most` cubes that together hold all of `inside`, and of which none meets `outside`.
    pub fn cover(
        &self,
        inside: Diagram,
        outside: Diagram,
        most: usize,
        diagrams: &mut Diagrams,
    ) -> Vec<Cube> {
        let tested = self.tested(outside, diagrams);
        let (mut cubes, mut uncovered) = (Vec::new(), diagrams.and(inside, !outside));
        while uncovered != Diagram::FALSE && cubes.len() < most {
            let mut letter = Valuation::new(self.levels as usize);
            diagrams.pick(uncovered, &mut letter);
            let (cube, covered) = self.grow(&letter, outside, &tested, diagrams);
            uncovered = diagrams.and(uncovered, !covered);
            cubes.push(cube);
        }
        cubes.sort_unstable();
        cubes
    }

    fn tested(&self, f: Diagram, diagrams: &Diagrams) -> Vec<&Variable> {
        let mut tested: Vec<_> =
            diagrams.support(f).into_iter().map(|level| self.at(level)).collect();
        tested.dedup_by_key(|variable| variable.bits.first);
        tested
    }

    /// Starts from all that is true of `letter`, and leaves out whatever is not needed to miss
    /// `outside`. What is false goes first, so that the cube names a place if it can.
    fn grow(
        &self,
        letter: &Valuation,
        outside: Diagram,
        tested: &[&Variable],
        diagrams: &mut Diagrams,
    ) -> (Cube, Diagram) {
        let mut tested = tested.to_vec();
        tested.sort_by_key(|variable| {
            (variable.label(letter).is_some(), std::cmp::Reverse(variable.bits.first))
        });
        let mut later = vec![Diagram::TRUE; tested.len() + 1];
        for (index, variable) in tested.iter().enumerate().rev() {
            let exact = diagrams.equals(variable.bits, letter.number(variable.bits));
            later[index] = diagrams.and(exact, later[index + 1]);
        }

        let (mut literals, mut kept) = (Vec::new(), Diagram::TRUE);
        for (variable, &later) in tested.iter().zip(&later[1..]) {
            let others = diagrams.and(kept, later);
            let mut intruders = diagrams.and(others, outside);
            while intruders != Diagram::FALSE {
                let literal = variable.label(letter).map(|label| Literal { label, holds: true });
                let Some(literal) = literal.or_else(|| {
                    let mut intruder = letter.clone();
                    diagrams.pick(intruders, &mut intruder);
                    variable.label(&intruder).map(|label| Literal { label, holds: false })
                }) else {
                    break;
                };
                let guard = self.cube(&Cube::from_iter([literal]), diagrams);
                (kept, intruders) = (diagrams.and(kept, guard), diagrams.and(intruders, guard));
                literals.push(literal);
                if literal.holds {
                    break;
                }
            }
        }
        (literals.into(), kept)
    }
}
