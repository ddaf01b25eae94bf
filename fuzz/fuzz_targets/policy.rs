//! Any bytes as a policy file, and as the pickle within one.

#![no_main]

use std::io::{Cursor, Write};

use libfuzzer_sys::fuzz_target;
use ltlc_sim::file::PolicyFile;
use zip::write::SimpleFileOptions;

fuzz_target!(|bytes: &[u8]| {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in [("p/data.pkl", bytes), ("p/data/0", &[0; 12]), ("p/data/1", &[])] {
        archive.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        archive.write_all(contents).unwrap();
    }
    let whole = archive.finish().unwrap().into_inner();
    // The same archive, with the input written over its directory.
    let mut patched = whole.clone();
    for &[from_end, byte] in bytes.as_chunks().0.iter().take(8) {
        patched[whole.len() - 1 - usize::from(from_end) % 200] = byte;
    }
    for file in [bytes, &whole, &patched] {
        match PolicyFile::from_bytes(file) {
            Ok(policy) => _ = policy.to_bytes(),
            Err(cause) => _ = cause.to_string(),
        }
    }
});
