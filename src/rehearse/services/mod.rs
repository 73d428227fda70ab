//! Cluster IPs and node ports: who holds which, and what a Service gets.

mod claim;
mod pool;
mod ranges;

use std::collections::BTreeSet;

use api::core_v1::{Service, ServiceSpec};
use api::networking_v1::{IPAddress, ServiceCIDR};
use ipnet::IpNet;
use serde::Serialize;

use super::step::some_of;
use super::stored::{Name, Origin};
use super::{Failure, Stored};
use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::document::Raw;
use crate::model::formats::ip;
use crate::model::{DEFAULT_NAMESPACE, Key};
use crate::server::Settings;
use crate::server::rules::prelude::*;
use claim::Claim;
use pool::{Pool, Space, Value};
use ranges::{Range, Ranges, family};

/// Of looking at one range for one Service.
const WORK_OF_A_RANGE: usize = 60;

/// The API server's allocators. Where a server chooses at random, this takes the lowest free value.
pub struct Allocator {
    cluster: Cluster,
    ranges: Ranges,
    pool: Pool,
}

/// What a Service holds.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Allocation {
    /// Without those of an unknown range.
    #[serde(rename = "clusterIPs")]
    pub cluster_ips: Vec<String>,
    /// One for each port, or none at all if the type has no node ports.
    pub node_ports: Vec<Option<u16>>,
    /// For a LoadBalancer that keeps traffic local.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health_check_node_port: Option<u16>,
    /// One for each fixed value in an upper band.
    #[serde(skip)]
    pub advice: Vec<String>,
    #[serde(skip)]
    pub(super) events: Vec<String>,
}

impl Allocator {
    /// With the ranges of the settings, in which only the `kubernetes` Service holds an address.
    pub fn new(settings: &Settings) -> Self {
        let cluster = settings.cluster.clone();
        Self { ranges: Ranges::new(&cluster), pool: Pool::default(), cluster }
    }

    /// Takes note of a Service, ServiceCIDR or IPAddress that exists. Other kinds are ignored.
    pub fn observe(&mut self, object: &Stored) {
        self.pool.work.earn();
        match object.kind() {
            "Service" => {
                let spec = object.view::<Service>().spec();
                let ports = spec.ports().iter().map(|port| port.node_port());
                let ports = ports.chain([spec.health_check_node_port()]).filter_map(|it| it.opt());
                let values = ports.map(Value::port).chain(fixed_addresses(spec));
                self.pool.assign(&object.key, values.collect());
            }
            "ServiceCIDR" => {
                let range = object.view::<ServiceCIDR>();
                let cidrs = range.spec().cidrs().values().filter_map(ip::parse_cidr);
                let mut conditions = range.status().conditions().iter();
                let is_ending = range.metadata().deletion_timestamp().is_set()
                    || conditions.any(|it| it.type_() == "Ready" && it.status() == "False");
                let cidrs = cidrs.map(|cidr| cidr.value.trunc()).collect();
                self.ranges.set(&object.key.name, cidrs, !is_ending);
            }
            "IPAddress" => {
                let parent = object.view::<IPAddress>().spec().parent_ref();
                let holder = match parent.resource().get() {
                    "services" => key(&Name::new(parent.namespace().get(), parent.name().get())),
                    _ => object.key.clone(),
                };
                address(&object.key.name).into_iter().for_each(|it| self.pool.add(&holder, it));
            }
            _ => {}
        }
    }

    /// Serves a valid Service, new or changed, and writes the values into it. It lets go of what
    /// it held and no longer uses.
    ///
    /// # Errors
    /// If another Service holds a value, a range is full, or the work is past its limit. Nothing has
    /// changed then.
    pub fn allocate(&mut self, service: &mut Stored) -> Result<Allocation, Failure> {
        self.pool.work.earn();
        self.pool.work.afford_pairs(self.ranges.size, WORK_OF_A_RANGE);
        self.pool.work.check()?;
        self.serve_the_kubernetes_service();
        let (spec, key) = (service.view::<Service>().spec(), &service.key);
        let is_new = self.pool.held_by(key).next().is_none() && service.origin != Origin::Updated;
        let (picked, allocation) = Default::default();
        let mut claim = Claim { allocator: self, service: key, picked, allocation };
        let outcome = claim.addresses(spec).and_then(|()| claim.node_ports(spec, is_new));
        let Claim { picked, mut allocation, .. } = claim;
        self.pool.work.check()?;
        outcome.inspect_err(|_| picked.iter().for_each(|&value| self.pool.reopen(value)))?;
        allocation.events.extend(describe_release(&self.pool.assign(key, picked)));
        self.write(&allocation, spec);
        Ok(allocation)
    }

    /// Frees all that a deleted Service held.
    pub fn release(&mut self, namespace: &str, name: &str) {
        self.delete(&key(&Name::new(namespace, name)));
    }

