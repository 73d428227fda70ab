//! An update of an object in a running cluster: only the faults that it brings are refused.

use std::collections::BTreeMap;
use std::mem::take;

use super::{as_created, filled_in, newer_fields, tolerate};
use crate::diagnostic::{Code, Finding, Reason, Report};
use crate::model::Object;
use crate::server::{Request, Review, Server, stages};

pub(super) fn judge(server: Server<'_>, object: Object, old: Object) -> Review<'_> {
    // The target's own update rules forgive what is stored, so they alone would report too little.
    let mut review = as_created(server, object.clone());
    let report = &mut review.report;
    let faults = take(&mut report.errors);
    let earlier = if faults.is_empty() { Vec::new() } else { all_faults(server, &old) };
    if earlier.is_empty() && !faults.is_empty() {
        // The target could hold the old object, so its answer to the update is the verdict.
        report.errors = change_faults(server, &object, &old, &mut report.advice);
        let (_, on_create_only) = split(faults, &report.errors);
        tolerate(report, on_create_only, "only a create is refused for this");
        return review;
    }
    let (kept, brought) = split(faults, &earlier);
    report.errors = if brought.is_empty() {
        let cluster = &server.cluster.lenient();
        split(change_faults(Server { cluster, ..server }, &object, &old, &mut report.advice), &kept)
            .1
    } else {
        brought
    };
    tolerate(report, kept, "the stored object has this fault too");
    review
}

/// Includes those that a field which the target lacks would hide.
fn all_faults(server: Server, object: &Object) -> Vec<Finding> {
    let mut faults = as_created(server, object.clone()).report.errors;
    if faults.iter().any(|fault| fault.reason == Some(Reason::BadRequest)) {
        let cluster = &server.cluster.lenient();
        faults.extend(as_created(Server { cluster, ..server }, object.clone()).report.errors);
    }
    faults
}

/// What the target refuses in this update, and would not refuse in one that changes nothing.
/// `advice` learns of what only the update leaves unchecked, such as a transition rule.
fn change_faults(
    server: Server,
    object: &Object,
    old: &Object,
    advice: &mut Vec<Finding>,
) -> Vec<Finding> {
    let answer = |object: &Object| {
        let (object, old) = (object.clone(), old.clone());
        for side in [&object, &old] {
            newer_fields::remove_unwritten(side, server.cluster.release);
        }
        filled_in::remove_for_update(&object, &old);
        stages::judge(server, Request::update(object, old)).report
    };
    let Report { errors: faults, advice: notes, .. } = answer(object);
    let gaps = notes.into_iter().filter(|note| note.code == Code::UNCHECKED_RULE).collect();
    advice.extend(split(gaps, advice).1);
    if faults.is_empty() { faults } else { split(faults, &answer(old).errors).1 }
}

/// The faults that each have a counterpart of their own in `known`, and the others.
fn split(faults: Vec<Finding>, known: &[Finding]) -> (Vec<Finding>, Vec<Finding>) {
    let mut unmatched: BTreeMap<_, usize> = BTreeMap::new();
    for fault in known {
        *unmatched.entry(fault.fault()).or_default() += 1;
    }
    faults.into_iter().partition(|fault| {
        let count = unmatched.get_mut(&fault.fault()).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_some()
    })
}
