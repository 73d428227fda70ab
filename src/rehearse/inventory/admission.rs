//! What the default admission plugins add to a Pod before the scheduler sees it.

use std::collections::{BTreeMap, HashMap};

use api::core_v1::{LimitRange, Pod};
use api::node_v1::RuntimeClass;
use api::scheduling_v1::PriorityClass;

use super::node::{NO_EXECUTE, NOT_READY, Toleration, UNREACHABLE};
use super::{Profile, Resources};
use crate::model::Key;
use crate::rehearse::Stored;
use crate::rehearse::selector::Selector;
use crate::rehearse::work::Work;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

/// Every server creates these itself.
const SYSTEM_PRIORITIES: [(&str, i64); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

/// Of adding a request, a selector or a toleration to a Pod, and keeping it.
const WORK_OF_AN_ADDITION: usize = 400;

#[derive(Default)]
pub(in crate::rehearse) struct Admission {
    priorities: BTreeMap<String, Priority>,
    runtimes: BTreeMap<String, Runtime>,
    /// For each namespace and LimitRange, the resources and their quantities.
    default_requests: HashMap<String, BTreeMap<String, Vec<(String, String)>>>,
}

#[derive(Clone, Copy, Default)]
struct Priority {
    value: i64,
    never_preempts: bool,
    is_default: bool,
}

struct Runtime {
    overhead: Resources,
    node_selector: Selector,
    tolerations: Vec<Toleration>,
}

impl Admission {
    pub fn observe(&mut self, object: &Stored) {
        let name = object.key.name.clone();
        match object.kind() {
            "PriorityClass" => {
                let class = object.view::<PriorityClass>();
                let priority = Priority {
                    value: class.value().get(),
                    never_preempts: class.preemption_policy() == "Never",
                    is_default: class.global_default().get(),
                };
                self.priorities.insert(name, priority);
            }
            "RuntimeClass" => {
                let class = object.view::<RuntimeClass>();
                let runtime = Runtime {
                    overhead: Resources::of(class.overhead().pod_fixed()),
                    node_selector: Selector::exactly(class.scheduling().node_selector()),
                    tolerations: class
                        .scheduling()
                        .tolerations()
                        .iter()
                        .map(Toleration::of)
                        .collect(),
                };
                self.runtimes.insert(name, runtime);
            }
            "LimitRange" => {
                let limits = object.view::<LimitRange>().spec().limits().iter();
                let own = limits.filter(|limit| limit.type_() == "Container");
                let defaults = own.flat_map(|limit| limit.default_request());
                let defaults = defaults.map(|it| (it.entry_key().into(), it.text().into()));
                let ranges = self.default_requests.entry(object.key.namespace.clone()).or_default();
                ranges.insert(name, defaults.collect());
            }
            _ => {}
        }
    }

    pub fn delete(&mut self, key: &Key) {
        match (key.built_in_kind(), self.default_requests.get_mut(&key.namespace)) {
            ("PriorityClass", _) => _ = self.priorities.remove(&key.name),
            ("RuntimeClass", _) => _ = self.runtimes.remove(&key.name),
            ("LimitRange", Some(ranges)) => _ = ranges.remove(&key.name),
            _ => {}
        }
    }

    pub fn priority(&self, profile: &Profile) -> i64 {
        let of_class = || Some(self.class(&profile.priority_class)?.value);
        profile.priority.or_else(of_class).unwrap_or(0)
    }

    fn class(&self, name: &str) -> Option<Priority> {
        let system = SYSTEM_PRIORITIES.iter().find(|(own, _)| *own == name);
        let system = system.map(|&(_, value)| Priority { value, ..Priority::default() });
        self.priorities.get(name).copied().or(system)
    }

    /// The profile of a new Pod, which has its defaults, or why the server refuses it.
    pub fn admit(
        &self,
        pod: At<Pod>,
        namespace: &str,
        work: &Work,
        advice: &mut Vec<String>,
    ) -> Result<Profile, String> {
        let ranges = self.default_requests.get(namespace).into_iter().flat_map(BTreeMap::values);
        for (resource, quantity) in ranges.take_while(|_| work.afford(1)).flatten() {
            for container in parts::own_containers(pod.spec()) {
                let requests = container.resources().requests();
                if !work.afford(WORK_OF_AN_ADDITION + quantity.len() + 2 * requests.len()) {
                    return Ok(Profile::of(pod, namespace));
                }
                requests.entry(resource).cast::<Str>().default_to(quantity);
            }
        }
        let mut profile = Profile::of(pod, namespace);
        let for_a_while =
            [NOT_READY, UNREACHABLE].map(|key| Toleration::any_value(key, NO_EXECUTE));
        profile.tolerations.extend(for_a_while);

        work.afford(self.priorities.len());
        let class = match pod.spec().priority_class_name().opt() {
            Some(name) if self.class(name).is_none() => {
                lacking("PriorityClass", name, self.priorities.is_empty(), advice).map(|()| None)?
            }
            Some(name) => self.class(name),
            None => self
                .priorities
                .values()
                .filter(|it| it.is_default)
                .min_by_key(|it| it.value)
                .copied(),
        };
        profile.priority = profile.priority.or(class.map(|class| class.value));
        profile.never_preempts |= class.is_some_and(|class| class.never_preempts);

        let Some(name) = pod.spec().runtime_class_name().opt() else { return Ok(profile) };
        let Some(runtime) = self.runtimes.get(name) else {
            return lacking("RuntimeClass", name, self.runtimes.is_empty(), advice)
                .map(|()| profile);
        };
        let added =
            runtime.overhead.len() + runtime.node_selector.0.len() + runtime.tolerations.len();
        work.afford_pairs(added, WORK_OF_AN_ADDITION);
        profile.requests.add(&runtime.overhead, (!pod.spec().overhead().is_set()).into());
        profile.node_selector.0.extend_from_slice(&runtime.node_selector.0);
        profile.tolerations.extend_from_slice(&runtime.tolerations);
        Ok(profile)
    }
}

/// A snapshot without any object of the kind does not show that this one is missing.
fn lacking(kind: &str, name: &str, has_none: bool, advice: &mut Vec<String>) -> Result<(), String> {
    if !has_none {
        return Err(format!("there is no {kind} {}", quoted(name)));
    }
    advice.push(format!(
        "is rehearsed without its {kind} {}, as the snapshot has none",
        quoted(name)
    ));
    Ok(())
}
