//! Kubewarden reads a module's metadata as JSON from a custom section.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use kubeverdict_runner::Policy;
use wasm_encoder::{CustomSection, Section};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    metadata: PathBuf,
    #[arg(long)]
    output: PathBuf,
    module: PathBuf,
}

pub fn annotate(arguments: &Arguments) -> Result<()> {
    let protocol = Policy::load(&arguments.module)?.call("protocol_version", b"")?;
    let mut metadata = crate::read_yaml(&arguments.metadata)?;
    let entries = metadata.as_object_mut().context("the metadata must be a map")?;
    entries.insert("protocolVersion".into(), serde_json::from_slice(&protocol)?);

    let mut module = fs::read(&arguments.module)?;
    let data = serde_json::to_vec(&metadata)?.into();
    CustomSection { name: "io.kubewarden.metadata".into(), data }.append_to(&mut module);
    fs::write(&arguments.output, &module)?;
    println!("{}: {} bytes", arguments.output.display(), module.len());
    Ok(())
}
