//! The status with which the plugin sees a quota. A manifest has none, but soon gets one.
//!
//! Nothing is used in it, so the plugin refuses what could never fit. What is deployed, and what
//! the other manifests take, is for the ledger to add.

use std::sync::OnceLock;

use crate::model::cluster::Cluster;
use crate::server::OtherObject;
use crate::server::admission::resource_quota::{Quota, Usage, with_nothing_used};
use crate::server::controllers::demand::is_workload;

#[derive(Default)]
struct Forms {
    whole: OnceLock<OtherObject>,
    of_pods: OnceLock<OtherObject>,
    idle: OnceLock<OtherObject>,
}

/// For an object of that `kind`. One that is deployed, and judged as new all the same, takes
/// nothing more by itself, although its Pods are made again.
pub(in crate::project) fn as_counted(
    quota: &OtherObject,
    cluster: &Cluster,
    kind: &str,
    is_deployed: &dyn Fn() -> bool,
) -> OtherObject {
    let forms = quota.summary(cluster, |_| Forms::default());
    let limiting = |form: &OnceLock<OtherObject>, is_kept: fn(&str) -> bool| {
        form.get_or_init(|| with_nothing_used(quota, cluster, is_kept)).clone()
    };
    let whole = limiting(&forms.whole, |_| true);
    if !Quota::of(&whole, cluster).may_count(kind) || !is_deployed() {
        whole
    } else if is_workload(kind) {
        limiting(&forms.of_pods, |name| !Usage::is_plain_count(name))
    } else {
        limiting(&forms.idle, |_| false)
    }
}
