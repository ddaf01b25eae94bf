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
    let number =
        |node: Node, name| node.attribute(name).map_or(0.0, |value| value.parse::<f64>().unwrap());
    for seed in 0..150 {
        let svg = picture(&Writer::new(seed).formula(9)).svg;
        let document = Document::parse(&svg).unwrap();
        let bounds = |text: Node| {
            let shift = text
                .parent()
                .unwrap()
                .attribute("transform")
                .unwrap()
                .trim_matches(|c: char| !c.is_ascii_digit());
            let (dx, dy) = shift
                .split_once(' ')
                .map(|(x, y)| (x.parse::<f64>().unwrap(), y.parse::<f64>().unwrap()))
                .unwrap();
            let width = 7.2 * text.text().unwrap().chars().count() as f64;
            let left = dx + number(text, "x")
                - if text.attribute("text-anchor") == Some("middle") { width / 2.0 } else { 0.0 };
            [left, left + width, dy + number(text, "y") - 10.0, dy + number(text, "y") + 2.0]
        };
        let boxes: Vec<_> =
            document.descendants().filter(|node| node.has_tag_name("text")).map(bounds).collect();
        let [width, height] = ["width", "height"].map(|name| number(document.root_element(), name));
        for (index, a) in boxes.iter().enumerate() {
            assert!(a[0] >= 0.0 && a[1] <= width && a[2] >= 0.0 && a[3] <= height, "seed {seed}");
            assert!(
                boxes[..index]
                    .iter()
                    .all(|b| a[1] <= b[0] || b[1] <= a[0] || a[3] <= b[2] || b[3] <= a[2]),
                "seed {seed}"
            );
        }
    }
}
