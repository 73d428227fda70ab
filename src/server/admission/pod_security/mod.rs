//! PodSecurity: a Namespace's labels say which of the Pod Security Standards its Pods must meet.

mod controls;
mod labels;
mod namespace;

use std::collections::BTreeSet;

use api::core_v1::{Container, Pod, PodTemplate, PodTemplateSpec};
use controls::Violation;
use labels::Labels;

use super::{Attempt, Plugin};
use crate::model::cluster::pod_security::{Modes, Standard};
use crate::server::controllers::build::template_of;
use crate::server::from_cluster::is_control_plane;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, OtherObject};

pub(super) const PLUGIN: Plugin = Plugin {
    on_by_default: Releases::since(22),
    validate,
    may_refuse_pods,
    ..Plugin::named("PodSecurity")
};

/// The same without the rules for Namespaces and templates.
pub(super) const FOR_PODS: Plugin = Plugin {
    validate: |attempt, check| {
        if attempt.is("", "Pod") {
            judge_pod(attempt, check);
        }
    },
    ..PLUGIN
};

/// The server sums all violations up in one warning. Ours spells out this many.
const MOST_LISTED: usize = 10;

/// What holds for a Pod or template.
struct Policy {
    modes: Modes<Standard>,
    namespace: OtherObject,
}

impl Policy {
    /// None if the Pod is exempt, or the labels are unknown.
    fn of(pod: At<PodTemplateSpec>, attempt: &Attempt) -> Option<Self> {
        let cluster = attempt.server.cluster;
        let configured = &cluster.pod_security;
        let is_exempt = !cluster.enabled(Gate::PodSecurity)
            || configured.exempt_namespaces.contains(attempt.namespace)
            || configured.exempt_runtime_classes.contains(pod.spec().runtime_class_name().get());
        let found = attempt.objects.get(Collection::NAMESPACES, attempt.namespace);
        let (Lookup::Found(namespace), false) = (found, is_exempt) else { return None };
        let labels = namespace.summary(cluster, |it| Labels::in_force(At::of(it.0.root())));
        Some(Self { modes: labels.as_ref().as_ref()?.modes(cluster), namespace })
    }
}

fn validate(attempt: &Attempt, check: &mut Check) {
    let subresource = attempt.write.subresource;
    let is_workload = || match attempt.kind {
        "DaemonSet" | "Deployment" | "ReplicaSet" | "StatefulSet" => {
            attempt.is("apps", attempt.kind)
        }
        "CronJob" | "Job" => attempt.is("batch", attempt.kind),
        _ => attempt.is("", "ReplicationController"),
    };
    if attempt.is("", "Namespace") && subresource.is_empty() && check.enabled(Gate::PodSecurity) {
        return namespace::validate(attempt, check);
    }
    if check.cluster.pod_security.exempt_users.contains(attempt.write.user) {
        return;
    }
    match subresource {
        "status" => {}
        _ if attempt.is("", "Pod") => judge_pod(attempt, check),
        "" if is_workload() => {
            judge_template(template_of(attempt.write.object), true, attempt, check)
        }
        "" if attempt.is("", "PodTemplate") => {
            judge_template(attempt.object::<PodTemplate>().template(), false, attempt, check);
        }
        _ => {}
    }
}

fn judge_pod(attempt: &Attempt, check: &mut Check) {
    let pod = attempt.object::<PodTemplateSpec>();
    let is_judged = attempt.old().is_none_or(|old| runs_something_new(pod.cast(), old, check));
    let Some(policy) = Policy::of(pod, attempt).filter(|_| is_judged) else { return };
    let enforced = policy.modes.enforce;
    let violations = controls::inspect(pod, enforced, check.cluster);
    match violations.first() {
        None => {
            let violations = controls::inspect(pod, policy.modes.warn, check.cluster);
            warn(&violations, &policy, check);
        }
        Some(first) if may_be_exempt(attempt) => {
            let all = summed_up(&violations);
            let why = format_args!("unless an exempt user sends the Pod, {enforced} {all}");
            check.leave_unchecked(first.at, why);
        }
        Some(_) => {
            let found = check.group(|check| {
                for violation in &violations {
                    let Violation { code, at, .. } = *violation;
                    check.forbidden(code, at, format_args!("{enforced} {violation}"));
                }
            });
            found.related(policy.namespace.related());
        }
    }
}

