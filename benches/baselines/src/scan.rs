//! Runs kubeverdict's YAML parser over the files of a folder, on every core, and counts its events.

use std::path::Path;
use std::{env, fs, io};

use granit_parser::Parser;
use rayon::prelude::*;

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: scan FOLDER"))?;
    let files = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    let events = files.par_iter().map(|file| events(&file.path())).sum::<io::Result<usize>>()?;
    println!("{events} events");
    Ok(())
}

fn events(file: &Path) -> io::Result<usize> {
    let text = fs::read_to_string(file)?;
    let counted = Parser::new_from_str(&text).map(|event| event.map(|_| 1));
    counted.sum::<Result<usize, _>>().map_err(io::Error::other)
}
