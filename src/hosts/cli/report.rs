//! What a run of `check` prints, from the verdicts of all its passes.

use std::io::{self, Write};

use super::check::Check;
use super::configuration::Extent;
use super::input::Input;
use super::output::{Denied, OutputFlags, Printer, Summary, stdout};
use super::triage::Triage;
use super::{Outcome, complain};
use crate::model::cluster::Release;
use crate::project::{Status, Verdict};
use crate::server::Settings;

pub(super) struct Report {
    out: Box<dyn Write>,
    printer: Box<dyn Printer>,
    has_started: bool,
    triage: Triage,
    extent: Extent,
    /// Those of the pass, until it has judged an object.
    releases: Vec<Release>,
    pub summary: Summary,
}

impl Report {
    pub fn new(passes: &[(Check, Settings)], extent: Extent) -> io::Result<Self> {
        let (first, settings) = passes.first().ok_or(io::ErrorKind::InvalidInput)?;
        // What only some passes deny is marked on their findings.
        let denied = passes.iter().map(|(check, _)| check.output.denied);
        let denied = denied.fold(first.output.denied, Denied::shared);
        let mut summary = Summary::new(settings, 0, denied);
        summary.may_be_empty = matches!(extent, Extent::Staged | Extent::Nothing);
        let printer = OutputFlags { denied, ..first.output }.printer(settings);
        let (out, triage) = (stdout(), first.triage.start()?);
        Ok(Self { out, printer, has_started: false, triage, extent, releases: Vec::new(), summary })
    }

    /// Begins a pass. True if its project must be [`triaged`](crate::project::Project::triaged).
    pub fn enter(&mut self, check: &Check, settings: &Settings, files: usize) -> io::Result<bool> {
        self.start()?;
        self.printer.enter(settings);
        self.summary.files += files;
        self.summary.way_out = super::schemas::hint(settings);
        self.releases = Summary::releases_of(settings);
        Ok(self.triage.enter(&check.triage, check.output.denied))
    }

    /// As late as can be, so that a run that cannot begin prints nothing.
    fn start(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.has_started, true) {
            true => Ok(()),
            false => self.printer.start(&mut self.out),
        }
    }

    /// Tells of an input that could not be read.
    pub fn readable(&mut self, verdicts: io::Result<Vec<Verdict>>) -> Vec<Verdict> {
        self.summary.complete &= verdicts.as_ref().inspect_err(|error| complain(error)).is_ok();
        verdicts.unwrap_or_default()
    }

    pub fn add(&mut self, input: &Input, mut verdict: Verdict) -> io::Result<()> {
        self.add_object(&mut [(input, &mut verdict)])
    }

    /// The findings of a rendered object may stand in several files.
    pub fn add_placed(&mut self, mut placed: Vec<(Input, Verdict)>) -> io::Result<()> {
        placed.chunk_by_mut(|_, (_, next)| next.is_continued).try_for_each(|parts| {
            self.add_object(&mut Vec::from_iter(parts.iter_mut().map(|(input, it)| (&*input, it))))
        })
    }

    fn add_object(&mut self, parts: &mut [(&Input, &mut Verdict)]) -> io::Result<()> {
        self.triage.apply(parts);
        for (input, verdict) in parts {
            if verdict.identity.is_some() && !self.releases.is_empty() {
                self.summary.judged_on(std::mem::take(&mut self.releases));
            }
            self.summary.count(verdict);
            if verdict.status != Status::Empty && !verdict.is_continued
                || !verdict.diagnostics.is_empty()
            {
                self.printer.verdict(&mut self.out, input, verdict)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Outcome> {
        self.start()?;
        let Self { mut out, mut printer, triage, mut summary, extent, .. } = self;
        triage.finish(&mut summary, extent)?;
        printer.finish(&mut out, &summary)?;
        out.flush().map(|()| summary.outcome())
    }
}
