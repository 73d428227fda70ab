//! The schemas and levels named `exempt` and `catch-all`, whose specs the server fixes.

use api::flowcontrol_v1::{
    FlowSchema, FlowSchemaSpec, PolicyRulesWithSubjects, PriorityLevelConfiguration,
};

use super::priority_level::shares;
use crate::server::rules::prelude::*;

pub(super) const EXEMPT: &str = "exempt";
const CATCH_ALL: &str = "catch-all";
const HAS_THESE_SPECS: Releases = Releases::since(20);

pub(super) fn flow_schema(schema: At<FlowSchema>, check: &mut Check) {
    let (name, spec) = (schema.metadata().name().get(), schema.spec());
    let (precedence, method, groups): (_, _, &[&str]) = match name {
        EXEMPT => (1, None, &["system:masters"]),
        CATCH_ALL => (10_000, Some("ByUser"), &["system:unauthenticated", "system:authenticated"]),
        _ => return,
    };
    let own_method = spec.distinguisher_method().if_set().map(|method| method.type_().get());
    let parts = [
        (*spec.matching_precedence(), spec.matching_precedence() == precedence),
        (*spec.distinguisher_method(), own_method == method),
        (*spec.priority_level_configuration(), spec.priority_level_configuration().name() == name),
        (*spec.rules(), has_one_rule_for(spec, groups)),
    ];
    fixed(name, *spec, &parts, check);
}

fn has_one_rule_for(spec: At<FlowSchemaSpec>, groups: &[&str]) -> bool {
    only_item(spec.rules()).is_some_and(|rule| {
        let subjects = rule.subjects().iter().map(|subject| {
            let is_group = subject.kind() == "Group"
                && !subject.user().is_set()
                && !subject.service_account().is_set();
            if is_group { subject.group().name().get() } else { "" }
        });
        subjects.eq(groups.iter().copied()) && matches_every_request(rule)
    })
}

fn matches_every_request(rule: At<PolicyRulesWithSubjects>) -> bool {
    let only_rules = only_item(rule.resource_rules()).zip(only_item(rule.non_resource_rules()));
    only_rules.is_some_and(|(resources, urls)| {
        let lists = [
            resources.verbs(),
            resources.api_groups(),
            resources.resources(),
            resources.namespaces(),
            urls.verbs(),
            urls.non_resource_urls(),
        ];
        resources.cluster_scope().get() && lists.iter().all(|list| list.values().eq(["*"]))
    })
}

fn only_item<T>(list: At<List<T>>) -> Option<At<T>> {
    list.first().filter(|_| list.len() == 1)
}

pub(super) fn priority_level(level: At<PriorityLevelConfiguration>, check: &mut Check) {
    let (name, spec) = (level.metadata().name().get(), level.spec());
    let (limited, shares) = (spec.limited(), shares(level));
    let response = limited.limit_response();
    let parts: &[_] = match name {
        EXEMPT => &[(*spec.type_(), spec.type_() == "Exempt"), (*limited, !limited.is_set())],
        CATCH_ALL => &[
            (*spec.type_(), spec.type_() == "Limited"),
            (*spec.exempt(), !spec.exempt().is_set()),
            (*shares, shares == 5),
            (*limited.lendable_percent(), limited.lendable_percent() == 0),
            (*limited.borrowing_limit_percent(), !limited.borrowing_limit_percent().is_set()),
            (*response, response.type_() == "Reject" && !response.queuing().is_set()),
        ],
        _ => return,
    };
    fixed(name, *spec, parts, check);
}

/// Each part comes with whether it is as the server wants it.
fn fixed(name: &str, spec: Cursor, parts: &[(Cursor, bool)], check: &mut Check) {
    if let Some(&(part, _)) = parts.iter().find(|(_, is_as_fixed)| !is_as_fixed)
        && check.release_in(HAS_THESE_SPECS)
    {
        let message = format_args!(
            "the server fixes the spec of \"{name}\", and {} differs; restore it, or use another name",
            part.location()
        );
        check.invalid(Code::NAME_RESERVED, part, message).reported_at(spec);
    }
}
