//! The kinds of world that ltlc can simulate. Each is a folder that implements [`Scene`], and a
//! line in `KINDS`.

pub mod letters;
pub mod maze;
mod number;
pub mod zones;

use anyhow::{Context, Result};
use ltlc_compiler::diagnostic::{list, quote};
use ltlc_compiler::resolve::Options;
use ltlc_compiler::world::{Catalogue, World, WorldError, WorldFile};
use ltlc_sim::Scene;

/// Every kind, in the order in which `ltlc env` lists the built-in worlds.
#[rustfmt::skip]
const KINDS: &[Kind] = &[
    Kind::of::<maze::Maze>(),
    Kind::of::<zones::Zones>(),
    Kind::of::<letters::Letters>(),
];

/// The built-in worlds, and the reader of every kind of world file.
pub const CATALOGUE: Catalogue = Catalogue {
    builtin: || KINDS.iter().flat_map(|kind| (kind.builtin)()).copied().collect(),
    read: |file| read(file).map(drop),
};

/// The compiler's default options, for a source that may name any of these worlds.
pub fn options() -> Options {
    Options { worlds: CATALOGUE, ..Options::default() }
}

/// The scene of `world`, unless it has only labels.
pub fn scene(world: &World) -> Result<Box<dyn Scene>> {
    read(&mut WorldFile::open(&world.name, &world.source)?)?.with_context(|| {
        format!(
            "{} has labels but nothing to simulate; give it a {} table, as in `ltlc env ant16 \
             --source`",
            quote(&world.name),
            list(KINDS.iter().map(Kind::heading), "or"),
        )
    })
}

/// The functions of a [`Scene`] that are called before there is one.
struct Kind {
    tables: fn() -> &'static [&'static str],
    builtin: fn() -> &'static [(&'static str, &'static str)],
    read: fn(&mut WorldFile) -> Result<Box<dyn Scene>, WorldError>,
}

impl Kind {
    const fn of<S: Scene>() -> Kind {
        Kind { tables: S::tables, builtin: S::builtin, read: |file| Ok(Box::new(S::read(file)?)) }
    }

    fn heading(&self) -> String {
        format!("`[{}]`", (self.tables)()[0])
    }
}

fn read(file: &mut WorldFile) -> Result<Option<Box<dyn Scene>>, WorldError> {
    file.allow_tables(&Vec::from_iter(KINDS.iter().flat_map(|kind| (kind.tables)()).copied()))?;
    let place = |kind: &Kind| (kind.tables)().iter().find_map(|table| file.table(table));
    let present: Vec<_> = KINDS.iter().filter_map(|kind| Some((kind, place(kind)?))).collect();
    match &present[..] {
        [] => file.declare().map(|()| None),
        [(kind, _)] => {
            let scene = (kind.read)(file)?;
            file.declare_nothing().map(|()| Some(scene))
        }
        [(one, _), (other, span), ..] => {
            let (one, other) = (one.heading(), other.heading());
            let message = format!("a world has either {one} or {other}; remove one");
            Err(WorldError { span: span.clone(), message })
        }
    }
}
