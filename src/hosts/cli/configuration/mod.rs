//! `check` as a repository configures it: the flags of a file, with those that were typed on top.

mod arguments;
mod document;
mod file;
mod folder;
mod keys;
mod passes;
mod rules;
#[cfg(test)]
mod schema;
mod share;

use std::io;

use clap::builder::Resettable;
use clap::{ArgMatches, Args, Command, FromArgMatches, Id};
pub(super) use file::File;
pub(super) use folder::Patterns;
pub(super) use passes::Extent;
use passes::Plan;
pub(super) use share::Share;

use super::Outcome;
use super::check::Check;
use super::report::Report;

#[derive(Args)]
struct Flags {
    #[command(flatten)]
    check: Check,
    /// Checks one environment of the settings file, or the named input as a part of it
    #[arg(long, value_name = "NAME", help_heading = "The repository")]
    environment: Option<String>,
    /// Reads the whole repository for definitions and other objects, and reports on the named files
    #[arg(long, help_heading = "The repository")]
    with_repository: bool,
}

/// What was typed. It is parsed again, once the file has had its say.
pub(super) struct Typed(ArgMatches);

impl Typed {
    pub fn run(&self) -> io::Result<Outcome> {
        let Plan { passes, extent } = passes::plan(&self.0)?;
        let mut report = Report::new(&passes, extent)?;
        for (check, settings) in passes.into_iter().filter(|_| extent != Extent::Nothing) {
            check.examine(settings, &mut report)?;
        }
        report.finish()
    }
}

/// `check` alone, for a list of its arguments.
fn command() -> Command {
    Flags::augment_args(Command::new("check")).no_binary_name(true).disable_help_flag(true)
}

/// What one flag requires may stand in the file, or in another of its keys.
fn without_requirements(command: Command) -> Command {
    command.mut_args(|flag| flag.requires(Resettable::<Id>::Reset))
}

fn relaxed() -> Command {
    without_requirements(command())
}

impl Args for Typed {
    fn augment_args(command: Command) -> Command {
        without_requirements(Flags::augment_args(command))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Typed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|typed| *self = typed)
    }
}
