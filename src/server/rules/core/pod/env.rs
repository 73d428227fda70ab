//! Environment variables. No message shows a variable's value.

use std::collections::BTreeSet;

use api::core_v1::{ConfigMapKeySelector, Container, EnvVar, FileKeySelector, PodSpec};

use super::spec::Context;
use super::{field_refs, parts};
use crate::model::formats::Format;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::paths;

const HOST_IPS: &str = "status.hostIPs";

pub(super) fn validate(container: At<Container>, pod: &Context, check: &mut Check) {
    let name_format: Format =
        if pod.allowed.relaxed_env_names { relaxed_name } else { strict_name };
    for variable in container.env() {
        if check.required(variable.name()).passed() {
            name(variable.name(), name_format, check);
        }
        if variable.value_from().is_set() {
            value_from(variable, pod, check);
        }
    }
    for source in container.env_from() {
        if source.prefix().is_set() {
            name(source.prefix(), name_format, check);
        }
        let references = [source.config_map_ref(), source.secret_ref().cast()];
        for reference in references.into_iter().filter_map(At::if_set) {
            check.required_format(reference.name(), source_name);
        }
        if source.config_map_ref().is_set() == source.secret_ref().is_set() {
            check
                .invalid(
                    Code::ENV_INVALID,
                    source,
                    "each item needs exactly one of configMapRef and secretRef",
                )
                .reported_at(container.env_from());
        }
    }
}

/// What follows a '=' was meant as the value, so it stays out of the message.
fn name(name: At<Str>, format: Format, check: &mut Check) {
    match name.get().split_once('=') {
        Some((before, _)) => check.invalid(
            Code::ENV_INVALID,
            name,
            format_args!("has a '=' after {}; put what follows it under value", quoted(before)),
        ),
        None => check.format(name, format).coded(Code::ENV_INVALID),
    };
}

fn strict_name(name: &str) -> Result<(), String> {
    const WAY_OUT: &str = "such a name needs the feature gate RelaxedEnvironmentVariableValidation";
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.');
    relaxed_name(name)?;
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return Err(format!("starts with a digit; {WAY_OUT}"));
    }
    names::only(name, is_plain, "letters, digits, '-', '_' and '.'")
        .map_err(|flaw| format!("{flaw}; {WAY_OUT}"))?;
    names::not_a_parent_folder(name)
}

fn relaxed_name(name: &str) -> Result<(), String> {
    names::not_empty(name)?;
    names::only(
        name,
        |character| matches!(character, ' '..='~') && character != '=',
        "printable ASCII characters other than '='",
    )
}

/// The server checks this name as a prefix: a last '-' and the byte before it count as a letter.
fn source_name(name: &str) -> Result<(), String> {
    match name.strip_suffix('-').and_then(|stem| stem.get(..stem.len().checked_sub(1)?)) {
        Some(stem) => names::dns_subdomain(&format!("{stem}a")),
        None => names::dns_subdomain(name),
    }
}

fn value_from(variable: At<EnvVar>, pod: &Context, check: &mut Check) {
    let source = variable.value_from();
    if let Some(field) = source.field_ref().if_set() {
        field_refs::object_field(field, field_refs::ENV_FIELDS, check);
        if field.field_path() == HOST_IPS
            && check.release_in(field_refs::KNOWS_HOST_IPS)
            && !pod.allowed.host_ips_field
        {
            check.forbidden(
                Code::FIELD_NEEDS_GATE,
                field,
                "status.hostIPs needs the feature gate PodHostIPs",
            );
        }
    }
    if let Some(resource) = source.resource_field_ref().if_set() {
        field_refs::resource_field(resource, false, check);
    }
    let keys: [At<ConfigMapKeySelector>; 2] =
        [source.config_map_key_ref(), source.secret_key_ref().cast()];
    for key in keys.into_iter().filter_map(At::if_set) {
        check.required_name(key.name(), names::dns_subdomain).with_reason(Reason::Invalid);
        check.required_format(key.key(), names::config_key);
    }
    if let Some(file) = source.file_key_ref().if_set() {
        file_key(file, pod, check);
    }
    match source.children().count() {
        0 => check.invalid(
            Code::ENV_INVALID,
            source,
            "needs a source, such as configMapKeyRef, secretKeyRef, fieldRef or resourceFieldRef",
        ),
        _ if variable.value().is_set() => {
            check.invalid(Code::ENV_INVALID, source, "cannot be set together with value; keep one")
        }
        1 => return,
        _ => check.invalid(
            Code::ENV_INVALID,
            source,
            format_args!(
                "has {}; keep one",
                listed(source.children().map(Cursor::entry_key), "and")
            ),
        ),
    };
}

fn file_key(file: At<FileKeySelector>, pod: &Context, check: &mut Check) {
    let name = file.volume_name();
    check.required_format(file.key(), relaxed_name);
    check.required_name(name, names::dns_label);
    check.required_format(file.path(), paths::without_backsteps);
    if pod.volumes.find_declared(name, check).is_some_and(|volume| !volume.empty_dir().is_set()) {
        check.invalid(
            Code::ENV_INVALID,
            name,
            format_args!("the volume {} must be an emptyDir", quoted(name.get())),
        );
    }
}

fn names_in(spec: At<'_, PodSpec>) -> impl Iterator<Item = &str> {
    parts::containers(spec).flat_map(|container| {
        let prefixes = container.env_from().iter().map(|source| source.prefix().get());
        container.env().iter().map(|variable| variable.name().get()).chain(prefixes)
    })
}

/// Whether both have a name that only the relaxed rule allows.
pub(super) fn keeps_a_relaxed_name(new: At<PodSpec>, old: At<PodSpec>) -> bool {
    let needs_relaxing = |name: &&str| strict_name(name).is_err() && relaxed_name(name).is_ok();
    let stored: BTreeSet<&str> = names_in(old).filter(needs_relaxing).collect();
    !stored.is_empty() && names_in(new).any(|name| stored.contains(name))
}

pub(super) fn uses_host_ips(spec: At<PodSpec>) -> bool {
    let mut variables = parts::own_containers(spec).flat_map(At::<Container>::env);
    variables.any(|variable| variable.value_from().field_ref().field_path() == HOST_IPS)
}

pub(super) fn warn(container: At<Container>, check: &mut Check) {
    const SPARES_EXTENSIONS: Releases = Releases::since(28);
    let mut seen = Seen::default();
    for variable in container.env() {
        let (name, value) = (variable.name().get(), variable.value().get());
        let Some(first) = seen.earlier(name, variable) else { continue };
        let reference = format!("$({name})");
        let extends_the_first = value != reference && value.contains(&reference);
        if !(extends_the_first && check.release_in(SPARES_EXTENSIONS)) {
            check.warn(
                Code::ENV_SHADOWED,
                if check.release_in(SPARES_EXTENSIONS) { *variable } else { *variable.name() },
                format_args!(
                    "{} is also defined by {}, which this hides; keep one",
                    quoted(name.split('=').next().unwrap_or(name)),
                    first.location()
                ),
            );
        }
    }
}
