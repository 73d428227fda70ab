//! Takes out of one document's verdicts what the document asks to ignore.

use std::collections::BTreeMap;
use std::ops::Range;

use super::written::Ignore;
use super::{Codes, placed};
use crate::diagnostic::{Code, Severity};
use crate::model::document::limits::MOST_FINDINGS;
use crate::project::manifest::Locator;
use crate::project::{Diagnostic, Status, Verdict};

/// The comments of a document, or the annotation of an object.
#[derive(Default)]
pub(super) struct Ignores {
    /// For each code or family, in order and without overlap.
    scopes: BTreeMap<Codes, Vec<Scope>>,
    faults: Vec<Fault>,
}

struct Scope {
    range: Range<usize>,
    place: Range<usize>,
    is_used: bool,
}

type Fault = (Code, Range<usize>, String);

impl Ignores {
    pub fn new(mut written: Vec<Ignore>) -> Self {
        let mut all = Self::default();
        written.sort_by_key(|ignore| ignore.scope.start);
        for ignore in written {
            // The document fails anyway.
            if all.faults.len() >= MOST_FINDINGS {
                break;
            }
            for codes in ignore.codes() {
                match codes {
                    Ok(codes) => all.add(codes, &ignore),
                    Err(why) => {
                        all.faults.push((Code::IGNORE_UNKNOWN_CODE, ignore.place.clone(), why));
                    }
                }
            }
        }
        all
    }

    /// One inside another of the same code adds nothing.
    fn add(&mut self, codes: Codes, Ignore { place, scope, .. }: &Ignore) {
        let scopes = self.scopes.entry(codes).or_default();
        if scopes.last().is_none_or(|outer| outer.range.end <= scope.start) {
            scopes.push(Scope { range: scope.clone(), place: place.clone(), is_used: false });
        }
    }

    pub fn covers(&mut self, Diagnostic { finding, .. }: &Diagnostic) -> bool {
        let (at, mut is_covered) = (finding.span.start as usize, false);
        for codes in Codes::covering(finding.code) {
            let Some(scopes) = self.scopes.get_mut(&codes) else { continue };
            let nearest = scopes.partition_point(|scope| scope.range.end <= at);
            if let Some(scope) = scopes.get_mut(nearest).filter(|it| it.range.contains(&at)) {
                (scope.is_used, is_covered) = (true, true);
            }
        }
        is_covered
    }

    /// Tells `verdicts`, to which all has been applied, of unknown codes and of idle ones.
    pub fn report(mut self, verdicts: &mut [Verdict], locator: &mut Locator) {
        // What was not checked might have given the finding.
        let is_judged = |it: &Verdict| !matches!(it.status, Status::Unreadable | Status::Unchecked);
        let mut faults = std::mem::take(&mut self.faults);
        if verdicts.iter().all(is_judged) {
            faults.extend(self.unused().take(MOST_FINDINGS));
        }
        faults.sort_by_key(|(_, place, _)| place.start);
        for (code, place, message) in faults {
            let is_error = code == Code::IGNORE_UNKNOWN_CODE;
            let severity = if is_error { Severity::Error } else { Severity::Advice };
            let diagnostic = placed(severity, code, message, place, locator);
            let holder = verdicts.partition_point(|verdict| verdict.line <= diagnostic.line);
            let Some(verdict) = verdicts.get_mut(holder.saturating_sub(1)) else { return };
            if self.covers(&diagnostic) || !is_error && self.allows_idleness(&diagnostic) {
                verdict.ignored += 1;
                continue;
            } else if is_error && matches!(verdict.status, Status::Accepted | Status::Unchecked) {
                verdict.status = Status::Refused;
            }
            let place = if is_error { 0 } else { verdict.diagnostics.len() };
            verdict.diagnostics.insert(place, diagnostic);
        }
    }

    /// A comment on the line above its field stands outside its own scope.
    fn allows_idleness(&self, Diagnostic { finding, .. }: &Diagnostic) -> bool {
        let own = Codes::covering(Code::IGNORE_UNUSED);
        let mut lists = own.iter().filter_map(|codes| self.scopes.get(codes));
        lists.any(|it| it.iter().any(|scope| scope.place.start == finding.span.start as usize))
    }

    fn unused(&self) -> impl Iterator<Item = Fault> {
        let own = Codes::covering(Code::IGNORE_UNUSED);
        let scopes = self.scopes.iter().filter(move |(codes, _)| !own.contains(codes));
        scopes.flat_map(|(codes, scopes)| {
            scopes.iter().filter(|scope| !scope.is_used).map(move |scope| {
                let (covered, way_out) = match scope.range.end {
                    usize::MAX => ("object", ""),
                    _ => ("field", ", or move it to the line of the finding"),
                };
                let message = format!(
                    "this ignore is unused: {codes} matches nothing in this {covered}; remove it{way_out}"
                );
                (Code::IGNORE_UNUSED, scope.place.clone(), message)
            })
        })
    }
}
