//! What a run reads: files, folders and standard input.

mod ahead;
mod blocks;
mod folders;
mod neighbours;
mod parallel;

use std::borrow::Cow;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::{fs, slice};

pub(super) use ahead::read_ahead;
pub(super) use folders::has_manifest_extension;
pub(super) use parallel::examine_all;

use super::{about, tell};
use crate::Object;
use crate::manifest::{self, Content, Foreign};

const STDIN: &str = "stdin";

#[derive(clap::Args)]
pub(super) struct InputFlags {
    /// Files and folders, or - for standard input [default: standard input]
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Leaves out the paths that match, written as in .gitignore
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Also reads what .gitignore names
    #[arg(long)]
    no_ignore: bool,
    /// Skips what is not a manifest in named files too, as in folders
    #[arg(long)]
    skip_non_manifests: bool,
}

pub(super) struct Input {
    pub path: PathBuf,
    /// The contents of what can be read only once, such as a pipe.
    held: Option<Vec<u8>>,
    /// The contents of a small file, if it was read ahead.
    cached: Option<Vec<u8>>,
    /// Whether to skip the documents that are not manifests.
    pub sift: bool,
    /// Set if the file's place shows that it is not a manifest.
    pub foreign: Option<Foreign>,
}

impl Input {
    pub fn file(path: PathBuf, sift: bool) -> Self {
        Self { path, held: None, cached: None, sift, foreign: None }
    }

    pub fn in_memory(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self { held: Some(bytes), ..Self::file(path, false) }
    }

    pub fn stdin() -> io::Result<Self> {
        if io::stdin().is_terminal() {
            return Err(io::Error::other("name files or folders, or pipe manifests in"));
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        Ok(Self::in_memory(STDIN.into(), bytes))
    }

    pub fn is_stdin(&self) -> bool {
        self.held.is_some() && self.path == Path::new(STDIN)
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.path.strip_prefix(".").unwrap_or(&self.path).to_string_lossy()
    }
}

impl InputFlags {
    /// In the order of the arguments, and by name within a folder.
    pub fn gather(&self) -> io::Result<Vec<Input>> {
        let walker = folders::Walker::new(&self.exclude, !self.no_ignore)?;
        let stdin = PathBuf::from("-");
        let mut inputs = Vec::new();
        for path in if self.paths.is_empty() { slice::from_ref(&stdin) } else { &self.paths } {
            if *path == stdin {
                inputs.push(Input::stdin()?);
            } else if !walker.excludes(path) {
                add(path, &walker, self.skip_non_manifests, &mut inputs)?;
            }
        }
        neighbours::mark_foreign(&mut inputs);
        Ok(inputs)
    }
}

/// A file or folder that a flag names.
pub(super) fn gather_one(path: &Path) -> io::Result<Vec<Input>> {
    let flags = InputFlags {
        paths: vec![path.into()],
        exclude: Vec::new(),
        no_ignore: true,
        skip_non_manifests: false,
    };
    flags.gather()
}

fn add(
    path: &Path,
    walker: &folders::Walker,
    sift: bool,
    inputs: &mut Vec<Input>,
) -> io::Result<()> {
    let kind = fs::metadata(path).map_err(|error| about(path, error))?;
    if kind.is_dir() {
        inputs.extend(walker.files(path)?.into_iter().map(|file| Input::file(file, true)));
    } else if kind.is_file() {
        inputs.push(Input::file(path.into(), sift));
    } else {
        inputs.push(Input::in_memory(
            path.into(),
            fs::read(path).map_err(|error| about(path, error))?,
        ));
    }
    Ok(())
}

/// Every YAML and JSON file below `path`, or that file.
pub(super) fn all_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    folders::Walker::new(&[], false)?.files(path)
}

/// UTF-8, or UTF-16 with a byte order mark. Like kubectl, it replaces bad bytes.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The objects in inputs that are not themselves checked. A broken document gets one line.
pub(super) fn each_object(
    inputs: &[Input],
    each: &mut dyn FnMut(&Input, Object),
) -> io::Result<()> {
    for input in inputs.iter().filter(|input| input.foreign.is_none()) {
        for block in input.blocks() {
            let block = block?;
            let text = decode(&block.bytes);
            manifest::read(&text, &mut |entry| match entry.content {
                Content::Object(object) => each(input, object),
                Content::Broken(_) if entry.foreign(&text).is_none() => {
                    let problem = entry.problem(&text, block.first_line).unwrap_or_default();
                    tell(format_args!("left out a document of {}: {problem}", input.name()));
                }
                Content::Broken(_) | Content::Nothing => {}
            });
        }
    }
    Ok(())
}
