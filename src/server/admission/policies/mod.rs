//! ValidatingAdmissionPolicy and MutatingAdmissionPolicy, which share all but their last step, and
//! the webhooks that would match a request.

mod bindings;
#[cfg(feature = "crds")]
mod findings;
#[cfg(feature = "crds")]
mod forms;
#[cfg(feature = "crds")]
mod invocations;
mod matching;
#[cfg(feature = "crds")]
mod mutating;
#[cfg(feature = "crds")]
mod params;
#[cfg(feature = "crds")]
mod passes;
#[cfg(feature = "crds")]
mod programs;
#[cfg(feature = "crds")]
mod reads;
#[cfg(feature = "crds")]
mod scene;
mod served;
mod subject;
#[cfg(feature = "crds")]
mod validating;
#[cfg(feature = "yaml")]
pub(crate) mod webhooks;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use bindings::{Bound, Family};
use subject::Subject;

use super::{Attempt, Plugin};
use crate::server::rules::prelude::*;

pub(super) const MUTATING: Plugin = Plugin {
    on_by_default: Releases::since(32),
    mutate: |attempt, check| dispatch(&Family::MUTATING, attempt, check),
    may_refuse_pods: |attempt| Family::MUTATING.may_match_pods(attempt),
    ..Plugin::named(Family::MUTATING.policies.kind)
};

pub(super) const VALIDATING: Plugin = Plugin {
    on_by_default: Releases::since(26),
    validate: |attempt, check| dispatch(&Family::VALIDATING, attempt, check),
    may_refuse_pods: |attempt| Family::VALIDATING.may_match_pods(attempt),
    ..Plugin::named(Family::VALIDATING.policies.kind)
};

/// What the mutating policies have done to a request so far.
#[derive(Default)]
pub(super) struct Mutations {
    /// One has run, so all mutating plugins get a second round.
    pub has_run: Cell<bool>,
    pub is_second_round: Cell<bool>,
    /// One may have changed the object in a way that is unknown.
    pub is_doubtful: Cell<bool>,
    /// The names of the binding and the param, for each that runs in the second round too.
    #[cfg_attr(not(feature = "crds"), expect(dead_code))]
    repeated: RefCell<BTreeSet<(String, String)>>,
}

fn dispatch(family: &Family, attempt: &Attempt, check: &mut Check) {
    let subject = || Subject::new(attempt.server, attempt.write, family.mutates);
    let Some(subject) = family.is_in_use(attempt).then(subject).flatten() else { return };
    let bound = family.bound(&subject);
    if !bound.is_empty() {
        run(attempt, &subject, &bound, check);
    }
}

#[cfg(feature = "crds")]
fn run(attempt: &Attempt, subject: &Subject, bound: &[Bound], check: &mut Check) {
    match subject.is_mutable {
        true => mutating::run(attempt, subject, bound, check),
        false => validating::run(subject, bound, check),
    }
}

#[cfg(not(feature = "crds"))]
fn run(attempt: &Attempt, subject: &Subject, bound: &[Bound], check: &mut Check) {
    for own in bound.iter().filter(|own| !own.bindings.is_empty()) {
        let policy = quoted(own.source.name());
        let message = format_args!(
            "the policy {policy} was left unchecked: only kubeverdict-crds.wasm reads CEL"
        );
        check.complete = false;
        check
            .advise(Code::UNCHECKED_RULE, subject.place(&[]), message)
            .related(own.source.related());
        attempt.mutations.is_doubtful.update(|doubt| doubt || subject.is_mutable);
    }
}
