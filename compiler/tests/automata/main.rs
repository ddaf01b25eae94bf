//! Formulas, guards and automata, checked against the direct meaning of formulas on random runs.

mod alphabet;
mod finite;
mod formula;
mod limit;
mod oracle;
mod random;
mod reduce;
mod tableau;
mod translate;

/// Runs a test on a thread with the stack that Rust gives a thread by default.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}
