//! GitLab's Code Quality report, which a merge request shows beside its changes.

use std::io::{self, Write};

use serde_json::json;

use super::places::Places;
use super::ranked::Rank;
use super::{Denied, Input, Printer, Summary, inert_json, omission, printable};
use crate::hosts::cli::tell;
use crate::project::Verdict;

pub(super) struct Gitlab {
    pub denied: Denied,
    pub places: Places,
    pub separator: &'static str,
}

impl Printer for Gitlab {
    fn start(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "[")
    }

    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        for diagnostic in &verdict.diagnostics {
            let severity = match self.denied.rank(diagnostic, verdict) {
                Rank::Fails => "critical",
                Rank::Warns => "minor",
                Rank::Unchecked => "info",
            };
            let path = self.places.file(input);
            let issue = json!({
                "check_name": diagnostic.finding.code,
                "description": printable(&self.places.in_words(diagnostic, verdict)),
                "fingerprint": self.places.fingerprint(&path, diagnostic, verdict),
                "severity": severity,
                "location": {"path": path, "lines": {"begin": diagnostic.line.max(1)}},
            });
            let separator = std::mem::replace(&mut self.separator, ",");
            write!(out, "{separator}\n{}", inert_json(&issue.to_string()))?;
        }
        omission(verdict).iter().for_each(tell);
        Ok(())
    }

    /// The format has no place for notes, so they go to the job's log.
    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        writeln!(out, "\n]")?;
        out.flush()?;
        summary.notes().iter().for_each(tell);
        tell(summary);
        Ok(())
    }
}
