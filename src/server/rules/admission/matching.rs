//! Which requests a webhook, policy or binding applies to.

use std::collections::BTreeSet;

use api::admissionregistration_v1::{MatchResources, NamedRuleWithOperations, RuleWithOperations};

use crate::server::rules::prelude::*;

pub(super) const MATCH_POLICIES: &[&str] = &["Equivalent", "Exact"];

pub(super) fn default_resources(resources: At<MatchResources>) {
    if !resources.is_set() {
        return;
    }
    resources.match_policy().default_to("Equivalent");
    resources.namespace_selector().ensure_present();
    resources.object_selector().ensure_present();
    for rule in named_rules(resources) {
        rule.scope().default_to("*");
    }
}

fn named_rules(resources: At<MatchResources>) -> impl Iterator<Item = At<NamedRuleWithOperations>> {
    resources.resource_rules().iter().chain(resources.exclude_resource_rules())
}

pub(super) fn match_resources(resources: At<MatchResources>, check: &mut Check) {
    const MISNAMES_THE_SELECTOR: Releases = Releases::before(29);
    check.optional_one_of(resources.match_policy(), MATCH_POLICIES);
    meta::selector(resources.namespace_selector(), false, check);
    let (objects, misnames) =
        (resources.object_selector(), check.release_in(MISNAMES_THE_SELECTOR));
    let found = meta::selector(objects, false, check);
    if misnames {
        found.moved(objects, format_args!("{}.labelSelector", resources.location()));
    }
    for named in named_rules(resources) {
        let mut seen = Seen::default();
        for name in named.resource_names() {
            check.name(name, names::path_segment);
            check.unique(name, &mut seen);
        }
        rule(named.cast(), check);
    }
}

/// A request to delete has no object to mutate.
pub(super) fn only_mutable_operations(resources: At<MatchResources>, check: &mut Check) {
    let rules = resources.resource_rules();
    for operation in rules.iter().flat_map(|rule| rule.operations()) {
        check
            .one_of(operation, &["CREATE", "UPDATE", "CONNECT", "*"])
            .reported_under(rules, "operations");
    }
}

pub(super) fn rule(rule: At<RuleWithOperations>, check: &mut Check) {
    check.some_or_wildcard(rule.operations());
    for operation in rule.operations() {
        check.one_of(operation, &["CREATE", "UPDATE", "DELETE", "CONNECT", "*"]);
    }
    check.some_or_wildcard(rule.api_groups());
    check.some_or_wildcard(rule.api_versions());
    for version in rule.api_versions() {
        check.required_because(version, "is empty; name a version, such as \"v1\"");
    }
    resources(rule.resources(), check);
    check.optional_one_of(rule.scope(), &["Cluster", "Namespaced", "*"]);
}

fn resources(resources: At<List<Str>>, check: &mut Check) {
    check.required_because(resources, "needs at least one resource, such as \"pods\" or \"*\"");
    let mut earlier = BTreeSet::new();
    for entry in resources {
        check.required_because(entry, "is empty; name a resource, such as \"pods\"");
        let Some((resource, subresource)) = entry.get().split_once('/') else { continue };
        for (one, other) in [(resource, "*"), ("*", subresource)] {
            if earlier.contains(&(one, other)) {
                let wider = format!("{one}/{other}");
                check.invalid(
                    Code::FIELD_CONFLICT,
                    entry,
                    format_args!("is covered by {}; remove it", quoted(&wider)),
                );
            }
        }
        earlier.insert((resource, subresource));
    }
    if resources.len() > 1 && resources.contains("*/*") {
        check.invalid(
            Code::FIELD_CONFLICT,
            resources,
            "has \"*/*\", which stands for all; remove it or the other values",
        );
    }
    // The server looks only at the last entry without a subresource.
    let last = resources.values().filter(|name| !name.is_empty() && !name.contains('/')).last();
    if let Some(covered) = last.filter(|&name| name != "*" && resources.contains("*")) {
        check.invalid(
            Code::FIELD_CONFLICT,
            resources,
            format_args!("{} is covered by \"*\"; remove one", quoted(covered)),
        );
    }
}
