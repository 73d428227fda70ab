//! What a run reads: files, folders and standard input.

mod ahead;
mod bounded;
mod folders;
mod neighbours;
mod parallel;
mod pieces;
mod project;

use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{fs, slice};

pub(super) use ahead::read_ahead;
pub(super) use bounded::{read_named, read_regular};
use folders::Find;
pub(super) use folders::has_manifest_extension;
pub(super) use neighbours::kustomize_inputs;
pub(super) use parallel::check_all;
pub(super) use pieces::Pieces;
pub(super) use project::{project, state, with_index};

use super::about;
use super::configuration::Share;
use crate::project::manifest::split::Piece;
use crate::project::{NonManifest, Rendering, Source};

const STDIN: &str = "stdin";

#[derive(clap::Args, Clone)]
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
    #[arg(skip)]
    pub share: Share,
}

pub(super) struct Input {
    pub path: PathBuf,
    /// The contents of what can be read only once, such as a pipe.
    held: Option<Vec<u8>>,
    /// The contents of a small file, if it was read ahead.
    cached: Option<Piece>,
    /// Whether to skip the documents that are not manifests.
    pub skips_others: bool,
    /// Set if the file's place shows that it is not a manifest.
    pub non_manifest: Option<NonManifest>,
    /// Why it must not be opened.
    unreadable: Option<&'static str>,
    pub rendering: Option<Rendering>,
    /// Whether it is read only for the sake of the others, and not reported on.
    pub is_context: bool,
}

impl Input {
    pub fn file(path: PathBuf, skips_others: bool) -> Self {
        let (held, cached, non_manifest, unreadable, rendering, is_context) = Default::default();
        Self { path, held, cached, skips_others, non_manifest, unreadable, rendering, is_context }
    }

    fn found((path, find): (PathBuf, Find), skips_others: bool) -> Self {
        let file = Self::file(path, skips_others);
        match find {
            Find::File => file,
            Find::LinkToFolder => Self { non_manifest: Some(NonManifest::LinkToFolder), ..file },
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

    pub fn is_on_disk(&self) -> bool {
        self.held.is_none()
    }

    /// Of a small file, if it was read ahead.
    pub fn cached_text(&self) -> Option<&str> {
        self.cached.as_ref().map(|piece| &*piece.text)
    }

    pub fn is_stdin(&self) -> bool {
        self.held.is_some() && self.path == Path::new(STDIN)
    }

    pub fn name(&self) -> Cow<'_, str> {
        shown(&self.path)
    }

    pub fn source<'t>(&'t self, Piece { text, first_line }: &'t Piece) -> Source<'t> {
        let Self { skips_others, rendering, .. } = *self;
        Source { path: &self.path, text, first_line: *first_line, skips_others, rendering }
    }
}

pub(super) fn shown(path: &Path) -> Cow<'_, str> {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy()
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
        neighbours::mark_non_manifests(&mut inputs);
        Ok(inputs)
    }

    /// The YAML and JSON files in a folder that the user has not named.
    pub fn files_below(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let finds = folders::Walker::new(&self.exclude, !self.no_ignore)?.walk(folder)?.into_iter();
        Ok(finds.filter(|(_, find)| matches!(find, Find::File)).map(|(path, _)| path).collect())
    }

    /// Whether `--exclude`, or the key of that name, leaves a path out.
    pub fn exclusion(&self) -> io::Result<impl Fn(&Path) -> bool> {
        let walker = folders::Walker::new(&self.exclude, false)?;
        Ok(move |path: &Path| walker.excludes(path) || self.share.excludes(path))
    }
}

/// A file or folder that a flag names.
pub(super) fn gather_one(path: &Path) -> io::Result<Vec<Input>> {
    let flags = InputFlags {
        paths: vec![path.into()],
        exclude: Vec::new(),
        no_ignore: true,
        skip_non_manifests: false,
        share: Share::default(),
    };
    flags.gather()
}

fn add(
    path: &Path,
    walker: &folders::Walker,
    skips_others: bool,
    inputs: &mut Vec<Input>,
) -> io::Result<()> {
    let kind = fs::metadata(path).map_err(|error| about(path, error))?;
    if kind.is_dir() {
        inputs.extend(walker.walk(path)?.into_iter().map(|find| Input::found(find, true)));
    } else if kind.is_file() {
        inputs.push(Input::file(path.into(), skips_others));
    } else {
        let bytes = fs::File::open(path).and_then(bounded::read_pipe);
        inputs.push(Input::in_memory(path.into(), bytes.map_err(|error| about(path, error))?));
    }
    Ok(())
}

/// Every YAML and JSON file below `folder`.
pub(super) fn all_files(folder: &Path) -> io::Result<Vec<Input>> {
    let finds = folders::Walker::new(&[], false)?.walk(folder)?.into_iter();
    Ok(finds.map(|find| Input::found(find, false)).filter(|it| it.non_manifest.is_none()).collect())
}

/// UTF-8, or UTF-16 with a byte order mark. Like kubectl, it replaces bad bytes.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Visits each piece of the inputs that are manifests, until something fails.
pub(super) fn each_source(
    inputs: &[Input],
    visit: &mut dyn FnMut(Source) -> io::Result<()>,
) -> io::Result<()> {
    for input in inputs.iter().filter(|input| input.non_manifest.is_none()) {
        input.pieces().try_for_each(|piece| visit(input.source(&*piece?)))?;
    }
    Ok(())
}
