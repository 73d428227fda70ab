//! Namespaces, nodes, quotas, leases and events.

mod binding;
mod event;
mod lease;
mod limit_range;
mod namespace;
mod node;
mod node_status;
mod quota;
mod taints;

use api::{coordination_v1, coordination_v1beta1, core_v1};

use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<core_v1::Binding>(&[""]),
    Rules::of::<core_v1::Event>(&["", "events.k8s.io"]),
    Rules::of::<coordination_v1::Lease>(&["coordination.k8s.io"]),
    Rules::of::<coordination_v1beta1::LeaseCandidate>(&["coordination.k8s.io"]),
    Rules::of::<core_v1::LimitRange>(&[""]),
    Rules::of::<core_v1::Namespace>(&[""]),
    Rules::of::<core_v1::Node>(&[""]),
    Rules::of::<core_v1::ResourceQuota>(&[""]),
];
