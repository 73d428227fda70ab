//! The fields that only name another object.

use super::Asker;
use super::follow::{Reference, SECRETS, SERVICES};
use crate::model::schema::Resource;
use crate::project::index::cards::all_at;
use crate::server::Collection;

/// How much hangs on the other object.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Always,
    /// Its controller is installed apart and brings it along, so it is missed only beside others.
    AmongOthers,
    /// Only a misspelt name is told.
    Seldom,
}
use Need::{Always, AmongOthers, Seldom};

const ADMISSION: &str = "admissionregistration.k8s.io";
const DEVICE_CLASSES: Collection = Collection::of("resource.k8s.io", "DeviceClass");
const NO_DEVICE: &str = "no device will be allocated";
const NO_POLICY: &str = "the binding does nothing";

/// A kind, the path of a name, what that names, and what happens without it.
#[rustfmt::skip]
const ROWS: &[(&str, &str, Collection, Need, &str)] = &[
    ("EndpointSlice", "metadata.labels", SERVICES, Seldom, "no Service uses these endpoints"),
    ("FlowSchema", "spec.priorityLevelConfiguration.name", Collection::of("flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration"), Always, "the schema is ignored (Dangling)"),
    ("Gateway", "spec.gatewayClassName", Collection::of("gateway.networking.k8s.io", "GatewayClass"), AmongOthers, "no controller will serve it"),
    ("Ingress", "spec.ingressClassName", Collection::of("networking.k8s.io", "IngressClass"), AmongOthers, "no controller will serve it"),
    ("Ingress", "spec.tls.*.secretName", SECRETS, Always, "these hosts will not get their certificate"),
    ("MutatingAdmissionPolicyBinding", "spec.policyName", Collection::of(ADMISSION, "MutatingAdmissionPolicy"), Always, NO_POLICY),
    ("PersistentVolume", "spec.*.*.name", SECRETS, Always, "the volume cannot be used"),
    ("ResourceClaim", "spec.devices.requests.*.exactly.deviceClassName", DEVICE_CLASSES, AmongOthers, NO_DEVICE),
    ("ResourceClaimTemplate", "spec.spec.devices.requests.*.exactly.deviceClassName", DEVICE_CLASSES, AmongOthers, NO_DEVICE),
    ("Secret", "metadata@kubernetes.io/service-account.name", Collection::of("", "ServiceAccount"), Always, "the token's controller will delete this Secret"),
    ("ServiceAccount", "imagePullSecrets.*.name", SECRETS, Always, "images will be pulled without its credentials"),
    ("StatefulSet", "spec.serviceName", SERVICES, Always, "the Pods get no DNS names"),
    ("ValidatingAdmissionPolicyBinding", "spec.policyName", Collection::of(ADMISSION, "ValidatingAdmissionPolicy"), Always, NO_POLICY),
];

pub(super) fn follow(asker: &mut Asker) {
    let (view, key) = (asker.view, &asker.view.asker);
    let is_of_kubernetes = !key.group.contains('.') || key.group.ends_with(".k8s.io");
    for &(_, path, of, need, effect) in
        ROWS.iter().filter(|row| row.0 == key.kind && is_of_kubernetes)
    {
        let is_namespaced = Resource::of_kind(of.kind).any(|it| it.namespaced);
        for field in all_at(asker.object, path) {
            let name = field.child("kubernetes.io/service-name").unwrap_or(field);
            let own = field
                .parent()
                .filter(|_| asker.namespace.is_empty())
                .and_then(|it| it.child("namespace"));
            let of = of.within(if is_namespaced {
                own.map_or(asker.namespace, |it| it.text())
            } else {
                ""
            });
            if is_namespaced && of.namespace.is_empty() {
                continue;
            }
            let has_others = || view.knows_all(of) && !view.cards(of.kind, None).is_empty();
            let is_needed = need == Always || need == AmongOthers && has_others();
            asker.follow(Reference { is_needed, ..Reference::to(of, name, effect) });
        }
    }
}
