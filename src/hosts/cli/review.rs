//! `kubeverdict review`: payloads in and reports out, a line each.

use std::io::{self, BufRead, Write};

use serde::Serialize;
use serde_json::json;

use super::output::inert_json;
use super::{Outcome, tell};
use crate::diagnostic::Report;
use crate::hosts::payload::Payload;
use crate::model::{Error, Object};
use crate::server::Settings;

#[derive(clap::Args)]
pub(super) struct Review {
    /// Adds each accepted object as the server would return it, with the values of a Secret
    #[arg(long)]
    stored: bool,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<Object>,
}

impl Review {
    pub fn run(&self) -> io::Result<Outcome> {
        let mut out = io::stdout().lock();
        let mut reviewer = Reviewer { with_stored: self.stored, ..Reviewer::default() };
        let mut outcome = Outcome::Accepted;
        for (number, line) in (1..).zip(io::stdin().lock().split(b'\n')) {
            let line = line?;
            let payload = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if payload.is_empty() {
                continue;
            }
            // A line that cannot be used still gets an answer, so that answers stay in step.
            let answer = match reviewer.review(payload) {
                Ok(answer) => {
                    outcome = outcome.max(if answer.report.allowed {
                        Outcome::Accepted
                    } else {
                        Outcome::Refused
                    });
                    serde_json::to_string(&answer)?
                }
                Err(error) => {
                    tell(format_args!("line {number}: {error}"));
                    outcome = Outcome::CouldNotRun;
                    json!({"allowed": false, "checked": false, "error": error.to_string()})
                        .to_string()
                }
            };
            writeln!(out, "{}", inert_json(&answer))?;
        }
        Ok(outcome)
    }
}

/// Keeps the last settings, since lines mostly repeat them.
#[derive(Default)]
struct Reviewer {
    with_stored: bool,
    settings_json: String,
    settings: Settings,
}

impl Reviewer {
    fn review(&mut self, line: &[u8]) -> Result<Answer, Error> {
        let payload = Payload::parse(line)?;
        if payload.settings != self.settings_json {
            self.settings = Settings::from_json(payload.settings)?;
            self.settings_json = payload.settings.into();
        }
        payload.review(&self.settings, |review| Answer {
            stored: self.with_stored.then(|| review.stored()).flatten(),
            report: review.report,
        })
    }
}
