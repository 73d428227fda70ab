//! Reads one release's upstream documents into the catalog.

mod discovery;
mod gates;
mod go_types;
mod merges;
mod openapi;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::catalog;

#[derive(clap::Args)]
pub struct Sources {
    /// The release, such as 1.38
    release: String,
    /// Its OpenAPI v2 document, with alpha and beta versions
    #[arg(long)]
    openapi: Option<PathBuf>,
    /// What its server serves by default and with everything on
    #[arg(long)]
    discovery: Option<PathBuf>,
    /// Its versioned_feature_list.yaml
    #[arg(long)]
    gates: Option<PathBuf>,
    /// The folder that holds its Go modules api, apimachinery and so on (staging/src/k8s.io)
    #[arg(long)]
    go_modules: Option<PathBuf>,
}

pub fn run(sources: &Sources) -> Result<()> {
    let minor = sources.release.strip_prefix("1.").context("write the release as 1.N")?.parse()?;
    let release = catalog::release(minor)?;
    if let Some(path) = &sources.openapi {
        let schema = openapi::read(&text(path)?)?;
        catalog::fields()?.replace(release, schema.fields)?;
        catalog::kinds()?.replace(release, schema.kinds)?;
        catalog::merges()?.replace(release, schema.merges)?;
    }
    if let Some(path) = &sources.discovery {
        catalog::served()?.replace(release, discovery::read(&text(path)?)?)?;
    }
    if let Some(path) = &sources.gates {
        catalog::gates()?.replace(release, gates::read(&text(path)?, minor)?)?;
    }
    if let Some(modules) = &sources.go_modules {
        let facts = go_types::read(modules, release)?;
        catalog::pointers()?.replace(release, facts.pointers)?;
        catalog::zeros()?.replace(release, facts.zeros)?;
        catalog::deprecations()?.replace(release, facts.deprecations)?;
    }
    Ok(())
}

fn text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
