//! The ranges that addresses and node ports come from, and their two bands.

use std::collections::HashMap;

use ipnet::IpNet;

use super::pool::{Band, Space, Value};
use crate::diagnostic::Check;
use crate::model::cluster::{Cluster, Gate};
use crate::server::rules::core::service::allocation::usable;

/// The ServiceCIDR that a server makes from its own flag.
const DEFAULT_NAME: &str = "kubernetes";

#[derive(Clone)]
pub(super) struct Range {
    /// As a message names it.
    pub label: String,
    pub whole: Band,
    /// How many of the lowest values automatic allocation leaves for last.
    static_size: u128,
}

impl Range {
    pub fn of_addresses(cidr: IpNet, cluster: &Cluster) -> Self {
        let (first, last) = usable(cidr, &Check::new(cluster));
        let size = 1 << (cidr.max_prefix_len() - cidr.prefix_len()).min(64);
        let has_bands = size > 16 && cluster.enabled(Gate::ServiceIPStaticSubrange);
        Self {
            label: cidr.to_string(),
            whole: Band { first: Value::address(first), last: Value::address(last) },
            static_size: if has_bands { u128::clamp(size / 16, 16, 256) } else { 0 },
        }
    }

    pub fn of_ports(cluster: &Cluster) -> Self {
        let (first, last) = (*cluster.node_ports.start(), *cluster.node_ports.end());
        let whole = Band { first: Value::port(first), last: Value::port(last) };
        let size = whole.last.number - whole.first.number + 1;
        let has_bands = size > 16 && cluster.enabled(Gate::ServiceNodePortStaticSubrange);
        let static_size = if has_bands { (size / 32).clamp(16, 128) } else { 0 };
        Self { label: whole.to_string(), whole, static_size }
    }

    pub fn static_band(&self) -> Option<Band> {
        let last = self.whole.first.plus(self.static_size.checked_sub(1)?);
        Some(Band { last, ..self.whole })
    }

    pub fn upper_band(&self) -> Band {
        Band { first: self.whole.first.plus(self.static_size), ..self.whole }
    }
}

struct ServiceCidr {
    cidrs: Vec<IpNet>,
    /// False once it is being deleted.
    serves: bool,
}

/// The address ranges of the settings and of ServiceCIDRs.
pub(super) struct Ranges {
    configured: Vec<IpNet>,
    objects: Vec<ServiceCidr>,
    /// Where each of the objects is, by its name.
    positions: HashMap<String, usize>,
    /// How many CIDRs they have had.
    pub size: usize,
}

pub(super) fn family(cidr: &IpNet) -> Space {
    Value::address(cidr.addr()).space
}

impl Ranges {
    pub fn new(cluster: &Cluster) -> Self {
        let (objects, positions) = Default::default();
        Self { configured: cluster.service_ranges.clone(), objects, positions, size: 0 }
    }

    pub fn set(&mut self, name: &str, cidrs: Vec<IpNet>, serves: bool) {
        self.size += cidrs.len().max(1);
        let object = ServiceCidr { cidrs, serves };
        let position = *self.positions.entry(name.into()).or_insert(self.objects.len());
        match self.objects.get_mut(position) {
            Some(known) => *known = object,
            None => self.objects.push(object),
        }
    }

    /// Returns its ranges.
    pub fn stop_serving(&mut self, name: &str) -> Vec<IpNet> {
        let known = self.positions.get(name).and_then(|&it| self.objects.get_mut(it));
        let Some(known) = known else { return vec![] };
        known.serves = false;
        known.cidrs.clone()
    }

    /// The server's own ranges, primary first, or none if they are unknown.
    pub fn own(&self) -> &[IpNet] {
        let default = self.positions.get(DEFAULT_NAME).and_then(|&it| self.objects.get(it));
        default.filter(|_| self.configured.is_empty()).map_or(&self.configured, |it| &it.cidrs)
    }

    /// A range of each of the cluster's families, primary first.
    pub fn families(&self) -> Vec<IpNet> {
        if !self.own().is_empty() {
            return self.own().into();
        }
        let all = || self.objects.iter().flat_map(|known| &known.cidrs);
        let first = all().next();
        let second = all().find(|cidr| Some(family(cidr)) != first.map(family));
        first.into_iter().chain(second).copied().collect()
    }

    /// The ranges that give out new addresses of a family.
    pub fn serving(&self, space: Space) -> Vec<IpNet> {
        let objects = self.objects.iter().filter(|known| known.serves);
        let added = objects.flat_map(|it| &it.cidrs).filter(|it| !self.configured.contains(it));
        self.configured.iter().chain(added).filter(|cidr| family(cidr) == space).copied().collect()
    }
}
