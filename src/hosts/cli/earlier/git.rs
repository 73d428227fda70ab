//! Runs the `git` program.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The root of the repository in which a revision is meant, for a canonical `path`. Seen from its
/// superproject, a submodule has no revisions of its own.
pub(super) fn repository_of(path: &Path, here: &Path) -> PathBuf {
    let mut root = nearest_root(path).to_owned();
    while !here.starts_with(&root) {
        match line(&root, &["rev-parse", "--show-superproject-working-tree"]) {
            Some(outer) if Path::new(&outer).starts_with(nearest_root(here)) && root != *outer => {
                root = outer.into();
            }
            _ => break,
        }
    }
    root
}

/// Outside a repository it is the path's own folder, where git then says what is wrong.
pub(super) fn nearest_root(path: &Path) -> &Path {
    let root = path.ancestors().find(|above| above.join(".git").exists());
    root.or(path.parent().filter(|_| !path.is_dir())).unwrap_or(path)
}

/// The lines `MODE TYPE ID\tPATH` of a whole tree, each ended by a zero.
pub(super) fn tree(root: &Path, revision: &str) -> io::Result<String> {
    let listing = run(root, &["ls-tree", "-rz", "--full-tree", "--end-of-options", revision], "");
    let listing = listing.map_err(|error| match what_to_fetch(root, revision) {
        Some(advice) => io::Error::other(format!("{error}; {advice}")),
        None => error,
    })?;
    Ok(String::from_utf8_lossy(&listing).into())
}

fn what_to_fetch(root: &Path, revision: &str) -> Option<String> {
    let is_shallow = line(root, &["rev-parse", "--is-shallow-repository"])? == "true";
    let (start, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
    let remotes = line(root, &["remote"]).unwrap_or_default();
    let branch =
        start.split_once('/').filter(|(remote, _)| remotes.lines().any(|it| it == *remote));
    let depth = if is_shallow && steps.is_empty() { " --depth=1" } else { "" };
    let is_known = || line(root, &["rev-parse", "--verify", "--end-of-options", start]).is_some();
    let command = match branch {
        Some((remote, name)) if !is_known() => {
            format!("git fetch{depth} {remote} {name}:refs/remotes/{start}")
        }
        _ if !is_shallow => return None,
        _ if steps.is_empty() => format!("git fetch{depth} origin {start}{}", local_name(start)),
        _ => "git fetch --unshallow".into(),
    };
    let why = if is_shallow { "this clone is shallow" } else { "this clone lacks that branch" };
    Some(format!("{why}, so run `{command}` first, or give actions/checkout `fetch-depth: 0`"))
}

/// A commit is fetched by its id alone. A branch or a tag also needs a name here.
fn local_name(name: &str) -> String {
    let is_id = name.len() >= 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_id { String::new() } else { format!(":{name}") }
}

/// The files of `revision` that the work tree may no longer have in that form.
pub(super) fn touched_since(root: &Path, revision: &str) -> io::Result<Vec<PathBuf>> {
    let list = ["diff-index", "-z", "--name-only", "--diff-filter=DMT", "--ignore-submodules"];
    let names = run(root, &[&list[..], &[revision, "--"]].concat(), "")?;
    Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(PathBuf::from).collect())
}

/// The contents of each, in order.
pub(super) fn blobs(root: &Path, ids: &[&str]) -> io::Result<Vec<Vec<u8>>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let contents = run(root, &["cat-file", "--batch=%(objectsize)"], &(ids.join("\n") + "\n"))?;
    let mut rest = contents.as_slice();
    let lacking = |id| io::Error::other(format!("--since: git cannot give the file {id}"));
    ids.iter().map(|id| next_blob(&mut rest).map(Vec::from).ok_or_else(|| lacking(id))).collect()
}

/// `SIZE\nCONTENTS\n`
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let header = rest.split_off(..=rest.iter().position(|&byte| byte == b'\n')?)?;
    let size: usize = str::from_utf8(header).ok()?.trim().parse().ok()?;
    rest.split_off(..=size)?.get(..size)
}

/// None if git fails, or says nothing.
pub(super) fn line(folder: &Path, arguments: &[&str]) -> Option<String> {
    let said = String::from_utf8(run(folder, arguments, "").ok()?).ok()?;
    Some(said.trim_end_matches(['\r', '\n']).to_owned()).filter(|said| !said.is_empty())
}

fn run(folder: &Path, arguments: &[&str], input: &str) -> io::Result<Vec<u8>> {
    let mut child = Command::new("git")
        .arg("-C")
        .arg(folder)
        // The store of a submodule that is gone still names its folder.
        .arg("--work-tree=.")
        .args(arguments)
        // A commit hook sets these for one repository, and git may run in another here.
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| io::Error::other(format!("--since needs git: {error}")))?;
    let pipe = child.stdin.take();
    let output = std::thread::scope(|threads| {
        threads.spawn(|| pipe.map(|mut pipe| pipe.write_all(input.as_bytes())));
        child.wait_with_output()
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(format!(
        "--since: git says: {}",
        complaint.lines().next().unwrap_or_default()
    )))
}
