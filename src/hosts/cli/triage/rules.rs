//! `--ignore` and `--deny`, and the rules of a file.

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobMatcher;

use super::TriageFlags;
use crate::diagnostic::Code;
use crate::hosts::cli::configuration::{Extent, Patterns};
use crate::hosts::cli::input::Input;
use crate::hosts::cli::output::Denied;
use crate::project::ignoring::Codes;
use crate::project::{Identity, Verdict};

#[derive(Clone)]
pub(in crate::hosts::cli) struct Rule {
    pub codes: Codes,
    /// In words. Empty for a rule that holds everywhere.
    pub scope: String,
    pub paths: Option<Patterns>,
    /// The kinds, namespaces and names.
    pub object: [Option<Vec<GlobMatcher>>; 3],
}

impl Rule {
    pub fn of(codes: Codes) -> Self {
        Self { codes, scope: String::new(), paths: None, object: Default::default() }
    }

    fn holds(&self, input: &Input, object: Option<&Identity>) -> bool {
        let parts = object.map(|it| [&it.kind, &it.namespace, &it.name]);
        let fits = |(index, globs): (usize, &Option<Vec<GlobMatcher>>)| {
            let part = parts.and_then(|parts| parts.get(index).copied());
            globs
                .iter()
                .all(|globs| part.is_some_and(|part| globs.iter().any(|it| it.is_match(part))))
        };
        self.object.iter().enumerate().all(fits)
            && self.paths.iter().all(|paths| !input.is_stdin() && paths.matches(&input.path))
    }
}

/// Those of the current pass.
#[derive(Default)]
pub(super) struct Rules {
    ignored: BTreeMap<Codes, Vec<Rule>>,
    denied_codes: BTreeSet<Codes>,
    denied: Denied,
    /// Whether each has matched, in any pass.
    uses: BTreeMap<(Codes, String), bool>,
}

impl Rules {
    pub fn enter(&mut self, flags: &TriageFlags, denied: Denied) {
        self.ignored.clear();
        for rule in flags.ignore.iter().copied().map(Rule::of).chain(flags.rules.iter().cloned()) {
            self.uses.entry((rule.codes, rule.scope.clone())).or_default();
            self.ignored.entry(rule.codes).or_default().push(rule);
        }
        (self.denied_codes, self.denied) = (flags.deny.iter().copied().collect(), denied);
    }

    pub fn may_ignore(&self) -> bool {
        !self.ignored.is_empty()
    }

    pub fn apply(&mut self, input: &Input, verdict: &mut Verdict) {
        let object = verdict.identity.take();
        verdict.ignore(&mut |it| self.ignores(it.finding.code, input, object.as_ref()));
        verdict.identity = object;
        let fails =
            Vec::from_iter(verdict.diagnostics.iter().map(|it| self.denied.fails(it, verdict)));
        for (finding, fails) in verdict.diagnostics.iter_mut().map(|it| &mut it.finding).zip(fails)
        {
            let names = Codes::covering(finding.code);
            finding.standing.is_denied =
                fails || names.iter().any(|it| self.denied_codes.contains(it));
        }
    }

    /// The narrowest counts: a rule by path or object, then a code, then a family. Of equals, the denial.
    fn ignores(&mut self, code: Code, input: &Input, object: Option<&Identity>) -> bool {
        let mut is_ignored = false;
        for codes in Codes::covering(code).into_iter().rev() {
            is_ignored |=
                self.ignored.get(&codes).into_iter().flatten().any(|it| it.scope.is_empty());
            is_ignored &= !self.denied_codes.contains(&codes);
        }
        let rules = Codes::covering(code).into_iter().filter_map(|codes| self.ignored.get(&codes));
        for rule in rules.flatten().filter(|rule| rule.holds(input, object)) {
            self.uses.insert((rule.codes, rule.scope.clone()), true);
            is_ignored |= !rule.scope.is_empty();
        }
        is_ignored
    }

    /// A rule may be about files that this run has not seen.
    pub fn unused(&self, extent: Extent) -> impl Iterator<Item = String> {
        let unused = self.uses.iter().filter(|(_, is_used)| !**is_used).map(|(rule, _)| rule);
        let is_judged = move |(_, scope): &&(Codes, String)| {
            extent == Extent::Whole || extent == Extent::Named && scope.is_empty()
        };
        unused.filter(is_judged).map(|(codes, scope)| {
            let space = if scope.is_empty() { "" } else { " " };
            format!("the ignore of {codes}{space}{scope} is unused: it matches nothing")
        })
    }
}
