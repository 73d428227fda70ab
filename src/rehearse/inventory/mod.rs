//! The Nodes and Pods of a cluster, and what decides where Pods may go and when they may leave.
//!
//! Only those facts are kept, and not the objects, so that a large snapshot takes little memory.

mod admission;
pub(super) mod controllers;
pub(super) mod node;
mod pod;
pub(super) mod profile;
mod resources;
pub(super) mod storage;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use api::core_v1;
pub(super) use node::Node;
pub(super) use pod::{Owner, Phase, Pod};
pub(super) use profile::Profile;
pub(super) use resources::Resources;

use super::Stored;
use super::eviction::Budget;
use super::selector::{Labels, labels_of};
use super::stored::{Key, Name, Origin};
use crate::Settings;
use crate::cluster::Cluster;
use crate::rules::prelude::*;

const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PodId(usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SiteId(pub usize);

/// A Node's name and the Pods that are bound to it, which outlast the Node.
pub(super) struct Site {
    pub name: String,
    pub node: Option<Node>,
    /// Those that hold room.
    pub pods: BTreeSet<PodId>,
    pub used: Resources,
}

/// What [`scheduling`](super::scheduling) and [`eviction`](super::eviction) know of a cluster.
#[derive(Default)]
pub struct Inventory {
    pub(super) cluster: Cluster,
    sites: Vec<Site>,
    site_ids: HashMap<String, SiteId>,
    /// With those that are gone.
    pods: Vec<Pod>,
    namespaces: BTreeMap<String, Namespace>,
    /// The Pods with a required anti-affinity, which holds for every newcomer.
    pub(super) repellers: Vec<PodId>,
    claim_users: HashMap<Name, BTreeSet<PodId>>,
    profiles: HashSet<Arc<Profile>>,
    /// How many of the Pods the rehearsal has placed.
    pub(super) placed: usize,
    pub(super) controllers: controllers::Controllers,
    pub(super) storage: storage::Storage,
    pub(super) admission: admission::Admission,
    pub(super) budgets: BTreeMap<Name, Budget>,
}

#[derive(Default)]
pub(super) struct Namespace {
    pub labels: Labels,
    pub pods: Vec<PodId>,
    by_name: HashMap<String, PodId>,
}

#[expect(clippy::indexing_slicing, reason = "ids come only from this inventory")]
impl Inventory {
    pub(super) fn pod(&self, id: PodId) -> &Pod {
        &self.pods[id.0]
    }

    pub(super) fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.0]
    }

    pub(super) fn site_mut(&mut self, id: SiteId) -> &mut Site {
        &mut self.sites[id.0]
    }

    /// Makes a Pod hold its room and its claims, or let go of them.
    pub(super) fn set_present(&mut self, id: PodId, is_present: bool) {
        let pod = &mut self.pods[id.0];
        pod.is_gone = !is_present;
        let Some(site) = pod.site.filter(|_| !pod.has_ended()) else { return };
        let site = &mut self.sites[site.0];
        let note =
            |ids: &mut BTreeSet<PodId>| if is_present { ids.insert(id) } else { ids.remove(&id) };
        if note(&mut site.pods) {
            site.used.add(&pod.profile.requests, if is_present { 1 } else { -1 });
            pod.claim_names()
                .for_each(|claim| _ = note(self.claim_users.entry(claim).or_default()));
        }
    }
}

impl Inventory {
    /// An empty cluster.
    pub fn new(settings: &Settings) -> Self {
        Self { cluster: settings.cluster.clone(), ..Self::default() }
    }

    /// Takes note of an object that exists, in any order. Kinds that play no part are ignored.
    pub fn observe(&mut self, object: &Stored) {
        match object.kind() {
            "Node" => {
                let site = self.site_named(&object.key.name);
                self.site_mut(site).node = Some(Node::of(object.view()));
            }
            "Pod" => self.observe_pod(object),
            "Namespace" => {
                let labels = labels_of(object.metadata().labels());
                let known = &mut self.namespace_mut(&object.key.name).labels;
                known.retain(|key, _| key == NAMESPACE_NAME);
                known.extend(labels);
            }
            "PodDisruptionBudget" => _ = self.budgets.insert(object.name(), Budget::of(object)),
            kind if controllers::is_controller(kind) => self.controllers.observe(object),
            _ => {
                self.storage.observe(object);
                self.admission.observe(object);
            }
        }
    }

    /// Removes a Node. Its Pods count again if a Node of that name returns. Says how many they are.
    pub fn delete_node(&mut self, name: &str) -> usize {
        let Some(site) = self.find_site(name).map(|id| self.site_mut(id)) else { return 0 };
        site.node = None;
        site.pods.len()
    }

    /// Returns the Pods that are deleted with the object.
    pub(super) fn delete(&mut self, key: &Key) -> Vec<Name> {
        let mut pods = Vec::new();
        match key.built_in_kind() {
            "Pod" => pods.extend(self.find_pod(&key.full_name())),
            "PodDisruptionBudget" => _ = self.budgets.remove(&key.full_name()),
            kind if controllers::is_controller(kind) => {
                let owner = Owner::new(kind, &key.name);
                pods = self.pods_of(&key.namespace, &owner);
                self.controllers.remove(&key.namespace, &owner);
            }
            _ => {
                self.storage.delete(key);
                self.admission.delete(key);
            }
        }
        pods.iter().for_each(|&pod| self.set_present(pod, false));
        pods.into_iter().map(|pod| self.pod(pod).full_name()).collect()
    }

