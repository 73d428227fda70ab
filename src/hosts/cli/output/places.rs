//! Findings as a repository's host wants them: placed from its root, and known again after an edit.

use std::collections::HashMap;
use std::path::Path;

use super::{Input, in_words, subject};
use crate::diagnostic::Related;
use crate::hosts::cli::repository::Paths;
use crate::project::ignoring::digest::{digest, without_positions};
use crate::project::{Diagnostic, Verdict};

pub(super) struct Places {
    paths: Paths,
    /// How often each fault has come.
    repeats: HashMap<u64, usize>,
}

impl Places {
    pub fn new() -> Self {
        Self { paths: Paths::from_the_root(), repeats: HashMap::new() }
    }

    pub fn file(&mut self, input: &Input) -> String {
        if input.is_stdin() { input.name().into() } else { self.paths.of(&input.path) }
    }

    pub fn related(&mut self, diagnostic: &Diagnostic) -> Option<Related> {
        let mut other = Related::clone(diagnostic.finding.related.as_deref()?);
        for file in other.file.iter_mut().filter(|file| Path::new(file).is_file()) {
            *file = self.paths.of(file.as_ref());
        }
        Some(other)
    }

    pub fn in_words(&mut self, diagnostic: &Diagnostic, verdict: &Verdict) -> String {
        let words = in_words(diagnostic, verdict);
        match diagnostic.finding.related.as_ref().zip(self.related(diagnostic)) {
            Some((own, rooted)) => words.replace(&format!("see {own}"), &format!("see {rooted}")),
            None => words,
        }
    }

    /// Unique in a run. It outlasts moved lines and reworded messages.
    pub fn fingerprint(&mut self, file: &str, diagnostic: &Diagnostic, of: &Verdict) -> String {
        let Diagnostic { finding, .. } = diagnostic;
        let field = without_positions(&finding.field);
        let fault = digest([file, &subject(of), finding.code.as_str(), &field]);
        let repeat = self.repeats.entry(fault).and_modify(|count| *count += 1).or_insert(1);
        format!("{fault:016x}:{repeat}")
    }
}
