//! Which findings of a run count: those that are ignored, denied, or known from a baseline.

mod baseline;
mod known;
mod rules;

use std::io;
use std::path::PathBuf;

use baseline::Recorder;
use known::Known;
use rules::Rules;

use super::input::Input;
use super::output::{Denied, Summary};
use crate::project::Verdict;
use crate::project::ignoring::Codes;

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
}

pub(super) struct Triage {
    rules: Rules,
    baseline: Baseline,
    /// Of the object whose verdicts are coming.
    is_excused: bool,
    is_stopped: bool,
    baselined: usize,
}

enum Baseline {
    None,
    Read(Known),
    Written(Recorder),
}

impl TriageFlags {
    pub fn start(&self, denied: Denied) -> io::Result<Triage> {
        let baseline = match (&self.write_baseline, &self.baseline) {
            (Some(path), _) => Baseline::Written(Recorder::new(path, denied)?),
            (None, Some(path)) => Baseline::Read(Known::read(path)?),
            (None, None) => Baseline::None,
        };
        let rules = Rules::new(&self.ignore, &self.deny);
        Ok(Triage { rules, baseline, is_excused: false, is_stopped: false, baselined: 0 })
    }
}

impl Triage {
    /// Whether the project must prepare its verdicts for this.
    pub fn may_excuse(&self) -> bool {
        self.rules.may_ignore() || !matches!(self.baseline, Baseline::None)
    }

    pub fn apply(&mut self, input: &Input, verdict: &mut Verdict) {
        self.rules.apply(verdict);
        let count = verdict.diagnostics.len();
        match &mut self.baseline {
            Baseline::None => {}
            Baseline::Read(known) => known.take_from(input, verdict),
            Baseline::Written(recorder) => recorder.take_from(input, verdict),
        }
        let baselined = count - verdict.diagnostics.len();
        self.baselined += baselined;
        self.is_excused = verdict.ignored + baselined > 0;
        self.is_stopped = verdict.is_stopped();
        verdict.settle(self.is_excused && !self.is_stopped);
    }

    pub fn finish(self, summary: &mut Summary) -> io::Result<()> {
        summary.baselined = self.baselined;
        summary.remarks.extend(self.rules.unused());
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
