//! Reads files as they were at a commit, with the `git` program.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::hosts::cli::input::{Input, has_manifest_extension};

/// The files at or below `paths`, under the paths that a walk of today's files gives.
pub(super) fn files_at(revision: &str, paths: &[PathBuf]) -> io::Result<Vec<Input>> {
    // Each path may be in another repository, so git runs in the path's own folder.
    let mut by_folder: BTreeMap<&Path, Vec<&OsStr>> = BTreeMap::new();
    for path in paths {
        match path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) {
            Some((folder, name)) => by_folder.entry(folder).or_default().push(name),
            None => by_folder.entry(path).or_default().push(".".as_ref()),
        }
    }
    let mut inputs = Vec::new();
    for (folder, names) in by_folder {
        let list = ["ls-tree", "-r", "-z", "--end-of-options", revision].map(OsStr::new);
        let listing = git(folder, &[&list, names.as_slice()].concat(), "")?;
        let listing = String::from_utf8_lossy(&listing);
        let named: HashSet<&OsStr> = names.iter().copied().collect();
        let is_wanted =
            |name: &str| has_manifest_extension(name.as_ref()) || named.contains(OsStr::new(name));
        let files: Vec<_> =
            listing.split('\0').filter_map(regular_file).filter(|file| is_wanted(file.1)).collect();
        let ids: String = files.iter().map(|(id, _)| format!("{id}\n")).collect();
        let contents = git(folder, &["cat-file", "--batch=%(objectsize)"].map(OsStr::new), &ids)?;
        let mut rest = contents.as_slice();
        for (_, name) in files {
            let bytes = next_blob(&mut rest)
                .ok_or_else(|| io::Error::other(format!("--since: git cannot give {name}")))?;
            inputs.push(Input::in_memory(folder.join(name), bytes.into()));
        }
    }
    Ok(inputs)
}

/// The id and name in `100644 blob ID\tNAME`.
fn regular_file(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("100")?.split_once(" blob ")?.1.split_once('\t')
}

/// `SIZE\nCONTENTS\n`
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let header = rest.split_off(..=rest.iter().position(|&byte| byte == b'\n')?)?;
    let size: usize = str::from_utf8(header).ok()?.trim().parse().ok()?;
    rest.split_off(..=size)?.get(..size)
}

fn git(folder: &Path, arguments: &[&OsStr], input: &str) -> io::Result<Vec<u8>> {
    let mut child = Command::new("git")
        .args(["--literal-pathspecs", "-C"])
        .arg(folder)
        .args(arguments)
        // A commit hook sets these for the repository's root, where git may not run here.
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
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
