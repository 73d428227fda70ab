//! What follows once the server has accepted an object: whether its names, keys and ports lead
//! anywhere, whether it collides with another, and whether a kubelet will start its Pods.

mod autoscalers;
mod backends;
mod bindings;
mod collisions;
mod follow;
mod gateways;
mod hooks;
mod names;
mod pods;
mod selecting;
mod selectors;
mod storage;
mod volumes;

use super::index::View;
use super::index::cards::pod_template;
use super::kubelet;
use crate::diagnostic::{Check, Report};
use crate::model::Object;
use crate::model::document::Cursor;
use crate::model::view::At;
use crate::server::controllers::demand::is_workload;

/// An accepted object among the others.
struct Asker<'v, 'a> {
    view: &'v View<'v, 'a>,
    object: Cursor<'v>,
    namespace: &'v str,
    check: Check<'v>,
}

/// Adds to the report on an object that the server does not refuse.
pub(super) fn report(view: &View, object: &Object, mut report: Report) -> Report {
    let (key, object) = (&view.asker, object.0.root());
    let check = Check::new(&view.project.given.cluster);
    let asker = &mut Asker { view, object, namespace: &key.namespace, check };
    collisions::same_object(asker);
    match (key.group.as_str(), key.kind.as_str()) {
        ("" | "apps" | "batch", kind) if kind == "Pod" || is_workload(kind) => {
            if let Some(pod) = pod_template(object).map(At::of) {
                kubelet::advise(pod, At::of(object), asker.namespace, &mut asker.check);
                pods::follow(asker, pod.spec());
            }
        }
        ("", "Service") => {
            collisions::allocations(asker);
            selecting::service(asker);
        }
        ("", "PersistentVolumeClaim") => storage::follow_claim(asker, At::of(object)),
        ("autoscaling", "HorizontalPodAutoscaler") => autoscalers::follow(asker),
        ("policy", "PodDisruptionBudget") => selecting::budget(asker),
        ("networking.k8s.io", "NetworkPolicy") => selecting::network_policy(asker),
        ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding") => {
            bindings::follow(asker)
        }
        ("gateway.networking.k8s.io", _) => gateways::follow(asker),
        _ => backends::follow(asker),
    }
    names::follow(asker);
    let Check { errors, advice, .. } = &mut asker.check;
    report.checked |= !errors.is_empty();
    report.allowed &= errors.is_empty();
    report.errors.append(errors);
    report.advice.append(advice);
    report.shortened()
}
