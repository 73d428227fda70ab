//! DefaultIngressClass: a new Ingress that names no class gets the default one.

use api::networking_v1::Ingress;

use super::{Attempt, Plugin, default_class};
use crate::server::Collection;
use crate::server::rules::prelude::*;

pub(super) const PLUGIN: Plugin = Plugin { mutate, ..Plugin::named("DefaultIngressClass") };

const CLASSES: Collection = Collection::of("networking.k8s.io", "IngressClass");
const MARKS: [&str; 1] = ["ingressclass.kubernetes.io/is-default-class"];

fn mutate(attempt: &Attempt, _: &mut Check) {
    if let Some(ingress) = attempt.creates::<Ingress>("networking.k8s.io", "Ingress")
        && !ingress.spec().ingress_class_name().is_set()
        && ingress.metadata().annotations().find("kubernetes.io/ingress.class").is_none()
        && let Some(name) = default_class::name(attempt, CLASSES, &MARKS)
    {
        ingress.spec().ingress_class_name().set(&name);
    }
}
