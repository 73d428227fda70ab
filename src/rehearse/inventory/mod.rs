//! The Nodes and Pods of a cluster, and what decides where Pods may go and when they may leave.
//!
//! Only those facts are kept, and not the objects, so that a large snapshot takes little memory.

mod budgets;
pub(super) mod controllers;
mod groups;
mod index;
pub(super) mod node;
mod others;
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
use super::stored::{Name, Origin};
use super::work::Work;
use crate::model::Key;
use crate::model::cluster::Cluster;
use crate::server::Settings;
use crate::server::rules::prelude::*;

const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";
const WORK_OF_A_POD: usize = 10;
const WORK_OF_A_CLAIM: usize = 30;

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
    pub(super) others: others::Others,
    sites: Vec<Site>,
    site_ids: HashMap<String, SiteId>,
    /// With those that are gone.
    pods: Vec<Pod>,
    namespaces: BTreeMap<String, Namespace>,
    pub(super) groups: groups::Groups,
    claim_users: HashMap<Name, BTreeSet<PodId>>,
    profiles: HashSet<Arc<Profile>>,
    /// How many of the Pods the rehearsal has placed.
    pub(super) placed: usize,
    /// How many claims those have.
    pub(super) mounted: usize,
    pub(super) controllers: controllers::Controllers,
    pub(super) storage: storage::Storage,
    pub(super) budgets: budgets::Budgets,
    pub(super) work: Work,
}

#[derive(Default)]
pub(super) struct Namespace {
    pub labels: Labels,
    by_name: HashMap<Arc<str>, PodId>,
    /// By the name of their controller, with those that are gone.
    by_owner: BTreeMap<String, Vec<PodId>>,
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
            let parts = 3 * pod.profile.requests.len() + WORK_OF_A_CLAIM * pod.claims.len();
            self.work.afford(WORK_OF_A_POD + parts);
            site.used.add(&pod.profile.requests, if is_present { 1 } else { -1 });
            for claim in pod.claim_names() {
                let mut users = self.claim_users.remove(&claim).unwrap_or_default();
                note(&mut users);
                self.claim_users.extend((!users.is_empty()).then_some((claim, users)));
            }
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
        self.work.earn();
        self.others.observe(object, &self.cluster);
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
            "PodDisruptionBudget" => self.budgets.insert(object.name(), Budget::of(object)),
            kind if controllers::is_controller(kind) => self.controllers.observe(object),
            _ => self.storage.observe(object),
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
        self.others.delete(key);
        match key.built_in_kind() {
            "Pod" => pods.extend(self.find_pod(&key.full_name())),
            "PodDisruptionBudget" => self.budgets.remove(&key.full_name()),
            kind if controllers::is_controller(kind) => {
                let owner = Owner::new(kind, &key.name);
                pods = self.pods_of(&key.namespace, &owner);
                self.controllers.remove(&key.namespace, &owner);
            }
            _ => self.storage.delete(key),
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
        let read = Pod::running(&object.key.name, profile, site).with_stored_state(pod);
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
        namespace.by_name.insert(pod.name.clone(), id);
        if let Some(owner) = &pod.owner {
            namespace.by_owner.entry(owner.name.clone()).or_default().push(id);
        }
        self.groups.members(&pod.profile).into_iter().for_each(|members| members.push(id));
        self.pods.push(pod);
        self.set_present(id, true);
        id
    }

    /// Takes back the last `add_pod`.
    pub(super) fn forget_last_pod(&mut self) {
        let Some(id) = self.pods.len().checked_sub(1).map(PodId) else { return };
        self.set_present(id, false);
        if let Some(pod) = self.pods.pop() {
            self.groups.members(&pod.profile).and_then(Vec::pop);
            let namespace = self.namespace_mut(&pod.profile.namespace);
            pod.owner.and_then(|owner| namespace.by_owner.get_mut(&owner.name)?.pop());
            namespace.by_name.remove(&pod.name);
        }
    }

    /// Takes back the removal of a Pod, whose name a later one may have had.
    pub(super) fn restore_pod(&mut self, id: PodId) {
        self.set_present(id, true);
        let Name { namespace, name } = self.pod(id).full_name();
        self.namespace_mut(&namespace).by_name.insert(name.into(), id);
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
        let id = *self.namespaces.get(&name.namespace)?.by_name.get(name.name.as_str())?;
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

    /// The Pods of these groups, with those that are gone.
    pub(super) fn pods_in(
        &self,
        groups: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = PodId> {
        let groups = groups.into_iter().filter_map(|number| self.groups.get(number));
        groups.flat_map(|group| &group.pods).copied().take_while(|_| self.work.afford(3))
    }

    pub(super) fn pods_of(&self, namespace: &str, workload: &Owner) -> Vec<PodId> {
        let Some(known) = self.namespaces.get(namespace) else { return Vec::new() };
        // What a workload creates is named after it.
        let onwards = known.by_owner.range(workload.name.clone()..);
        let named = onwards.take_while(|(owner, _)| owner.starts_with(&workload.name));
        let mut pods: Vec<PodId> = named.flat_map(|(_, pods)| pods).copied().collect();
        self.work.afford_pairs(pods.len(), WORK_OF_A_POD);
        pods.retain(|&id| {
            let pod = self.pod(id);
            !pod.is_gone
                && (pod.owner.as_deref() == Some(workload)
                    || self.controllers.topmost(pod).as_ref() == Some(workload))
        });
        pods.sort();
        pods
    }

    /// The budgets that select a Pod with these labels, sorted.
    pub(super) fn covering(&self, namespace: &str, labels: &Labels) -> Vec<&Name> {
        self.budgets.covering(namespace, labels, usize::MAX, &self.work)
    }

    pub(super) fn users_of(&self, claim: &Name) -> impl Iterator<Item = &Pod> {
        self.claim_users.get(claim).into_iter().flatten().map(|&id| self.pod(id))
    }
}
