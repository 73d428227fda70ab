//! ResourceQuota.

use std::collections::BTreeSet;

use api::core_v1::{ResourceQuota, ResourceQuotaSpec, ScopedResourceSelectorRequirement};

use crate::diagnostic::Found;
use crate::server::rules::core::pod::{resource_names, resources};
use crate::server::rules::prelude::*;

/// A scope, and the standard resources that a quota with it can limit.
struct Scope {
    name: &'static str,
    limits: &'static [&'static str],
    opposite: Option<&'static str>,
    takes_values: bool,
    releases: Releases,
}

const OF_PODS: &[&str] =
    &["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];

const fn of_pods(name: &'static str) -> Scope {
    Scope {
        name,
        limits: OF_PODS,
        opposite: None,
        takes_values: false,
        releases: Releases::since(18),
    }
}

const SCOPES: &[Scope] = &[
    Scope { opposite: Some("NotTerminating"), ..of_pods("Terminating") },
    of_pods("NotTerminating"),
    Scope { opposite: Some("NotBestEffort"), limits: &["pods"], ..of_pods("BestEffort") },
    of_pods("NotBestEffort"),
    Scope { takes_values: true, ..of_pods("PriorityClass") },
    Scope { releases: Releases::since(21), ..of_pods("CrossNamespacePodAffinity") },
    Scope {
        name: "VolumeAttributesClass",
        limits: &["persistentvolumeclaims", "requests.storage"],
        opposite: None,
        takes_values: true,
        releases: Releases::since(33),
    },
];

impl Kind for ResourceQuota {
    fn defaults(quota: At<Self>, _: &mut Check) {
        resources::round_up(quota.spec().hard());
    }

    fn validate(quota: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = quota.spec();
        meta::named_once(quota.metadata(), old.is_none(), check);
        if let Some(old) = old {
            same_scopes(spec.scopes(), old.spec().scopes(), check);
        }
        for entry in spec.hard() {
            check.key_format(entry, resource_names::for_quota).coded(Code::RESOURCES_INVALID);
            resources::amount(entry, check);
        }
        for name in spec.scopes() {
            known_scope(name, check).reported_at(spec.scopes());
        }
        scopes_fit(&spec.scopes().iter().collect::<Vec<_>>(), spec, check)
            .reported_at(spec.scopes());
        let terms = spec.scope_selector().match_expressions();
        for term in terms {
            check.group(|check| selector_term(term, check)).moved(term, terms.location());
        }
        let selected: Vec<_> = terms.iter().map(|term| term.scope_name()).collect();
        scopes_fit(&selected, spec, check).reported_at(terms);
    }

    fn warn(quota: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const COMPARES_REQUESTS_TO_LIMITS: Releases = Releases::since(35);
        if old.is_some() || !check.release_in(COMPARES_REQUESTS_TO_LIMITS) {
            return;
        }
        let hard = quota.spec().hard();
        for name in ["cpu", "memory", "ephemeral-storage"] {
            let short = hard.find(name).filter(|_| name != "ephemeral-storage");
            if let Some(request) = hard.find(&format!("requests.{name}")).or(short)
                && let Some(limit) = hard.find(&format!("limits.{name}"))
                && request.get() > limit.get()
            {
                let (value, limit) = (quoted(request.text()), quoted(limit.text()));
                check.warn(
                    Code::RESOURCES_ABOVE_LIMIT,
                    request,
                    format_args!(
                        "{value} is above limits.{name}, {limit}, so it cannot all be used"
                    ),
                );
            }
        }
    }
}

fn scope_named(name: &str, check: &Check) -> Option<&'static Scope> {
    SCOPES.iter().find(|scope| scope.name == name && check.release_in(scope.releases))
}

fn known_scope<'c>(name: At<Str>, check: &'c mut Check) -> Found<'c> {
    let known = SCOPES.iter().filter(|scope| check.release_in(scope.releases));
    let known: Vec<&str> = known.map(|scope| scope.name).collect();
    check.one_of(name, &known).with_reason(Reason::Invalid)
}

/// The scopes agree with each other, and with the resources that the quota limits.
fn scopes_fit<'c>(
    names: &[At<Str>],
    spec: At<ResourceQuotaSpec>,
    check: &'c mut Check,
) -> Found<'c> {
    check.group(|check| {
        for scope in SCOPES {
            let named = names.iter().find(|name| **name == scope.name);
            let Some(&name) = named.filter(|_| check.release_in(scope.releases)) else { continue };
            let limited = spec.hard().iter().map(|entry| entry.entry_key());
            if let Some(stray) = limited
                .filter(|key| resource_names::is_standard_for_quota(key))
                .find(|key| !scope.limits.contains(key))
            {
                let (stray, choices) = (quoted(stray), listed(scope.limits, "and"));
                check.invalid(
                    Code::FIELD_CONFLICT,
                    name,
                    format_args!("{} cannot limit {stray}; it applies to {choices}", scope.name),
                );
            }
            if let Some(other) = names.iter().find(|other| Some(other.get()) == scope.opposite) {
                check.invalid(
                    Code::FIELD_CONFLICT,
                    name,
                    format_args!("{} contradicts {}; keep one", scope.name, other.get()),
                );
            }
        }
    })
}

fn selector_term(term: At<ScopedResourceSelectorRequirement>, check: &mut Check) {
    let (name, operator, values) = (term.scope_name(), term.operator(), term.values());
    known_scope(name, check);
    let operators: &[&str] = match scope_named(name.get(), check) {
        Some(scope) if !scope.takes_values => &["Exists"],
        _ => &["In", "NotIn", "Exists", "DoesNotExist"],
    };
    check.one_of(operator, operators).with_reason(Reason::Invalid);
    match operator.get() {
        "In" | "NotIn" => {
            check.required_because(values, "In and NotIn need at least one value");
        }
        "Exists" | "DoesNotExist" if values.is_set() => {
            check.invalid(Code::SELECTOR_INVALID, values, "Exists and DoesNotExist take no values");
        }
        _ => {}
    }
}

fn same_scopes(scopes: At<List<Str>>, old: At<List<Str>>, check: &mut Check) {
    if scopes.values().collect::<BTreeSet<_>>() != old.values().collect() {
        check.immutable(scopes, old);
    }
}
