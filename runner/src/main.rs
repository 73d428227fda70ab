//! Packages the policy module, and runs it on manifests with no cluster and no Kubewarden.

mod annotate;
mod run;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Embeds Kubewarden's metadata in a module, as `kwctl annotate` does
    Annotate(annotate::Arguments),
    /// Sends each object of the manifests to a module as a CREATE, in a cluster that holds them all
    Run(run::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Annotate(arguments) => annotate::annotate(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Run(arguments) => run::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_yaml(path: &Path) -> Result<serde_json::Value> {
    yaml_serde::from_str(&read_text(path)?).with_context(|| format!("in {}", path.display()))
}
