//! What the stages have found, as a report.

use std::collections::{BTreeMap, BTreeSet};

use super::rules;
use crate::diagnostic::{Check, Finding, Reason, Report};
use crate::model::collect::set_of;

/// `has_rules` is false for a kind or subresource of which nothing is known.
pub(super) fn conclude(check: Check, has_rules: bool, kind: &str) -> Report {
    let Check { cluster, mut errors, mut warnings, mut dropped, mut advice, complete, .. } = check;
    // A refusal is certain, whatever else went unchecked.
    let checked = has_rules && complete || !errors.is_empty();
    let lists = [&mut errors, &mut warnings, &mut dropped, &mut advice];
    let omitted = lists.map(remove_unworded).iter().sum();
    remove_repeats(&mut errors);
    remove_repeats(&mut warnings);
    keep_outermost(&mut dropped);
    blame_gates(&mut errors, &dropped);
    if cluster.reject_dropped {
        errors.extend(
            dropped
                .iter()
                .map(|field| Finding { reason: Some(Reason::Forbidden), ..field.clone() }),
        );
    }
    Report {
        allowed: errors.is_empty(),
        checked,
        errors,
        warnings,
        dropped,
        advice,
        omitted,
        is_unknown_kind: !has_rules && !checked,
        approximate: checked && !rules::is_verified(kind, cluster.release),
    }
}

/// Returns their count. They would take much memory, once for each target.
fn remove_unworded(findings: &mut Vec<Finding>) -> usize {
    let count = findings.len();
    findings.retain(Finding::is_worded);
    findings.shrink_to(2 * findings.len() + 4);
    count - findings.len()
}

/// The server runs some rules twice, and says each thing once.
fn remove_repeats(findings: &mut Vec<Finding>) {
    if findings.len() > 1 {
        let mut seen = BTreeSet::new();
        findings.retain(|finding| seen.insert(finding.statement()));
    }
}

/// A field that is dropped takes with it whatever was lost inside it.
fn keep_outermost(dropped: &mut Vec<Finding>) {
    /// Deeper than any gated field. A key with many dots must not cost a look-up for each.
    const MOST_STEPS: usize = 32;
    if dropped.len() > 1 {
        let paths = set_of(dropped.iter().map(|lost| lost.field.clone()));
        dropped.retain(|lost| {
            let mut ends = lost.field.match_indices(['.', '[']).take(MOST_STEPS);
            !ends.any(|(end, _)| paths.contains(lost.field.split_at(end).0))
        });
    }
}

/// An error at a dropped field, or at the struct that it left, makes sense only with the gate.
fn blame_gates(errors: &mut [Finding], dropped: &[Finding]) {
    if errors.is_empty() {
        return;
    }
    let mut causes = BTreeMap::new();
    for lost in dropped.iter().filter(|lost| lost.gate.is_some()) {
        causes.insert(lost.field.as_str(), lost);
        causes.extend(lost.field.rsplit_once('.').map(|(holder, _)| (holder, lost)));
    }
    for error in errors {
        if let Some(lost) = causes.get(error.field.as_str()) {
            error.message = format!("{} ({} {})", error.message, lost.field, lost.message);
        }
    }
}