    /// Says what follows from the deletion.
    pub(super) fn delete(&mut self, object: &Key) -> Option<String> {
        if object.built_in_kind() != "ServiceCIDR" {
            return describe_release(&self.pool.assign(object, BTreeSet::new()));
        }
        let mut orphans = BTreeSet::new();
        for cidr in self.ranges.stop_serving(&object.name) {
            let others = self.serving(family(&cidr));
            let held = self.pool.holders_in(Range::of_addresses(cidr, &self.cluster).whole);
            let alone =
                held.filter(|(value, _)| !others.iter().any(|it| it.whole.contains(*value)));
            orphans.extend(alone.map(|(_, holder)| holder));
        }
        Some(match some_of(orphans) {
            none if none.is_empty() => "serves no new Service, and is gone".into(),
            some => format!("serves no new Service, but stays for the addresses of {some}"),
        })
    }

    /// Keeps automatic allocation off the values that this manifest asks for, while others are free.
    pub(super) fn spare(&mut self, manifest: &Object) {
        self.pool.spared.extend(written_values(manifest));
    }

    /// The ranges to validate a manifest against: of each family, one that has its address.
    pub(super) fn ranges_for(&self, manifest: &Object) -> Vec<IpNet> {
        let wanted = written_values(manifest);
        let work = WORK_OF_A_RANGE / 4 + wanted.len();
        if manifest.kind() != "Service" || !self.pool.work.afford_pairs(self.ranges.size, work) {
            return Vec::new();
        }
        let has_wanted = |cidr: &IpNet| {
            let whole = Range::of_addresses(*cidr, &self.cluster).whole;
            wanted.iter().any(|&value| whole.contains(value))
        };
        let best = |own: IpNet| self.ranges.serving(family(&own)).into_iter().find(has_wanted);
        self.ranges.families().into_iter().map(|own| best(own).unwrap_or(own)).collect()
    }

    /// The server's own ranges, which Nodes must not get.
    pub(super) fn own_ranges(&self) -> &[IpNet] {
        self.ranges.own()
    }

    fn serving(&self, space: Space) -> Vec<Range> {
        if space == Space::Port {
            return vec![Range::of_ports(&self.cluster)];
        }
        let cidrs = self.ranges.serving(space).into_iter();
        cidrs.map(|cidr| Range::of_addresses(cidr, &self.cluster)).collect()
    }

    fn serve_the_kubernetes_service(&mut self) {
        let service = key(&Name::new(DEFAULT_NAMESPACE, "kubernetes"));
        let is_served = self.pool.held_by(&service).next().is_some();
        if let Some(&primary) = self.ranges.own().first().filter(|_| !is_served) {
            let first_host = Range::of_addresses(primary, &self.cluster).whole.first;
            self.pool.assign(&service, [first_host].into());
        }
    }

    fn write(&self, allocation: &Allocation, spec: At<ServiceSpec>) {
        let has_list = ServiceSpec::CLUSTER_IPS.get().releases.contains(self.cluster.release);
        for address in allocation.cluster_ips.iter().skip(spec.cluster_ips().len()) {
            spec.cluster_ip().default_to(address);
            if has_list {
                spec.cluster_ips().push().set(address);
            }
        }
        let fields = spec.ports().iter().map(|port| port.node_port());
        let health_check = (spec.health_check_node_port(), &allocation.health_check_node_port);
        for (field, port) in fields.zip(&allocation.node_ports).chain([health_check]) {
            port.iter().for_each(|&port| field.set(port.into()));
        }
    }
}

/// Whether a Service of a snapshot lacks a value, as one that is written by hand may.
pub(super) fn is_incomplete(service: &Stored) -> bool {
    let spec = service.view::<Service>().spec();
    !spec.is_external_name() && !spec.cluster_ip().is_set()
        || spec.allocates_node_ports() && spec.ports().iter().any(|it| !it.node_port().is_set())
}

fn key(service: &Name) -> Key {
    Key::new("", "Service", &service.namespace, &service.name)
}

fn address(text: &str) -> Option<Value> {
    ip::parse_address(text).map(|address| Value::address(address.value))
}

fn fixed_addresses(spec: At<ServiceSpec>) -> Vec<Value> {
    let single = spec.cluster_ip().opt().filter(|_| spec.cluster_ips().is_empty());
    spec.cluster_ips().values().chain(single).filter_map(address).collect()
}

/// The fixed values of a manifest that is not decoded yet.
fn written_values(manifest: &Object) -> Vec<Value> {
    let mut values = Vec::new();
    let spec = manifest.0.root().child("spec").filter(|_| manifest.kind() == "Service");
    spec.inspect(|spec| {
        spec.visit_descendants(&mut |node| {
            let holder = node.parent().filter(|_| node.list_index().is_some()).unwrap_or(node);
            values.extend(match (holder.entry_key(), node.raw()) {
                ("clusterIP" | "clusterIPs", Raw::Text(text)) => address(text),
                ("nodePort" | "healthCheckNodePort", Raw::Int(port)) => Some(Value::port(port)),
                _ => None,
            });
        });
    });
    values
}

fn describe_release(values: &[Value]) -> Option<String> {
    (!values.is_empty()).then(|| format!("releases {}", some_of(values)))
}
