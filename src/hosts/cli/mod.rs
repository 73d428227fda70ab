//! The command line.

mod check;
mod review;

use std::process::ExitCode;

use clap::Parser;

/// The Kubernetes API server's verdict, without the API server
#[derive(Parser)]
#[command(name = "kubeverdict", version)]
enum Command {
    /// Checks manifests
    Check(check::Check),
    /// Reads one {"settings", "request"} a line, and prints one report a line
    Review,
}

/// The exit status. A later variant outweighs an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Accepted = 0,
    Refused = 1,
    CouldNotRun = 2,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(check) => check::run(&check),
        Command::Review => review::run(),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        eprintln!("kubeverdict: {error}");
        Outcome::CouldNotRun
    });
    ExitCode::from(outcome as u8)
}
