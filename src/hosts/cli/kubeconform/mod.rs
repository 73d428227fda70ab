//! `kubeverdict kubeconform`: our verdicts behind kubeconform's flags, output and exit status.

mod flags;
mod results;
mod schemas;

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Component, Path};

use flags::{Flags, Usage, is_whole_version, names_kind};
use results::{Printer, Resource, State};
use schemas::Registries;

use super::input::{self, Input, check_all};
use super::schemas::Location;
use super::settings::SettingsFlags;
use super::{Outcome, complain, output, tell};
use crate::diagnostic::{Code, Reason, Severity};
use crate::model::cluster::Release;
use crate::project::{Diagnostic, Status, Verdict};

/// kubeconform's exit status is 1 for any failure.
pub(super) fn run(arguments: Vec<OsString>) -> Outcome {
    let passed = match Flags::from_go_style(&arguments) {
        Ok(flags) if flags.version => {
            writeln!(io::stdout(), "v{}", env!("CARGO_PKG_VERSION")).map(|()| true)
        }
        Ok(flags) => match schemas::locations(&flags) {
            Ok(locations) => check(&flags, locations),
            Err(line) => writeln!(io::stderr(), "{}", output::printable(&line)).map(|()| false),
        },
        Err(Usage::Help(text)) => write!(io::stdout(), "{text}").map(|()| true),
        Err(Usage::Mistake(text)) => write!(io::stderr(), "{text}").map(|()| false),
    };
    if passed.inspect_err(complain).unwrap_or(false) { Outcome::Accepted } else { Outcome::Refused }
}

fn check(flags: &Flags, locations: Vec<Location>) -> io::Result<bool> {
    if let Some(threads) = flags.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()
            .map_err(io::Error::other)?;
    }
    let mut settings = settings_flags(flags, &locations).read()?;
    let registries = Registries::open(flags, locations, &mut settings);
    let inputs = gather(flags)?;
    registries.schemas.download_ahead(&settings, &inputs);
    let (mut out, mut printer) =
        (output::stdout(), Printer::new(flags, inputs.iter().any(Input::is_stdin)));
    let (mut passed, mut approximate) = (true, false);
    check_all(
        &input::with_index(input::project(&settings, &inputs), &inputs),
        &inputs,
        &mut |input, verdicts| {
            for resource in resources(input, verdicts, flags, &registries) {
                printer.print(&mut out, &input.path.to_string_lossy(), &resource)?;
                passed &= !matches!(resource.state, State::Invalid | State::Error);
                // A pass rests on the release's own schema, which is all that kubeconform's does.
                let is_in_doubt = flags.verbose || resource.state == State::Invalid;
                approximate |= resource.verdict.approximate && is_in_doubt;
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

fn settings_flags(flags: &Flags, locations: &[Location]) -> SettingsFlags {
    let release = &flags.kubernetes_version;
    // Such as OpenShift's, which only chooses a folder of the locations.
    let is_foreign = schemas::lacks_default(locations)
        && is_whole_version(release)
        && Release::parse(release).is_err();
    if is_foreign {
        tell(format_args!(
            "{release} is no known release of Kubernetes, so the newest one's rules apply"
        ));
    }
    let release = Some(release.clone()).filter(|release| release != "master" && !is_foreign);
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
        return match stdin_is_a_device() {
            true => Err(io::Error::other("name files or folders, or pipe manifests in")),
            false => Ok(vec![Input::stdin()?]),
        };
    }
    let mut files = Vec::new();
    for path in &flags.paths {
        // A missing path becomes a result when it is read.
        if path.is_dir() {
            // Go cleans the paths that it finds, and patterns are written for those.
            files.extend(input::all_files(path)?.into_iter().map(|mut file| {
                file.path = file.path.components().filter(|it| *it != Component::CurDir).collect();
                file
            }));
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

/// Such as `/dev/null`, which is what a script gets that has lost its arguments.
fn stdin_is_a_device() -> bool {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::FileTypeExt;
        let stdin = io::stdin().as_fd().try_clone_to_owned().map(std::fs::File::from);
        stdin.and_then(|it| it.metadata()).is_ok_and(|it| it.file_type().is_char_device())
    }
    #[cfg(not(unix))]
    false
}

/// In Go's form, which scripts may look for.
fn go_error(call: &str, path: &Path, error: &io::Error) -> String {
    let words = error.to_string().to_lowercase();
    format!("{call} {}: {}", path.display(), words.split(" (os error").next().unwrap_or_default())
}

fn resources(
    input: &Input,
    verdicts: io::Result<Vec<Verdict>>,
    flags: &Flags,
    registries: &Registries,
) -> Vec<Resource> {
    let nothing = |state, message| {
        vec![Resource { verdict: Verdict::without_object(Status::Empty, 1), state, message }]
    };
    match verdicts {
        Err(error) => match input.path.symlink_metadata() {
            Err(cause) if !input.is_stdin() => {
                nothing(State::Error, go_error("lstat", &input.path, &cause))
            }
            _ => nothing(State::Error, error.to_string()),
        },
        Ok(verdicts) if verdicts.is_empty() => nothing(State::Empty, String::new()),
        Ok(verdicts) => {
            let classified = verdicts.into_iter().map(|mut verdict| {
                let (state, message) = classify(&verdict, flags, registries);
                if let Some(object) = verdict.identity.as_mut().filter(|it| it.is_generated) {
                    object.name += "{{ generateName }}";
                }
                Resource { verdict, state, message }
            });
            classified.collect()
        }
    }
}

fn classify(verdict: &Verdict, flags: &Flags, registries: &Registries) -> (State, String) {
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
    let kind = &object.kind;
    let is_in = |list| names_kind(list, &object.api_version, kind);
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
        _ if let Some(why) = registries.failure(verdict, object) => (State::Error, why),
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
