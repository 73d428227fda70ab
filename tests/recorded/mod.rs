//! The recorded cases, for the tests that go through all of them.
//! Only some need `mutants.rs` and `oversized.rs`, so each test declares those for itself.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

/// The top of the repository, from whichever package is under test.
pub fn root() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("conformance").is_dir()).unwrap()
}

/// Every file of cases in the repository.
pub fn sets() -> Vec<PathBuf> {
    let folders = ["cases", "found"].map(|name| root().join("conformance").join(name));
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut sets: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    sets.sort();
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

/// A case as Kubewarden would send it. Its object is a manifest, unless the case says otherwise.
pub fn payload(case: &Value) -> Value {
    let mut payload = json!({"settings": case["settings"], "request": case["request"]});
    if payload["settings"]["objectSource"].is_null() {
        payload["settings"]["objectSource"] = "Manifest".into();
    }
    payload
}
