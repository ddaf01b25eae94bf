//! When two spellings are one name, and when one may be a slip for the other.

use ltlc_compiler::resolve::closest;
use unicode_normalization::UnicodeNormalization;

/// A name without its case and without what parts its words.
#[derive(Clone, Debug)]
pub(crate) struct Folded {
    pub letters: String,
    /// The offsets in `letters` at which a word began.
    breaks: Vec<usize>,
}

impl Folded {
    pub fn new(name: &str) -> Folded {
        let (mut letters, mut breaks) = (String::new(), Vec::new());
        let (mut previous, mut is_parted) = (' ', false);
        for c in name.nfc().flat_map(char::to_lowercase) {
            // The hyphen of `room(-1,2)` is a sign.
            if c.is_whitespace() || c == '_' || c == '-' && previous.is_alphanumeric() {
                is_parted = true;
            } else {
                let last = letters.chars().next_back().filter(|_| std::mem::take(&mut is_parted));
                match last {
                    // `shelf_1_12` is not `shelf_112`.
                    Some(last) if last.is_numeric() && c.is_numeric() => letters.push('_'),
                    Some(last) if last.is_alphabetic() && c.is_alphabetic() => {
                        breaks.push(letters.len());
                    }
                    _ => is_parted = false,
                }
                letters.push(c);
            }
            previous = c;
        }
        Folded { letters, breaks }
    }

    /// `e-stop` is `estop`, but `row_a_bc` is not `row_ab_c`.
    pub fn is(&self, other: &Folded) -> bool {
        let within = |a: &Folded, b: &Folded| a.breaks.iter().all(|at| b.breaks.contains(at));
        self.letters == other.letters && (within(self, other) || within(other, self))
    }
}

/// Whether `stranger` may have been meant for `name`: a letter or two is wrong, or it has the name
/// amid punctuation, as `'dock'` and `dock,order` do.
pub(crate) fn resembles(stranger: &str, name: &str) -> bool {
    let mut pieces = stranger.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    pieces.any(|piece| piece.eq_ignore_ascii_case(name))
        || !are_siblings(stranger, name)
            && (closest(stranger, [name]).is_some() || closest(name, [stranger]).is_some())
}

/// Whether the names differ on purpose, as `shelf_1` and `shelf_2`, `zone_a` and `zone_b`, or `dock`
/// and `dock_x` do.
fn are_siblings(a: &str, b: &str) -> bool {
    fn stem(name: &str) -> &str {
        let parted = name.rsplit_once('_').filter(|(_, tag)| tag.len() <= 2);
        parted.map_or(name, |(stem, _)| stem)
    }
    let wording = |name| str::chars(name).filter(|c| !c.is_numeric());
    stem(a) == stem(b) || stem(a) == b || a == stem(b) || wording(a).eq(wording(b))
}
