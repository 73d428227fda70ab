//! Which files one pass over the input reports on. It reads the others as their surroundings.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::folder::Patterns;
use crate::hosts::cli::input::{Input, InputFlags};
use crate::hosts::cli::repository::Paths;

#[derive(Clone, Default)]
pub(in crate::hosts::cli) struct Share {
    pub(super) excluded: Option<Patterns>,
    /// The paths of its environment.
    pub(super) own: Option<Patterns>,
    /// Those of all environments, for the pass that takes what is left.
    pub(super) others: Vec<Patterns>,
    /// Under `--with-repository`.
    pub(super) surroundings: Vec<PathBuf>,
}

impl Share {
    /// Whether the file says that it is not to be read at all.
    pub fn excludes(&self, path: &Path) -> bool {
        self.excluded.as_ref().is_some_and(|patterns| patterns.matches(path))
    }

    /// A rendered unit has several `paths`: its cluster's folder, and its own.
    pub fn has(&self, paths: &[&Path]) -> bool {
        let matches = |patterns: &Patterns| paths.iter().any(|path| patterns.matches(path));
        self.own.as_ref().is_none_or(matches) && !self.others.iter().any(matches)
    }

    /// All that the pass reads, of which those that it does not report on are marked.
    pub fn gather(&self, flags: &InputFlags) -> io::Result<Vec<Input>> {
        let mut inputs = flags.gather()?;
        if !self.surroundings.is_empty() {
            let mut wide = flags.clone();
            wide.paths.clone_from(&self.surroundings);
            inputs = among(inputs, wide.gather()?);
        }
        inputs.retain(|input| input.is_stdin() || !self.excludes(&input.path));
        for input in inputs.iter_mut().filter(|input| !input.is_stdin()) {
            input.is_context = input.is_context || !self.has(&[&input.path]);
        }
        Ok(inputs)
    }
}

/// In the order, and under the paths, of a run over `all`, so that objects meet as they do there.
fn among(named: Vec<Input>, mut all: Vec<Input>) -> Vec<Input> {
    let mut paths = Paths::from(PathBuf::new());
    all.iter_mut().for_each(|input| input.is_context = true);
    let places: HashMap<String, usize> = all.iter().map(|it| paths.of(&it.path)).zip(0..).collect();
    for mut input in named {
        match places.get(&paths.of(&input.path)).and_then(|&place| all.get_mut(place)) {
            Some(same) => {
                input.path = std::mem::take(&mut same.path);
                *same = input;
            }
            None => all.push(input),
        }
    }
    all
}
