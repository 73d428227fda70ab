//! PodTopologyLabels: a Pod gets its node's zone and region. Here, only one that names its node.

use api::core_v1::{Node, Pod};

use super::{Attempt, Plugin};
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup};

pub(super) const PLUGIN: Plugin =
    Plugin { on_by_default: Releases::since(33), mutate, ..Plugin::named("PodTopologyLabels") };

const LABELS_ARE_UNDER_K8S_IO: Releases = Releases::before(34);

struct Topology(Vec<(String, String)>);

fn mutate(attempt: &Attempt, check: &mut Check) {
    if check.enabled(Gate::PodTopologyLabelsAdmission)
        && let Some(pod) = attempt.creates::<Pod>("", "Pod")
        && let Some(name) = pod.spec().node_name().opt()
        && let Lookup::Found(node) = attempt.objects.get(Collection::of("", "Node"), name)
    {
        let domain = if check.release_in(LABELS_ARE_UNDER_K8S_IO) { "k8s" } else { "kubernetes" };
        let topology = node.summary(check.cluster, |node| {
            let labels = At::<Node>::of(node.0.root()).metadata().labels();
            let keys = ["region", "zone"].map(|part| format!("topology.{domain}.io/{part}"));
            let found = keys.iter().filter_map(|key| labels.find(key));
            Topology(found.map(|label| (label.entry_key().into(), label.get().into())).collect())
        });
        for (key, value) in &topology.0 {
            pod.metadata().labels().entry(key).set(value);
        }
    }
}
