//! What one object takes of a quota.

use std::collections::BTreeMap;

use api::core_v1::{PersistentVolumeClaim, Pod, Service};
use api::resource_v1::{DeviceClass, ExactDeviceRequest, ResourceClaim};

use super::quota::Millis;
use crate::model::formats::quantity::Amount;
use crate::model::schema::{Resource, group_of};
use crate::server::custom::Definitions;
use crate::server::rules::core::pod::footprint::{self, Side};
use crate::server::rules::core::pod::resource_names::{is_extended, is_huge_pages};
use crate::server::rules::core::pod::{parts, quality_of_service};
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, Server};

const ONE: Millis = 1000;
const COMPUTE: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
/// These are also limited without `count/`.
const COUNTED_BY_NAME: [&str; 4] =
    ["configmaps", "replicationcontrollers", "resourcequotas", "secrets"];
const OF_STORAGE_CLASS: &str = ".storageclass.storage.k8s.io/";
const OF_DEVICE_CLASS: &str = ".deviceclass.resource.k8s.io/devices";
const DEVICE_CLASS_AS_RESOURCE: &str = "deviceclass.resource.kubernetes.io/";
/// What a request for all devices counts as.
const MOST_DEVICES: i64 = 32;

/// Later, overhead is added only to a limit that the Pod has.
const OVERHEAD_IS_A_LIMIT: Releases = Releases::before(27);
const COUNTS_DEVICES: Releases = Releases::since(31);
const SCOPES_CLAIMS: Releases = Releases::since(33);
const DEVICES_ARE_RESOURCES: Releases = Releases::since(35);

pub(crate) struct Usage {
    /// By each name under which a quota can limit them. None is 0.
    pub amounts: BTreeMap<String, Millis>,
    pub(super) scoped: Scoped,
    kind: Counted,
}

#[derive(Clone, Copy)]
enum Counted {
    Pod,
    Service,
    Claim,
    Devices,
    Other,
}

/// What a quota's scopes ask of an object.
pub(super) enum Scoped {
    Pod {
        has_deadline: bool,
        is_best_effort: bool,
        looks_at_other_namespaces: bool,
        priority_class: Option<String>,
    },
    Claim {
        attributes_classes: Vec<String>,
    },
    Nothing,
}

impl Usage {
    /// Of an object with its defaults. None for a kind that no quota counts.
    pub fn of(server: Server, object: Cursor) -> Option<Self> {
        let text = |key| object.child(key).map_or("", Cursor::text);
        let (api_version, kind) = (text("apiVersion"), text("kind"));
        let group = group_of(api_version);
        let mut usage = match Resource::find(api_version, kind) {
            Some(_) if matches!(kind, "Binding" | "Event" | "LocalSubjectAccessReview") => {
                return None;
            }
            Some(resource) => Self::one(group, resource.plural),
            None => Self::one(group, &Definitions::plural(server, api_version, kind)?),
        };
        let check = &Check::new(server.cluster);
        match (group, kind) {
            ("", "Pod") => usage.add_pod(At::of(object), check),
            ("", "Service") => usage.add_service(At::of(object)),
            ("", "PersistentVolumeClaim") => usage.add_claim(At::of(object), check),
            ("resource.k8s.io", "ResourceClaim") if check.release_in(COUNTS_DEVICES) => {
                usage.add_devices(At::of(object), server, check);
            }
            _ => {}
        }
        Some(usage)
    }

    /// Of an object that is only counted.
    pub fn one(group: &str, plural: &str) -> Self {
        let mut usage =
            Self { amounts: BTreeMap::new(), scoped: Scoped::Nothing, kind: Counted::Other };
        usage.add(format!("count/{plural}{}{group}", if group.is_empty() { "" } else { "." }), ONE);
        if group.is_empty() && COUNTED_BY_NAME.contains(&plural) {
            usage.add(plural, ONE);
        }
        usage
    }

