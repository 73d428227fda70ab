//! The workloads that own Pods, and how many Pods each wants.

use std::collections::{BTreeMap, HashMap};

use api::apps_v1::Deployment;

use super::{Owner, Pod};
use crate::rehearse::Stored;
use crate::rehearse::selector::{Labels, labels_of};
use crate::rules::prelude::*;

pub(in crate::rehearse) const TEMPLATE_HASH: &str = "pod-template-hash";
const WITH_REPLICAS: [&str; 4] =
    ["Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"];
const WITHOUT_REPLICAS: [&str; 3] = ["CronJob", "DaemonSet", "Job"];

pub(in crate::rehearse) struct Controller {
    pub replicas: Option<i64>,
    pub pod_labels: Labels,
    pub parent: Option<Owner>,
}

/// By namespace.
#[derive(Default)]
pub(in crate::rehearse) struct Controllers(HashMap<String, BTreeMap<Owner, Controller>>);

pub(in crate::rehearse) fn is_controller(kind: &str) -> bool {
    WITH_REPLICAS.contains(&kind) || WITHOUT_REPLICAS.contains(&kind)
}

/// Whether the kind is known to lack the `scale` subresource. A custom one may have it.
pub(in crate::rehearse) fn cannot_scale(kind: &str) -> bool {
    WITHOUT_REPLICAS.contains(&kind) || kind == "Node"
}

impl Controllers {
    pub fn observe(&mut self, object: &Stored) {
        let spec = object.view::<Deployment>().spec();
        let controller = Controller {
            replicas: spec.replicas().opt(),
            pod_labels: labels_of(spec.template().metadata().labels()),
            parent: Owner::of(object.metadata()),
        };
        let owner = Owner::new(object.kind(), &object.key.name);
        self.0.entry(object.key.namespace.clone()).or_default().insert(owner, controller);
    }

    /// Forgets the controller, and those that it owns.
    pub fn remove(&mut self, namespace: &str, owner: &Owner) {
        if let Some(known) = self.0.get_mut(namespace) {
            known.retain(|own, it| own != owner && it.parent.as_ref() != Some(owner));
        }
    }

    pub fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = (&Owner, &Controller)> {
        self.0.get(namespace).into_iter().flatten()
    }

    pub fn get(&self, namespace: &str, owner: &Owner) -> Option<&Controller> {
        self.0.get(namespace)?.get(owner)
    }

    /// The Pod's controller, or the Deployment or CronJob above it.
    pub fn topmost(&self, pod: &Pod) -> Option<Owner> {
        let (owner, namespace) = (pod.owner.as_deref()?, &pod.profile.namespace);
        let above = match self.get(namespace, owner) {
            Some(known) => known.parent.clone().filter(|parent| is_controller(&parent.kind)),
            // A snapshot often leaves out the ReplicaSets, which are named after their Deployments.
            None if owner.kind == "ReplicaSet" => {
                let hash = pod.profile.labels.get(TEMPLATE_HASH).map(String::as_str);
                let stem = owner.name.rsplit_once('-').filter(|(_, end)| Some(*end) == hash);
                let guess = Owner::new("Deployment", stem.map_or(&owner.name, |(stem, _)| stem));
                (stem.is_some() || self.get(namespace, &guess).is_some()).then_some(guess)
            }
            None => None,
        };
        above.or_else(|| Some(owner.clone()))
    }
}
