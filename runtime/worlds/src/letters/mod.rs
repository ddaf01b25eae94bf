//! A robot on a grid of letters whose edges wrap round (LetterWorld: Vaezipoor et al. 2021, as
//! DeepLTL has it). It has no physics, and its robot cannot stand still.

mod environment;
mod file;
mod grid;
mod policy;

use anyhow::{Result, ensure};
use ltlc_compiler::diagnostic::count;
use ltlc_compiler::world::{Rect, WorldError, WorldFile};
use ltlc_sim::file::PolicyFile;
use ltlc_sim::{Backdrop, Environment, Libraries, Policy, Scene, Start};

pub use environment::LetterEnvironment;
pub use file::Letters;
pub use grid::Grid;
use policy::ShortestPaths;

impl Scene for Letters {
    fn tables() -> &'static [&'static str] {
        &["letters"]
    }

    fn builtin() -> &'static [(&'static str, &'static str)] {
        &[("letters", include_str!("letters.toml"))]
    }

    fn read(file: &mut WorldFile) -> Result<Letters, WorldError> {
        file::read(file)
    }

    fn describe(&self, _: usize) -> String {
        format!("on {} of {}", count(self.copies, "cell"), self.side * self.side)
    }

    fn backdrop(&self) -> Backdrop {
        let floor = Rect { low: [-0.5; 2], high: [self.side as f64 - 0.5; 2] };
        Backdrop { is_grid: true, ..Backdrop::new(floor) }
    }

    fn has_physics(&self) -> bool {
        false
    }

    fn environments(
        &self,
        count: usize,
        start: Start,
        _: Libraries,
    ) -> Result<Vec<Box<dyn Environment>>> {
        Ok((0..count).map(|_| Box::new(LetterEnvironment::new(self, start)) as _).collect())
    }

    fn builtin_policy(&self) -> Result<PolicyFile> {
        Ok(PolicyFile::untrained(file::ROBOT))
    }

    fn policies(
        &self,
        count: usize,
        _: &str,
        _: &PolicyFile,
        sigma: Option<f64>,
    ) -> Result<Vec<Box<dyn Policy>>> {
        ensure!(sigma.is_none(), "`--avoid rule` is for zone worlds; leave it out on a grid");
        Ok((0..count).map(|_| Box::new(ShortestPaths::new(self)) as _).collect())
    }
}
