//! The Test Anything Protocol, with a test for each object.

use std::io::{self, Write};

use super::{Denied, Input, Printer, Summary, in_lines, printable, subject};
use crate::project::{Status, Verdict};

pub(super) struct Tap {
    pub denied: Denied,
    pub count: usize,
}

impl Printer for Tap {
    fn start(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "TAP version 13")
    }

    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        self.count += 1;
        let (result, directive) = match verdict.status {
            _ if self.denied.first_failure(verdict).is_some() => ("not ok", String::new()),
            Status::Unchecked => ("ok", " # SKIP not checked".into()),
            Status::Skipped(why) => ("ok", format!(" # SKIP {why}")),
            _ => ("ok", String::new()),
        };
        let name = match verdict.line {
            0 => subject(verdict),
            line => format!("{}:{line} {}", printable(&input.name()), subject(verdict)),
        };
        // An unescaped "# TODO" in a name would excuse a failure.
        let name = name.replace('\\', "\\\\").replace('#', "\\#");
        writeln!(out, "{result} {} - {name}{directive}", self.count)?;
        in_lines(input, verdict).iter().try_for_each(|line| writeln!(out, "# {line}"))
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        summary.notes().iter().try_for_each(|note| writeln!(out, "# {note}"))?;
        writeln!(out, "# {summary}\n1..{}", self.count)
    }
}