/// Whether the sender is unknown, and could be one of the exempt users.
fn may_be_exempt(attempt: &Attempt) -> bool {
    let mut exempt = attempt.server.cluster.pod_security.exempt_users.iter();
    attempt.write.user.is_empty()
        && exempt.any(|user| !attempt.is_foreseen() || is_control_plane(user))
}

/// Any other update passes, so that a Pod which predates the level can still be managed.
fn runs_something_new(pod: At<Pod>, old: At<Pod>, check: &Check) -> bool {
    const SECCOMP_ANNOTATIONS_COUNT: Releases = Releases::before(27);
    fn identity(container: At<'_, Container>) -> (&str, &str) {
        (container.name().get(), container.image().get())
    }
    fn profiles(pod: At<'_, Pod>) -> BTreeSet<(&str, &str)> {
        let annotated = parts::annotated_containers(pod.cast(), controls::SECCOMP_OF_A_CONTAINER);
        annotated.into_iter().map(|(note, _)| (note.entry_key(), note.get())).collect()
    }
    let stored = BTreeSet::from_iter(parts::containers(old.spec()).map(identity));
    parts::containers(pod.spec()).any(|container| !stored.contains(&identity(container)))
        || check.release_in(SECCOMP_ANNOTATIONS_COUNT) && profiles(pod) != profiles(old)
}

/// A template is never refused. What its Pods will be refused for is said of them, and not here too.
fn judge_template(
    template: At<PodTemplateSpec>,
    makes_pods: bool,
    attempt: &Attempt,
    check: &mut Check,
) {
    let Some(policy) = Policy::of(template, attempt) else { return };
    let Modes { enforce, warn: warned, .. } = policy.modes;
    let mut violations = controls::inspect(template, warned, check.cluster);
    let count = violations.len();
    if makes_pods && count > 0 {
        let identity = |violation: &Violation| (violation.code, violation.at.number());
        let enforced = controls::inspect(template, enforce, check.cluster);
        let enforced = BTreeSet::from_iter(enforced.iter().map(identity));
        violations.retain(|violation| !enforced.contains(&identity(violation)));
    }
    if violations.is_empty() && count > 0 {
        let places = if count == 1 { "place" } else { "places" };
        let message = format_args!("breaks {warned} in {count} {places}");
        check
            .warn(Code::POD_SECURITY_WARNED, template, message)
            .related(policy.namespace.related());
    }
    warn(&violations, &policy, check);
}

fn warn(violations: &[Violation], policy: &Policy, check: &mut Check) {
    if let Some(first) = violations.first() {
        let (standard, all) = (policy.modes.warn, summed_up(violations));
        let message = format_args!("{standard}, of which the server only warns, {all}");
        check
            .warn(Code::POD_SECURITY_WARNED, first.at, message)
            .related(policy.namespace.related());
    }
}

/// For a finding that stands at the first violation.
fn summed_up(violations: &[Violation]) -> String {
    let listed = violations.iter().take(MOST_LISTED).enumerate().map(|(index, it)| match index {
        0 => it.to_string(),
        _ => format!("at {}, it {it}", it.at.location()),
    });
    let more = violations.len().saturating_sub(MOST_LISTED);
    Vec::from_iter(listed.chain((more > 0).then(|| format!("and {more} more")))).join("; ")
}

fn may_refuse_pods(attempt: &Attempt) -> bool {
    let template = template_of(attempt.write.object);
    Policy::of(template, attempt).is_some_and(|policy| {
        !controls::inspect(template, policy.modes.enforce, attempt.server.cluster).is_empty()
    })
}
