//! Ingress, in `networking.k8s.io` and in `extensions`.

use api::networking_v1::{
    HTTPIngressPath, Ingress, IngressBackend, IngressRule, IngressServiceBackend, IngressSpec,
};
use api::networking_v1beta1 as v1beta1;

use super::backend::{self, BEFORE_V1};
use super::{hosts, paths};
use crate::model::formats::Format;
use crate::server::rules::prelude::*;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";
/// Before this, an Ingress could not have both the annotation and the field.
const CLASS_ANNOTATION_IS_DEPRECATED: Releases = Releases::since(27);

impl Kind for Ingress {
    const GATED: &'static [&'static [Gated]] =
        &[&[Gated::rule(Gate::RelaxedServiceNameValidation, IngressServiceBackend::NAME)]];

    fn defaults(ingress: At<Self>, _: &mut Check) {
        if is_beta(ingress) {
            for path in http_paths(ingress.spec()) {
                path.path_type().default_to("ImplementationSpecific");
            }
        }
    }

    fn validate(ingress: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(ingress.metadata(), names::dns_subdomain, check);
        let (spec, old_spec) = (ingress.spec(), old.map(|old| old.spec()));
        let service_name = service_name_format(old_spec, check);
        match default_backend(spec) {
            Some(default) => backend::validate(default, service_name, check),
            None if spec.rules().is_empty() => {
                let name = if is_beta(ingress) { "backend" } else { "defaultBackend" };
                check.invalid(
                    Code::INGRESS_INVALID_RULE,
                    spec,
                    format_args!("needs rules or a {name}"),
                );
            }
            None => {}
        }
        let skips_wildcards =
            is_beta(ingress) || old_spec.is_some_and(|old| has_faulty_wildcard_rule(old, check));
        for rule in spec.rules() {
            if check
                .optional_format(rule.host(), hosts::not_an_address)
                .coded(Code::INGRESS_INVALID_RULE)
                .passed()
            {
                check
                    .optional_format(rule.host(), hosts::host_or_wildcard)
                    .coded(Code::INGRESS_INVALID_RULE);
            }
            if !(skips_wildcards && has_wildcard(rule)) {
                let blames_first_rule = check.release_in(BEFORE_V1);
                let found = check.group(|check| http(rule, service_name, check));
                if blames_first_rule {
                    found.moved(rule, "spec.rules[0]");
                }
            }
        }
        tls(spec, is_beta(ingress) || old_spec.is_some_and(has_faulty_secret_name), check);
        check.optional_name(spec.ingress_class_name(), names::dns_subdomain);
        if old.is_none() {
            one_class(ingress, check);
        }
    }

    fn warn(ingress: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if let Some(annotation) = ingress.metadata().annotations().find(CLASS_ANNOTATION)
            && old.is_none()
            && !ingress.spec().ingress_class_name().is_set()
            && check.release_in(CLASS_ANNOTATION_IS_DEPRECATED)
        {
            check
                .warn(
                    Code::DEPRECATED_ANNOTATION,
                    annotation,
                    "is deprecated; set spec.ingressClassName",
                )
                .at_key(annotation);
        }
    }
}

fn is_beta(ingress: At<Ingress>) -> bool {
    ingress.api_version().get().ends_with("/v1beta1")
}

