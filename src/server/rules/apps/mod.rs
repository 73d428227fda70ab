//! Workloads that keep Pods running.

pub(super) mod common;
mod controller_revision;
mod daemon_set;
mod deployment;
pub(super) mod pod_count;
mod replica_set;
mod replication_controller;
pub(super) mod selector;
pub(crate) mod stateful_set;
mod template;

use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<api::apps_v1::Deployment>(&["apps"]),
    Rules::of::<api::apps_v1::StatefulSet>(&["apps"]),
    Rules::of::<api::apps_v1::DaemonSet>(&["apps"]),
    Rules::of::<api::apps_v1::ReplicaSet>(&["apps"]),
    Rules::of::<api::apps_v1::ControllerRevision>(&["apps"]),
    Rules::of::<api::core_v1::ReplicationController>(&[""]),
];

fn whole_number(text: &str) -> Result<(), String> {
    text.parse::<i64>().map(drop).map_err(|_| "is not a whole number".into())
}
