//! The reports of several targets as one, which gives each finding once and says where it holds.

use std::collections::BTreeMap;
use std::mem::take;

use crate::diagnostic::{Finding, Report};
use crate::model::cluster::{RELEASES_SLOT, Release};
use crate::model::wording::listed;

pub(super) struct Answer<'a> {
    pub target: &'a str,
    pub release: Release,
    pub report: Report,
}

pub(super) fn combine(mut answers: Vec<Answer>) -> Report {
    let errors = merge(&mut answers, |report| &mut report.errors);
    let mut warnings = merge(&mut answers, |report| &mut report.warnings);
    // Only the first are shown.
    let others: Vec<_> = warnings.extract_if(.., |warning| !warning.code.is_unchecked()).collect();
    warnings.extend(others);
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

/// A finding, and the releases of the targets that share it.
struct Shared {
    finding: Finding,
    releases: Vec<Release>,
}

fn merge(answers: &mut [Answer], list: fn(&mut Report) -> &mut Vec<Finding>) -> Vec<Finding> {
    let mut merged: Vec<Shared> = Vec::new();
    let mut positions = BTreeMap::new();
    for Answer { target, release, report } in answers {
        for finding in take(list(report)) {
            let at = *positions.entry(finding.statement()).or_insert_with(|| {
                merged.push(Shared { finding, releases: Vec::new() });
                merged.len() - 1
            });
            if let Some(shared) = merged.get_mut(at) {
                shared.releases.push(*release);
                shared.finding.targets.push((*target).into());
            }
        }
    }
    merged.into_iter().map(Shared::worded).collect()
}

impl Shared {
    fn worded(self) -> Finding {
        let Self { mut finding, releases } = self;
        let in_order = Release::all().filter(|release| releases.contains(release));
        finding.message = finding.message.replace(RELEASES_SLOT, &listed(in_order, "and"));
        finding.targets.dedup();
        let noun = if finding.targets.len() == 1 { "target" } else { "targets" };
        finding.message += &format!(" ({noun} {})", listed(&finding.targets, "and"));
        finding
    }
}