fn default_backend(spec: At<'_, IngressSpec>) -> Option<At<'_, IngressBackend>> {
    let in_beta = || spec.cast::<v1beta1::IngressSpec>().backend().cast().if_set();
    spec.default_backend().if_set().or_else(in_beta)
}

fn http_paths(spec: At<'_, IngressSpec>) -> impl Iterator<Item = At<'_, HTTPIngressPath>> {
    spec.rules().iter().flat_map(|rule| rule.http().paths())
}

fn has_wildcard(rule: At<IngressRule>) -> bool {
    rule.host().get().contains('*')
}

/// A name may start with a digit if the gate is on, or if a stored name does.
fn service_name_format(old: Option<At<IngressSpec>>, check: &Check) -> Format {
    const KEEPS_NAMES_IN_RULES: Releases = Releases::since(34);
    const KEEPS_NAME_OF_DEFAULT: Releases = Releases::since(35);
    let in_rules =
        old.filter(|_| check.release_in(KEEPS_NAMES_IN_RULES)).into_iter().flat_map(http_paths);
    let default = old.filter(|_| check.release_in(KEEPS_NAME_OF_DEFAULT)).and_then(default_backend);
    let stored = in_rules.map(|path| path.backend()).chain(default).filter_map(backend::service_of);
    let relaxed = check.enabled(Gate::RelaxedServiceNameValidation)
        || stored
            .map(|service| service.name.get())
            .any(|name| names::dns_label(name).is_ok() && names::dns_1035_label(name).is_err());
    if relaxed { names::dns_label } else { names::dns_1035_label }
}

/// v1beta1 let such a rule in, and an Ingress that has one stays unchecked under its wildcards.
fn has_faulty_wildcard_rule(old: At<IngressSpec>, check: &Check) -> bool {
    let mut unheard = Check::new(check.cluster);
    for rule in old.rules().iter().filter(|&rule| has_wildcard(rule)) {
        http(rule, names::dns_1035_label, &mut unheard);
    }
    unheard.has_errors()
}

fn has_faulty_secret_name(old: At<IngressSpec>) -> bool {
    let mut secrets = old.tls().iter().filter_map(|tls| tls.secret_name().opt());
    secrets.any(|name| names::dns_subdomain(name).is_err())
}

fn http(rule: At<IngressRule>, service_name: Format, check: &mut Check) {
    let Some(http) = rule.http().if_set() else { return };
    check.required_because(http.paths(), "needs at least one path");
    for path in http.paths() {
        let path_type = path.path_type();
        check.required_one_of(path_type, &["Prefix", "Exact", "ImplementationSpecific"]);
        match path_type.opt() {
            None => continue,
            Some("Prefix" | "Exact") => {
                check.format(path.path(), paths::plain).coded(Code::INGRESS_INVALID_RULE);
            }
            Some("ImplementationSpecific") => {
                check
                    .optional_format(path.path(), paths::absolute)
                    .coded(Code::INGRESS_INVALID_RULE);
            }
            Some(_) => {}
        }
        if check.release_in(BEFORE_V1) {
            check.format(path.path(), paths::posix_pattern).coded(Code::INGRESS_INVALID_RULE);
        }
        backend::validate(path.backend(), service_name, check);
    }
}

fn tls(spec: At<IngressSpec>, any_secret_name: bool, check: &mut Check) {
    for tls in spec.tls() {
        for (index, host) in tls.hosts().iter().enumerate() {
            let misplaces_index = check.release_in(BEFORE_V1);
            let found =
                check.format(host, hosts::host_or_wildcard).coded(Code::INGRESS_INVALID_RULE);
            if misplaces_index {
                found.reported_as(format_args!("spec.tls[{index}].hosts"));
            }
        }
        if !any_secret_name {
            check.optional_name(tls.secret_name(), names::dns_subdomain);
        }
    }
}

fn one_class(ingress: At<Ingress>, check: &mut Check) {
    let annotation = ingress.metadata().annotations().find(CLASS_ANNOTATION);
    if let (Some(annotation), Some(class)) = (annotation, ingress.spec().ingress_class_name().opt())
        && (annotation != class || !check.release_in(CLASS_ANNOTATION_IS_DEPRECATED))
    {
        let class = quoted(class);
        check
            .invalid(
                Code::FIELD_CONFLICT,
                annotation,
                format_args!(
                    "conflicts with spec.ingressClassName, {class}; remove the annotation"
                ),
            )
            .reported_as(format_args!("annotations.{CLASS_ANNOTATION}"));
    }
}
