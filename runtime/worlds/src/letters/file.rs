//! A letter world's file: the size of the grid, and what is laid out on it afresh for each episode.

use ltlc_compiler::world::{Name, Robot, WorldError, WorldFile, mistake};
use serde::Deserialize;
use toml::Spanned;

pub const ROBOT: &str = "grid";
const MAX_SIDE: usize = 15;

/// How to lay out the letters.
#[derive(Clone, Debug, PartialEq)]
pub struct Letters {
    /// The cells along each side. It is odd, so that the robot's view has a middle.
    pub side: usize,
    /// The letters.
    pub labels: Vec<String>,
    /// The cells that each of them is on.
    pub copies: usize,
}

#[derive(Deserialize)]
struct Tables {
    letters: LettersTable,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LettersTable {
    side: Spanned<usize>,
    labels: Spanned<Vec<Name>>,
    copies: Spanned<usize>,
}

pub fn read(file: &mut WorldFile) -> Result<Letters, WorldError> {
    let Tables { letters: table } = file.tables()?;
    let (side, copies) = (*table.side.get_ref(), *table.copies.get_ref());
    if !(3..=MAX_SIDE).contains(&side) || side.is_multiple_of(2) {
        return mistake(&table.side, format!("`side` is an odd number from 3 to {MAX_SIDE}"));
    }
    let labels = file.labels(table.labels.get_ref())?;
    if labels.is_empty() {
        return mistake(&table.labels, "list the letters, as in `labels = [\"a\", \"b\"]`");
    }
    // The larger the grid, the sparser it must be for a draw to leave its blank cells joined.
    let room = (side * side / 2).min(side * side / 4 + 12);
    if !(1..=room).contains(&copies.saturating_mul(labels.len())) {
        let message = format!("a grid of this `side` has letters on 1 to {room} cells in all");
        return mistake(&table.copies, message);
    }
    file.world.exclusive.extend((labels.len() > 1).then(|| labels.clone()));
    file.world.labels = labels.clone();
    file.world.robot = Some(Robot { can_stand_still: false, ..Robot::named(ROBOT) });
    Ok(Letters { side, labels, copies })
}
