//! The objects that the admission plugins can ask for in a rehearsal.

use std::collections::BTreeMap;

use super::Profile;
use crate::model::cluster::Cluster;
use crate::model::generated::views::scheduling_v1::PriorityClass;
use crate::model::view::At;
use crate::model::{DEFAULT_NAMESPACE, Key};
use crate::project::{Coverage, USUAL_KINDS};
use crate::rehearse::Stored;
use crate::rehearse::stored::Origin;
use crate::server::admission::resource_quota::with_nothing_used;
use crate::server::rules::scheduling::priority_class::SYSTEM_CLASSES;
use crate::server::{Collection, Lookup, Objects, OtherObject};

#[derive(Default)]
pub(in crate::rehearse) struct Others {
    /// By kind, namespace and name.
    objects: BTreeMap<[String; 3], OtherObject>,
    coverage: Coverage,
    priorities: BTreeMap<String, i64>,
    /// How many values were ever observed, by kind and namespace.
    sizes: BTreeMap<[String; 2], usize>,
}

/// A policy's parameters are mostly a ConfigMap or a custom resource. The bulk of a cluster is left out.
fn is_kept(key: &Key) -> bool {
    matches!(key.built_in_kind(), "" | "ConfigMap") || USUAL_KINDS.contains(&key.kind.as_str())
}

fn position(key: &Key) -> [String; 3] {
    [&key.kind, &key.namespace, &key.name].map(String::clone)
}

impl Others {
    pub fn observe(&mut self, Stored { object, key, origin }: &Stored, cluster: &Cluster) {
        if *origin == Origin::Snapshot {
            self.coverage.inhabit(&key.namespace);
        }
        if !is_kept(key) {
            return;
        }
        // Manifests that bring some classes are taken to bring all that their Pods name.
        if *origin == Origin::Snapshot || matches!(&*key.kind, "PriorityClass" | "RuntimeClass") {
            self.coverage.observe(object);
        }
        if key.built_in_kind() == "PriorityClass" {
            let value = At::<PriorityClass>::of(object.0.root()).value().get();
            self.priorities.insert(key.name.clone(), value);
        }
        let size = self.sizes.entry([&key.kind, &key.namespace].map(String::clone)).or_default();
        *size += object.0.ever_held().count();
        let mut other = OtherObject::placed(object, &key.namespace, None);
        if key.built_in_kind() == "ResourceQuota" {
            // The rehearsal keeps the sums, since it knows what an update frees.
            other = with_nothing_used(&other, cluster, |_| true);
        }
        self.objects.insert(position(key), other);
    }

    pub fn delete(&mut self, key: &Key) {
        self.objects.remove(&position(key));
        if key.built_in_kind() == "Namespace" {
            self.coverage.vacate(&key.name);
        }
    }

    /// A snapshot that is written by hand may give a Pod only its class.
    pub fn priority(&self, profile: &Profile) -> i64 {
        let name = &profile.priority_class;
        let system = || SYSTEM_CLASSES.iter().find(|(own, _)| own == name).map(|(_, value)| *value);
        profile.priority.or_else(|| self.priorities.get(name).copied()).or_else(system).unwrap_or(0)
    }

    /// How many values the plugins may look at for one request.
    pub fn around(&self, namespace: &str) -> usize {
        let is_listed =
            |kind: &&&str| !matches!(**kind, "Namespace" | "RuntimeClass" | "ServiceAccount");
        let count =
            |kind: &&str| ["", namespace].map(|it| self.sizes.get(&[kind, it].map(String::from)));
        USUAL_KINDS.iter().filter(is_listed).flat_map(count).flatten().sum()
    }
}

impl Objects for Others {
    fn list(&self, of: Collection<'_>) -> Vec<OtherObject> {
        let onwards = self.objects.range([of.kind, of.namespace, ""].map(String::from)..);
        let own = onwards.take_while(|([kind, namespace, _], _)| {
            kind == of.kind && (of.namespace.is_empty() || namespace == of.namespace)
        });
        own.map(|(_, other)| other).filter(|other| other.is_in(of)).cloned().collect()
    }

    fn is_complete(&self, of: Collection<'_>) -> bool {
        self.coverage.covers(of) && is_kept(&Key::new(of.group, of.kind, "", ""))
    }

    fn get(&self, of: Collection<'_>, name: &str) -> Lookup<OtherObject> {
        // A custom kind without namespaces is filed as if it had them.
        let places = [of.namespace, DEFAULT_NAMESPACE];
        let mut found =
            places.iter().filter_map(|it| self.objects.get(&[of.kind, it, name].map(String::from)));
        match found.find(|other| other.is_in(of)) {
            Some(other) => Lookup::Found(other.clone()),
            None if self.coverage.implies(of, name) => Lookup::Unknown,
            None if self.is_complete(of) && !of.always_has(name) => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }
}
