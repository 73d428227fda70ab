//! `--ignore` and `--deny`.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Code;
use crate::project::Verdict;
use crate::project::ignoring::Codes;

pub(super) struct Rules {
    /// With whether it has matched.
    ignored: BTreeMap<Codes, bool>,
    denied: BTreeSet<Codes>,
}

impl Rules {
    pub fn new(ignored: &[Codes], denied: &[Codes]) -> Self {
        let ignored = ignored.iter().map(|&codes| (codes, false)).collect();
        Self { ignored, denied: denied.iter().copied().collect() }
    }

    pub fn may_ignore(&self) -> bool {
        !self.ignored.is_empty()
    }

    pub fn apply(&mut self, verdict: &mut Verdict) {
        verdict.ignore(&mut |it| self.ignores(it.finding.code));
        for finding in verdict.diagnostics.iter_mut().map(|it| &mut it.finding) {
            let names = Codes::covering(finding.code);
            finding.standing.is_denied |= names.iter().any(|codes| self.denied.contains(codes));
        }
    }

    /// A code stands above its family, and a denial above an ignore of the same.
    fn ignores(&mut self, code: Code) -> bool {
        let mut answer = None;
        for codes in Codes::covering(code) {
            let is_named = self.ignored.get_mut(&codes).map(|is_used| *is_used = true).is_some();
            answer = answer.or(self.denied.contains(&codes).then_some(false));
            answer = answer.or(is_named.then_some(true));
        }
        answer == Some(true)
    }

    pub fn unused(&self) -> impl Iterator<Item = String> {
        let unused = self.ignored.iter().filter(|(_, is_used)| !**is_used);
        unused.map(|(codes, _)| format!("the ignore of {codes} is unused: it matches nothing"))
    }
}
