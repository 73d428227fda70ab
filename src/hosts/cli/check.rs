//! `kubeverdict check`: manifests in, diagnostics out.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::earlier::Earlier;
use super::input::{InputFlags, examine_all, read_ahead};
use super::output::{OutputFlags, Summary, stdout};
use super::settings::{RunSettings, SettingsFlags};
use super::{Outcome, complain};
use crate::apply::{Mode, apply};
use crate::manifest::Status;

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    upgrade: UpgradeFlags,
    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Upgrades")]
struct UpgradeFlags {
    /// Judges each object as a change of its earlier form in this file or folder
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,
    /// The same, with the earlier form from this commit
    #[arg(long, value_name = "GIT_REF", conflicts_with = "old")]
    since: Option<String>,
    /// How the manifests are applied [default: client]
    #[arg(long, value_name = "SIDE")]
    apply: Option<Mode>,
}

impl Check {
    pub fn run(&self) -> io::Result<Outcome> {
        let given = self.settings.read()?;
        let mut inputs = self.input.gather()?;
        read_ahead(&mut inputs);
        let UpgradeFlags { old, since, apply: mode } = &self.upgrade;
        let earlier = match since {
            Some(revision) => Earlier::from_git(revision, &self.input.paths)?,
            None => Earlier::from_paths(old)?,
        };
        let mode = mode.or((since.is_some() || !old.is_empty()).then_some(Mode::Client));
        let settings = RunSettings::new(given, &inputs);

        let (mut out, mut printer) = (stdout(), self.output.printer(&settings.given));
        let mut summary = Summary::new(&settings.given, inputs.len(), self.output.denied);
        printer.start(&mut out)?;
        examine_all(
            &inputs,
            &|input, object| {
                let old = earlier.find(input, &object);
                apply(settings.for_object(&object), object, old.as_ref(), mode)
            },
            &mut |input, verdicts| {
                summary.complete &= verdicts.as_ref().inspect_err(|error| complain(error)).is_ok();
                for verdict in verdicts.into_iter().flatten() {
                    if verdict.status != Status::Empty || !verdict.diagnostics.is_empty() {
                        summary.count(&verdict);
                        printer.verdict(&mut out, input, &verdict)?;
                    }
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        printer.finish(&mut out, &summary)?;
        out.flush().map(|()| summary.outcome())
    }
}
