//! Numbers in a table, whose decimal mark may be a point or a comma. The other of the two marks
//! thousands, so `1.200` says nothing until the table has shown which is which.

use std::borrow::Cow;

use csv::ByteRecord;

use super::cells::text_of;

/// What a table has shown of its numbers.
pub(super) struct Numbers {
    delimiter: u8,
    has_decimal_points: bool,
    has_decimal_commas: bool,
    /// Whether a number such as 1.234 has been read, which decimal commas would make a thousand.
    has_doubtful_point: bool,
}

pub(super) fn is_number(cell: &[u8]) -> bool {
    text_of(cell).replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite)
}

fn could_mark_thousands(cell: &str, mark: char) -> bool {
    let groups = cell.trim_start_matches(['-', '+']).split_once(mark);
    groups.is_some_and(|(head, tail)| {
        (1..4).contains(&head.len())
            && tail.len() == 3
            && !head.starts_with('0')
            && head.bytes().chain(tail.bytes()).all(|byte| byte.is_ascii_digit())
    })
}

fn shows_decimal_point(cell: &str) -> bool {
    cell.contains('.') && !could_mark_thousands(cell, '.') && cell.parse::<f64>().is_ok()
}

impl Numbers {
    pub fn new(delimiter: u8) -> Numbers {
        Numbers {
            delimiter,
            has_decimal_points: false,
            has_decimal_commas: false,
            has_doubtful_point: false,
        }
    }

    /// `cell` of `row`, with a decimal point if it is a number. Where it could be either of two
    /// numbers, `is_decisive` says whether the choice matters.
    pub fn plain<'a>(
        &mut self,
        cell: &'a str,
        row: &ByteRecord,
        is_decisive: impl Fn(f64, f64) -> bool,
    ) -> Result<Cow<'a, str>, &'static str> {
        const AMBIGUOUS: &str = "which is ambiguous, for its mark could be for decimals or for \
                                 thousands; save the table with no marks for thousands, or with \
                                 commas between cells and points for decimals";
        match cell.bytes().find(|byte| b".,".contains(byte)) {
            Some(b',') => {
                let plain = cell.replace(',', ".");
                if plain.parse::<f64>().is_err() {
                    return Ok(cell.into());
                }
                let is_usual = self.delimiter == b';' && !self.has_decimal_points;
                if could_mark_thousands(cell, ',') && !self.has_decimal_commas && !is_usual {
                    return Err(AMBIGUOUS);
                } else if self.has_doubtful_point {
                    return Err("with a decimal comma, so a point further up may mark thousands; \
                                use one decimal mark throughout, and none for thousands");
                }
                self.has_decimal_commas = true;
                return Ok(plain.into());
            }
            Some(_) if could_mark_thousands(cell, '.') => {
                let is_settled = self.delimiter == b',' || self.has_decimal_points;
                let matters =
                    || cell.parse().is_ok_and(|low| is_decisive(low, (low * 1e3).round()));
                let is_shown = || row.iter().any(|cell| shows_decimal_point(&text_of(cell)));
                if self.has_decimal_commas || !is_settled && matters() && !is_shown() {
                    return Err(AMBIGUOUS);
                }
                self.has_doubtful_point = true;
            }
            Some(_) if !self.has_decimal_points => {
                self.has_decimal_points = shows_decimal_point(cell)
            }
            _ => {}
        }
        Ok(cell.into())
    }
}
