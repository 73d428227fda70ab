//! A custom resource's way through the server's stages.
//!
//! prune → default → prepare → OpenAPI keywords, list types, embedded resources → CEL rules → warn

pub(super) mod decode;
pub(super) mod extensions;
pub(super) mod openapi;
mod pods;
#[cfg(feature = "crds")]
pub(super) mod recall;
#[cfg(feature = "crds")]
pub(super) mod rules;
pub(super) mod scalars;
mod served;
pub(super) mod site;
pub(super) mod words;

use std::collections::BTreeSet;

use api::meta_v1::ObjectMeta;
pub(super) use served::Definition;
use served::Version;
use site::{ROOT, Site};
use words::some_of;

use super::schema::{Schema, text_of};
use crate::rules::prelude::*;

/// The small build has no CEL, and takes no definitions for resources.
#[cfg(not(feature = "crds"))]
pub(super) mod rules {
    use super::{Check, Site};

    pub(crate) fn validate(_root: &Site, _ratchets: bool, _check: &mut Check) {}

    pub(crate) fn validate_default(_default: &Site, _check: &mut Check) {}
}

const WARNS_OF_BARE_FINALIZERS: Releases = Releases::since(28);
/// Where a status update is not ratcheted, its errors also lack the "status." in their paths.
const RATCHETS_STATUS: Releases = Releases::since(31);

pub(super) fn admit(
    definition: &Definition,
    object: Cursor,
    old: Option<Cursor>,
    subresource: &str,
    check: &mut Check,
) {
    let Some(version) = served_version(definition, object, check) else { return };
    let on_status = subresource == "status" && version.has_status && old.is_some();
    if !subresource.is_empty() && !on_status {
        check.complete = false;
        return;
    }
    let Some(schema) = &version.schema else {
        return leave_unchecked(object, "its definition has no schema for this version", check);
    };
    let api_version = |object| text_of(object, "apiVersion");
    if definition.converts_by_webhook
        && old.is_some_and(|old| api_version(old) != api_version(object))
    {
        return leave_unchecked(
            object,
            "only the definition's webhook can convert the old object to this version",
            check,
        );
    }
    let fits = read(object, schema, check)
        && old.is_none_or(|old| read(old, schema, &mut Check::new(check.cluster)));
    if check.has_errors() {
        return;
    }
    if !fits {
        return leave_unchecked(object, "its defaults grow it past the limit for its size", check);
    }
    let write = Write { object, old, version, schema };
    meta::system::prepare(metadata(object), old.map(metadata), definition.namespaced, check);
    match old {
        Some(old) if on_status => write.status(old, check),
        _ => write.whole(check),
    }
    if check.has_errors() {
        check.warnings.clear();
        return;
    }
    write.warn(definition, check);
    if !on_status {
        pods::advise(&Site::root(object, schema, None), check);
    }
}

fn leave_unchecked(object: Cursor, why: &str, check: &mut Check) {
    check.leave_unchecked(
        object.entry_of("kind"),
        format_args!("the resource was left unchecked: {why}"),
    );
}

fn served_version<'d>(
    definition: &'d Definition,
    object: Cursor,
    check: &mut Check,
) -> Option<&'d Version> {
    let api_version = object.entry_of("apiVersion");
    let name = api_version.text().split_once('/').map_or("", |(_, name)| name);
    let served = definition.versions.iter().filter(|version| version.served);
    let found = served.clone().find(|version| version.name == name);
    if found.is_none() {
        let others = some_of(&mut served.map(|version| quoted(&version.name).to_string()), "and");
        let others = if others.is_empty() { "no version".into() } else { format!("only {others}") };
        let message =
            format_args!("the definition does not serve {}; it serves {others}", quoted(name));
        check.refuse(api_version, Reason::NotServed, message);
    }
    found
}

/// False if the defaults do not fit.
fn read(object: Cursor, schema: &Schema, check: &mut Check) -> bool {
    decode::prune(object, schema, check);
    object.entry_of("metadata").ensure_present();
    decode::fill_defaults(object, schema)
}

fn metadata(object: Cursor) -> At<ObjectMeta> {
    At::of(object.entry_of("metadata"))
}

struct Write<'a> {
    object: Cursor<'a>,
    old: Option<Cursor<'a>>,
    version: &'a Version,
    schema: &'a Schema,
}