    /// Whether objects of a kind differ in what they take.
    pub(super) fn can_grow(kind: &str) -> bool {
        matches!(kind, "PersistentVolumeClaim" | "Pod" | "ResourceClaim" | "Service")
    }

    /// Whether a quota's resource is a number of objects, other than of Pods or claims.
    #[cfg(feature = "yaml")]
    pub fn is_plain_count(name: &str) -> bool {
        name.strip_prefix("count/")
            .is_some_and(|it| !matches!(it, "pods" | "persistentvolumeclaims"))
            || COUNTED_BY_NAME.contains(&name)
    }

    pub fn get(&self, name: &str) -> Millis {
        self.amounts.get(name).copied().unwrap_or(0)
    }

    /// Whether an object of its kind could take any of this resource.
    pub(super) fn concerns(&self, name: &str) -> bool {
        let requested = name.strip_prefix("requests.");
        let of_kind = match self.kind {
            Counted::Pod => {
                COMPUTE.contains(&requested.or(name.strip_prefix("limits.")).unwrap_or(name))
                    || is_huge_pages(requested.unwrap_or(name))
                    || requested.is_some_and(is_extended)
            }
            Counted::Service => matches!(name, "services.nodeports" | "services.loadbalancers"),
            Counted::Claim => name.split_once(OF_STORAGE_CLASS).is_some_and(|(_, resource)| {
                matches!(resource, "persistentvolumeclaims" | "requests.storage")
            }),
            Counted::Devices => name.ends_with(OF_DEVICE_CLASS),
            Counted::Other => false,
        };
        of_kind || self.amounts.contains_key(name)
    }

    fn add(&mut self, name: impl Into<String>, millis: Millis) {
        if millis > 0 {
            let sum = self.amounts.entry(name.into()).or_default();
            *sum = sum.saturating_add(millis);
        }
    }

    fn add_pod(&mut self, pod: At<Pod>, check: &Check) {
        let (spec, status) = (pod.spec(), pod.status());
        let class = status
            .qos_class()
            .opt()
            .unwrap_or_else(|| quality_of_service::of_pod(spec, check.cluster));
        self.kind = Counted::Pod;
        self.scoped = Scoped::Pod {
            has_deadline: spec.active_deadline_seconds().is_set(),
            is_best_effort: class == "BestEffort",
            looks_at_other_namespaces: parts::affinity_terms(spec)
                .any(|term| term.namespaces().is_set() || term.namespace_selector().is_set()),
            priority_class: spec.priority_class_name().opt().map(String::from),
        };
        if matches!(status.phase().get(), "Failed" | "Succeeded") {
            return;
        }
        self.add("pods", ONE);
        let overhead = footprint::amounts(spec.overhead());
        for (name, amount) in
            footprint::held(pod, Side::Request).into_iter().chain(overhead.clone())
        {
            let is_native = COMPUTE.contains(&name) || is_huge_pages(name);
            let is_device = name.starts_with(DEVICE_CLASS_AS_RESOURCE);
            if is_native {
                self.add(name, amount.millis());
            }
            if is_native
                || is_extended(name)
                || is_device && check.release_in(DEVICES_ARE_RESOURCES)
            {
                self.add(format!("requests.{name}"), amount.millis());
            }
        }
        let limits = footprint::held(pod, Side::Limit);
        for name in COMPUTE {
            let [limit, extra] =
                [&limits, &overhead].map(|it| it.get(name).copied().unwrap_or_default());
            if limit != Amount::ZERO || check.release_in(OVERHEAD_IS_A_LIMIT) {
                self.add(format!("limits.{name}"), (limit + extra).millis());
            }
        }
    }

