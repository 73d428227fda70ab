//! The recorded cases, for the tests that go through all of them.

#![allow(dead_code, reason = "each test crate uses a part")]

pub mod mutants;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The top of the repository, from whichever package is under test.
pub fn root() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("conformance").is_dir()).unwrap()
}

/// Every file of cases. Other projects' manifests are not in the repository, and count if present.
pub fn sets() -> Vec<PathBuf> {
    let folders = ["cases", "found"].map(|name| root().join("conformance").join(name));
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut sets: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    sets.sort();
    sets.extend(Some(root().join("../shared/cases/public.jsonl.gz")).filter(|set| set.exists()));
    sets
}

pub fn lines(set: &Path) -> impl Iterator<Item = String> + Send + use<> {
    let file = File::open(set).unwrap();
    let text: Box<dyn Read + Send> = match set.extension() {
        Some(extension) if extension == "gz" => Box::new(GzDecoder::new(file)),
        _ => Box::new(file),
    };
    BufReader::new(text).lines().map(Result::unwrap).filter(|line| !line.trim().is_empty())
}

/// A folder with what `conformance/oversized.py` writes.
pub fn oversized() -> TempDir {
    let (folder, script) = (TempDir::new().unwrap(), root().join("conformance/oversized.py"));
    assert!(Command::new("python3").arg(script).arg(folder.path()).status().unwrap().success());
    folder
}

/// A case as Kubewarden would send it. Its object is a manifest, unless the case says otherwise.
pub fn payload(case: &Value) -> Value {
    let mut payload = json!({"settings": case["settings"], "request": case["request"]});
    if payload["settings"]["objectSource"].is_null() {
        payload["settings"]["objectSource"] = "Manifest".into();
    }
    payload
}
