//! Priority: a Pod's priority comes from its class, and only one class is the default.

use std::sync::Arc;

use api::core_v1::{Pod, PodSpec};
use api::scheduling_v1::PriorityClass;

use super::reference::Reference;
use super::{Attempt, Plugin};
use crate::diagnostic::Related;
use crate::model::wording::did_you_mean;
use crate::server::controllers::build::template_of;
use crate::server::rules::prelude::*;
use crate::server::rules::scheduling::priority_class::SYSTEM_CLASSES;
use crate::server::{Collection, OtherObject};

pub(super) const PLUGIN: Plugin =
    Plugin { mutate, validate, may_refuse_pods, ..Plugin::named("Priority") };

pub(in crate::server) const CLASSES: Collection =
    Collection::of("scheduling.k8s.io", "PriorityClass");
/// No class with this prefix can be created.
const RESERVED: &str = "system-";

struct Class {
    /// Empty for what a Pod gets where no class is the default.
    name: String,
    value: i64,
    preemption_policy: String,
    is_default: bool,
    related: Option<Related>,
}

impl Class {
    fn of(other: &OtherObject, attempt: &Attempt) -> Arc<Self> {
        other.summary(attempt.server.cluster, |object| {
            let class = At::<PriorityClass>::of(object.0.root());
            Self {
                name: other.name().into(),
                value: class.value().get(),
                preemption_policy: class.preemption_policy().get().into(),
                is_default: class.global_default().get(),
                related: Some(other.related()),
            }
        })
    }

    fn built_in(name: &str, value: i64) -> Arc<Self> {
        let (name, preemption_policy) = (name.into(), "PreemptLowerPriority".into());
        Arc::new(Self { name, value, preemption_policy, is_default: false, related: None })
    }

    /// A race can leave two. The lower one then counts.
    fn default(attempt: &Attempt) -> Option<Arc<Self>> {
        let all = attempt.objects.list(CLASSES).into_iter().map(|it| Self::of(&it, attempt));
        all.filter(|class| class.is_default).min_by_key(|class| class.value)
    }

    /// None if it is unknown or missing.
    fn named(name: At<Str>, attempt: &Attempt, check: &mut Check) -> Option<Arc<Self>> {
        if name.get().is_empty() {
            let none = || attempt.objects.is_complete(CLASSES).then(|| Self::built_in("", 0));
            return Self::default(attempt).or_else(none);
        }
        if !name.get().starts_with(RESERVED) {
            return reference(name).follow(attempt, check).map(|it| Self::of(&it, attempt));
        }
        let class = SYSTEM_CLASSES.into_iter().find(|(known, _)| name == *known);
        if class.is_none() {
            let known = SYSTEM_CLASSES.map(|(known, _)| known);
            let way_out = match did_you_mean(name.get(), known) {
                hint if hint.is_empty() => format!("; only {} start so", listed(known, "and")),
                hint => hint,
            };
            let message = format_args!("there is no PriorityClass {}{way_out}", quoted(name.get()));
            check.forbidden(Code::PRIORITY_CLASS_MISSING, name, message);
        }
        class.map(|(name, value)| Self::built_in(name, value))
    }

    fn contradicted(&self, at: Cursor, value: &dyn std::fmt::Display, check: &mut Check) {
        let source = match self.name.as_str() {
            "" => "a Pod without a PriorityClass has".into(),
            name => format!("the PriorityClass {} gives", quoted(name)),
        };
        let message =
            format_args!("{source} {value}; remove this, and choose with priorityClassName");
        let found = check.forbidden(Code::PRIORITY_CONTRADICTED, at, message);
        self.related.clone().map(|class| found.related(class));
    }
}

fn reference(name: At<'_, Str>) -> Reference<'_> {
    Reference { of: CLASSES, name: name.get(), at: *name, missing: Code::PRIORITY_CLASS_MISSING }
}

fn mutate(attempt: &Attempt, check: &mut Check) {
    let (is_pod, spec) = (attempt.is("", "Pod"), || attempt.object::<Pod>().spec());
    let is_group =
        attempt.is("scheduling.k8s.io", "PodGroup") && check.enabled(Gate::WorkloadAwarePreemption);
    match attempt.old::<Pod>() {
        None if is_pod || is_group => resolve(spec(), is_pod, attempt, check),
        Some(old) if is_pod && attempt.write.subresource.is_empty() => keep(spec(), old.spec()),
        _ => {}
    }
}

/// A PodGroup has the same fields, but for the policy.
fn resolve(spec: At<PodSpec>, has_policy: bool, attempt: &Attempt, check: &mut Check) {
    let Some(class) = Class::named(spec.priority_class_name(), attempt, check) else { return };
    let (priority, policy) = (spec.priority(), spec.preemption_policy());
    if !class.name.is_empty() {
        spec.priority_class_name().default_to(&class.name);
    }
    if attempt.is_as_written() && priority.opt().is_some_and(|own| own != class.value) {
        return class.contradicted(*priority, &format_args!("the priority {}", class.value), check);
    }
    priority.set(class.value);
    if has_policy && check.enabled(Gate::NonPreemptingPriority) {
        let wanted = class.preemption_policy.as_str();
        if attempt.is_as_written() && policy.opt().is_some_and(|own| own != wanted) {
            return class.contradicted(
                *policy,
                &format_args!("the policy {}", quoted(wanted)),
                check,
            );
        }
        policy.set(wanted);
    }
}

/// An update may leave out what this plugin filled in.
fn keep(spec: At<PodSpec>, old: At<PodSpec>) {
    old.priority().opt().inspect(|&stored| spec.priority().default_to(stored));
    old.preemption_policy().opt().inspect(|stored| spec.preemption_policy().default_to(stored));
}

fn validate(attempt: &Attempt, check: &mut Check) {
    let class = attempt.object::<PriorityClass>();
    if attempt.is(CLASSES.group, CLASSES.kind)
        && class.global_default().get()
        && let Some(other) = Class::default(attempt)
        && (attempt.write.old.is_none() || class.metadata().name() != other.name.as_str())
    {
        let message = format_args!(
            "the PriorityClass {} is the default too, and only one can be",
            quoted(&other.name)
        );
        let found = check.forbidden(Code::PRIORITY_SECOND_DEFAULT, class.global_default(), message);
        other.related.clone().map(|other| found.related(other));
    }
}

fn may_refuse_pods(attempt: &Attempt) -> bool {
    let spec = template_of(attempt.write.object).spec();
    let name = spec.priority_class_name();
    spec.priority().is_set()
        || spec.preemption_policy().is_set()
        || name.get().starts_with(RESERVED)
        || name.is_set() && reference(name).needs_a_look(attempt, |_| false)
}
