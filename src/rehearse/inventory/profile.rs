//! What the scheduler reads of a Pod. The Pods of one workload mostly share it.

use std::fmt;

use api::core_v1::{Pod, PodAffinity, PodSpec, TopologySpreadConstraint, Volume};

use super::Resources;
use super::index::Scope;
use super::node::{Node, Taint, Toleration};
use crate::rehearse::selector::{Labels, NodeTerms, Requirement, Selector, labels_of};
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

/// Of noting a Pod in a topology's domain.
const WORK_OF_A_DOMAIN: usize = 25;
const EVERY_ADDRESS: &str = "0.0.0.0";
pub(super) const EBS_DRIVER: &str = "ebs.csi.aws.com";
pub(super) const GCE_DRIVER: &str = "pd.csi.storage.gke.io";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::rehearse) struct Profile {
    pub namespace: String,
    pub labels: Labels,
    pub requests: Resources,
    pub node_selector: Selector,
    pub node_affinity: Option<NodeTerms>,
    pub tolerations: Vec<Toleration>,
    pub host_ports: Vec<HostPort>,
    pub disks: Vec<Disk>,
    pub affinity: Vec<PodTerm>,
    pub anti_affinity: Vec<PodTerm>,
    pub spread: Vec<Spread>,
    pub priority: Option<i64>,
    pub priority_class: String,
    pub never_preempts: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::rehearse) struct HostPort {
    address: String,
    port: i64,
    protocol: String,
}

/// A disk that the Pod names itself, and not through a claim.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::rehearse) struct Disk {
    pub driver: &'static str,
    pub id: String,
    is_shareable: bool,
    /// Of a Ceph image. Other monitors mean another cluster.
    monitors: Vec<String>,
}

/// A required term of pod affinity or anti-affinity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::rehearse) struct PodTerm {
    pub selector: Option<Selector>,
    pub namespaces: Vec<String>,
    pub namespace_selector: Option<Selector>,
    pub topology_key: String,
}

/// A topology spread constraint with `DoNotSchedule`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::rehearse) struct Spread {
    pub topology_key: String,
    pub max_skew: i64,
    pub min_domains: i64,
    pub selector: Option<Selector>,
    pub honors_affinity: bool,
    pub honors_taints: bool,
}

impl Profile {
    pub fn of(pod: At<Pod>, namespace: &str) -> Self {
        let (spec, labels) = (pod.spec(), labels_of(pod.metadata().labels()));
        let (affinity, constraints) = (spec.affinity(), spec.topology_spread_constraints().iter());
        let hard = constraints.filter(|it| it.when_unsatisfiable() == "DoNotSchedule");
        Self {
            namespace: namespace.into(),
            requests: Resources::requested_by(pod),
            node_selector: Selector::exactly(spec.node_selector()),
            node_affinity: NodeTerms::of(
                affinity.node_affinity().required_during_scheduling_ignored_during_execution(),
            ),
            tolerations: spec.tolerations().iter().map(Toleration::of).collect(),
            host_ports: HostPort::all(spec),
            disks: spec.volumes().iter().filter_map(Disk::of).collect(),
            affinity: PodTerm::all(affinity.pod_affinity(), namespace),
            anti_affinity: PodTerm::all(affinity.pod_anti_affinity().cast(), namespace),
            spread: hard.map(|constraint| Spread::of(constraint, &labels)).collect(),
            priority: spec.priority().opt(),
            priority_class: spec.priority_class_name().get().into(),
            never_preempts: spec.preemption_policy() == "Never",
            labels,
        }
    }

    /// The work of comparing its terms and constraints with one Pod.
    pub fn topology_size(&self) -> usize {
        let terms = self.affinity.iter().chain(&self.anti_affinity).map(PodTerm::size);
        let spread = self.spread.iter().map(|it| it.selector.as_ref().map_or(0, Selector::size));
        terms.chain(spread.map(|size| size + WORK_OF_A_DOMAIN / 2)).sum()
    }

    /// The work of comparing it with one Node, apart from the Pods there.
    pub fn work_on(&self, node: &Node) -> usize {
        let own = self.node_selector.size()
            + self.node_affinity.as_ref().map_or(0, NodeTerms::size)
            + 4 * self.requests.len()
            + self.topology_size();
        (self.tolerations.len() + 1).saturating_mul(node.taints.len()).saturating_add(own + 4)
    }

    pub fn selects(&self, name: &str, node: &Node) -> bool {
        self.node_selector.matches(&node.labels)
            && self.node_affinity.as_ref().is_none_or(|terms| terms.matches(name, &node.labels))
    }

