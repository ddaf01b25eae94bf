//! The `ltlc` command: arguments and printing.

fn main() {}
