//! The letter world is DeepLTL's.

use ltlc_compiler::world::WorldFile;
use ltlc_sim::episode::randomness;
use ltlc_sim::{Environment, Scene, Start};
use ltlc_worlds::CATALOGUE;
use ltlc_worlds::letters::{Grid, LetterEnvironment, Letters};

fn environment(source: &str) -> LetterEnvironment {
    let letters = Letters::read(&mut WorldFile::open("mine", source).unwrap()).unwrap();
    LetterEnvironment::new(&letters, Start::Usual)
}

fn builtin() -> LetterEnvironment {
    environment(&CATALOGUE.builtin("letters").unwrap().source)
}

/// The steps were computed by DeepLTL's own program.
#[test]
fn the_worked_steps_hold() {
    let rows = [".e..hf.", "ih.kdej", "...g..g", "ia...l.", "j..db..", "c.kfcb.", "..a..l."];
    let letter = |byte: u8| byte.checked_sub(b'a').map(usize::from);
    let grid = Grid { side: 7, cells: rows.concat().bytes().map(letter).collect() };
    let mut world = builtin();
    for ((row, column), action, next, labels, cells_of_a, lowest) in [
        ((0, 0), 0, (6, 0), "", [(0, 4), (3, 5)], [24, 47, 52, 92, 139]),
        ((6, 6), 1, (0, 6), "", [(2, 6), (6, 5)], [3, 14, 61, 96, 106]),
        ((0, 0), 3, (0, 1), "e", [(2, 4), (6, 3)], [35, 68, 79, 92, 119]),
    ] {
        world.place(grid.clone(), 7 * row + column);
        world.step(&[f64::from(action)]);
        let [x, y] = world.position();
        assert_eq!((6 - y as usize, x as usize), next);
        let holding = Vec::from_iter(world.letter().labels().map(|label| Some(label.index())));
        assert_eq!(holding, Vec::from_iter(labels.bytes().map(letter)));

        let observation = world.observation();
        let ones: Vec<usize> = (0..637).filter(|&index| observation[index] == 1.0).collect();
        let channel = |k| ones.iter().filter(move |&i| i % 13 == k).map(|i| (i / 91, i / 13 % 7));
        assert_eq!((observation.len(), observation.iter().sum::<f64>()), (637, 25.0));
        assert_eq!(Vec::from_iter(channel(0)), cells_of_a);
        assert_eq!(Vec::from_iter(channel(12)), [(3, 3)]);
        assert_eq!(ones[..5], lowest);
    }
}

#[test]
fn every_letter_is_on_two_cells_and_a_move_from_the_joined_blanks() {
    let mut world = builtin();
    for episode in 0..50 {
        world.reset(&mut randomness(0, episode)).unwrap();
        assert_eq!((world.position(), world.letter().labels().count()), ([0.0, 6.0], 0));
        let regions = world.regions();
        let mut letters = Vec::from_iter(regions.iter().map(|region| region.label.as_str()));
        letters.sort_unstable();
        assert_eq!(letters.concat(), "aabbccddeeffgghhiijjkkll");

        let is_blank = |cell: &[f64; 2]| !regions.iter().any(|region| region.shape.contains(*cell));
        let mut reached = vec![world.position()];
        for index in 0..49 {
            let [x, y] = *reached.get(index).expect("all 49 cells are reached");
            let around = [[x + 1.0, y], [x + 6.0, y], [x, y + 1.0], [x, y + 6.0]];
            for next in around.map(|cell| cell.map(|coordinate| coordinate % 7.0)) {
                if is_blank(&[x, y]) && !reached.contains(&next) {
                    reached.push(next);
                }
            }
        }
    }
}

#[test]
fn a_grid_can_be_laid_out_up_to_its_stated_limit() {
    let file =
        |side, copies| format!("[letters]\nside = {side}\nlabels = ['a']\ncopies = {copies}");
    for (side, room) in [(3, 4), (5, 12), (7, 24), (9, 32), (11, 42), (13, 54), (15, 68)] {
        let mut world = environment(&file(side, room));
        world.reset(&mut randomness(0, 0)).unwrap();
        assert_eq!(world.regions().len(), room);
        let error = CATALOGUE.parse("mine", &file(side, room + 1)).unwrap_err();
        assert!(error.message.contains(&format!("1 to {room} cells")), "{error}");
    }
    assert!(CATALOGUE.parse("mine", &file(8, 2)).unwrap_err().message.contains("odd"));
}
