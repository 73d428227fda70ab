//! The steps for people: a line for each, with what happens below it.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use super::OutputFlags;
use crate::hosts::cli::output::printable;
use crate::rehearse::{Step, counted};

pub(super) fn write(out: &mut dyn Write, steps: &[Step], flags: &OutputFlags) -> io::Result<()> {
    let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    let paint = |text: &str, color: AnsiColor| {
        let style = if is_plain { Style::new() } else { color.on_default().bold() };
        format!("{style}{text}{style:#}")
    };
    let (error, advice) = (paint("error: ", AnsiColor::Red), paint("advice: ", AnsiColor::Yellow));
    for step in steps.iter().filter(|step| !flags.quiet || flags.fails(step)) {
        let Step { action, kind, namespace, name, .. } = step;
        let mark =
            if step.ok { paint("ok  ", AnsiColor::Green) } else { paint("FAIL", AnsiColor::Red) };
        let slash = if namespace.is_empty() { "" } else { "/" };
        writeln!(
            out,
            "{mark}  {action} {}",
            printable(&format!("{kind} {namespace}{slash}{name}"))
        )?;
        for (label, lines) in [(&*error, &step.errors), ("", &step.events), (&advice, &step.advice)]
        {
            lines
                .iter()
                .try_for_each(|line| writeln!(out, "        {label}{}", printable(line)))?;
        }
    }
    if flags.quiet {
        return Ok(());
    }
    let failed = steps.iter().filter(|step| !step.ok).count();
    let advised = steps.iter().filter(|step| !step.advice.is_empty()).count();
    writeln!(out, "{}: {failed} failed, {advised} with advice", counted(steps.len(), "step"))
}
