//! Pictures of specs.

use std::collections::BTreeSet;

use ltlc_compiler::budget::OverBudget;
use ltlc_compiler::drawing::{self, Picture};
use ltlc_compiler::translate::Options;
use roxmltree::{Document, Node};

use crate::program;
use crate::random::Writer;

fn picture(text: &str) -> Picture {
    let program = program(text);
    drawing::spec(&program, &program.specs[0], &Options::default())
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().to_owned())
        .collect()
}

#[test]
fn a_picture_has_the_plan_and_the_automaton() {
    let texts = texts(&picture("F a").svg);
    let (plan, automaton) = texts.split_at(3);
    assert_eq!(plan, ["Plan", "reach a", "done"]);
    assert_eq!(
        BTreeSet::from_iter(automaton.iter().map(String::as_str)),
        ["Automaton: 2 states", "0", "1", "!a", "a", "true"].into()
    );
}

#[test]
fn a_name_stays_text() {
    let svg = picture("atom \"<b>&\u{1}\"; spec \"</title>\" = F \"<b>&\u{1}\";").svg;
    assert!(texts(&svg).iter().any(|text| text.contains("<b>&")));
}

#[test]
fn an_automaton_that_is_too_large_leaves_the_plan() {
    let Picture { svg, omission } = picture("visit(a, b, c, d, e, f, g)");
    assert_eq!(omission, Some(OverBudget::States(100)));
    assert!(texts(&svg).contains(&"reach g".into()));
}

#[test]
fn no_text_lies_on_another_or_outside_the_picture() {
    for seed in 0..150 {
        let svg = picture(&Writer::new(seed).formula(9)).svg;
        let document = Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        let boxes: Vec<_> = texts.map(Bounds::of).collect();
        let [width, height] = ["width", "height"].map(|name| number(document.root_element(), name));
        for (index, text) in boxes.iter().enumerate() {
            assert!(text.left >= 0.0 && text.right <= width, "seed {seed}");
            assert!(text.top >= 0.0 && text.bottom <= height, "seed {seed}");
            assert!(!boxes[..index].iter().any(|other| text.overlaps(other)), "seed {seed}");
        }
    }
}

/// The room that a line of text takes in the picture.
struct Bounds {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Bounds {
    fn of(text: Node) -> Self {
        let transform = text.parent().unwrap().attribute("transform").unwrap();
        let shift = transform.trim_matches(|c: char| !c.is_ascii_digit());
        let [dx, dy] =
            <[_; 2]>::from(shift.split_once(' ').unwrap()).map(|n| n.parse::<f64>().unwrap());
        let width = 7.2 * text.text().unwrap().chars().count() as f64;
        let is_centred = text.attribute("text-anchor") == Some("middle");
        let left = dx + number(text, "x") - if is_centred { width / 2.0 } else { 0.0 };
        let baseline = dy + number(text, "y");
        Self { left, right: left + width, top: baseline - 10.0, bottom: baseline + 2.0 }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let across = self.left < other.right && other.left < self.right;
        across && self.top < other.bottom && other.top < self.bottom
    }
}

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).map_or(0.0, |value| value.parse().unwrap())
}
