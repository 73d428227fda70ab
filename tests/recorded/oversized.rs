//! Inputs around the limits.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// A folder with what `conformance/oversized.py` writes. `root` is the top of the repository.
pub fn oversized(root: impl AsRef<Path>) -> TempDir {
    let (folder, script) =
        (TempDir::new().unwrap(), root.as_ref().join("conformance/oversized.py"));
    assert!(Command::new("python3").arg(script).arg(folder.path()).status().unwrap().success());
    folder
}
