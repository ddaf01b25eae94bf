//! Small random missions over the places `a`, `b` and `c`, and the inputs `i` and `j`.

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

/// `p` and `q` stand for inputs or their negations, and `x`, `y` and `z` for different places.
const RULES: [&str; 40] = [
    "F x",
    "G F x",
    "G F (x & F y)",
    "G F (x & (!z U y))",
    "G F (x & p)",
    "G F (x | y)",
    "G F x | G F y",
    "G F p -> G F x",
    "F (x & p & F y)",
    "F G x",
    "F G !x",
    "!x U y",
    "G !z",
    "G (x -> F y)",
    "G (x -> (x W (!x W y)))",
    "G (x & X !x -> X (!x U y))",
    "G (p -> F x)",
    "G (p -> X F x)",
    "G (p -> F (x & F y))",
    "G (p -> F (x & q))",
    "G (p -> F (x & q & F y))",
    "G (p -> F (x | !p))",
    "G (p -> F (x | y))",
    "G (p -> F (x & (!z U y)))",
    "G (p -> F (x & F y) | F z)",
    "G (p -> F G[0,2] x)",
    "G (p -> F G[0,6] x)",
    "G (p -> F G x)",
    "G (p -> F[0,3] x)",
    "G (p -> X !x)",
    "G (p -> X !x)",
    "G (p -> X X !x)",
    "G (p -> !x)",
    "G (p -> X G[0,6] !x)",
    "G (p -> X (!x U y))",
    "G (p -> X (!x W q))",
    "G (p & x -> X x)",
    "G (p & x -> X (!z U y))",
    "G F x | F p",
    "G[0,6] !x",
];
const ASSUMPTIONS: [&str; 12] = [
    "G F p",
    "G F p",
    "G F p & G F !p",
    "G F (p & q)",
    "F G p",
    "F p",
    "G (p -> F q)",
    "G (x -> F p)",
    "G F (!x | p)",
    "G (p -> X p)",
    "G (p | q)",
    "G (x & p -> X p)",
];

pub fn source(most_rules: u64, rng: &mut SmallRng) -> String {
    let places =
        ["", "exclusive a, b;", "exclusive a, b, c;", "exclusive a, b, c;"].choose(rng).unwrap();
    let rules: Vec<_> = (0..rng.random_range(1..=most_rules as u32))
        .map(|_| match rng.random_bool(0.8) {
            true => format!("({})", filled(RULES.choose(rng).unwrap(), rng)),
            false => format!(
                "{} {}",
                ["G", "G", "F", "G F", ""].choose(rng).unwrap(),
                formula(rng.random_range(3..8), rng)
            ),
        })
        .collect();
    let assumed: String = (0..rng.random_range(0..3))
        .map(|_| format!("assume {}; ", filled(ASSUMPTIONS.choose(rng).unwrap(), rng)))
        .collect();
    format!("atom a, b, c; input i, j; {places} {assumed}spec task = {};", rules.join(" & "))
}

fn filled(template: &str, rng: &mut SmallRng) -> String {
    let [x, y, z] = ["a", "b", "c"].sample_array(rng).unwrap();
    let [p, q] = ["i", "j"]
        .sample_array(rng)
        .unwrap()
        .map(|input| format!("{}{input}", ["", "!"].choose(rng).unwrap()));
    template.replace('x', x).replace('y', y).replace('z', z).replace('p', &p).replace('q', &q)
}

fn formula(size: u32, rng: &mut SmallRng) -> String {
    if size <= 1 {
        return ["a", "b", "c", "!a", "!b", "i", "j", "!i"].choose(rng).unwrap().to_string();
    }
    if size == 2 || rng.random_bool(0.4) {
        return format!(
            "{} {}",
            ["F", "F", "G", "X", "!"].choose(rng).unwrap(),
            formula(size - 1, rng)
        );
    }
    let left = rng.random_range(1..size - 1);
    let operator = ["&", "|", "|", "->", "->", "<->", "U", "W", "R", "M"].choose(rng).unwrap();
    format!("({} {operator} {})", formula(left, rng), formula(size - 1 - left, rng))
}
