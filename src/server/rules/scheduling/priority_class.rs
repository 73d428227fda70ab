//! PriorityClass.

use api::scheduling_v1::PriorityClass;

use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

/// Higher priorities are the system's.
pub(super) const HIGHEST_PRIORITY: i64 = 1_000_000_000;
pub(crate) const SYSTEM_CLASSES: [(&str, i64); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

impl Kind for PriorityClass {
    const GATED: &'static [&'static [Gated]] =
        &[&[Gated::field(Gate::NonPreemptingPriority, Self::PREEMPTION_POLICY)]];

    fn defaults(class: At<Self>, check: &mut Check) {
        if check.enabled(Gate::NonPreemptingPriority) {
            class.preemption_policy().default_to("PreemptLowerPriority");
        }
    }

    fn validate(class: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let policy = class.preemption_policy();
        meta::named_once(class.metadata(), old.is_none(), check);
        if let Some(old) = old {
            check.immutable(class.value(), old.value()).with_reason(Reason::Forbidden);
            check.immutable(policy, old.preemption_policy());
            return;
        }
        reserved(class, check);
        if policy.is_set() {
            pod::preemption_policy(policy, check);
        }
    }
}

fn reserved(class: At<PriorityClass>, check: &mut Check) {
    let (name, value) = (class.metadata().name(), class.value().get());
    match SYSTEM_CLASSES.into_iter().find(|(known, _)| name == *known) {
        Some((known, fixed)) if value != fixed || class.global_default().get() => {
            let message = format_args!("{known} must have the value {fixed} and no globalDefault");
            check.forbidden(Code::NAME_RESERVED, name, message);
        }
        None if name.get().starts_with("system-") => {
            check.forbidden(
                Code::NAME_RESERVED,
                name,
                "names that start with \"system-\" are reserved; choose another",
            );
        }
        None if value > HIGHEST_PRIORITY => {
            let message = format_args!("must be {HIGHEST_PRIORITY} or less, not {value}");
            check.forbidden(Code::FIELD_OUT_OF_RANGE, class.value(), message);
        }
        _ => {}
    }
}
