//! The steps for people: a line for each, with what happens below it.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use crate::hosts::cli::input::Input;
use crate::hosts::cli::output::text::Text;
use crate::hosts::cli::output::{OutputFlags, printable};
use crate::rehearse::manifests::Placed;
use crate::rehearse::{Step, counted};
use crate::server::Settings;

const INDENT: &str = "        ";

pub(super) fn write(
    out: &mut dyn Write,
    steps: &[(&Input, Placed)],
    flags: &OutputFlags,
    settings: &Settings,
) -> io::Result<()> {
    let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    let paint = |text: &str, color: AnsiColor| {
        let style = if is_plain { Style::new() } else { color.on_default().bold() };
        format!("{style}{text}{style:#}")
    };
    let diagnostics = Text::new(flags, settings);
    for (input, Placed { step, verdict, .. }) in steps {
        if flags.quiet && flags.denied.first_failure(verdict).is_none() {
            continue;
        }
        let Step { action, kind, namespace, name, .. } = step;
        let mark =
            if step.ok { paint("ok  ", AnsiColor::Green) } else { paint("FAIL", AnsiColor::Red) };
        let slash = if namespace.is_empty() { "" } else { "/" };
        writeln!(
            out,
            "{mark}  {action} {}",
            printable(&format!("{kind} {namespace}{slash}{name}"))
        )?;
        step.events.iter().try_for_each(|event| writeln!(out, "{INDENT}{}", printable(event)))?;
        for paragraph in diagnostics.paragraphs(input, verdict) {
            paragraph.lines().try_for_each(|line| writeln!(out, "{INDENT}{line}"))?;
        }
    }
    if flags.quiet {
        return Ok(());
    }
    let failed = steps.iter().filter(|(_, it)| !it.step.ok).count();
    let advised = steps.iter().filter(|(_, it)| !it.step.advice.is_empty()).count();
    writeln!(out, "{}: {failed} failed, {advised} with advice", counted(steps.len(), "step"))
}
