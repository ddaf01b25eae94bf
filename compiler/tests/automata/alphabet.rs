//! Guards against the letters that they stand for.

use ltlc_compiler::alphabet::{Alphabet, BrokenRule, Cube, Letter, Literal, Rules};
use ltlc_compiler::budget::Budget;
use ltlc_compiler::formula::LabelId;

use crate::random::Case;

#[test]
fn guards_and_their_covers_hold_the_letters_of_their_formulas() {
    for seed in 0..120 {
        let mut case = Case::new(seed);
        let (formula, mut alphabet) = (case.boolean(12), case.alphabet());
        let guard = alphabet.of_formula(&case.formulas, formula);
        let (outside, cover) = (alphabet.not(guard), alphabet.cover(guard).unwrap());
        for letter in case.letters() {
            let allowed = case.rules.check(&letter).is_ok();
            let holds = case.formulas.holds_on_finite(formula, std::slice::from_ref(&letter));
            assert_eq!(alphabet.contains(guard, &letter), allowed && holds);
            assert_eq!(alphabet.contains(outside, &letter), allowed && !holds);
            assert!(!allowed || cover.iter().any(|cube| cube.contains(&letter)) == holds);
            let literal = |&label| Literal { label, holds: letter.contains(label) };
            let only = alphabet.of_cube(&case.labels.iter().map(literal).collect());
            assert_eq!(alphabet.pick(only), allowed.then_some(letter));
        }
    }
}

/// Rooms that exclude each other, each in one of the cells that tile the floor.
fn maze(size: usize) -> (Alphabet, Rules) {
    let labels: Vec<_> = (0..2 * size).map(LabelId::new).collect();
    let (rooms, cells) = labels.split_at(size);
    let implies = rooms.iter().copied().zip(cells.iter().copied()).collect();
    let rules = Rules { exclusive: vec![rooms.to_vec()], one_of: vec![cells.to_vec()], implies };
    (Alphabet::new(&labels, &rules, Budget::default()), rules)
}

#[test]
fn a_cover_says_nothing_that_the_rules_say() {
    for size in [16, 40] {
        let (mut alphabet, _) = maze(size);
        for label in alphabet.labels() {
            for literal in [true, false].map(|holds| Literal { label, holds }) {
                let guard = alphabet.of_literal(literal);
                assert_eq!(alphabet.cover(guard).unwrap(), [Cube::from_iter([literal])]);
            }
        }
    }
}

#[test]
fn rules_fill_in_implied_labels_and_name_what_is_broken() {
    let (_, rules) = maze(2);
    let [room, other_room, cell, other_cell] = [0, 1, 2, 3].map(LabelId::new);
    let mut letter = Letter::from_iter([room]);
    assert_eq!(rules.check(&letter), Err(BrokenRule::Without(room, cell)));
    rules.fill_in(&mut letter);
    assert_eq!(rules.check(&letter), Ok(()));
    letter.insert(other_room);
    assert_eq!(rules.check(&letter), Err(BrokenRule::Both(room, other_room)));
    assert_eq!(rules.check(&Letter::new()), Err(BrokenRule::NoneOf(vec![cell, other_cell])));
}

#[test]
fn rules_act_through_labels_that_are_not_in_the_alphabet() {
    let (_, rules) = maze(2);
    let [room, other_cell] = [0, 3].map(LabelId::new);
    let alphabet = Alphabet::new(&[room, other_cell], &rules, Budget::default());
    let allows =
        |labels: &[LabelId]| alphabet.contains(alphabet.all(), &labels.iter().copied().collect());
    assert!(allows(&[]) && allows(&[room]) && allows(&[other_cell]));
    assert!(!allows(&[room, other_cell]));
}
