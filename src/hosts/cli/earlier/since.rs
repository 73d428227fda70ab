//! What the checked paths held at a commit, and what may have moved into them since.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

use super::{Commit, git};
use crate::hosts::cli::input::{self, Input, has_manifest_extension};
use crate::hosts::cli::{about, tell};
use crate::model::Key;
use crate::model::document::limits::LARGEST_LIST;
use crate::project::{Earlier, Source};

/// Each has the path that a walk of today's files would give it.
#[derive(Default)]
struct Files {
    checked: Vec<Input>,
    /// Outside the checked paths, and changed or gone since.
    others: Vec<Input>,
}

pub(in crate::hosts::cli) fn from_git(
    revision: &str,
    paths: &[PathBuf],
    namespace: &str,
) -> io::Result<Earlier> {
    from_git_where(revision, paths, namespace, &|_| true)
}

/// Of the files that were sent as they were written.
pub(in crate::hosts::cli) fn from_git_where(
    revision: &str,
    paths: &[PathBuf],
    namespace: &str,
    is_plain: &dyn Fn(&Path) -> bool,
) -> io::Result<Earlier> {
    if paths.is_empty() || paths.iter().any(|path| path == Path::new("-")) {
        return Err(io::Error::other("--since needs files or folders; for a pipe, use --old"));
    }
    let (mut files, mut earlier) = (Files::default(), Earlier::new(namespace));
    let here = env::current_dir()?;
    for (root, paths) in by_repository(paths, &here)? {
        files.add(&Commit::read(&root, revision)?, &paths, &here)?;
    }
    files.others.retain(|file| is_plain(&file.path));
    files.checked.retain(|file| is_plain(&file.path));
    input::each_source(&files.others, &mut |source| {
        earlier.add_from(Source { skips_others: true, ..source }, false);
        Ok(())
    })?;
    let mut patches = HashSet::new();
    input::each_source(&files.checked, &mut |source| {
        let path = source.short_path();
        if path.file_stem().is_some_and(|stem| stem == "kustomization") {
            let folder = here.join(path.parent().unwrap_or(path));
            let inputs = input::kustomize_inputs(&folder, source.text.as_bytes()).into_iter();
            patches.extend(inputs);
        }
        Ok(())
    })?;
    input::each_source(&files.checked, &mut |source| {
        // What did not parse then was never applied, and mending it must pass.
        let is_whole = !patches.contains(&here.join(source.short_path()));
        let reading = earlier.add_from(Source { skips_others: true, ..source }, is_whole);
        if let Some(problem) = reading.problem {
            let name = input::shown(source.path);
            tell(format_args!("left out what does not parse in {name}: {problem}"));
        }
        Ok(())
    })?;
    let short = |file: &Input| Source::new(&file.path, "").short_path().to_owned();
    let today = files.checked.iter().chain(&files.others).map(|it| (short(it), OnceLock::new()));
    let (today, namespace) = (today.collect::<HashMap<_, _>>(), namespace.to_owned());
    earlier.stayed = Some(Box::new(move |path, key| {
        today
            .get(path)
            .is_some_and(|keys| keys.get_or_init(|| keys_in(path, &namespace)).contains(key))
    }));
    Ok(earlier)
}

/// Each path may be in another one.
fn by_repository<'p>(
    paths: &'p [PathBuf],
    here: &Path,
) -> io::Result<BTreeMap<PathBuf, Vec<&'p Path>>> {
    let (mut roots, mut all) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
    for path in paths {
        // A link to a file is in the repository that holds the link.
        let folder = here.join(path);
        let folder = folder.ancestors().find(|it| it.is_dir()).unwrap_or(here).canonicalize();
        let nearest = git::nearest_root(&folder.map_err(|error| about(path, error))?).to_owned();
        let root = roots.entry(nearest).or_insert_with_key(|it| git::repository_of(it, here));
        all.entry(root.clone()).or_default().push(path.as_path());
    }
    Ok(all)
}

impl Files {
    fn add(&mut self, commit: &Commit, paths: &[&Path], here: &Path) -> io::Result<()> {
        let mut checked: Vec<(PathBuf, PathBuf)> = Vec::new();
        for &path in paths {
            let Some(then) = from_root(&here.join(path), &commit.root) else { continue };
            let Some(then) = commit.resolve(&then) else {
                tell_of_link(path);
                continue;
            };
            for file in commit.below(&then)? {
                match file.strip_prefix(&then) {
                    _ if file == then => checked.push((file.into(), path.into())),
                    Ok(rest) if has_manifest_extension(rest) => {
                        checked.push((file.into(), path.join(rest)));
                    }
                    _ => {}
                }
            }
        }
        let lost = checked.iter().filter(|(then, _)| commit.resolve(then).is_none());
        lost.for_each(|(_, name)| tell_of_link(name));

        let known: HashSet<&PathBuf> = checked.iter().map(|(then, _)| then).collect();
        let name = |then: PathBuf| {
            let whole = commit.root.join(&then);
            let near =
                whole.strip_prefix(here).ok().filter(|_| paths.iter().all(|it| it.is_relative()));
            (then, near.unwrap_or(&whole).to_owned())
        };
        let others = commit.touched()?.into_iter();
        let others = others.filter(|then| has_manifest_extension(then) && !known.contains(then));
        self.others.extend(read(commit, &others.map(name).collect::<Vec<_>>())?);
        self.checked.extend(read(commit, &checked)?);
        Ok(())
    }
}

fn tell_of_link(path: &Path) {
    let name = input::shown(path);
    tell(format_args!("{name} led out of the repository, so its earlier form is unknown"));
}

/// Links within the repository are kept, since they may have led elsewhere then.
fn from_root(path: &Path, root: &Path) -> Option<PathBuf> {
    let mut ancestors: Vec<&Path> = path.ancestors().collect();
    // A path may leave the repository by `..`, and come back.
    ancestors.truncate(1 + ancestors.iter().take_while(|it| it.file_name().is_some()).count());
    ancestors.into_iter().rev().find_map(|above| {
        let start = above.canonicalize().ok()?;
        Some(start.strip_prefix(root).ok()?.join(path.strip_prefix(above).ok()?))
    })
}

/// Each file is given by its path in the commit, and the one that it is to have.
fn read(commit: &Commit, files: &[(PathBuf, PathBuf)]) -> io::Result<Vec<Input>> {
    let paths: Vec<&Path> = files.iter().map(|(then, _)| then.as_path()).collect();
    let all = files.iter().zip(commit.contents(&paths)?);
    Ok(all.filter_map(|((_, name), bytes)| Some(Input::in_memory(name.clone(), bytes?))).collect())
}

fn keys_in(path: &Path, namespace: &str) -> HashSet<Key> {
    let bytes = input::read_regular(path, LARGEST_LIST).unwrap_or_default();
    let (text, mut keys) = (input::decode(&bytes), HashSet::new());
    Source::new(path, &text).each_object(&mut |it, _| _ = keys.insert(Key::of(&it, namespace)));
    keys
}
