//! IngressClass.

use api::networking_v1::{IngressClass, IngressClassParametersReference as Parameters};

use super::backend;
use crate::server::rules::prelude::*;

const LONGEST_CONTROLLER: usize = 250;

impl Kind for IngressClass {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::field(Gate::IngressClassNamespacedParams, Parameters::SCOPE),
        Gated::field(Gate::IngressClassNamespacedParams, Parameters::NAMESPACE),
    ]];

    fn defaults(class: At<Self>, check: &mut Check) {
        if let Some(parameters) = class.spec().parameters().if_set()
            && class.api_version() == "networking.k8s.io/v1"
            && check.enabled(Gate::IngressClassNamespacedParams)
        {
            parameters.scope().default_to("Cluster");
        }
    }

    fn validate(class: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(class.metadata(), names::dns_subdomain, check);
        let controller = class.spec().controller();
        check.max_length(controller, LONGEST_CONTROLLER);
        check.required_format(controller, names::domain_and_path);
        if let Some(old) = old {
            check.immutable(controller, old.spec().controller());
        }
        if let Some(parameters) = class.spec().parameters().if_set() {
            backend::reference(parameters.cast(), check);
            scope(parameters, check);
        }
    }
}

fn scope(parameters: At<Parameters>, check: &mut Check) {
    let (scope, namespace) = (parameters.scope(), parameters.namespace());
    if scope.is_set() || check.enabled(Gate::IngressClassNamespacedParams) {
        check.required_one_of(scope, &["Cluster", "Namespace"]);
    }
    if scope == "Namespace" {
        check.required_because(namespace, "must be set when scope is Namespace");
        check.optional_name(namespace, names::dns_label);
    } else if scope == "Cluster" {
        check.unset_because(namespace, "needs scope: Namespace; the scope is Cluster, the default");
    }
}