    pub fn untolerated<'n>(&self, node: &'n Node) -> impl Iterator<Item = &'n Taint> {
        node.taints.iter().filter(|taint| !self.tolerations.iter().any(|it| it.tolerates(taint)))
    }
}

impl HostPort {
    /// An init container that ends holds no port.
    fn all(spec: At<PodSpec>) -> Vec<Self> {
        let sidecars = spec.init_containers().iter().filter(|&init| parts::is_sidecar(init));
        let ports = sidecars.chain(spec.containers()).flat_map(|container| container.ports());
        let on_host = ports.filter(|port| port.host_port().get() > 0).map(|port| Self {
            address: port.host_ip().opt().unwrap_or(EVERY_ADDRESS).into(),
            port: port.host_port().get(),
            protocol: port.protocol().get().into(),
        });
        on_host.collect()
    }

    pub fn collides(&self, other: &Self) -> bool {
        let either_is = |address: &str| self.address == address || other.address == address;
        (self.port, &self.protocol) == (other.port, &other.protocol)
            && (self.address == other.address || either_is(EVERY_ADDRESS))
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.port, self.protocol)
    }
}

impl Disk {
    fn of(volume: At<Volume>) -> Option<Self> {
        let disk = |driver, id: &str, is_shareable| {
            Some(Self { driver, id: id.into(), is_shareable, monitors: Vec::new() })
        };
        if let Some(source) = volume.gce_persistent_disk().if_set() {
            disk(GCE_DRIVER, source.pd_name().get(), source.read_only().get())
        } else if let Some(source) = volume.aws_elastic_block_store().if_set() {
            disk(EBS_DRIVER, source.volume_id().get(), false)
        } else if let Some(source) = volume.iscsi().if_set() {
            disk("iscsi", source.iqn().get(), source.read_only().get())
        } else {
            let source = volume.rbd().if_set()?;
            let id = format!("{}/{}", source.pool().get(), source.image().get());
            let monitors = source.monitors().values().map(String::from).collect();
            Some(Self { monitors, ..disk("rbd", &id, source.read_only().get())? })
        }
    }

    pub fn size(&self) -> usize {
        1 + self.monitors.len()
    }

    pub fn collides(&self, other: &Self) -> bool {
        (self.driver, &self.id) == (other.driver, &other.id)
            && !(self.is_shareable && other.is_shareable)
            && (self.monitors.is_empty()
                || self.monitors.iter().any(|it| other.monitors.contains(it)))
    }
}

impl PodTerm {
    /// Where its Pods can be.
    pub fn scope(&self) -> Scope<'_> {
        match (self.namespaces.as_slice(), &self.namespace_selector) {
            ([only], None) => Some(only),
            _ => None,
        }
    }

    pub fn size(&self) -> usize {
        let selectors = self.selector.iter().chain(&self.namespace_selector).map(Selector::size);
        WORK_OF_A_DOMAIN + self.namespaces.len() + selectors.sum::<usize>()
    }

    fn all(affinity: At<PodAffinity>, namespace: &str) -> Vec<Self> {
        let terms = affinity.required_during_scheduling_ignored_during_execution().iter();
        let read = terms.map(|term| {
            let namespace_selector = Selector::of(term.namespace_selector());
            let is_local = term.namespaces().is_empty() && namespace_selector.is_none();
            let namespaces = term.namespaces().values().chain(is_local.then_some(namespace));
            Self {
                selector: Selector::of(term.label_selector()),
                namespaces: namespaces.map(String::from).collect(),
                namespace_selector,
                topology_key: term.topology_key().get().into(),
            }
        });
        read.collect()
    }
}

impl Spread {
    fn of(constraint: At<TopologySpreadConstraint>, labels: &Labels) -> Self {
        let own_values = constraint.match_label_keys().values();
        let own_values = own_values.filter_map(|key| Some((key, labels.get(key)?.as_str())));
        let selector = Selector::of(constraint.label_selector()).map(|mut selector| {
            selector.0.extend(own_values.map(|(key, value)| Requirement::one_of(key, [value])));
            selector
        });
        Self {
            topology_key: constraint.topology_key().get().into(),
            max_skew: constraint.max_skew().get(),
            min_domains: constraint.min_domains().get(),
            selector,
            honors_affinity: constraint.node_affinity_policy() != "Ignore",
            honors_taints: constraint.node_taints_policy() == "Honor",
        }
    }
}
