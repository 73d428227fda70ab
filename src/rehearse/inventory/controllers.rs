//! The workloads that own Pods, and how many Pods each wants.

use std::collections::{BTreeMap, HashMap};

use api::apps_v1::Deployment;

use super::index::ByLabels;
use super::{Owner, Pod};
use crate::rehearse::Stored;
use crate::rehearse::selector::{Labels, Selector, labels_of};
use crate::rehearse::work::Work;
use crate::server::rules::prelude::*;

pub(in crate::rehearse) const TEMPLATE_HASH: &str = "pod-template-hash";
/// Of looking one up, and counting it.
pub(in crate::rehearse) const WORK_OF_AN_OWNER: usize = 50;
const WITH_REPLICAS: [&str; 4] =
    ["Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"];
const WITHOUT_REPLICAS: [&str; 3] = ["CronJob", "DaemonSet", "Job"];

pub(in crate::rehearse) struct Controller {
    pub replicas: Option<i64>,
    pub pod_labels: Labels,
    pub parent: Option<Owner>,
}

#[derive(Default)]
pub(in crate::rehearse) struct Controllers {
    /// By namespace.
    known: HashMap<String, BTreeMap<Owner, Controller>>,
    /// Every controller that was observed, in order, and its numbers here by labels and by parent.
    observed: Vec<Owner>,
    by_pod_labels: ByLabels,
    children: HashMap<(String, Owner), Vec<usize>>,
}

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
        let (namespace, number) = (&object.key.namespace, self.observed.len());
        self.observed.push(owner.clone());
        match controller.parent.clone() {
            Some(parent) => {
                self.children.entry((namespace.clone(), parent)).or_default().push(number)
            }
            None => self.by_pod_labels.add(Some(namespace), &controller.pod_labels, number),
        }
        self.known.entry(namespace.clone()).or_default().insert(owner, controller);
    }

    /// Forgets the controller, and those that it owns.
    pub fn remove(&mut self, namespace: &str, owner: &Owner) {
        let Some(known) = self.known.get_mut(namespace) else { return };
        known.remove(owner);
        let children = self.children.remove(&(namespace.into(), owner.clone())).unwrap_or_default();
        for child in children.into_iter().filter_map(|number| self.observed.get(number)) {
            if known.get(child).is_some_and(|it| it.parent.as_ref() == Some(owner)) {
                known.remove(child);
            }
        }
    }

    /// The replicas of those without a parent whose Pods the selector matches.
    pub fn selected(&self, namespace: &str, selector: &Selector, work: &Work) -> Vec<(Owner, i64)> {
        let candidates = self.by_pod_labels.candidates(Some(namespace), selector, work);
        let affordable = candidates.into_iter().take_while(|_| work.afford(WORK_OF_AN_OWNER));
        let selected = affordable.filter_map(|number| {
            let owner = self.observed.get(number)?;
            let known = self.get(namespace, owner).filter(|it| it.parent.is_none())?;
            let replicas = known.replicas?;
            selector.matches_within(&known.pod_labels, work).then(|| (owner.clone(), replicas))
        });
        selected.collect()
    }

    pub fn get(&self, namespace: &str, owner: &Owner) -> Option<&Controller> {
        self.known.get(namespace)?.get(owner)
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
