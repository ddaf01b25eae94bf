//! A task's state and subgoal as numbers, for a network to read. A label's column is its place in a
//! list that the user fixes, so the numbers mean the same for every spec and in every process.

use ltlc_compiler::alphabet::Cube;
use ltlc_compiler::formula::LabelId;
use ltlc_supervisor::Mode;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::invalid;
use crate::session::Session;

const MODES: [Mode; 5] = [Mode::Reach, Mode::Hold, Mode::Wait, Mode::Done, Mode::Stuck];

/// The shapes of the three arrays.
#[pyclass(frozen)]
pub struct Encoding {
    labels: Vec<String>,
    goals: usize,
    max_avoid: usize,
}

#[pymethods]
impl Encoding {
    #[new]
    fn new(labels: Vec<String>, goals: usize, max_avoid: usize) -> Encoding {
        Encoding { labels, goals, max_avoid }
    }

    fn shapes(&self) -> [Vec<usize>; 3] {
        let width = self.labels.len();
        [
            vec![self.goals, width],
            vec![self.goals, self.max_avoid, width],
            vec![MODES.len() + 2 + width],
        ]
    }

    /// `reach`, `avoid` and `task`, as the bytes of 32-bit floats.
    fn encode<'py>(
        &self,
        py: Python<'py>,
        session: &Session,
    ) -> PyResult<[Bound<'py, PyBytes>; 3]> {
        let supervisor = session.session.supervisor();
        let (subgoal, formulas) = (supervisor.subgoal(), &session.plan.get().0.formulas);
        let column = |label: LabelId| {
            let name = formulas.name(label);
            let found = self.labels.iter().position(|known| known == name);
            found.ok_or_else(|| {
                invalid(format!("the task speaks of {name:?}, which is not among `labels`"))
            })
        };
        let write = |row: &mut [f32], cube: &Cube| -> PyResult<()> {
            for literal in cube.literals() {
                row[column(literal.label)?] = if literal.holds { 1.0 } else { -1.0 };
            }
            Ok(())
        };

        let width = self.labels.len();
        let [mut reach, mut avoid, mut task] =
            self.shapes().map(|shape| vec![0.0_f32; shape.iter().product()]);
        for (index, goal) in
            [&subgoal.goal].into_iter().chain(&subgoal.ahead).take(self.goals).enumerate()
        {
            if goal.avoid.len() > self.max_avoid {
                return Err(invalid(format!(
                    "a subgoal has {} things to avoid; raise `max_avoid`",
                    goal.avoid.len()
                )));
            }
            write(&mut reach[index * width..], &goal.reach)?;
            for (row, cube) in goal.avoid.iter().enumerate() {
                write(&mut avoid[(index * self.max_avoid + row) * width..], cube)?;
            }
        }
        let (flags, open) = task.split_at_mut(MODES.len() + 2);
        let modes = MODES.map(|mode| f32::from(mode == subgoal.mode));
        let nearness = supervisor.subgoals_left().map_or(0.0, |left| 1.0 / left.max(1) as f32);
        flags.copy_from_slice(&[&modes[..], &[f32::from(subgoal.stay), nearness]].concat());
        for label in supervisor.open_labels() {
            open[column(label)?] = 1.0;
        }
        Ok([reach, avoid, task].map(|floats| {
            PyBytes::new(py, &floats.iter().flat_map(|x| x.to_ne_bytes()).collect::<Vec<_>>())
        }))
    }
}
