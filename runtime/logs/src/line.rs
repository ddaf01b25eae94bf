//! The lines of a log or of a stream of requests.

use std::io::{self, BufRead, Read};

/// The longest line that is read.
pub const MAX_LINE: usize = 16 << 20;

/// Puts the next line of `input`, with its end, in `line`, and says whether there was one. Only
/// just over [`MAX_LINE`] bytes of it are kept.
pub fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', line)?;
    if line.len() > MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(!line.is_empty())
}

pub(crate) fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

pub(crate) fn trimmed(line: &[u8]) -> &[u8] {
    without_bom(line).trim_ascii()
}
