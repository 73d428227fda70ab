//! A write of the Namespace itself: its labels, and the Pods that a stricter level would refuse.

use std::collections::BTreeMap;

use api::core_v1::{Namespace, PodTemplateSpec};

use super::controls;
use super::labels::{self, KEYS, Labels};
use crate::model::cluster::pod_security::{Level, Modes, Standard, Version};
use crate::model::wording::did_you_mean;
use crate::server::admission::Attempt;
use crate::server::rules::prelude::*;
use crate::server::{Collection, OtherObject};

pub(super) fn validate(attempt: &Attempt, check: &mut Check) {
    let (namespace, old) = (attempt.object::<Namespace>(), attempt.old::<Namespace>());
    if old.is_none_or(|old| faults(old) != faults(namespace)) {
        refuse_unreadable(namespace, check);
    }
    let modes = Labels::of(namespace).modes(check.cluster);
    let before = old.map(|old| Labels::of(old).modes(check.cluster).enforce);
    if check.has_errors() || before.is_some_and(|before| !may_be_stricter(modes.enforce, before)) {
        return;
    }
    if check.cluster.pod_security.exempt_namespaces.contains(namespace.metadata().name().get()) {
        warn_of_exemption(namespace, modes, check);
    } else if old.is_some() {
        warn_of_pods(namespace, modes.enforce, attempt, check);
    }
}

/// An update may keep them, but only all as they are.
fn faults(namespace: At<'_, Namespace>) -> Vec<(&str, &str)> {
    let unreadable = labels::unreadable(namespace).into_iter();
    unreadable.map(|(label, _)| (label.entry_key(), label.get())).collect()
}

fn refuse_unreadable(namespace: At<Namespace>, check: &mut Check) {
    let levels = Level::ALL.map(Level::name);
    for (label, is_level) in labels::unreadable(namespace) {
        let (given, hint) = (quoted(label.get()), did_you_mean(label.get(), levels));
        let message = match is_level {
            true => format!("must be {}, not {given}{hint}", listed(levels, "or")),
            false => format!("{}, not {given}", Version::FORM),
        };
        check.invalid(Code::POD_SECURITY_LABEL, label, message);
    }
}

fn may_be_stricter(now: Standard, before: Standard) -> bool {
    !now.allows_all() && (now.version != before.version || now.level > before.level)
}

fn warn_of_exemption(namespace: At<Namespace>, modes: Modes<Standard>, check: &mut Check) {
    let meaning = |modes: Modes<Standard>| modes.each().map(|it| (!it.allows_all()).then_some(it));
    let own = meaning(modes);
    if own != [None; 3] && own != meaning(check.cluster.pod_security.defaults) {
        let message =
            "Pod Security's labels do nothing here, since the cluster exempts this namespace";
        check.warn(Code::POD_SECURITY_EXEMPT, namespace.metadata().labels(), message);
    }
}

/// One warning for all, and one for each group of Pods that break the same controls.
fn warn_of_pods(namespace: At<Namespace>, level: Standard, attempt: &Attempt, check: &mut Check) {
    let (cluster, metadata) = (check.cluster, namespace.metadata());
    let mut groups: BTreeMap<Vec<Code>, Vec<OtherObject>> = BTreeMap::new();
    for other in attempt.objects.list(Collection::of("", "Pod").within(metadata.name().get())) {
        let object = other.open(cluster);
        let pod = At::<PodTemplateSpec>::of(object.0.root());
        let mut codes =
            Vec::from_iter(controls::inspect(pod, level, cluster).iter().map(|it| it.code));
        codes.dedup();
        let class = pod.spec().runtime_class_name().get();
        if !codes.is_empty() && !cluster.pod_security.exempt_runtime_classes.contains(class) {
            groups.entry(codes).or_default().push(other);
        }
    }
    let label = KEYS.enforce.into_iter().find_map(|key| metadata.labels().find(key));
    let at = label.map_or(*metadata.labels(), Cursor::from);
    if !groups.is_empty() {
        let message = format_args!(
            "some Pods here break {level}; they keep running, but could not be replaced"
        );
        check.warn(Code::POD_SECURITY_EXISTING_PODS, at, message);
    }
    for (codes, pods) in groups {
        let Some(first) = pods.iter().min_by_key(|pod| pod.name()).map(OtherObject::related) else {
            continue;
        };
        let who = match pods.len() - 1 {
            0 => format!("the Pod {}", quoted(&first.name)),
            others => format!("the Pod {} and {others} more", quoted(&first.name)),
        };
        let message = format_args!("{who} would be refused for {}", listed(codes, "and"));
        check.warn(Code::POD_SECURITY_EXISTING_PODS, at, message).related(first.clone());
    }
}