    fn observe_pod(&mut self, object: &Stored) {
        let pod = object.view::<core_v1::Pod>();
        let earlier = self.find_pod(&object.name());
        earlier.inspect(|&earlier| self.set_present(earlier, false));
        let site = pod.spec().node_name().opt().map(|name| self.site_named(name));
        let site = site.or_else(|| self.pod(earlier?).site);
        let profile = self.share(Profile::of(pod, &object.key.namespace));
        let read = Pod::running(object.key.name.clone(), profile, site).with_stored_state(pod);
        self.add_pod(Pod { is_new: object.origin != Origin::Snapshot, ..read });
    }

    pub(super) fn share(&mut self, profile: Profile) -> Arc<Profile> {
        self.profiles.get(&profile).cloned().unwrap_or_else(|| {
            let shared = Arc::new(profile);
            self.profiles.insert(shared.clone());
            shared
        })
    }

    pub(super) fn add_pod(&mut self, pod: Pod) -> PodId {
        let id = PodId(self.pods.len());
        let namespace = self.namespace_mut(&pod.profile.namespace);
        namespace.pods.push(id);
        namespace.by_name.insert(pod.name.clone(), id);
        self.repellers.extend((!pod.profile.anti_affinity.is_empty()).then_some(id));
        self.pods.push(pod);
        self.set_present(id, true);
        id
    }

    /// Takes back the last `add_pod`.
    pub(super) fn forget_last_pod(&mut self) {
        let Some(id) = self.pods.len().checked_sub(1).map(PodId) else { return };
        self.set_present(id, false);
        self.repellers.pop_if(|last| *last == id);
        if let Some(pod) = self.pods.pop() {
            let namespace = self.namespace_mut(&pod.profile.namespace);
            namespace.pods.pop();
            namespace.by_name.remove(&pod.name);
        }
    }

    /// Takes back the removal of a Pod, whose name a later one may have had.
    pub(super) fn restore_pod(&mut self, id: PodId) {
        self.set_present(id, true);
        let Name { namespace, name } = self.pod(id).full_name();
        self.namespace_mut(&namespace).by_name.insert(name, id);
    }

    pub(super) fn namespace_mut(&mut self, name: &str) -> &mut Namespace {
        self.namespaces.entry(name.into()).or_insert_with(|| Namespace {
            labels: [(NAMESPACE_NAME.into(), name.into())].into(),
            ..Namespace::default()
        })
    }

    pub(super) fn namespaces(&self) -> &BTreeMap<String, Namespace> {
        &self.namespaces
    }

    fn site_named(&mut self, name: &str) -> SiteId {
        self.find_site(name).unwrap_or_else(|| {
            let (id, (pods, used)) = (SiteId(self.sites.len()), Default::default());
            self.sites.push(Site { name: name.into(), node: None, pods, used });
            self.site_ids.insert(name.into(), id);
            id
        })
    }

    pub(super) fn find_site(&self, name: &str) -> Option<SiteId> {
        self.site_ids.get(name).copied()
    }

    pub(super) fn find_pod(&self, name: &Name) -> Option<PodId> {
        let id = *self.namespaces.get(&name.namespace)?.by_name.get(&name.name)?;
        (!self.pod(id).is_gone).then_some(id)
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = (SiteId, &Site, &Node)> + Clone {
        let sites = self.sites.iter().enumerate();
        sites.filter_map(|(index, site)| Some((SiteId(index), site, site.node.as_ref()?)))
    }

    /// The Pods that are bound to a site, ended ones too, in the order of the snapshot.
    pub(super) fn bound_to(&self, site: SiteId) -> Vec<PodId> {
        let ids = (0..self.pods.len()).map(PodId);
        ids.filter(|&id| self.pod(id).site == Some(site) && !self.pod(id).is_gone).collect()
    }

    /// With those that are gone.
    pub(super) fn pods_in(&self, namespace: &str) -> impl Iterator<Item = (PodId, &Pod)> {
        let ids = self.namespaces.get(namespace).into_iter().flat_map(|known| &known.pods);
        ids.map(|&id| (id, self.pod(id)))
    }

    pub(super) fn pods_of(&self, namespace: &str, workload: &Owner) -> Vec<PodId> {
        let is_owned = |pod: &Pod| {
            // What a workload creates is named after it, which spares most Pods a look-up.
            let owner = pod.owner.as_deref().filter(|owner| owner.name.starts_with(&workload.name));
            owner.is_some_and(|owner| {
                owner == workload || self.controllers.topmost(pod).as_ref() == Some(workload)
            })
        };
        let pods = self.pods_in(namespace).filter(|(_, pod)| !pod.is_gone && is_owned(pod));
        pods.map(|(id, _)| id).collect()
    }

    pub(super) fn users_of(&self, claim: &Name) -> impl Iterator<Item = &Pod> {
        self.claim_users.get(claim).into_iter().flatten().map(|&id| self.pod(id))
    }
}
