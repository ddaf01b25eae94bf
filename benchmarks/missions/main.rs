//! Whole missions through the supervisor of `ltlc serve`: a line of JSON in, a line of JSON out.
//!
//! `cargo run --release --example missions -- hospital [SEEDS [FIRST]]`
//! `cargo run --release --example missions -- building [REQUESTS]`

mod building;
mod client;
mod dispatcher;
mod hospital;
mod ward;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let number =
        |at: usize, usual| arguments.get(at).map_or(usual, |it| it.parse().expect("a count"));
    match arguments.first().map(String::as_str) {
        Some("hospital") => hospital::compare(number(2, 0)..number(2, 0) + number(1, 20)),
        Some("building") => building::run(number(1, 1_000_000)),
        _ => eprintln!("usage: missions hospital [SEEDS [FIRST]] | missions building [REQUESTS]"),
    }
}
