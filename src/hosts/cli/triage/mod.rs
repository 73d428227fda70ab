//! Which findings of a run count: those that are ignored, denied, or known from a baseline.

mod baseline;
mod known;
mod rules;

use std::io;
use std::path::PathBuf;

use baseline::Recorder;
use known::Known;
pub(super) use rules::Rule;
use rules::Rules;

use super::configuration::Extent;
use super::input::Input;
use super::output::{Denied, Summary};
use crate::diagnostic::Severity;
use crate::project::ignoring::Codes;
use crate::project::{Status, Verdict};

#[derive(clap::Args)]
#[command(next_help_heading = "What counts")]
pub(super) struct TriageFlags {
    /// Leaves out the findings of a code or a family, and counts them
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<Codes>,
    /// Fails on the findings of a code or a family, whatever their severity
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<Codes>,
    /// Leaves out the findings that this file knows, so that only new ones fail
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Writes all findings to this file, for --baseline
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// What a file ignores.
    #[arg(skip)]
    pub rules: Vec<Rule>,
}

pub(super) struct Triage {
    rules: Rules,
    baseline: Baseline,
    baselined: usize,
}

enum Baseline {
    None,
    Read(Known),
    Written(Recorder),
}

impl TriageFlags {
    pub fn start(&self) -> io::Result<Triage> {
        let baseline = match (&self.write_baseline, &self.baseline) {
            (Some(path), _) => Baseline::Written(Recorder::new(path)?),
            (None, Some(path)) => Baseline::Read(Known::read(path)?),
            (None, None) => Baseline::None,
        };
        Ok(Triage { rules: Rules::default(), baseline, baselined: 0 })
    }
}

impl Triage {
    /// Takes the rules of a pass. True if it may excuse a finding.
    pub fn enter(&mut self, flags: &TriageFlags, denied: Denied) -> bool {
        self.rules.enter(flags, denied);
        self.rules.may_ignore() || !matches!(self.baseline, Baseline::None)
    }

    /// `parts` are the verdicts on one object, of which the first has its status.
    pub fn apply(&mut self, parts: &mut [(&Input, &mut Verdict)]) {
        let (before, known) = (parts.first().map(|(_, first)| first.status), self.baselined);
        parts.iter_mut().for_each(|(input, verdict)| self.rules.apply(input, verdict));
        let mut left = parts.iter().flat_map(|(_, verdict)| &verdict.diagnostics);
        if before == Some(Status::Refused) && left.any(|it| it.severity == Severity::Error) {
            parts.iter_mut().take(1).for_each(|(_, first)| first.status = Status::Refused);
        }
        for (input, verdict) in &mut *parts {
            let count = verdict.diagnostics.len();
            match &mut self.baseline {
                Baseline::None => {}
                Baseline::Read(known) => known.take_from(input, verdict),
                Baseline::Written(recorder) => recorder.take_from(input, verdict),
            }
            self.baselined += count - verdict.diagnostics.len();
        }
        let is_excused = self.baselined > known || parts.iter().any(|(_, it)| it.ignored > 0);
        let is_stopped = parts.iter().any(|(_, verdict)| verdict.is_stopped());
        parts.iter_mut().for_each(|(_, verdict)| verdict.settle(is_excused && !is_stopped));
    }

    pub fn finish(self, summary: &mut Summary, extent: Extent) -> io::Result<()> {
        summary.baselined = self.baselined;
        summary.remarks.extend(self.rules.unused(extent));
        summary.remarks.extend(match self.baseline {
            Baseline::None => None,
            Baseline::Read(known) => known.mended(),
            Baseline::Written(_) if !summary.complete => {
                Some("the baseline was not written, since some input could not be read".into())
            }
            Baseline::Written(recorder) => Some(recorder.write()?),
        });
        Ok(())
    }
}
