//! The command line.

mod check;
mod configuration;
mod earlier;
mod explain;
mod gates;
mod input;
mod kubeconform;
mod output;
mod rehearse;
mod render;
mod report;
mod repository;
mod review;
mod schemas;
mod settings;
mod snapshot;
mod triage;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// The Kubernetes API server's verdict, without the API server
#[derive(Parser)]
#[command(
    name = "kubeverdict",
    version,
    after_help = "Exit status: 0 all accepted, 1 something refused, 2 could not run"
)]
enum Command {
    /// Checks manifests in files, folders or standard input
    Check(Box<configuration::Typed>),
    /// Explains a finding's code, or lists the codes
    Explain(explain::Explain),
    /// Lists the feature gates that can change a verdict, and the fields that they guard
    Gates(Box<gates::Gates>),
    /// Checks manifests with kubeconform's flags, output and exit status
    #[command(disable_help_flag = true)]
    Kubeconform {
        #[arg(allow_hyphen_values = true, hide = true)]
        arguments: Vec<OsString>,
    },
    /// Plays deletions, manifests and a drain against a snapshot of a cluster
    Rehearse(Box<rehearse::Rehearse>),
    /// Reads one {"settings", "request", "objects"} a line, and prints one report a line
    Review(review::Review),
    /// Exports a cluster for --state through kubectl, without the values of its Secrets
    Snapshot(snapshot::Snapshot),
    /// Prints a shell's completion script
    Completions { shell: clap_complete::Shell },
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
    let outcome = match command() {
        Command::Check(check) => check.run(),
        Command::Explain(explain) => explain.run(),
        Command::Gates(gates) => gates.run(),
        Command::Kubeconform { arguments } => Ok(kubeconform::run(arguments)),
        Command::Rehearse(rehearse) => rehearse.run(),
        Command::Review(review) => review.run(),
        Command::Snapshot(snapshot) => snapshot.run(),
        Command::Completions { shell } => completions(shell),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        complain(&error);
        Outcome::CouldNotRun
    });
    ExitCode::from(outcome as u8)
}

/// Through a link, the program takes the place of kubeconform, or is a plugin of kubectl.
fn command() -> Command {
    let mut arguments = std::env::args_os();
    let program = arguments.next().unwrap_or_default();
    let name = match Path::new(&program).file_stem().and_then(|name| name.to_str()) {
        Some("kubeconform") => return Command::Kubeconform { arguments: arguments.collect() },
        Some("kubectl-verdict") => "kubectl verdict",
        _ => "kubeverdict",
    };
    Command::parse_from([name.into()].into_iter().chain(arguments))
}

fn completions(shell: clap_complete::Shell) -> io::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "kubeverdict", &mut script);
    io::stdout().write_all(&script).map(|()| Outcome::Accepted)
}

/// Says nothing where the reader has left, as `head` does.
fn complain(error: &io::Error) {
    if error.kind() != io::ErrorKind::BrokenPipe {
        tell(error);
    }
}

/// One line on standard error.
fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "kubeverdict: {}", output::printable(&message.to_string()));
}

/// An error that says which file it is about.
fn about(path: &Path, problem: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("{}: {problem}", path.display()))
}
