//! A definition's versions, with their subresources, columns and selectable fields.

use std::collections::BTreeSet;

use api::apiextensions_v1::{
    CustomResourceColumnDefinition, CustomResourceDefinition, CustomResourceDefinitionVersion,
    CustomResourceSubresourceScale,
};

use super::validation::{self, Leniency};
use crate::cel::rule::follow;
use crate::cel::schema::{Schema, Shape};
use crate::cel::text::is_printable;
use crate::server::rules::prelude::*;

type Version<'a> = At<'a, CustomResourceDefinitionVersion>;
type Versions<'a> = At<'a, List<CustomResourceDefinitionVersion>>;

const MOST_SELECTABLE: usize = 8;
const KEEPS_EXTRA_SELECTABLE: Releases = Releases::since(35);

pub(super) fn note_storage_version(definition: At<CustomResourceDefinition>) {
    let stored = definition.status().stored_versions();
    let storage = definition.spec().versions().iter().find(|version| version.storage().get());
    if let Some(name) =
        storage.map(|version| version.name().get()).filter(|name| !stored.contains(name))
    {
        stored.push().set(name);
    }
}

pub(super) fn validate(
    definition: At<CustomResourceDefinition>,
    old: Option<At<CustomResourceDefinition>>,
    check: &mut Check,
) {
    let versions = definition.spec().versions();
    identities(versions, check);
    stored_versions(definition, check);
    let old_versions = old.map(|old| old.spec().versions());
    let leniency = Leniency::after(old_versions, check);
    let by_name =
        old_versions.into_iter().flatten().map(|old| (old.name().get(), old)).collect_map();
    let counterpart = |version: Version| by_name.get(version.name().get()).copied();
    let any_has_status = versions.iter().any(|version| version.subresources().status().is_set());
    let shares_schema = is_shared(versions, |version| *version.schema());
    let keeps_unknown = definition.spec().preserve_unknown_fields().get();
    for version in versions {
        let schema = version.schema().open_apiv3_schema();
        if !leniency.lacks_schemas || version.served().get() && !keeps_unknown {
            check.required_because(schema, "each version needs a schema");
        }
        deprecation(version, check);
    }
    each_distinct(
        versions,
        |version| *version.schema(),
        "spec.validation",
        check,
        &|version, is_shared, check| {
            let has_status =
                if is_shared { any_has_status } else { version.subresources().status().is_set() };
            let is_unchanged =
                counterpart(version).is_some_and(|old| old.schema().same_as(version.schema()));
            if let Some(schema) = version.schema().open_apiv3_schema().if_set() {
                validation::validate(schema, has_status, is_unchanged, &leniency, check);
            }
        },
    );
    each_distinct(
        versions,
        |version| *version.subresources(),
        "spec.subresources",
        check,
        &|version, _, check| {
            version.subresources().scale().if_set().inspect(|own| scale(*own, check));
        },
    );
    each_distinct(
        versions,
        |version| *version.additional_printer_columns(),
        "spec.additionalPrinterColumns",
        check,
        &|version, _, check| {
            version.additional_printer_columns().iter().for_each(|own| column(own, check));
        },
    );

    each_distinct(
        versions,
        |version| *version.selectable_fields(),
        "spec.selectableFields",
        check,
        &|version, is_shared, check| {
            selectable_fields(version, counterpart(version), is_shared == shares_schema, check);
        },
    );
}

fn is_shared(versions: Versions, part: fn(Version) -> Cursor) -> bool {
    versions
        .first()
        .is_some_and(|first| versions.iter().skip(1).all(|other| part(other).same_as(part(first))))
}

/// The server moves a `part` that all versions share up to `shared_path`, and judges it there once.
fn each_distinct(
    versions: Versions,
    part: fn(Version) -> Cursor,
    shared_path: &str,
    check: &mut Check,
    rules: &dyn Fn(Version, bool, &mut Check),
) {
    match versions.first().filter(|_| is_shared(versions, part)) {
        Some(first) => {
            check.group(|check| rules(first, true, check)).moved(part(first), shared_path);
        }
        None => versions.iter().for_each(|version| rules(version, false, check)),
    }
}

fn identities(versions: Versions, check: &mut Check) {
    let mut seen = Seen::default();
    for version in versions {
        check.name(version.name(), names::dns_1035_label);
        check
            .unique(version.name(), &mut seen)
            .coded(Code::DEFINITION_INVALID_VERSIONS)
            .with_reason(Reason::Invalid)
            .reported_at(versions);
    }
    if let Some(first) = versions.first() {
        check.optional_name(first.name(), names::dns_1035_label).reported_as("spec.version");
    }
    let count = versions.iter().filter(|version| version.storage().get()).count();
    if count != 1 {
        check.invalid(
            Code::DEFINITION_INVALID_VERSIONS,
            versions,
            format_args!("exactly one version must have storage: true, not {count}"),
        );
    }
}

