//! A deletion, and what goes with it.

use super::Rehearsal;
use crate::diagnostic::Code;
use crate::model::Key;
use crate::model::wording::listed;
use crate::rehearse::node_ranges::FINALIZER;
use crate::rehearse::step::{counted, some_of};
use crate::rehearse::{Action, Step};

/// kubectl's short names for the kinds that play a part.
const SHORT_NAMES: [(&str, &str); 17] = [
    ("cc", "ClusterCIDR"),
    ("cj", "CronJob"),
    ("cm", "ConfigMap"),
    ("deploy", "Deployment"),
    ("ds", "DaemonSet"),
    ("ep", "Endpoints"),
    ("no", "Node"),
    ("ns", "Namespace"),
    ("pc", "PriorityClass"),
    ("pdb", "PodDisruptionBudget"),
    ("po", "Pod"),
    ("pv", "PersistentVolume"),
    ("pvc", "PersistentVolumeClaim"),
    ("rs", "ReplicaSet"),
    ("sc", "StorageClass"),
    ("sts", "StatefulSet"),
    ("svc", "Service"),
];

impl Rehearsal {
    pub(super) fn delete(&mut self, target: &str) {
        let wanted = match *target.splitn(3, '/').collect::<Vec<_>>() {
            [kind, namespace, name] => Key::new("", kind, namespace, name),
            [kind, name] => Key::new("", kind, "", name),
            _ => Key::new("", "", "", target),
        };
        match self.find(&wanted) {
            Ok(key) => self.remove(&key),
            Err(problem) => {
                let mut step = Step::new(Action::Delete, &wanted);
                step.fail(Code::REHEARSAL_NOT_FOUND, problem);
                self.steps.push(step);
            }
        }
    }

    /// Without a namespace, the object of the plan's own comes first, and then one that is unique.
    fn find(&self, wanted: &Key) -> Result<Key, String> {
        let in_place =
            |key: &&Key| wanted.namespace.is_empty() || key.namespace == wanted.namespace;
        let named = self.server.named(&wanted.name).filter(in_place);
        let mut found: Vec<&Key> = named.filter(|key| is_called(key, &wanted.kind)).collect();
        if self.plan.namespace.is_some()
            || found.iter().any(|it| it.namespace == self.plan.namespace())
        {
            let places = ["", self.plan.namespace(), &wanted.namespace];
            found.retain(|key| places.contains(&key.namespace.as_str()));
        }
        if found.iter().any(|key| key.resource().is_some()) {
            found.retain(|key| key.resource().is_some());
        }
        match *found {
            [key] => Ok(key.clone()),
            [] => Err("is not found in the snapshot".into()),
            _ => Err(format!("could be {}; write KIND/NAMESPACE/NAME", some_of(found))),
        }
    }

    fn remove(&mut self, key: &Key) {
        self.assume_mirrored(key);
        if !self.server.remove(key) {
            return;
        }
        let (mut step, mut followers) = (Step::new(Action::Delete, key), Vec::new());
        step.events.extend(self.services.delete(key));
        self.mirrors.delete(key);
        self.used.delete(key);
        let pods = self.inventory.delete(key);
        for pod in &pods {
            self.server.remove(&Key::new("", "Pod", &pod.namespace, &pod.name));
        }
        match key.built_in_kind() {
            "Node" => followers = self.remove_node(&key.name, &mut step),
            "ClusterCIDR" => {
                step.events.push(match some_of(self.node_ranges.delete_range(&key.name)) {
                    none if none.is_empty() => "is gone at once, since no Node uses it".into(),
                    nodes => format!(
                        "serves no new Node, but its finalizer {FINALIZER} keeps it for {nodes}"
                    ),
                })
            }
            "Service" => _ = self.server.remove(&Key { kind: "Endpoints".into(), ..key.clone() }),
            "Pod" => {}
            _ if !pods.is_empty() => {
                step.events.push(format!("takes {} with it", counted(pods.len(), "Pod")))
            }
            _ => {}
        }
        followers.extend(self.mirror_after(key, &mut step));
        self.steps.extend([step].into_iter().chain(followers));
        if key.built_in_kind() == "Namespace" {
            let contents = self.server.keys().filter(|inner| inner.namespace == key.name);
            let mut contents: Vec<Key> = contents.cloned().collect();
            // Pods go with their workloads, and need no steps of their own.
            contents.sort_by_key(|inner| inner.kind == "Pod");
            contents.iter().for_each(|inner| self.remove(inner));
        }
    }

    /// Returns the steps of the ranges that go with it.
    fn remove_node(&mut self, name: &str, step: &mut Step) -> Vec<Step> {
        let blocks = listed(self.node_ranges.blocks_of(name), "and");
        step.events.extend((!blocks.is_empty()).then(|| format!("frees the pod CIDR {blocks}")));
        let pods = self.inventory.delete_node(name);
        step.events.extend((pods > 0).then(|| {
            format!(
                "leaves {} bound to its name, to count against a Node that takes it",
                counted(pods, "Pod")
            )
        }));
        let ranges = self.node_ranges.delete_node(name).into_iter().map(|range| {
            let key = Key::new("networking.k8s.io", "ClusterCIDR", "", &range);
            self.server.remove(&key);
            step.events.push(format!("was the last Node of the deleted {key}, which goes with it"));
            let mut gone = Step::new(Action::Delete, &key);
            gone.events.push(format!("is gone with its last Node, {name}"));
            gone
        });
        ranges.collect()
    }
}

/// As kubectl takes a kind: in any case, in the plural, short, or with its group after a dot.
fn is_called(key: &Key, written: &str) -> bool {
    let (kind, group) = written.split_once('.').unwrap_or((written, &key.group));
    let short = SHORT_NAMES.iter().find(|(_, long)| *long == key.kind).map(|(short, _)| *short);
    let names = [Some(key.kind.as_str()), key.resource().map(|it| it.plural), short];
    group == key.group && names.into_iter().flatten().any(|name| name.eq_ignore_ascii_case(kind))
}
