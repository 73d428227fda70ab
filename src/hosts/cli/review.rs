//! `kubeverdict review`: payloads in and reports out, a line each.

use std::io::{self, BufRead, Write};

use serde_json::json;

use super::output::inert_json;
use super::{Outcome, tell};
use crate::hosts::payload::Payload;
use crate::{Error, Report, Settings, admit};

pub(super) fn run() -> io::Result<Outcome> {
    let mut out = io::stdout().lock();
    let mut reviewer = Reviewer::default();
    let mut outcome = Outcome::Accepted;
    for (number, line) in (1..).zip(io::stdin().lock().split(b'\n')) {
        let line = line?;
        let payload = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if payload.is_empty() {
            continue;
        }
        // A line that cannot be used still gets an answer, so that answers stay in step.
        let answer = match reviewer.review(payload) {
            Ok(report) => {
                outcome =
                    outcome.max(if report.allowed { Outcome::Accepted } else { Outcome::Refused });
                serde_json::to_string(&report)?
            }
            Err(error) => {
                tell(format_args!("line {number}: {error}"));
                outcome = Outcome::CouldNotRun;
                json!({"allowed": false, "checked": false, "error": error.to_string()}).to_string()
            }
        };
        writeln!(out, "{}", inert_json(&answer))?;
    }
    Ok(outcome)
}

/// Keeps the last settings, since lines mostly repeat them.
#[derive(Default)]
struct Reviewer {
    settings_json: String,
    settings: Settings,
}

impl Reviewer {
    fn review(&mut self, line: &[u8]) -> Result<Report, Error> {
        let payload = Payload::parse(line)?;
        if payload.settings != self.settings_json {
            self.settings = Settings::from_json(payload.settings)?;
            self.settings_json = payload.settings.into();
        }
        Ok(admit(&self.settings, payload.request))
    }
}
