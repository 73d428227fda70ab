//! `kubeverdict check`: manifests in, diagnostics out.

use std::io;
use std::path::PathBuf;

use serde_json::json;

use super::Outcome;
use crate::manifest::{self, Content, Locator};
use crate::{Request, Settings, admit, apply};

#[derive(clap::Args)]
pub(super) struct Check {
    /// YAML or JSON files
    files: Vec<PathBuf>,
    /// The release, such as 1.34
    #[arg(long)]
    kubernetes_version: Option<String>,
    /// Fails on warnings, dropped fields and advice too
    #[arg(long)]
    deny_warnings: bool,
}

pub(super) fn run(check: &Check) -> io::Result<Outcome> {
    let settings = Settings::from_value(&json!({"kubernetesVersion": check.kubernetes_version}))
        .map_err(io::Error::other)?;
    let mut outcome = Outcome::Accepted;
    for path in &check.files {
        let bytes = std::fs::read(path)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let mut locator = Locator::new(&text, 1);
        manifest::read(&text, &mut |entry| {
            let mut say = |level: &str, span, message: String| {
                let manifest::Place { start, .. } = locator.place(&entry.document, span);
                println!("{}:{}:{}: {level}: {message}", path.display(), start.line, start.column);
                if level == "error" || (check.deny_warnings && level == "warning") {
                    outcome = Outcome::Refused;
                }
            };
            entry.losses.into_iter().for_each(|loss| say("warning", loss.span, loss.message));
            match entry.content {
                Content::Nothing => {}
                Content::Broken(flaw) => say("error", flaw.span, flaw.message),
                Content::Object(object) => {
                    apply::drop_nulls(&object);
                    let start = object.0.root().span();
                    let report = admit(&settings, Request::create(object));
                    report.errors.iter().for_each(|it| say("error", it.span, it.to_string()));
                    for it in report.warnings.iter().chain(&report.dropped).chain(&report.advice) {
                        say("warning", it.span, it.to_string());
                    }
                    if !report.checked {
                        say("note", start, "this object is unchecked".into());
                    }
                }
            }
        });
    }
    Ok(outcome)
}
