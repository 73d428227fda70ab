//! Labels and selectors that outlive their documents.

use std::collections::BTreeMap;
use std::fmt;

use api::core_v1::NodeSelector;
use api::meta_v1::{LabelSelector, LabelSelectorRequirement};

use super::work::Work;
use crate::server::rules::prelude::*;

pub(super) type Labels = BTreeMap<String, String>;

pub(super) fn labels_of(map: At<Map<Str>>) -> Labels {
    map.iter().map(|entry| (entry.entry_key().into(), entry.get().into())).collect()
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Requirement {
    key: String,
    operator: String,
    values: Vec<String>,
}

impl Requirement {
    /// From any of the types with a key, an operator and values. Without an operator it is `In`.
    pub fn of<T>(term: At<T>) -> Self {
        let term = term.cast::<LabelSelectorRequirement>();
        let operator = term.operator().opt().unwrap_or("In").into();
        Self { operator, ..Self::one_of(term.key().get(), term.values().values()) }
    }

    pub fn one_of<'a>(key: &str, values: impl IntoIterator<Item = &'a str>) -> Self {
        let values = values.into_iter().map(String::from).collect();
        Self { key: key.into(), operator: "In".into(), values }
    }

    pub fn holds(&self, labels: &Labels) -> bool {
        self.allows(labels.get(&self.key).map(String::as_str))
    }

    /// The key of a label without which it cannot hold, and its values unless any will do.
    pub fn needs(&self) -> Option<(&str, Option<&[String]>)> {
        match self.operator.as_str() {
            "In" => Some((&self.key, Some(&self.values))),
            "Exists" => Some((&self.key, None)),
            _ => None,
        }
    }

    fn allows(&self, value: Option<&str>) -> bool {
        let is_listed = || self.values.iter().any(|own| Some(own.as_str()) == value);
        let numbers = || value?.parse::<i64>().ok().zip(self.values.first()?.parse::<i64>().ok());
        match self.operator.as_str() {
            "In" => is_listed(),
            "NotIn" => !is_listed(),
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            "Gt" => numbers().is_some_and(|(value, bound)| value > bound),
            "Lt" => numbers().is_some_and(|(value, bound)| value < bound),
            _ => false,
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, operator, values } = self;
        match values.as_slice() {
            [] => write!(out, "{key} {operator}"),
            [value] if operator == "In" => write!(out, "{key}={value}"),
            _ => write!(out, "{key} {operator} ({})", values.join(", ")),
        }
    }
}

/// Requirements that must all hold.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Selector(pub Vec<Requirement>);

impl Selector {
    /// None where there is no selector, which mostly means that nothing matches.
    pub fn of(selector: At<LabelSelector>) -> Option<Self> {
        let mut all = Self::exactly(selector.if_set()?.match_labels());
        all.0.extend(selector.match_expressions().iter().map(Requirement::of));
        Some(all)
    }

    pub fn exactly(labels: At<Map<Str>>) -> Self {
        Self(labels.iter().map(|it| Requirement::one_of(it.entry_key(), [it.get()])).collect())
    }

    pub fn all_of<T>(terms: At<List<T>>) -> Self {
        Self(terms.iter().map(Requirement::of).collect())
    }

    pub fn unmet(&self, labels: &Labels) -> Option<&Requirement> {
        self.0.iter().find(|requirement| !requirement.holds(labels))
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.unmet(labels).is_none()
    }

    /// False if the work cannot be afforded.
    pub fn matches_within(&self, labels: &Labels, work: &Work) -> bool {
        !work.is_spent() && work.afford(self.size()) && self.matches(labels)
    }

    /// The work of matching it once.
    pub fn size(&self) -> usize {
        1 + self.0.iter().map(|requirement| 2 + requirement.values.len()).sum::<usize>()
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            out.write_str("any labels")
        } else {
            listed(&self.0, "and").fmt(out)
        }
    }
}

/// Terms of which a Node must match one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct NodeTerms(pub Vec<NodeTerm>);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct NodeTerm {
    pub labels: Selector,
    /// On `metadata.name`, the only field that can be selected.
    pub name: Selector,
}

impl NodeTerms {
    pub fn of(selector: At<NodeSelector>) -> Option<Self> {
        let terms = selector.if_set()?.node_selector_terms().iter().map(|term| NodeTerm {
            labels: Selector::all_of(term.match_expressions()),
            name: Selector::all_of(term.match_fields()),
        });
        // An empty term matches no Node.
        Some(Self(terms.filter(|term| *term != NodeTerm::default()).collect()))
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|term| term.labels.size() + term.name.size()).sum()
    }

    pub fn matches(&self, name: &str, labels: &Labels) -> bool {
        self.0.iter().any(|term| {
            term.labels.matches(labels) && term.name.0.iter().all(|field| field.allows(Some(name)))
        })
    }
}

impl fmt::Display for NodeTerms {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |term: &NodeTerm| listed(term.labels.0.iter().chain(&term.name.0), "and");
        let terms: Vec<String> = self.0.iter().map(term).collect();
        if terms.is_empty() { out.write_str("no terms") } else { terms.join(", or ").fmt(out) }
    }
}
