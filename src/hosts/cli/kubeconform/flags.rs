//! kubeconform's flags, which are written in Go's way.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgAction, CommandFactory, Parser};
use regex::Regex;

/// Checks manifests with kubeconform's flags, output and exit status. One dash is enough for a flag
#[derive(Parser)]
#[command(
    name = "kubeconform",
    no_binary_name = true,
    args_override_self = true,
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
    /// Has no effect; see --crds
    #[arg(long)]
    pub schema_location: Vec<String>,
    /// Has no effect
    #[arg(long)]
    pub cache: Option<String>,
    #[arg(long, hide = true)]
    debug: bool,
    #[arg(long, hide = true)]
    insecure_skip_tls_verify: bool,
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

impl Flags {
    pub fn from_go_style(arguments: Vec<OsString>) -> Result<Self, clap::Error> {
        let command = Self::command();
        let is_flag = |name: &str| {
            name == "help" || command.get_arguments().any(|flag| flag.get_long() == Some(name))
        };
        Self::try_parse_from(arguments.into_iter().map(|argument| {
            let name = argument.to_str().and_then(|text| text.strip_prefix('-')?.split('=').next());
            if name.is_some_and(is_flag) {
                ["-".as_ref(), &*argument].join("".as_ref())
            } else {
                argument
            }
        }))
    }
}