impl Write<'_> {
    fn whole(&self, check: &mut Check) {
        let (object, old) = (self.object, self.old);
        if self.version.has_status {
            let status = object.entry_of("status");
            status.clear();
            old.and_then(|old| old.child("status")).inspect(|stored| status.copy_from(*stored));
        }
        match old {
            Some(old) => {
                meta::validate(metadata(object), names::path_segment, check);
                meta::system::validate_update(metadata(object), metadata(old), check);
            }
            None => {
                metadata(object).generation().set(1);
                meta::validate(metadata(object), names::dns_subdomain, check);
            }
        }
        let (root, ratchets) =
            (Site::root(object, self.schema, old), check.enabled(Gate::CRDValidationRatcheting));
        openapi::validate(&root, self.schema, ratchets, check);
        extensions::embedded_resources(&Site::root(object, self.schema, None), check);
        self.finish(&root, true, ratchets, check);
    }

    fn status(&self, old: Cursor, check: &mut Check) {
        let object = self.object;
        object.retain_children(&mut |entry| entry.entry_key() == "status");
        for stored in old.children().filter(|entry| entry.entry_key() != "status") {
            object.new_entry(stored.entry_key()).copy_from(stored);
        }
        let ratchets =
            check.release_in(RATCHETS_STATUS) && check.enabled(Gate::CRDValidationRatcheting);
        if let Some((status, schema)) = object.child("status").zip(self.schema.property("status")) {
            let site = Site::root(status, schema, old.child("status"));
            let start = check.errors.len();
            openapi::validate(&site, schema, ratchets, check);
            for error in check.errors.iter_mut().skip(start).filter(|_| !ratchets) {
                error.field = error.field.strip_prefix("status.").unwrap_or(ROOT).into();
            }
        }
        self.finish(&Site::root(object, self.schema, Some(old)), false, ratchets, check);
    }

    /// What both kinds of write end with.
    fn finish(&self, root: &Site, with_spec: bool, ratchets: bool, check: &mut Check) {
        if let Some(scale) = &self.version.scale {
            scale.validate(self.object, with_spec, check);
        }
        // Any duplicate in the stored object lets all of them pass.
        let mut stored = Check::new(check.cluster);
        self.old
            .inspect(|old| extensions::lists(&Site::root(*old, self.schema, None), &mut stored));
        if !stored.has_errors() {
            extensions::lists(&Site::root(self.object, self.schema, None), check);
        }
        let has_rules =
            self.schema.has_rules && check.enabled(Gate::CustomResourceValidationExpressions);
        if !has_rules {
            return;
        }
        use Reason::{NotSupported, Required, TooLong, TooMany, TypeInvalid};
        let hides_rules =
            |reason| matches!(reason, NotSupported | Required | TooLong | TooMany | TypeInvalid);
        if check.errors.iter().any(|error| error.reason.is_some_and(hides_rules)) {
            let message =
                "the definition's rules are checked only once the other errors are mended";
            check.invalid(self.object.entry_of("kind"), message).reported_as(ROOT);
            return;
        }
        rules::validate(root, ratchets, check);
    }

    fn warn(&self, definition: &Definition, check: &mut Check) {
        if self.version.deprecated {
            deprecation(self.object, self.version, definition, check);
        }
        let stored: BTreeSet<&str> =
            self.old.into_iter().flat_map(|old| metadata(old).finalizers().values()).collect();
        let finalizers = metadata(self.object).finalizers();
        for finalizer in finalizers.iter().filter(|name| !stored.contains(name.get())) {
            let name = finalizer.get();
            let is_bare = !name.contains('/')
                && !matches!(name, "kubernetes" | "orphan" | "foregroundDeletion");
            if is_bare && check.release_in(WARNS_OF_BARE_FINALIZERS) {
                let message = format_args!(
                    "{} may clash with another's finalizer; name it like \"example.com/cleanup\"",
                    quoted(name)
                );
                check.warn(finalizer, message).reported_at(finalizers);
            }
        }
    }
}

fn deprecation(object: Cursor, version: &Version, definition: &Definition, check: &mut Check) {
    let current = definition.versions.iter().filter(|other| other.served && !other.deprecated);
    let others = some_of(&mut current.map(|other| quoted(&other.name).to_string()), "or");
    let message = match (version.deprecation_warning.as_str(), others.as_str()) {
        ("", "") => "this version is deprecated".into(),
        ("", others) => format!("this version is deprecated; use {others}"),
        (own, _) => words::cut(own).replace(char::is_control, " "),
    };
    check.warn(object.entry_of("apiVersion"), message);
}
