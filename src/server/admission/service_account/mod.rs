//! ServiceAccount: a Pod needs an account that exists, and gets its token and its pull secrets.

mod mirror;
mod secrets;
mod token;

use std::collections::BTreeSet;
use std::sync::Arc;

use api::core_v1::{Pod, PodSpec, ServiceAccount};

use super::reference::Reference;
use super::{Attempt, Plugin};
use crate::server::controllers::build::template_of;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, OtherObject};

pub(super) const PLUGIN: Plugin =
    Plugin { mutate, validate, may_refuse_pods, ..Plugin::named("ServiceAccount") };

const DEFAULT: &str = "default";
const LIMITS_SECRETS: &str = "kubernetes.io/enforce-mountable-secrets";

struct Account {
    mounts_token: bool,
    pull_secrets: Vec<String>,
    /// None unless its Pods may use only these.
    limits: Option<secrets::Limits>,
}

impl Account {
    fn of(other: &OtherObject, attempt: &Attempt) -> Arc<Self> {
        other.summary(attempt.server.cluster, |object| {
            let account = At::<ServiceAccount>::of(object.0.root());
            let pulls = account.image_pull_secrets().iter().map(|it| it.name().get().to_owned());
            let mountable = account.secrets().iter().map(|it| it.name().get().to_owned());
            let mark = account.metadata().annotations().entry(LIMITS_SECRETS).get();
            let is_limited = matches!(mark, "true" | "True" | "TRUE" | "t" | "T" | "1");
            Self {
                mounts_token: account.automount_service_account_token().opt() != Some(false),
                pull_secrets: pulls.clone().collect(),
                limits: is_limited.then(|| secrets::Limits {
                    mountable: BTreeSet::from_iter(mountable),
                    pullable: BTreeSet::from_iter(pulls),
                    account: other.related(),
                }),
            }
        })
    }
}

fn reference<'a>(attempt: &Attempt<'a>, spec: At<'a, PodSpec>) -> Reference<'a> {
    let name = spec.service_account_name();
    Reference {
        of: Collection::of("", "ServiceAccount").within(attempt.namespace),
        name: name.opt().unwrap_or(DEFAULT),
        at: *name,
        missing: Code::ACCOUNT_MISSING,
    }
}

fn mutate(attempt: &Attempt, check: &mut Check) {
    let Some(pod) = attempt.creates::<Pod>("", "Pod") else { return };
    if parts::is_mirror(pod.metadata()) {
        return mirror::validate(pod.spec(), check);
    }
    let spec = pod.spec();
    spec.service_account_name().default_to(DEFAULT);
    spec.service_account().default_to(DEFAULT);
    let account = reference(attempt, spec).follow(attempt, check);
    let account = account.map(|other| Account::of(&other, attempt));
    // An unknown account may turn the token off.
    let by_account = account.as_ref().is_some_and(|account| account.mounts_token);
    if spec.automount_service_account_token().opt().unwrap_or(by_account) {
        token::mount(spec, check);
    }
    let Some(account) = account else { return };
    if spec.image_pull_secrets().is_empty() {
        for name in &account.pull_secrets {
            spec.image_pull_secrets().push().name().set(name);
        }
    }
    account.limits.iter().for_each(|limits| limits.hold_for_pod(spec, check));
}

/// A later plugin may have changed the Pod.
fn validate(attempt: &Attempt, check: &mut Check) {
    let (pod, is_new) = (attempt.object::<Pod>(), attempt.write.old.is_none());
    if !attempt.is("", "Pod") || !is_new && attempt.write.subresource != "ephemeralcontainers" {
        return;
    }
    if parts::is_mirror(pod.metadata()) {
        if !is_new {
            let message = "a mirror Pod has no ServiceAccount, which ephemeral containers need";
            check.forbidden(Code::ACCOUNT_MIRROR_POD, pod.spec().ephemeral_containers(), message);
        }
        return mirror::validate(pod.spec(), check);
    }
    let reference = reference(attempt, pod.spec());
    match attempt.objects.get(reference.of, reference.name) {
        Lookup::Found(other) => match &Account::of(&other, attempt).limits {
            Some(limits) if is_new => limits.hold_for_pod(pod.spec(), check),
            Some(limits) => {
                for container in pod.spec().ephemeral_containers() {
                    limits.hold_for_container(container.cast(), check);
                }
            }
            None => {}
        },
        Lookup::Absent => _ = reference.follow(attempt, check),
        Lookup::Unknown => {}
    }
}

fn may_refuse_pods(attempt: &Attempt) -> bool {
    let template = template_of(attempt.write.object);
    parts::is_mirror(template.metadata())
        || reference(attempt, template.spec())
            .needs_a_look(attempt, |other| Account::of(&other, attempt).limits.is_some())
}
