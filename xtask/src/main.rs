//! Maintainers' tasks. `docs/releases.md` shows them in use.

mod catalog;
mod generate;
mod import;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Records the facts of one release in xtask/catalog, then generates
    Import(import::Sources),
    /// Writes src/model/generated from xtask/catalog
    Generate,
}

fn project_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Import(sources) => import::run(&sources).and_then(|()| generate::run()),
        Task::Generate => generate::run(),
    }
}
