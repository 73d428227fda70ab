//! PodDisruptionBudget.

use api::meta_v1::LabelSelectorRequirement;
use api::policy_v1::{PodDisruptionBudget, PodDisruptionBudgetSpec};

use crate::server::rules::apps::{pod_count, selector};
use crate::server::rules::prelude::*;

/// An empty selector means no Pod in `v1beta1` and every Pod in `v1`. A lone expression with this
/// key says what the other version means.
const EMPTY_SELECTOR_KEY: &str = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match";

impl Kind for PodDisruptionBudget {
    const GATED: &'static [&'static [Gated]] = &[&[Gated::field(
        Gate::PDBUnhealthyPodEvictionPolicy,
        PodDisruptionBudgetSpec::UNHEALTHY_POD_EVICTION_POLICY,
    )]];

    fn defaults(budget: At<Self>, check: &mut Check) {
        remove_reserved_key(budget, check);
    }

    fn validate(budget: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = budget.spec();
        let (least, most) = (spec.min_available(), spec.max_unavailable());
        if least.is_set() && most.is_set() {
            check
                .invalid(
                    Code::FIELD_CONFLICT,
                    most,
                    "has both minAvailable and maxUnavailable; keep one",
                )
                .reported_at(spec);
        }
        pod_count::up_to_all(least, check);
        pod_count::up_to_all(most, check);
        let any_value = old.is_some_and(|old| selector::has_invalid_value(old.spec().selector()));
        meta::selector(spec.selector(), any_value, check);
        check.optional_one_of(
            spec.unhealthy_pod_eviction_policy(),
            &["IfHealthyBudget", "AlwaysAllow"],
        );
    }
}

fn remove_reserved_key(budget: At<PodDisruptionBudget>, check: &mut Check) {
    const WHY: &str = "is dropped, because the server reserves its key";
    let selector = budget.spec().selector();
    let (terms, count) = (selector.match_expressions(), selector.match_expressions().len());
    let meaningful = if budget.api_version() == "policy/v1" { "Exists" } else { "DoesNotExist" };
    let is_alone = count == 1 && !selector.match_labels().is_set();
    let is_removed = |term: &At<LabelSelectorRequirement>| {
        term.key() == EMPTY_SELECTOR_KEY
            && !(is_alone && term.operator() == meaningful && !term.values().is_set())
    };
    match terms.iter().filter(is_removed).count() {
        0 => {}
        removed if removed == count => check.discard(Code::FIELD_IGNORED, terms, WHY),
        _ => {
            terms
                .iter()
                .filter(is_removed)
                .for_each(|term| check.discard(Code::FIELD_IGNORED, term, WHY));
            terms.retain(|term| term.is_present());
        }
    }
}
