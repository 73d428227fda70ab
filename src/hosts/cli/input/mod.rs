//! What a run reads: files, folders and standard input.

mod ahead;
mod blocks;
mod bounded;
mod folders;
mod neighbours;
mod parallel;

use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{fs, slice};

pub(super) use ahead::read_ahead;
pub(super) use bounded::{read_named, read_regular};
use folders::Find;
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
    /// Why it must not be opened.
    unreadable: Option<&'static str>,
}

impl Input {
    pub fn file(path: PathBuf, sift: bool) -> Self {
        Self { path, held: None, cached: None, sift, foreign: None, unreadable: None }
    }

    fn found((path, find): (PathBuf, Find), sift: bool) -> Self {
        let file = Self::file(path, sift);
        match find {
            Find::File => file,
            Find::LinkToFolder => Self { foreign: Some(Foreign::LinkToFolder), ..file },
            Find::NoFile(why) => Self { unreadable: Some(why), ..file },
        }
    }

    pub fn in_memory(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self { held: Some(bytes), ..Self::file(path, false) }
    }

    pub fn stdin() -> io::Result<Self> {
        if io::stdin().is_terminal() {
            return Err(io::Error::other("name files or folders, or pipe manifests in"));
        }
        let bytes = bounded::read_pipe(io::stdin()).map_err(|it| about(STDIN.as_ref(), it))?;
        Ok(Self::in_memory(STDIN.into(), bytes))
    }

    pub fn open(&self) -> io::Result<fs::File> {
        self.unreadable.map_or_else(|| fs::File::open(&self.path), |why| Err(io::Error::other(why)))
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
        inputs.extend(walker.walk(path)?.into_iter().map(|find| Input::found(find, true)));
    } else if kind.is_file() {
        inputs.push(Input::file(path.into(), sift));
    } else {
        let bytes = fs::File::open(path).and_then(bounded::read_pipe);
        inputs.push(Input::in_memory(path.into(), bytes.map_err(|error| about(path, error))?));
    }
    Ok(())
}

/// Every YAML and JSON file below `folder`.
pub(super) fn all_files(folder: &Path) -> io::Result<Vec<Input>> {
    let finds = folders::Walker::new(&[], false)?.walk(folder)?.into_iter();
    Ok(finds.map(|find| Input::found(find, false)).filter(|it| it.foreign.is_none()).collect())
}

/// UTF-8, or UTF-16 with a byte order mark. Like kubectl, it replaces bad bytes.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// What becomes of a document that does not parse, in inputs that are not themselves checked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IfBroken {
    Fail,
    LeaveOut,
}

/// Returns whether there was an empty List, which says that there are no objects.
pub(super) fn each_object(
    inputs: &[Input],
    if_broken: IfBroken,
    each: &mut dyn FnMut(&Input, Object),
) -> io::Result<bool> {
    let mut has_list = false;
    for input in inputs.iter().filter(|input| input.foreign.is_none()) {
        for block in input.blocks() {
            let block = block?;
            let (text, mut problem) = (decode(&block.bytes), None);
            let sift = input.sift || if_broken == IfBroken::LeaveOut;
            manifest::read(&text, &mut |entry| {
                has_list |= entry.is_item && matches!(entry.content, Content::Nothing);
                if problem.is_none() && !(sift && entry.foreign(&text).is_some()) {
                    problem = entry.problem(&text, block.first_line);
                }
                entry.into_object().into_iter().for_each(|object| each(input, object));
            });
            match (problem, if_broken) {
                (None, _) => {}
                (Some(problem), IfBroken::Fail) => return Err(about(&input.path, problem)),
                (Some(problem), IfBroken::LeaveOut) => {
                    tell(format_args!(
                        "left out what does not parse in {}: {problem}",
                        input.name()
                    ));
                }
            }
        }
    }
    Ok(has_list)
}
