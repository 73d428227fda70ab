//! One Service's way through the allocators. It takes nothing until it has found everything.

use std::collections::{BTreeMap, BTreeSet};

use api::core_v1::ServiceSpec;

use super::pool::{Space, Value};
use super::ranges::{Range, family};
use super::{Allocation, Allocator, fixed_addresses};
use crate::model::Key;
use crate::rehearse::Failure;
use crate::rehearse::step::some_of;
use crate::server::rules::prelude::*;

pub(super) struct Claim<'c> {
    pub allocator: &'c mut Allocator,
    pub service: &'c Key,
    pub picked: BTreeSet<Value>,
    pub allocation: Allocation,
}

impl Claim<'_> {
    pub fn addresses(&mut self, spec: At<ServiceSpec>) -> Result<(), Failure> {
        if spec.is_external_name() || spec.cluster_ip() == "None" || spec.is_headless() {
            return Ok(());
        }
        let mut addresses = fixed_addresses(spec);
        for &address in &addresses {
            self.fixed("clusterIP", address)?;
        }
        let named = |name| if name == "IPv6" { Space::IPv6 } else { Space::IPv4 };
        let mut families: Vec<Space> =
            spec.ip_families().values().chain(spec.ip_family().opt()).map(named).collect();
        let available = self.allocator.ranges.families();
        if families.is_empty() {
            families.extend(available.first().map(family));
        }
        if available.is_empty() && addresses.len() < families.len().max(1) {
            let event = "gets a clusterIP from the service range, which is unknown; give --service-cluster-ip-range, or ServiceCIDRs in the snapshot";
            self.allocation.events.push(event.into());
            families.clear();
        }
        for space in families.into_iter().skip(addresses.len()) {
            let own = self.allocator.pool.held_by(self.service).find(|held| held.space == space);
            addresses.push(match own {
                Some(own) => self.fixed("clusterIP", own)?,
                None => self.automatic("clusterIP", space)?,
            });
        }
        self.allocation.cluster_ips = addresses.iter().map(Value::to_string).collect();
        Ok(())
    }

    /// On creation, ports that differ only in protocol share a node port.
    pub fn node_ports(&mut self, spec: At<ServiceSpec>, is_new: bool) -> Result<(), Failure> {
        if !spec.has_node_ports() {
            return Ok(());
        }
        let health_check = spec.health_check_node_port();
        let mut shared = BTreeMap::new();
        for port in spec.ports().iter().filter(|port| port.node_port().is_set()) {
            let value = self.fixed("nodePort", Value::port(port.node_port().get()))?;
            shared.entry(port.port().get()).or_insert(value);
        }
        if let Some(port) = health_check.opt().filter(|_| spec.needs_health_check()) {
            self.fixed("healthCheckNodePort", Value::port(port))?;
        }
        for port in spec.ports() {
            let value = match (port.node_port().opt(), shared.get(&port.port().get())) {
                (Some(own), _) => Some(Value::port(own)),
                _ if !spec.allocates_node_ports() => None,
                (_, Some(&common)) if is_new => Some(common),
                _ => Some(self.automatic("nodePort", Space::Port)?),
            };
            shared.extend(value.map(|value| (port.port().get(), value)));
            self.allocation.node_ports.push(value.map(|value| value.number as u16));
        }
        if spec.needs_health_check() {
            let value = match health_check.opt() {
                Some(own) => Value::port(own),
                None => self.automatic("healthCheckNodePort", Space::Port)?,
            };
            self.allocation.health_check_node_port = Some(value.number as u16);
        }
        Ok(())
    }

    fn fixed(&mut self, field: &str, value: Value) -> Result<Value, Failure> {
        if !self.picked.insert(value) {
            return Ok(value);
        }
        let verb = match self.allocator.pool.holder(value) {
            Some(holder) if holder == self.service => "keeps",
            Some(holder) => {
                return Err(Failure(format!(
                    "{field} {value} is already allocated to {holder}, so the server answers {}; choose another, or leave it out to get a free one",
                    if field == "healthCheckNodePort" { 500 } else { 422 }
                )));
            }
            None => self.review_band(field, value).map(|()| "takes")?,
        };
        self.allocation.events.push(format!("{verb} {field} {value}"));
        Ok(value)
    }

    fn review_band(&mut self, field: &str, value: Value) -> Result<(), Failure> {
        let ranges = self.allocator.serving(value.space);
        let Some(range) = ranges.iter().find(|range| range.whole.contains(value)) else {
            if value.space != Space::Port && self.allocator.ranges.families().is_empty() {
                return Ok(());
            }
            return Err(Failure(format!(
                "{field} {value} is in no range that gives out new values, so the server answers 422; {}",
                match labels(&ranges) {
                    none if none.is_empty() => "add a ServiceCIDR for it".into(),
                    some => format!("choose one in {some}"),
                }
            )));
        };
        if let Some(band) = range.static_band().filter(|band| !band.contains(value)) {
            self.allocation.advice.push(format!(
                "{field} {value} is in the upper band of {}, where the server may give it to another Service first; choose one in the static band {band}",
                range.label
            ));
        }
        Ok(())
    }

    fn automatic(&mut self, field: &str, space: Space) -> Result<Value, Failure> {
        let ranges = self.allocator.serving(space);
        let upper = ranges.iter().map(|range| (range, range.upper_band(), false));
        let low = ranges.iter().filter_map(|range| Some((range, range.static_band()?, true)));
        for (range, band, is_static) in upper.chain(low).filter(|(_, band, _)| !band.is_empty()) {
            let Some(value) = self.allocator.pool.free_in(band, &self.picked) else { continue };
            let label = &range.label;
            let source = match range.static_band() {
                None => label.clone(),
                Some(_) if is_static => {
                    format!("the static band {band} of {label}, since the upper band is full")
                }
                Some(_) => format!("the upper band {band} of {label}"),
            };
            self.allocation.events.push(format!("gets a {field} such as {value}, from {source}"));
            self.picked.insert(value);
            return Ok(value);
        }
        let problem = match ranges.len() {
            0 => "every range of its family is being deleted".into(),
            1 => format!("the range {} is full", labels(&ranges)),
            _ => format!("the ranges {} are full", labels(&ranges)),
        };
        Err(Failure(format!(
            "no {field} is free, so the server answers 500: {problem}; delete a Service, or give the cluster more"
        )))
    }
}

fn labels(ranges: &[Range]) -> String {
    some_of(ranges.iter().map(|range| &range.label))
}