fn stored_versions(definition: At<CustomResourceDefinition>, check: &mut Check) {
    let (stored, versions) = (definition.status().stored_versions(), definition.spec().versions());
    let mut stored_names: BTreeSet<&str> = stored.values().collect();
    let is_unlisted =
        |version: Version| !stored_names.remove(version.name().get()) && version.storage().get();
    if stored.is_empty() || versions.iter().any(is_unlisted) {
        check
            .invalid(Code::DEFINITION_INVALID_VERSIONS, versions, "needs one storage version")
            .reported_at(stored);
    }
    let names: BTreeSet<&str> = versions.iter().map(|version| version.name().get()).collect();
    let last_of_each = stored.iter().map(|it| (it.get(), *it)).collect_map();
    for (name, gone) in last_of_each.into_iter().filter(|(name, _)| !names.contains(name)) {
        let message = format_args!(
            "objects may still be stored as {}; keep that version until they are migrated and it is removed from status.storedVersions",
            quoted(name)
        );
        check.invalid(Code::DEFINITION_INVALID_VERSIONS, versions, message).reported_at(gone);
    }
}

fn deprecation(version: Version, check: &mut Check) {
    let warning = version.deprecation_warning();
    let Some(text) = warning.opt() else { return };
    let flaw = match text.len() {
        _ if !version.deprecated().get() => "is only for a version with deprecated: true",
        0 => "must not be empty; leave it out for the server's own words",
        257.. => "is longer than the limit of 256 bytes",
        _ if !is_printable(text) => "has a line break or another character that cannot be printed",
        _ => return,
    };
    check.invalid(Code::FIELD_MALFORMED, warning, flaw);
}

fn scale(scale: At<CustomResourceSubresourceScale>, check: &mut Check) {
    let selector = scale.label_selector_path();
    for (path, starts) in [
        (scale.spec_replicas_path(), &[".spec."][..]),
        (scale.status_replicas_path(), &[".status."]),
        (selector, &[".spec.", ".status."]),
    ] {
        let is_optional = starts.len() > 1;
        if path.get().is_empty() && !is_optional {
            check.missing(path, "must be set");
        } else if !path.get().is_empty()
            && !starts.iter().any(|start| path.get().starts_with(start))
        {
            check.invalid(
                Code::FIELD_MALFORMED,
                path,
                format_args!(
                    "{} must start with {}",
                    quoted(path.get()),
                    listed(starts.iter().map(|start| quoted(start)), "or")
                ),
            );
        }
    }
}

fn column(column: At<CustomResourceColumnDefinition>, check: &mut Check) {
    const TYPES: &[&str] = &["string", "integer", "number", "boolean", "date"];
    const FORMATS: &[&str] =
        &["int32", "int64", "float", "double", "byte", "date", "date-time", "password"];
    check.required(column.name());
    let reason = if column.type_().is_set() { Reason::Invalid } else { Reason::Required };
    check.required_one_of(column.type_(), TYPES).with_reason(reason);
    check.optional_one_of(column.format(), FORMATS).with_reason(Reason::Invalid);
    let dotted = |path: &str| {
        if path.starts_with('.') {
            Ok(())
        } else {
            Err("must start with a dot, as in \".spec.size\"".into())
        }
    };
    check.required_format(column.json_path(), dotted).reported_under(column, "JSONPath");
}

/// The fields must stand where the server has put the schema: shared, or with their version.
fn selectable_fields(
    version: Version,
    old: Option<Version>,
    is_beside_schema: bool,
    check: &mut Check,
) {
    let (fields, source) = (version.selectable_fields(), version.schema().open_apiv3_schema());
    if fields.is_empty() {
        return;
    }
    if !is_beside_schema || !source.is_set() {
        check.invalid(Code::DEFINITION_INVALID_VERSIONS, fields, "needs a schema, and may be the same in all versions only if the schema is, and differ only if it does");
        return;
    }
    let (schema, mut seen) = (Schema::read(*source, false), BTreeSet::new());
    for path in fields.iter().map(|field| field.json_path()) {
        if check.required(path).failed() {
            continue;
        }
        let found = if path.get().contains('[') {
            Err("cannot use brackets".into())
        } else {
            follow(path.get(), &schema)
        };
        let Ok(found) = found
            .inspect_err(|flaw| _ = check.invalid(Code::DEFINITION_INVALID_VERSIONS, path, flaw))
        else {
            continue;
        };
        if found.keys.first().is_some_and(|key| key == "metadata") {
            check.invalid(Code::DEFINITION_INVALID_VERSIONS, path, "cannot point into metadata");
        } else if !matches!(
            found.schema.declared,
            Some(Shape::String | Shape::Boolean | Shape::Integer)
        ) {
            check.invalid(
                Code::DEFINITION_INVALID_VERSIONS,
                path,
                "must point at a string, a boolean or an integer",
            );
        }
        if !seen.insert(found.path) {
            check.duplicate(path, format_args!("{} is listed twice", quoted(path.get())));
        }
    }
    let is_kept = check.release_in(KEEPS_EXTRA_SELECTABLE)
        && old.is_some_and(|old| old.selectable_fields().same_as(fields));
    if seen.len() > MOST_SELECTABLE && !is_kept {
        check.too_many(
            fields,
            format_args!("has {} fields; the limit is {MOST_SELECTABLE}", seen.len()),
        );
    }
}
