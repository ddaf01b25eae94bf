//! Shows how far training has come.

use std::io::IsTerminal;

use indicatif::{ProgressBar, ProgressStyle};

/// A progress bar on a terminal, and plain lines in a log.
pub struct Meter(ProgressBar);

impl Meter {
    /// A bar for the work called `name`, of which the share `done` is behind us.
    pub fn new(name: &str, done: f64) -> Meter {
        let template = "{prefix:22} {bar:30.cyan/blue} {percent:>3}% {eta:>4} left  {msg}";
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = ProgressBar::new(1000).with_style(style).with_prefix(name.to_owned());
        Meter(
            bar.with_position((done * 1000.0) as u64)
                .with_finish(indicatif::ProgressFinish::AndLeave),
        )
    }

    /// Moves the bar to the share `done`.
    pub fn show(&self, done: f64, message: String) {
        if !std::io::stderr().is_terminal() {
            ltlc_io::tell(format_args!("{}: {:.0}%, {message}", self.0.prefix(), done * 100.0));
        }
        self.0.set_position((done * 1000.0) as u64);
        self.0.set_message(message);
    }

    /// Leaves the bar at the share `done`, which may be short of the whole.
    pub fn end(&self, done: f64, message: String) {
        self.show(done, message);
        self.0.abandon();
    }
}
