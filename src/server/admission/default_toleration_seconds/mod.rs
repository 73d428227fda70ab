//! DefaultTolerationSeconds: a Pod stays on a failing node for five minutes, unless it says otherwise.

use api::core_v1::{Pod, Toleration};

use super::{Attempt, Plugin};
use crate::server::rules::prelude::*;

pub(super) const PLUGIN: Plugin = Plugin { mutate, ..Plugin::named("DefaultTolerationSeconds") };

const TAINTS: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
const SECONDS: i64 = 300;

/// Also on an update.
fn mutate(attempt: &Attempt, _: &mut Check) {
    if !attempt.is("", "Pod") || !attempt.write.subresource.is_empty() {
        return;
    }
    let tolerations = attempt.object::<Pod>().spec().tolerations();
    for taint in TAINTS {
        let concerns = |own: At<Toleration>| {
            ["", taint].contains(&own.key().get()) && matches!(own.effect().get(), "" | "NoExecute")
        };
        if !tolerations.iter().any(concerns) {
            let added = tolerations.push();
            added.key().set(taint);
            added.operator().set("Exists");
            added.effect().set("NoExecute");
            added.toleration_seconds().set(SECONDS);
        }
    }
}
