//! A Node, its taints, and the tolerations that get past them.

use std::fmt;

use api::core_v1;

use super::Resources;
use crate::rehearse::selector::{Labels, labels_of};
use crate::server::rules::prelude::*;

pub(in crate::rehearse) const CORDON: &str = "node.kubernetes.io/unschedulable";
pub(in crate::rehearse) const NOT_READY: &str = "node.kubernetes.io/not-ready";
pub(in crate::rehearse) const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
pub(in crate::rehearse) const NO_NETWORK: &str = "node.kubernetes.io/network-unavailable";
pub(in crate::rehearse) const PRESSURES: [(&str, &str); 3] = [
    ("DiskPressure", "node.kubernetes.io/disk-pressure"),
    ("MemoryPressure", "node.kubernetes.io/memory-pressure"),
    ("PIDPressure", "node.kubernetes.io/pid-pressure"),
];
pub(in crate::rehearse) const NO_SCHEDULE: &str = "NoSchedule";
pub(in crate::rehearse) const NO_EXECUTE: &str = "NoExecute";

pub(in crate::rehearse) struct Node {
    pub labels: Labels,
    /// Only those that keep Pods away. A cordon comes first.
    pub taints: Vec<Taint>,
    pub allocatable: Resources,
}

pub(in crate::rehearse) struct Taint {
    pub key: String,
    value: String,
    pub effect: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::rehearse) struct Toleration {
    key: String,
    operator: String,
    value: String,
    effect: String,
}

impl Node {
    pub fn of(node: At<core_v1::Node>) -> Self {
        let own = node.spec().taints().iter().filter(|taint| taint.effect() != "PreferNoSchedule");
        let own = own.map(|taint| Taint {
            key: taint.key().get().into(),
            value: taint.value().get().into(),
            effect: taint.effect().get().into(),
        });
        let from_conditions = node.status().conditions().iter().filter_map(taint_for);
        let mut read = Self {
            labels: labels_of(node.metadata().labels()),
            taints: own.chain(from_conditions.map(Taint::no_schedule)).collect(),
            allocatable: Resources::of(node.status().allocatable()),
        };
        if node.spec().unschedulable().get() {
            read.cordon();
        }
        read
    }

    pub fn cordon(&mut self) {
        self.taints.insert(0, Taint::no_schedule(CORDON));
    }
}

/// The taint that the controller manager puts on a Node in this condition.
fn taint_for(condition: At<core_v1::NodeCondition>) -> Option<&'static str> {
    match (condition.type_().get(), condition.status().get()) {
        ("Ready", "False") => Some(NOT_READY),
        ("Ready", "Unknown") => Some(UNREACHABLE),
        ("NetworkUnavailable", "True") => Some(NO_NETWORK),
        (name, "True") => PRESSURES.iter().find(|(own, _)| *own == name).map(|(_, key)| *key),
        _ => None,
    }
}

impl Taint {
    fn no_schedule(key: &str) -> Self {
        Self { key: key.into(), value: String::new(), effect: NO_SCHEDULE.into() }
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, value, effect } = self;
        write!(out, "{key}{}{value}:{effect}", if value.is_empty() { "" } else { "=" })
    }
}

impl Toleration {
    pub fn of(toleration: At<core_v1::Toleration>) -> Self {
        Self {
            operator: toleration.operator().get().into(),
            value: toleration.value().get().into(),
            ..Self::any_value(toleration.key().get(), toleration.effect().get())
        }
    }

    pub fn any_value(key: &str, effect: &str) -> Self {
        let (operator, value) = ("Exists".into(), String::new());
        Self { key: key.into(), operator, value, effect: effect.into() }
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        let numbers = || taint.value.parse::<i64>().ok().zip(self.value.parse::<i64>().ok());
        (self.effect.is_empty() || self.effect == taint.effect)
            && (self.key.is_empty() || self.key == taint.key)
            && match self.operator.as_str() {
                "Exists" => true,
                "Gt" => numbers().is_some_and(|(value, bound)| value > bound),
                "Lt" => numbers().is_some_and(|(value, bound)| value < bound),
                _ => self.value == taint.value,
            }
    }
}
