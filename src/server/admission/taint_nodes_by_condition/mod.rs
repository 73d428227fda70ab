//! TaintNodesByCondition: a new Node takes no Pods until it is ready.

use api::core_v1::Node;

use super::{Attempt, Plugin};
use crate::server::rules::prelude::*;

pub(super) const PLUGIN: Plugin = Plugin { mutate, ..Plugin::named("TaintNodesByCondition") };

const NOT_READY: &str = "node.kubernetes.io/not-ready";

fn mutate(attempt: &Attempt, _: &mut Check) {
    let Some(node) = attempt.creates::<Node>("", "Node") else { return };
    let taints = node.spec().taints();
    if !taints.iter().any(|taint| taint.key() == NOT_READY && taint.effect() == "NoSchedule") {
        let taint = taints.push();
        taint.key().set(NOT_READY);
        taint.effect().set("NoSchedule");
    }
}
