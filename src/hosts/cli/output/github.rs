//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::places::Places;
use super::ranked::Rank;
use super::{Denied, Input, Printer, Summary, omission, printable};
use crate::project::{Diagnostic, Verdict};

pub(super) struct Github {
    pub denied: Denied,
    pub places: Places,
}

impl Printer for Github {
    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        for diagnostic in &verdict.diagnostics {
            let level = match self.denied.rank(diagnostic, verdict) {
                Rank::Fails => "error",
                Rank::Warns => "warning",
                // A run shows few annotations, and the last notice names these.
                Rank::Unchecked => continue,
            };
            let Diagnostic { line, column, end_column, .. } = *diagnostic;
            let file = data(&printable(&self.places.file(input)));
            let file = file.replace(':', "%3A").replace(',', "%2C");
            let place = match input.is_stdin() || line == 0 {
                true => String::new(),
                false => {
                    format!("file={file},line={line},col={column},endColumn={},", end_column - 1)
                }
            };
            let words = self.places.in_words(diagnostic, verdict);
            writeln!(out, "::{level} {place}title=kubeverdict::{}", data(&printable(&words)))?;
        }
        omission(verdict).iter().try_for_each(|note| notice(out, note))
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        summary.notes().iter().try_for_each(|note| notice(out, note))?;
        writeln!(out, "{summary}")
    }
}

fn notice(out: &mut dyn Write, note: &str) -> io::Result<()> {
    writeln!(out, "::notice title=kubeverdict::{}", data(note))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
