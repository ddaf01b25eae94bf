//! The numbers of a world file.

use ltlc_compiler::world::{WorldError, mistake};
use toml::Spanned;

/// The value of a length that has to lie in `range`.
pub fn length(what: &str, value: &Spanned<f64>, range: [f64; 2]) -> Result<f64, WorldError> {
    let [least, most] = range;
    match *value.get_ref() {
        length if (least..=most).contains(&length) => Ok(length),
        _ => mistake(value, format!("{what} must be between {least} and {most}")),
    }
}
