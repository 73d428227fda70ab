//! What a ResourceQuota's status says, and which objects are in its scope.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use api::core_v1::ResourceQuota;

use super::usage::{Scoped, Usage};
use crate::model::cluster::Cluster;
use crate::model::document::Raw;
use crate::model::formats::quantity::Amount;
use crate::server::OtherObject;
use crate::server::rules::core::pod::resources::ResourceList;
use crate::server::rules::prelude::*;

/// Thousandths, to which the server rounds all that a quota counts. Sums saturate.
pub(crate) type Millis = i128;

/// Each object is held to each, and there are only seven different ones.
const MOST_SCOPES: usize = 100;

pub(crate) struct Quota {
    /// How a message calls it.
    pub title: String,
    pub hard: BTreeMap<String, Millis>,
    pub used: BTreeMap<String, Millis>,
    /// What is limited, and has no usage yet.
    pub(super) uncounted: Vec<String>,
    /// Whether it limits a number of objects, which may be of any kind.
    #[cfg(feature = "yaml")]
    counts_any_kind: bool,
    scopes: Vec<Scope>,
}

#[derive(PartialEq)]
struct Scope {
    name: String,
    operator: String,
    values: BTreeSet<String>,
    /// A value of which the server cannot make a selector.
    unreadable: Option<String>,
}

impl Quota {
    pub fn of(other: &OtherObject, cluster: &Cluster) -> Arc<Self> {
        other.summary(cluster, |opened| Self::read(At::of(opened.0.root())))
    }

    fn read(quota: At<ResourceQuota>) -> Self {
        let millis = |list: ResourceList| {
            list.iter().map(|it| (String::from(it.entry_key()), it.get().millis())).collect_map()
        };
        let (hard, used) = (millis(quota.status().hard()), millis(quota.status().used()));
        let plain = quota.spec().scopes().values().map(|name| Scope::new(name, "Exists", None));
        let selected = quota.spec().scope_selector().match_expressions().iter().map(|term| {
            Scope::new(term.scope_name().get(), term.operator().get(), Some(term.values()))
        });
        Self {
            title: format!("the ResourceQuota {}", quoted(quota.metadata().name().get())),
            uncounted: hard.keys().filter(|name| !used.contains_key(*name)).cloned().collect(),
            #[cfg(feature = "yaml")]
            counts_any_kind: hard.keys().any(|name| Usage::is_plain_count(name)),
            scopes: plain.chain(selected).take(MOST_SCOPES + 1).collect(),
            hard,
            used,
        }
    }

    pub(super) fn has_too_many_scopes(&self) -> bool {
        self.scopes.len() > MOST_SCOPES
    }

    #[cfg(feature = "yaml")]
    pub fn has_scopes_of(&self, other: &Self) -> bool {
        self.scopes == other.scopes
    }

    pub fn selects_by_priority(&self) -> bool {
        self.scopes.iter().any(|scope| scope.name == "PriorityClass")
    }

    /// False if no object of this kind can use any of it.
    #[cfg(feature = "yaml")]
    pub fn may_count(&self, kind: &str) -> bool {
        self.counts_any_kind || Usage::can_grow(kind)
    }

    pub fn covers(&self, usage: &Usage) -> bool {
        !self.has_too_many_scopes() && self.scopes.iter().all(|scope| scope.covers(&usage.scoped))
    }

    pub(super) fn unreadable_value(&self, usage: &Usage) -> Option<&str> {
        let applying = self.scopes.iter().filter(|scope| scope.classes(&usage.scoped).is_some());
        applying.filter_map(|scope| scope.unreadable.as_deref()).next()
    }
}

impl Scope {
    fn new(name: &str, operator: &str, list: Option<At<List<Str>>>) -> Self {
        let mut values = BTreeSet::new();
        values.extend(list.into_iter().flat_map(At::<List<Str>>::values).map(String::from));
        let unreadable = values.iter().find(|value| names::label_value(value).is_err()).cloned();
        Self { name: name.into(), operator: operator.into(), values, unreadable }
    }

    /// The object's classes of the sort by which this selects, if it can have such.
    fn classes<'s>(&self, scoped: &'s Scoped) -> Option<&'s [String]> {
        match (self.name.as_str(), scoped) {
            ("PriorityClass", Scoped::Pod { priority_class, .. }) => {
                Some(priority_class.as_slice())
            }
            ("VolumeAttributesClass", Scoped::Claim { attributes_classes }) => {
                Some(attributes_classes)
            }
            _ => None,
        }
    }

    fn covers(&self, scoped: &Scoped) -> bool {
        if let Some(classes) = self.classes(scoped) {
            let mut are_listed = classes.iter().map(|class| self.values.contains(class));
            return match self.operator.as_str() {
                "Exists" => !classes.is_empty(),
                "DoesNotExist" => classes.is_empty(),
                "In" => are_listed.any(|is_listed| is_listed),
                _ => classes.is_empty() || are_listed.any(|is_listed| !is_listed),
            };
        }
        let &Scoped::Pod { has_deadline, is_best_effort, looks_at_other_namespaces, .. } = scoped
        else {
            return false;
        };
        match self.name.as_str() {
            "Terminating" => has_deadline,
            "NotTerminating" => !has_deadline,
            "BestEffort" => is_best_effort,
            "NotBestEffort" => !is_best_effort,
            "CrossNamespacePodAffinity" => looks_at_other_namespaces,
            _ => false,
        }
    }
}

/// The quota as it is in an empty namespace, with only the limits that are kept.
pub(crate) fn with_nothing_used(
    other: &OtherObject,
    cluster: &Cluster,
    is_kept: fn(&str) -> bool,
) -> OtherObject {
    let object = other.open(cluster);
    let quota = At::<ResourceQuota>::of(object.0.root());
    let status = quota.status();
    status.clear();
    for limit in quota.spec().hard().iter().filter(|limit| is_kept(limit.entry_key())) {
        status.hard().new_entry(limit.entry_key()).copy_from(*limit);
        status.used().new_entry(limit.entry_key()).set_raw(Raw::Text("0"));
    }
    other.with_content(&object)
}

/// Bytes as a quantity such as `2Gi`, and all else as a plain number or in thousandths.
pub(crate) fn spelled(resource: &str, millis: Millis) -> String {
    let is_bytes = ["memory", "storage"].iter().any(|end| resource.ends_with(end))
        || resource.contains("hugepages-");
    match millis % 1000 {
        0 if is_bytes => Amount::parse(&format!("{millis}m")).unwrap_or_default().to_string(),
        0 => (millis / 1000).to_string(),
        _ => format!("{millis}m"),
    }
}
