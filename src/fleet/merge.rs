//! The reports of several targets as one, which gives each finding once and says where it holds.

use std::collections::BTreeMap;
use std::mem::take;

use crate::cluster::Release;
use crate::wording::listed;
use crate::{Finding, Report};

pub(super) struct Answer<'a> {
    pub target: &'a str,
    pub release: Release,
    pub report: Report,
}

pub(super) fn combine(mut answers: Vec<Answer>) -> Report {
    let errors = merge(&mut answers, |report| &mut report.errors);
    let mut warnings = merge(&mut answers, |report| &mut report.warnings);
    // Only the first are shown.
    warnings.sort_by_key(|warning| !warning.leaves_unchecked);
    let dropped = merge(&mut answers, |report| &mut report.dropped);
    let advice = merge(&mut answers, |report| &mut report.advice);
    // One refusal is a verdict, whatever the other targets could check.
    let allowed = errors.is_empty();
    let checked = !allowed || answers.iter().all(|answer| answer.report.checked);
    let approximate = answers.iter().any(|answer| answer.report.approximate);
    let is_unknown_kind = answers.iter().any(|answer| answer.report.is_unknown_kind);
    let omitted = answers.iter().map(|answer| answer.report.omitted).max().unwrap_or(0);
    Report {
        allowed,
        checked,
        errors,
        warnings,
        dropped,
        advice,
        omitted,
        approximate,
        is_unknown_kind,
    }
}

/// A finding, and the releases that its message names in turn.
struct Shared {
    finding: Finding,
    releases: Vec<Release>,
}

/// Two messages are about one fault if they differ only in the name of the target's release.
fn merge(answers: &mut [Answer], list: fn(&mut Report) -> &mut Vec<Finding>) -> Vec<Finding> {
    let mut merged: Vec<Shared> = Vec::new();
    let mut positions = BTreeMap::new();
    for Answer { target, release, report } in answers {
        for finding in take(list(report)) {
            let key = |message| (finding.field.clone(), finding.reason, message);
            let exact = key(finding.message.clone());
            let general = key(with_release(&finding.message, *release, "\0"));
            let known = positions.get(&exact).map(|&at| (at, false));
            let (at, names_release) =
                known.or(positions.get(&general).map(|&at| (at, true))).unwrap_or_else(|| {
                    merged.push(Shared { finding, releases: Vec::new() });
                    (merged.len() - 1, true)
                });
            positions.extend([(exact, at), (general, at)]);
            if let Some(shared) = merged.get_mut(at) {
                shared.releases.extend(names_release.then_some(*release));
                shared.finding.targets.push((*target).into());
            }
        }
    }
    merged.into_iter().map(Shared::worded).collect()
}

impl Shared {
    fn worded(self) -> Finding {
        let Self { mut finding, mut releases } = self;
        if let Some(&first) = releases.first() {
            releases.sort_unstable();
            finding.message = with_release(&finding.message, first, &listed(releases, "and"));
        }
        finding.targets.dedup();
        let noun = if finding.targets.len() == 1 { "target" } else { "targets" };
        finding.message += &format!(" ({noun} {})", listed(&finding.targets, "and"));
        finding
    }
}

/// Replaces the release where it stands as a word, and not in a value such as `nginx:1.29`.
fn with_release(message: &str, release: Release, replacement: &str) -> String {
    let name = release.to_string();
    let words = message.split(' ').map(|word| match word.strip_prefix(&name) {
        Some(rest @ ("" | "," | ";" | ":" | ")")) => [replacement, rest].concat(),
        _ => word.into(),
    });
    words.collect::<Vec<_>>().join(" ")
}
