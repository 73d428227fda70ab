//! Where Pods run and when they may be evicted: priorities, runtime classes, budgets and groups.

mod disruption_budget;
mod pod_group;
pub(crate) mod priority_class;
mod runtime_class;
mod workload;

use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<api::policy_v1::PodDisruptionBudget>(&["policy"]),
    Rules::of::<api::scheduling_v1::PriorityClass>(&["scheduling.k8s.io"]),
    Rules::of::<api::node_v1::RuntimeClass>(&["node.k8s.io"]),
    Rules::of::<api::scheduling_v1alpha2::Workload>(&["scheduling.k8s.io"]),
    Rules::of::<api::scheduling_v1alpha2::PodGroup>(&["scheduling.k8s.io"]),
];
