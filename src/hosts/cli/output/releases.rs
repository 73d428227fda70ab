//! The table of which objects break on which release or target.

use std::io::{self, Write};

use super::{subject, write_table};
use crate::diagnostic::Severity;
use crate::project::Verdict;
use crate::server::Settings;

pub(super) struct Table {
    targets: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(settings: &Settings) -> Self {
        let targets: Vec<String> =
            settings.targets.iter().map(|target| target.name.clone()).collect();
        let heading = [&["OBJECT".into()], targets.as_slice(), &["FILE".into()]].concat();
        Self { targets, rows: vec![heading] }
    }

    /// An object gets a row if some target refuses it or drops a part of it.
    pub fn add(&mut self, path: &str, verdict: &Verdict) {
        if self.targets.len() < 2 || verdict.identity.is_none() {
            return;
        }
        let has = |severity, target| {
            let mut found = verdict.diagnostics.iter().filter(|it| it.severity == severity);
            found.any(|it| it.finding.targets.contains(target))
        };
        // A baseline may have taken a refused object's errors.
        let is_refused = verdict.diagnostics.iter().any(|it| it.severity == Severity::Error);
        if !is_refused && !self.targets.iter().any(|it| has(Severity::Dropped, it)) {
            return;
        }
        let cells = self.targets.iter().map(|target| {
            let words = [
                (Severity::Error, "REFUSED"),
                (Severity::Dropped, "drops"),
                (Severity::Warning, "warns"),
            ];
            let worst = words.into_iter().find(|(severity, _)| has(*severity, target));
            worst.map_or("ok", |(_, word)| word).into()
        });
        let place = format!("{path}:{}", verdict.line);
        self.rows.push([subject(verdict)].into_iter().chain(cells).chain([place]).collect());
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.rows.len() < 2 {
            return Ok(());
        }
        write_table(out, &self.rows)?;
        writeln!(out)
    }
}
