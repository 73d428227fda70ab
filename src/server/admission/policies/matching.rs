//! Whether a policy, a binding or a webhook is meant for a request.

use std::collections::BTreeSet;

use api::admissionregistration_v1::{MatchResources, NamedRuleWithOperations};
use api::meta_v1::LabelSelector;

use super::subject::{Labels, Subject};
use crate::model::schema::group_of;
use crate::server::rules::prelude::*;

/// Every Namespace has its name under this label.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub(super) struct Criteria {
    /// With none, any request matches.
    rules: Vec<Rule>,
    excluded: Vec<Rule>,
    is_exact: bool,
    namespaces: Selector,
    objects: Selector,
}

pub(super) struct Match<'s> {
    /// In which the object is shown.
    #[cfg_attr(not(feature = "crds"), expect(dead_code))]
    pub api_version: &'s str,
    /// It holds only if the Namespace, which is unknown, has the right labels.
    pub is_doubtful: bool,
}

impl Criteria {
    /// A webhook has the same fields, but for the name of its `rules`.
    pub fn read(source: At<MatchResources>, rules: At<List<NamedRuleWithOperations>>) -> Self {
        Self {
            rules: rules.iter().map(Rule::read).collect(),
            excluded: source.exclude_resource_rules().iter().map(Rule::read).collect(),
            is_exact: source.match_policy() == "Exact",
            namespaces: Selector::read(source.namespace_selector()),
            objects: Selector::read(source.object_selector()),
        }
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn may_match_pods(&self) -> bool {
        self.rules.iter().any(|rule| rule.has_version("v1") && rule.has_resource("pods", ""))
    }

    pub fn matches<'s>(&self, subject: &'s Subject) -> Option<Match<'s>> {
        let api_version = match self.has_rules() {
            true => self.version_among(&self.rules, subject)?,
            false => subject.served.api_version,
        };
        let is_selected = || {
            self.objects.0.is_empty() || subject.labels().iter().any(|it| self.objects.matches(it))
        };
        if self.version_among(&self.excluded, subject).is_some() || !is_selected() {
            return None;
        }
        let is_inside = self.selects_namespace(subject);
        (is_inside != Some(false))
            .then_some(Match { api_version, is_doubtful: is_inside.is_none() })
    }

    /// The request's own version comes first.
    fn version_among<'s>(&self, rules: &[Rule], subject: &'s Subject) -> Option<&'s str> {
        let (own, mut rules) =
            (subject.served.api_version, rules.iter().filter(|it| it.takes(subject)).peekable());
        if rules.peek()?.has_version(own) || rules.clone().any(|rule| rule.has_version(own)) {
            return Some(own);
        }
        let other = |rule: &Rule| subject.versions().iter().find(|other| rule.has_version(other));
        (!self.is_exact).then(|| rules.find_map(other)).flatten().map(String::as_str)
    }

    /// None if that is unknown.
    fn selects_namespace(&self, subject: &Subject) -> Option<bool> {
        if self.namespaces.0.is_empty() {
            return Some(true);
        } else if subject.is("", "Namespace") {
            let is_whole = subject.write.subresource.is_empty();
            let labels = if is_whole { subject.labels().first() } else { subject.labels().last() };
            return labels.map(|labels| self.namespaces.matches(labels));
        } else if subject.namespace.is_empty() {
            return Some(true);
        }
        let (by_name, others): (Vec<_>, Vec<_>) =
            self.namespaces.0.iter().partition(|it| it.key == NAME_LABEL);
        let has_the_name = by_name.iter().all(|it| it.allows(Some(subject.namespace)));
        if !has_the_name || others.is_empty() {
            return Some(has_the_name);
        }
        let labels = Labels::of_other(subject.home()?, subject.server.cluster);
        Some(others.iter().all(|it| it.holds(&labels)))
    }
}

struct Rule {
    operations: Vec<String>,
    groups: Vec<String>,
    versions: Vec<String>,
    /// Each with its subresource.
    resources: Vec<(String, String)>,
    names: Vec<String>,
    scope: String,
}

fn has(allowed: &[String], own: &str) -> bool {
    allowed.iter().any(|allowed| allowed == "*" || allowed == own)
}

/// `v1`, of `apps/v1`.
pub(super) fn version_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or(api_version, |(_, version)| version)
}

impl Rule {
    fn read(rule: At<NamedRuleWithOperations>) -> Self {
        let lists =
            [rule.operations(), rule.api_groups(), rule.api_versions(), rule.resource_names()];
        let [operations, groups, versions, names] =
            lists.map(|list| list.values().map(String::from).collect());
        let resources = rule.resources().values().map(|it| it.split_once('/').unwrap_or((it, "")));
        let resources = resources.map(|(whole, part)| (whole.into(), part.into())).collect();
        Self { operations, groups, versions, resources, names, scope: rule.scope().get().into() }
    }

    fn has_version(&self, api_version: &str) -> bool {
        has(&self.groups, group_of(api_version)) && has(&self.versions, version_of(api_version))
    }

    fn has_resource(&self, plural: &str, subresource: &str) -> bool {
        let fits = |allowed: &str, own| allowed == own || allowed == "*";
        self.resources.iter().any(|(whole, part)| fits(whole, plural) && fits(part, subresource))
    }

    /// In some group and version.
    fn takes(&self, subject: &Subject) -> bool {
        let other_scope = if subject.served.is_namespaced() { "Cluster" } else { "Namespaced" };
        self.has_resource(subject.served.plural(), subject.write.subresource)
            && has(&self.operations, subject.operation())
            && self.scope != other_scope
            && (self.names.is_empty() || self.names.iter().any(|name| name == subject.name))
    }
}

/// One without requirements matches everything.
pub(super) struct Selector(Vec<Requirement>);

struct Requirement {
    key: String,
    /// None if any will do.
    values: Option<BTreeSet<String>>,
    is_negated: bool,
}

impl Selector {
    pub fn read(selector: At<LabelSelector>) -> Self {
        let labels = selector.match_labels().iter().map(|label| Requirement {
            key: label.entry_key().into(),
            values: Some([label.get().into()].into()),
            is_negated: false,
        });
        let expressions = selector.match_expressions().iter().map(|term| Requirement {
            key: term.key().get().into(),
            values: term
                .operator()
                .get()
                .ends_with("In")
                .then(|| term.values().values().map(String::from).collect()),
            is_negated: matches!(term.operator().get(), "NotIn" | "DoesNotExist"),
        });
        Self(labels.chain(expressions).collect())
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|requirement| requirement.holds(labels))
    }
}

impl Requirement {
    fn holds(&self, labels: &Labels) -> bool {
        self.allows(labels.0.get(&self.key).map(String::as_str))
    }

    fn allows(&self, value: Option<&str>) -> bool {
        let is_listed = |value| self.values.as_ref().is_none_or(|values| values.contains(value));
        value.is_some_and(is_listed) != self.is_negated
    }
}
