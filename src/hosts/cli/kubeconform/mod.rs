//! `kubeverdict kubeconform`: our verdicts behind kubeconform's flags, output and exit status.

mod flags;
mod results;

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use flags::Flags;
use results::{Printer, Resource, State};

use super::input::{self, Input, check_all};
use super::settings::SettingsFlags;
use super::{Outcome, complain, output, tell};
use crate::diagnostic::{Code, Reason, Severity};
use crate::project::{Diagnostic, Status, Verdict};

/// kubeconform's exit status is 1 for any failure.
pub(super) fn run(arguments: Vec<OsString>) -> Outcome {
    let passed = match Flags::from_go_style(arguments) {
        Ok(flags) if flags.version => {
            writeln!(io::stdout(), "v{}", env!("CARGO_PKG_VERSION")).map(|()| true)
        }
        Ok(flags) => check(&flags),
        Err(usage) => usage.print().map(|()| !usage.use_stderr()),
    };
    if passed.inspect_err(complain).unwrap_or(false) { Outcome::Accepted } else { Outcome::Refused }
}

fn check(flags: &Flags) -> io::Result<bool> {
    if !flags.schema_location.is_empty() || flags.cache.is_some() {
        tell(
            "-schema-location and -cache have no effect; for custom resources, give their definitions with --crds",
        );
    }
    if let Some(threads) = flags.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()
            .map_err(io::Error::other)?;
    }
    let settings = settings_flags(flags).read()?;
    let inputs = gather(flags)?;
    let (mut out, mut printer) =
        (output::stdout(), Printer::new(flags, inputs.iter().any(Input::is_stdin)));
    let (mut passed, mut approximate) = (true, false);
    check_all(
        &input::with_index(input::project(&settings, &inputs), &inputs),
        &inputs,
        &mut |input, verdicts| {
            for resource in resources(verdicts, flags) {
                printer.print(&mut out, &input.path.to_string_lossy(), &resource)?;
                passed &= !matches!(resource.state, State::Invalid | State::Error);
                approximate |= resource.verdict.approximate;
                if !passed && flags.exit_on_error {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        },
    )?;
    printer.finish(&mut out)?;
    out.flush()?;
    if approximate {
        tell(output::APPROXIMATE);
    }
    Ok(passed)
}

fn settings_flags(flags: &Flags) -> SettingsFlags {
    let release = Some(flags.kubernetes_version.clone()).filter(|release| release != "master");
    SettingsFlags {
        kubernetes_version: Vec::from_iter(release),
        // kubeconform has schemas for the versions that a server must be asked to serve.
        runtime_config: vec!["api/all=true".into()],
        field_validation: Some(if flags.strict { "Strict" } else { "Ignore" }.into()),
        crds: flags.crds.clone(),
        ..SettingsFlags::default()
    }
}

/// Goes by extensions alone, and skips nothing else.
fn gather(flags: &Flags) -> io::Result<Vec<Input>> {
    if flags.paths.iter().all(|path| path == Path::new("-")) {
        return Ok(vec![Input::stdin()?]);
    }
    let mut files = Vec::new();
    for path in &flags.paths {
        // A missing path becomes a result when it is read.
        if path.is_dir() {
            files.extend(input::all_files(path)?);
        } else if !path.exists() || input::has_manifest_extension(path) {
            files.push(Input::file(path.clone(), false));
        }
    }
    let patterns = &flags.ignore_filename_pattern;
    files.retain(|file| {
        !patterns.iter().any(|pattern| pattern.is_match(&file.path.to_string_lossy()))
    });
    Ok(files)
}

fn resources(verdicts: io::Result<Vec<Verdict>>, flags: &Flags) -> Vec<Resource> {
    let nothing = |state, message| {
        vec![Resource { verdict: Verdict::without_object(Status::Empty, 1), state, message }]
    };
    match verdicts {
        Err(error) => nothing(State::Error, error.to_string()),
        Ok(verdicts) if verdicts.is_empty() => nothing(State::Empty, String::new()),
        Ok(verdicts) => {
            let classified = verdicts.into_iter().map(|verdict| {
                let (state, message) = classify(&verdict, flags);
                Resource { verdict, state, message }
            });
            classified.collect()
        }
    }
}

fn classify(verdict: &Verdict, flags: &Flags) -> (State, String) {
    let find =
        |wanted: &dyn Fn(&Diagnostic) -> bool| verdict.diagnostics.iter().find(|it| wanted(it));
    let is_unreadable = |it: &Diagnostic| match it.severity {
        Severity::Error => verdict.status == Status::Unreadable,
        _ => flags.strict && it.finding.code == Code::TEXT_LOST,
    };
    if let Some(Diagnostic { line, finding, .. }) = find(&is_unreadable) {
        return (State::Error, format!("error unmarshalling resource: line {line}: {finding:#}"));
    }
    let Some(object) = &verdict.identity else { return (State::Empty, String::new()) };
    let (kind, full_kind) = (&object.kind, format!("{}/{}", object.api_version, object.kind));
    let is_in =
        |list: &str| list.split(',').map(str::trim).any(|name| name == kind || name == full_kind);
    let unknown = find(&|it| {
        it.severity == Severity::Unchecked || it.finding.reason == Some(Reason::NotServed)
    });
    match (verdict.status, unknown) {
        _ if kind.is_empty() => (State::Error, "error while parsing: missing 'kind' key".into()),
        _ if object.api_version.is_empty() => {
            (State::Error, "error while parsing: missing 'apiVersion' key".into())
        }
        _ if is_in(&flags.skip) => (State::Skipped, String::new()),
        _ if is_in(&flags.reject) => (State::Error, format!("prohibited resource kind {kind}")),
        (_, Some(_)) if flags.ignore_missing_schemas => (State::Skipped, String::new()),
        (Status::Refused, Some(why)) => (
            State::Error,
            format!(
                "could not find schema for {kind}: {} [{}]",
                why.finding.message, why.finding.code
            ),
        ),
        (_, Some(_)) => (State::Error, format!("could not find schema for {kind}")),
        (Status::Refused, None) => {
            let errors: Vec<String> =
                results::errors(verdict).map(|it| format!("{it:#}")).collect();
            (State::Invalid, errors.join(" - "))
        }
        (Status::Unchecked, None) => (State::Skipped, String::new()),
        _ => (State::Valid, String::new()),
    }
}
