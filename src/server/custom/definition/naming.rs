//! A definition's group and names.

use api::apiextensions_v1::{CustomResourceDefinition, CustomResourceDefinitionNames};

use crate::cel::text::url::Url;
use crate::server::custom::resource::extensions::kind_name;
use crate::server::rules::prelude::*;

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(super) fn defaults(own: At<CustomResourceDefinitionNames>) {
    if let Some(kind) = own.kind().opt() {
        own.singular().default_to(&kind.to_lowercase());
        own.list_kind().default_to(&format!("{kind}List"));
    }
}

pub(super) fn validate(
    definition: At<CustomResourceDefinition>,
    old: Option<At<CustomResourceDefinition>>,
    check: &mut Check,
) {
    let (group, own) = (definition.spec().group(), definition.spec().names());
    if check.required_name(group, names::dns_subdomain).passed() && !group.get().contains('.') {
        check.invalid(
            Code::NAME_INVALID,
            group,
            format_args!(
                "{} must be a domain with a dot, such as \"example.com\"",
                quoted(group.get())
            ),
        );
    }
    for name in [own.kind(), own.plural(), own.singular(), own.list_kind()] {
        check.required(name);
    }
    formats(own, check);
    match old {
        Some(old) => {
            check.immutable(group, old.spec().group());
            check.immutable(own.plural(), old.spec().names().plural());
        }
        None => own_name(definition, check),
    }
}

pub(super) fn formats(own: At<CustomResourceDefinitionNames>, check: &mut Check) {
    check.optional_format(own.kind(), kind_name).coded(Code::NAME_INVALID);
    check.optional_name(own.plural(), names::dns_1035_label);
    check.optional_name(own.singular(), names::dns_1035_label);
    check.optional_format(own.list_kind(), kind_name).coded(Code::NAME_INVALID);
    if own.kind().is_set() && own.list_kind() == own.kind().get() {
        check.invalid(
            Code::NAME_INVALID,
            own.list_kind(),
            "must differ from the kind; leave it out for the kind followed by \"List\"",
        );
    }
    for name in own.short_names().iter().chain(own.categories()) {
        check.name(name, names::dns_1035_label);
    }
}

fn own_name(definition: At<CustomResourceDefinition>, check: &mut Check) {
    let (metadata, spec) = (definition.metadata(), definition.spec());
    meta::validate(metadata, names::dns_subdomain, check);
    let wanted = format!("{}.{}", spec.names().plural().get(), spec.group().get());
    for name in [metadata.name(), metadata.generate_name()] {
        if name.is_set() && name != wanted.as_str() {
            check.invalid(
                Code::NAME_INVALID,
                name,
                format_args!("must be the plural, a dot and the group: {}", quoted(&wanted)),
            );
        }
    }
}

#[derive(PartialEq)]
enum Approval {
    Missing,
    Malformed,
    Given,
}

/// Kubernetes' own domains are for APIs that the project has reviewed.
pub(super) fn approval(
    definition: At<CustomResourceDefinition>,
    old: Option<At<CustomResourceDefinition>>,
    check: &mut Check,
) {
    const HOW: &str = "the URL of the API's review, or a reason that starts with \"unapproved\"";
    let group = format!(".{}", definition.spec().group().get());
    let state = approval_of(definition);
    if !group.ends_with(".k8s.io") && !group.ends_with(".kubernetes.io")
        || old.is_some_and(|old| approval_of(old) == state)
    {
        return;
    }
    let annotation = definition.metadata().annotations().entry(APPROVAL);
    match state {
        Approval::Missing => check.missing(
            annotation,
            format_args!("a group of Kubernetes' own needs {HOW}; or use your own domain"),
        ),
        Approval::Malformed => {
            check.invalid(Code::ANNOTATION_INVALID, annotation, format_args!("must be {HOW}"))
        }
        Approval::Given => return,
    };
}

fn approval_of(definition: At<CustomResourceDefinition>) -> Approval {
    let is_link =
        |text| Url::parse(text).is_some_and(|url| !url.scheme.is_empty() && !url.host.is_empty());
    match definition.metadata().annotations().entry(APPROVAL).get() {
        "" => Approval::Missing,
        text if text.starts_with("unapproved") || is_link(text) => Approval::Given,
        _ => Approval::Malformed,
    }
}
