//! A point robot among coloured zones.
//!
//! Its policy has two levels. The high level reads the zones' places back from the lidar, and turns
//! a subgoal's conditions into discs to reach and ground to keep off. The low level is a network
//! that drives there, and whose critic also chooses among the discs.

pub mod body;
mod commands;
mod environment;
mod estimate;
mod file;
mod high_level;
mod layout;
mod lidar;
mod low_level;
mod rule;
mod terrain;
mod training;

use anyhow::Result;
use ltlc_compiler::diagnostic::count;
use ltlc_compiler::world::{Rect, WorldError, WorldFile};
use ltlc_sim::file::PolicyFile;
use ltlc_sim::training::Curriculum;
use ltlc_sim::{Backdrop, Environment, Libraries, Policy, Scene, Start, Training, with_builtin};

pub use body::Border;
use environment::ZoneEnvironment;
pub use file::{Colour, Overlap, Reading, Zones};
use high_level::HighLevelPolicy;
use rule::RulePolicy;

impl Scene for Zones {
    fn tables() -> &'static [&'static str] {
        &["zones"]
    }

    fn builtin() -> &'static [(&'static str, &'static str)] {
        &[
            ("zones", include_str!("zones.toml")),
            ("zones_wide", include_str!("zones_wide.toml")),
            ("zones_overlap", include_str!("zones_overlap.toml")),
        ]
    }

    fn read(file: &mut WorldFile) -> Result<Zones, WorldError> {
        file::read(file)
    }

    fn describe(&self, label: usize) -> String {
        format!("in {} of radius {}", count(self.colours[label].count, "zone"), self.radius)
    }

    fn backdrop(&self) -> Backdrop {
        let (Border::Walls(at) | Border::Edge(at)) = self.border;
        let moved = self.overlap.map_or(0.0, |overlap| overlap.distance);
        let farthest = self.half_width - self.keep_out + self.radius + moved;
        let view = Rect::around([0.0; 2], at.max(farthest));
        Backdrop { view, ..Backdrop::new(Rect::around([0.0; 2], at)) }
    }

    fn has_physics(&self) -> bool {
        true
    }

    fn environments(
        &self,
        count: usize,
        start: Start,
        libraries: Libraries,
    ) -> Result<Vec<Box<dyn Environment>>> {
        let model = body::model(libraries.physics()?, self.border);
        Ok((0..count).map(|_| Box::new(ZoneEnvironment::new(self, start, &*model)) as _).collect())
    }

    fn builtin_policy(&self) -> Result<PolicyFile> {
        PolicyFile::from_bytes(include_bytes!("../../../../policies/zones.pt"))
    }

    fn policies(
        &self,
        count: usize,
        _: &str,
        file: &PolicyFile,
        sigma: Option<f64>,
    ) -> Result<Vec<Box<dyn Policy>>> {
        let policy = |_| -> Result<Box<dyn Policy>> {
            Ok(match sigma {
                Some(sigma) => Box::new(RulePolicy::new(file, self, sigma)?),
                None => Box::new(HighLevelPolicy::new(file, self)?),
            })
        };
        (0..count).map(policy).collect()
    }

    fn training(&self, _: bool) -> Training {
        Training::Gradients
    }

    fn train(&self, name: &str, curriculum: &mut Curriculum, _: Libraries) -> Result<()> {
        training::train(curriculum, &with_builtin(name, self)?)
    }
}
