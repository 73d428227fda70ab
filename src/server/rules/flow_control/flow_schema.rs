//! FlowSchema.

use api::flowcontrol_v1::{
    FlowSchema, NonResourcePolicyRule, PolicyRulesWithSubjects, ResourcePolicyRule, Subject,
};

use super::mandatory;
use crate::server::rules::prelude::*;

const VERBS: &[&str] =
    &["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy"];

impl Kind for FlowSchema {
    fn defaults(schema: At<Self>, _check: &mut Check) {
        schema.spec().matching_precedence().default_to(1000);
    }

    fn validate(schema: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        let spec = schema.spec();
        meta::standard(schema.metadata(), names::dns_subdomain, check);
        precedence(schema, check);
        if let Some(method) = spec.distinguisher_method().if_set() {
            check.one_of(method.type_(), &["ByUser", "ByNamespace"]);
        }
        check.required_name(spec.priority_level_configuration().name(), names::dns_subdomain);
        for one in spec.rules() {
            rule(one, check);
        }
        mandatory::flow_schema(schema, check);
    }
}

fn precedence(schema: At<FlowSchema>, check: &mut Check) {
    let precedence = schema.spec().matching_precedence();
    check.in_range(precedence, 1..=10_000);
    if precedence == 1 && schema.metadata().name() != mandatory::EXEMPT {
        check.invalid(
            Code::FIELD_OUT_OF_RANGE,
            precedence,
            "1 is reserved for the schema named \"exempt\"; use 2 or more",
        );
    }
}

fn rule(rule: At<PolicyRulesWithSubjects>, check: &mut Check) {
    check.required_because(rule.subjects(), "a rule needs at least one subject");
    for one in rule.subjects() {
        subject(one, check);
    }
    if rule.resource_rules().is_empty() && rule.non_resource_rules().is_empty() {
        check.missing(rule, "needs resourceRules or nonResourceRules");
    }
    for one in rule.resource_rules() {
        resource_rule(one, check);
    }
    for one in rule.non_resource_rules() {
        non_resource_rule(one, check);
    }
}

fn subject(subject: At<Subject>, check: &mut Check) {
    let (kind, account) = (subject.kind(), subject.service_account());
    if check.one_of(kind, &["User", "Group", "ServiceAccount"]).failed() {
        return;
    }
    for (its_kind, details, name) in [
        ("User", *subject.user(), subject.user().name()),
        ("Group", *subject.group(), subject.group().name()),
        ("ServiceAccount", *account, account.name()),
    ] {
        if kind != its_kind {
            let message = format_args!("is for the kind {its_kind}, but kind is {}", kind.get());
            check.unset_because(details, message);
        } else if details.is_set() {
            check.required(name);
        } else {
            check.missing(details, format_args!("must be set when kind is {its_kind}"));
        }
    }
    if kind == "ServiceAccount" && account.is_set() {
        if account.name() != "*" {
            check.optional_name(account.name(), names::dns_subdomain);
        }
        check.required_name(account.namespace(), names::dns_label);
    }
}

fn resource_rule(rule: At<ResourcePolicyRule>, check: &mut Check) {
    verbs(rule.verbs(), check);
    check.some_or_wildcard(rule.api_groups());
    check.some_or_wildcard(rule.resources());
    if !rule.cluster_scope().get() {
        check.required_because(rule.namespaces(), "list namespaces or \"*\", or set clusterScope");
    }
    if check.wildcard_alone(rule.namespaces()) {
        for namespace in rule.namespaces() {
            check.name(namespace, names::dns_label);
        }
    }
}

fn non_resource_rule(rule: At<NonResourcePolicyRule>, check: &mut Check) {
    verbs(rule.verbs(), check);
    if check.some_or_wildcard(rule.non_resource_urls()) {
        for url in rule.non_resource_urls() {
            check.format(url, url_pattern);
        }
    }
}

fn verbs(verbs: At<List<Str>>, check: &mut Check) {
    if check.some_or_wildcard(verbs) {
        for verb in verbs {
            check.one_of(verb, VERBS).reported_at(verbs);
        }
    }
}

fn url_pattern(path: &str) -> Result<(), String> {
    let flaws = [
        (!path.starts_with('/'), "must start with '/'"),
        (path.contains(' '), "has a space"),
        (path.contains("//"), "has two '/' in a row"),
        (
            path.strip_suffix("/*").unwrap_or(path).contains('*'),
            "can have a '*' only as its last part, as in \"/healthz/*\"",
        ),
    ];
    flaws.into_iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, flaw)| Err(flaw.into()))
}
