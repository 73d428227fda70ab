//! A running cluster's objects, as the plugins are to see them.

use std::cell::{Cell, OnceCell};

use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::server::admission::resource_quota::{QUOTAS, Quota, with_nothing_used};
use crate::server::admission::{limit_ranger, priority};
use crate::server::{Collection, Lookup, Objects, OtherObject};

pub(super) struct Known<'a> {
    objects: &'a dyn Objects,
    cluster: &'a Cluster,
    namespace: &'a str,
    /// Whether the template says what a PriorityClass would.
    states_priority: bool,
    awaits_what_is_absent: bool,
    has_met_absence: Cell<bool>,
    /// With nothing used, so that the plugin refuses only a Pod that could never fit.
    empty_quotas: OnceCell<Vec<OtherObject>>,
}

impl<'a> Known<'a> {
    pub fn new(objects: &'a dyn Objects, cluster: &'a Cluster, workload: &'a Object) -> Self {
        let namespace = match workload.namespace() {
            "" => crate::model::DEFAULT_NAMESPACE,
            own => own,
        };
        let spec = workload.0.root().child("spec");
        let spec =
            spec.map(|it| it.child("jobTemplate").and_then(|it| it.child("spec")).unwrap_or(it));
        let pod = spec.and_then(|it| it.child("template")?.child("spec"));
        let states_priority = ["priority", "preemptionPolicy"]
            .iter()
            .any(|key| pod.and_then(|it| it.child(key)).is_some());
        let (awaits_what_is_absent, has_met_absence, empty_quotas) = Default::default();
        Self {
            objects,
            cluster,
            namespace,
            states_priority,
            awaits_what_is_absent,
            has_met_absence,
            empty_quotas,
        }
    }

    /// What is absent is then unknown.
    pub fn awaiting_what_is_absent(self) -> Self {
        Self { awaits_what_is_absent: true, ..self }
    }

    pub fn has_met_absence(&self) -> bool {
        self.has_met_absence.get()
    }

    /// With their real usage, and only those of which it is known what a Pod takes.
    pub fn quotas(&self) -> Vec<OtherObject> {
        let mut quotas = self.objects.list(QUOTAS.within(self.namespace));
        quotas.retain(|quota| {
            self.objects.is_complete(limit_ranger::RANGES.within(self.namespace))
                && (!Quota::of(quota, self.cluster).selects_by_priority()
                    || self.objects.is_complete(priority::CLASSES))
        });
        quotas
    }

    pub fn empty_quotas(&self) -> &[OtherObject] {
        self.empty_quotas.get_or_init(|| {
            let quotas = self.quotas().into_iter();
            Vec::from_iter(quotas.map(|it| with_nothing_used(&it, self.cluster, |_| true)))
        })
    }

    /// The default PriorityClass changes few answers, so it is seldom asked for.
    fn is_needless(&self, collection: Collection) -> bool {
        let selects = |quota| Quota::of(quota, self.cluster).selects_by_priority();
        collection == priority::CLASSES
            && !self.states_priority
            && !self.empty_quotas().iter().any(selects)
    }
}

impl Objects for Known<'_> {
    fn list(&self, collection: Collection<'_>) -> Vec<OtherObject> {
        match collection {
            _ if collection == QUOTAS.within(self.namespace) => self.empty_quotas().to_vec(),
            _ if self.is_needless(collection) => Vec::new(),
            _ => self.objects.list(collection),
        }
    }

    fn is_complete(&self, collection: Collection<'_>) -> bool {
        !self.is_needless(collection) && self.objects.is_complete(collection)
    }

    fn get(&self, collection: Collection<'_>, name: &str) -> Lookup<OtherObject> {
        match self.objects.get(collection, name) {
            // The workload's server has seen its Namespace, and a controller makes the rest.
            Lookup::Absent if collection == Collection::NAMESPACES => Lookup::Unknown,
            Lookup::Absent if collection.always_has(name) => Lookup::Unknown,
            Lookup::Absent if self.awaits_what_is_absent => {
                self.has_met_absence.set(true);
                Lookup::Unknown
            }
            answer => answer,
        }
    }

    /// A hint is not worth a list, and would tell a user of objects that they may not read.
    fn names_where(&self, _: Collection<'_>, _: &dyn Fn(&str) -> bool) -> Vec<String> {
        Vec::new()
    }
}