    fn add_service(&mut self, service: At<Service>) {
        let spec = service.spec();
        let (is_balanced, ports) = (spec.type_() == "LoadBalancer", spec.ports().iter());
        let node_ports = match spec.allocate_load_balancer_node_ports().opt() {
            Some(false) if is_balanced => ports.filter(|port| port.node_port().is_set()).count(),
            _ if is_balanced || spec.type_() == "NodePort" => ports.count(),
            _ => 0,
        };
        self.kind = Counted::Service;
        self.add("services", ONE);
        self.add("services.loadbalancers", ONE * Millis::from(is_balanced));
        self.add("services.nodeports", ONE * node_ports as Millis);
    }

    fn add_claim(&mut self, claim: At<PersistentVolumeClaim>, check: &Check) {
        let (spec, status) = (claim.spec(), claim.status());
        self.kind = Counted::Claim;
        if check.release_in(SCOPES_CLAIMS) && check.enabled(Gate::VolumeAttributesClass) {
            let named = [
                spec.volume_attributes_class_name(),
                status.current_volume_attributes_class_name(),
                status.modify_volume_status().target_volume_attributes_class_name(),
            ];
            let named = named.into_iter().map(At::<Str>::get).filter(|name| !name.is_empty());
            self.scoped = Scoped::Claim { attributes_classes: named.map(String::from).collect() };
        }
        let allocated = status.allocated_resources().find("storage");
        let allocated = allocated.filter(|_| check.enabled(Gate::RecoverVolumeExpansionFailure));
        let sizes = spec.resources().requests().find("storage").into_iter().chain(allocated);
        let size = sizes.map(|size| size.get().units().saturating_mul(ONE)).max().unwrap_or(0);
        let annotated =
            claim.metadata().annotations().find("volume.beta.kubernetes.io/storage-class");
        let class = annotated.unwrap_or(spec.storage_class_name()).get();
        for (name, amount) in [("persistentvolumeclaims", ONE), ("requests.storage", size)] {
            self.add(name, amount);
            if !class.is_empty() {
                self.add(format!("{class}{OF_STORAGE_CLASS}{name}"), amount);
            }
        }
    }

    /// Of a request's alternatives, the largest of each class counts.
    fn add_devices(&mut self, claim: At<ResourceClaim>, server: Server, check: &Check) {
        self.kind = Counted::Devices;
        // The claim that the scheduler makes for a Pod's extended resources is counted with the Pod.
        let are_resources = check.release_in(DEVICES_ARE_RESOURCES)
            && check.enabled(Gate::DRAExtendedResource)
            && !claim.metadata().owner_references().is_set();
        for request in claim.spec().devices().requests() {
            let own = [request.cast::<ExactDeviceRequest>(), request.exactly()];
            let mut most = BTreeMap::new();
            for wanted in own.into_iter().chain(request.first_available().iter().map(At::cast)) {
                let count = match wanted.allocation_mode().get() {
                    "All" => MOST_DEVICES,
                    _ => wanted.count().get(),
                };
                let known = most.entry(wanted.device_class_name().get()).or_insert(count);
                *known = count.max(*known);
            }
            for (class, count) in most.into_iter().filter(|(class, _)| !class.is_empty()) {
                let count = ONE * Millis::from(count);
                self.add(format!("{class}{OF_DEVICE_CLASS}"), count);
                if let Some(name) = are_resources.then(|| resource_of(class, server)).flatten() {
                    self.add(format!("requests.{name}"), count);
                    self.add(format!("requests.{DEVICE_CLASS_AS_RESOURCE}{class}"), count);
                }
            }
        }
    }
}

/// The extended resource that a DeviceClass stands for.
fn resource_of(class: &str, server: Server) -> Option<String> {
    struct ExtendedResource(Option<String>);
    let classes = Collection::of("resource.k8s.io", "DeviceClass");
    let Lookup::Found(class) = server.objects?.get(classes, class) else { return None };
    let read = class.summary(server.cluster, |opened| {
        let name = At::<DeviceClass>::of(opened.0.root()).spec().extended_resource_name();
        ExtendedResource(name.opt().map(String::from))
    });
    read.0.clone()
}
