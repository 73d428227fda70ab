//! kubeconform's flags, which are written in Go's way.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgAction, CommandFactory, FromArgMatches, Parser};
use regex::Regex;

use crate::hosts::cli::output::printable;

/// Checks manifests with kubeconform's flags, output and exit status. One dash is enough for a flag
#[derive(Parser)]
#[command(
    name = "kubeconform",
    no_binary_name = true,
    args_override_self = true,
    help_template = "Usage: {usage}\n\n{about}\n\n{all-args}",
    // Go takes `-strict` as well as `-strict=false`.
    mut_args = |flag: clap::Arg| match flag.get_action() {
        ArgAction::SetTrue => flag
            .action(ArgAction::Set)
            .value_name("BOOL")
            .value_parser(clap::builder::BoolishValueParser::new())
            .num_args(0..=1)
            .require_equals(true)
            .required(false)
            .default_value("false")
            .default_missing_value("true")
            .hide_default_value(true)
            .hide_possible_values(true),
        _ if flag.is_positional() => flag,
        _ => flag.allow_hyphen_values(true),
    },
)]
pub(super) struct Flags {
    /// Files and folders [default: standard input]
    pub paths: Vec<PathBuf>,
    /// Refuses unknown fields and repeated keys
    #[arg(long)]
    pub strict: bool,
    /// Prints a summary at the end
    #[arg(long)]
    pub summary: bool,
    /// Prints a result for every resource
    #[arg(long)]
    pub verbose: bool,
    /// The format
    #[arg(long, default_value = "text")]
    pub output: Format,
    /// A release such as 1.34.0
    #[arg(long, default_value = "master")]
    pub kubernetes_version: String,
    /// Kinds, or apiVersion/Kind, to skip
    #[arg(long, value_name = "KINDS", default_value = "")]
    pub skip: String,
    /// Kinds, or apiVersion/Kind, to refuse
    #[arg(long, value_name = "KINDS", default_value = "")]
    pub reject: String,
    /// Skips the resources of unknown kinds instead of failing
    #[arg(long)]
    pub ignore_missing_schemas: bool,
    /// Leaves out the paths that match
    #[arg(long, value_name = "REGEX")]
    pub ignore_filename_pattern: Vec<Regex>,
    /// Stops at the first failure
    #[arg(long)]
    pub exit_on_error: bool,
    /// The number of threads [default: one for each core]
    #[arg(long = "n", value_name = "THREADS")]
    pub threads: Option<usize>,
    /// A file or folder of CustomResourceDefinitions
    #[arg(long, value_name = "PATH")]
    pub crds: Vec<PathBuf>,
    /// Where JSON schemas are looked for: default, crds-catalog, a folder, a URL or a template
    #[arg(long, value_name = "TEMPLATE")]
    pub schema_location: Vec<String>,
    /// Keeps downloaded schemas in this folder
    #[arg(long, value_name = "FOLDER")]
    pub cache: Option<String>,
    #[arg(long, hide = true)]
    debug: bool,
    /// Takes any certificate from a server of schemas
    #[arg(long)]
    pub insecure_skip_tls_verify: bool,
    /// Prints the version
    #[arg(long = "v")]
    pub version: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    Json,
    Junit,
    Pretty,
    Tap,
    Text,
}

/// What to print in place of a run.
pub(super) enum Usage {
    Help(String),
    Mistake(String),
}

impl Flags {
    pub fn from_go_style(arguments: &[OsString]) -> Result<Self, Usage> {
        let program = std::env::args_os().next().unwrap_or_default();
        let is_link = Path::new(&program).file_stem().is_some_and(|name| name == "kubeconform");
        let name =
            if is_link { program.to_string_lossy() } else { "kubeverdict kubeconform".into() };
        let usage = format!("{name} [OPTION]... [FILE OR FOLDER]...");
        let command = Self::command().override_usage(usage);
        let mistake =
            |line: String| Usage::Mistake(format!("{line}\n{}", command.clone().render_help()));
        let is_flag = |name: &str| {
            name == "help" || command.get_arguments().any(|flag| flag.get_long() == Some(name))
        };
        let doubled = arguments.iter().map(|argument| {
            let name = argument.to_str().and_then(|text| text.strip_prefix('-')?.split('=').next());
            if name.is_some_and(is_flag) {
                ["-".as_ref(), &**argument].join("".as_ref())
            } else {
                argument.clone()
            }
        });
        let matches = command.clone().try_get_matches_from(doubled);
        let flags = matches.and_then(|it| Self::from_arg_matches(&it)).map_err(|error| {
            match (error.kind(), error.get(ContextKind::InvalidArg)) {
                (ErrorKind::DisplayHelp, _) => Usage::Help(error.to_string()),
                (ErrorKind::UnknownArgument, Some(start)) => {
                    let name = unknown_name(arguments, &start.to_string(), &is_flag);
                    mistake(format!("flag provided but not defined: -{}", printable(&name)))
                }
                _ => Usage::Mistake(error.to_string()),
            }
        })?;
        // Under our own name, `1.34` will do, as it does for `check`.
        let release = &flags.kubernetes_version;
        if is_link && release != "master" && !is_whole_version(release) {
            let (release, whole) = (printable(release), r#"full version x.y.z (e.g. "1.27.2")"#);
            return Err(mistake(format!(
                "invalid value \"{release}\" for flag -kubernetes-version: {release} is not a valid \
                 version. Valid values are \"master\" (default) or {whole}"
            )));
        }
        Ok(flags)
    }
}

/// clap names only the first letter of a flag with one dash.
fn unknown_name(arguments: &[OsString], start: &str, is_flag: &dyn Fn(&str) -> bool) -> String {
    let written = arguments.iter().filter_map(|it| it.to_str()).filter(|it| it.starts_with(start));
    let mut names = written.filter_map(|it| it.trim_start_matches('-').split('=').next());
    names.find(|name| !is_flag(name)).unwrap_or(start.trim_start_matches('-')).into()
}

pub(super) fn is_whole_version(release: &str) -> bool {
    release.split('.').count() == 3 && release.split('.').all(|part| part.parse::<u32>().is_ok())
}

/// `list` is the value of `-skip` or `-reject`.
pub(super) fn names_kind(list: &str, api_version: &str, kind: &str) -> bool {
    let is_meant = |name: &str| name == kind || name.rsplit_once('/') == Some((api_version, kind));
    list.split(',').map(str::trim).any(is_meant)
}
