//! RuntimeClass.

use api::core_v1::Toleration;
use api::node_v1::RuntimeClass;

use crate::server::rules::core::pod::{node_selector, resources, tolerations};
use crate::server::rules::prelude::*;

impl Kind for RuntimeClass {
    const GATED: &'static [&'static [Gated]] =
        &[&[Gated::field(Gate::PodOverhead, Self::OVERHEAD)]];

    fn defaults(class: At<Self>, _check: &mut Check) {
        if let Some(spec) = class.cast::<api::node_v1alpha1::RuntimeClass>().spec().if_set() {
            class.handler().assign(spec.runtime_handler());
            class.overhead().assign(spec.overhead().cast());
            class.scheduling().assign(spec.scheduling().cast());
            spec.clear();
        }
    }

    fn validate(class: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const MISSING_HANDLER_IS_REQUIRED: Releases = Releases::since(36);
        meta::validate(class.metadata(), names::dns_subdomain, check);
        let is_missing = !class.handler().is_set() && check.release_in(MISSING_HANDLER_IS_REQUIRED);
        let reason = if is_missing { Reason::Required } else { Reason::Invalid };
        check.required_name(class.handler(), names::dns_label).with_reason(reason);
        let overhead = class.overhead();
        check
            .group(|check| resources::overhead(overhead.pod_fixed(), false, check))
            .moved(overhead.pod_fixed(), overhead.location());
        meta::labels(class.scheduling().node_selector(), check);
        tolerated(class.scheduling().tolerations(), check);
        if let Some(old) = old {
            check.immutable(class.handler(), old.handler());
        }
    }

    fn warn(class: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_LABELS: Releases = Releases::since(25);
        let selector = class.scheduling().node_selector();
        if check.release_in(WARNS_OF_LABELS) {
            for label in selector {
                node_selector::warn_of_label(*label, label.entry_key(), check)
                    .reported_at(selector);
            }
        }
    }
}

fn tolerated(list: At<List<Toleration>>, check: &mut Check) {
    const REPEATS_FIELD_NAME: Releases = Releases::before(35);
    let repeats = check.release_in(REPEATS_FIELD_NAME);
    let found = check.group(|check| tolerations::validate(list, false, check));
    if repeats {
        found.moved(list, format_args!("{}.tolerations", list.location()));
    }
    let mut seen = Seen::default();
    for item in list {
        let identity = [item.key(), item.operator(), item.value(), item.effect()];
        if let Some(first) = seen.earlier(identity.map(At::<Str>::get), item) {
            check.duplicate(item, format_args!("repeats {}", first.location()));
        }
    }
}
