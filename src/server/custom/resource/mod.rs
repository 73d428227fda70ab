//! The stages of a custom resource. It is decoded by pruning, and validated by its schema's OpenAPI
//! keywords, list types and embedded resources, and then by its CEL rules.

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
mod warnings;
pub(super) mod words;

use api::meta_v1::ObjectMeta;
pub(crate) use served::Definition;
use served::Version;
use site::{ROOT, Site};
use words::some_of;

use crate::cel::schema::{Schema, text_of};
use crate::model::cluster::Cluster;
use crate::server::Server;
use crate::server::rules::prelude::*;
use crate::server::stages::{Strategy, Write};

/// The small build has no CEL, and takes no definitions for resources.
#[cfg(not(feature = "crds"))]
pub(super) mod rules {
    use super::{Check, Site};

    pub(crate) fn validate(_root: &Site, _ratchets: bool, _check: &mut Check) {}

    pub(crate) fn validate_default(_default: &Site, _check: &mut Check) {}
}

const ENUMS_HIDE_RULES: Releases = Releases::since(29);
/// Where a status update is not ratcheted, its errors also lack the "status." in their paths.
const RATCHETS_STATUS: Releases = Releases::since(31);

/// One version of a custom kind.
pub(crate) struct Custom<'d> {
    definition: &'d Definition,
    version: &'d Version,
    pub(super) schema: &'d Schema,
}

impl Definition {
    /// None, with an error or a reason, if the write is not served or cannot be checked.
    pub(crate) fn serving(&self, write: Write, check: &mut Check) -> Option<Custom<'_>> {
        let version = served_version(self, write.object, check)?;
        let on_status = write.status_of().is_some() && version.has_status;
        if !write.subresource.is_empty() && !on_status {
            check.complete = false;
            return None;
        }
        let api_version = |object| text_of(object, "apiVersion");
        let is_converted =
            write.old.is_some_and(|old| api_version(old) != api_version(write.object));
        let why = match &version.schema {
            None => "its definition has no schema for this version",
            Some(_) if self.converts_by_webhook && is_converted => {
                "only the definition's webhook can convert the old object to this version"
            }
            Some(schema) => return Some(Custom { definition: self, version, schema }),
        };
        leave_unchecked(write.object, why, check);
        None
    }

    /// Takes a valid resource to storage and back: each version prunes it, and the stored one
    /// fills in its defaults. What a webhook would make of it is unknown.
    pub(crate) fn read_back(&self, object: Cursor, cluster: &Cluster) {
        let unheard = &mut Check::new(cluster);
        let Some(own) = served_version(self, object, unheard) else { return };
        let storage = self.versions.iter().find(|it| it.is_storage && !self.converts_by_webhook);
        if let Some(schema) = &storage.unwrap_or(own).schema {
            decode::prune(object, schema, unheard);
            decode::fill_defaults(object, schema);
        }
        own.schema.as_ref().inspect(|schema| decode::prune(object, schema, unheard));
    }
}

impl Strategy for Custom<'_> {
    fn is_namespaced(&self) -> bool {
        self.definition.namespaced
    }

    fn decode(&self, object: Cursor, check: &mut Check) {
        decode::prune(object, self.schema, check);
        object.entry_of("metadata").ensure_present();
    }

    fn defaults(&self, Write { object, old, .. }: Write, check: &mut Check) -> bool {
        old.inspect(|&old| self.decode(old, &mut Check::new(check.cluster)));
        let fits = old.into_iter().chain([object]).all(|it| decode::fill_defaults(it, self.schema));
        if !fits {
            leave_unchecked(object, "its defaults grow it past the limit for its size", check);
        }
        fits
    }

    fn prepare(&self, write @ Write { object, old, .. }: Write, check: &mut Check) {
        let namespaced = self.definition.namespaced;
        meta::system::prepare(metadata(object), old.map(metadata), namespaced, check);
        if let Some(old) = write.status_of() {
            object.retain_children(&mut |entry| entry.entry_key() == "status");
            for stored in old.children().filter(|entry| entry.entry_key() != "status") {
                object.new_entry(stored.entry_key()).copy_from(stored);
            }
        } else if self.version.has_status {
            let status = object.entry_of("status");
            status.clear();
            old.and_then(|old| old.child("status")).inspect(|stored| status.copy_from(*stored));
        }
        if old.is_none() {
            metadata(object).generation().set(1);
        }
    }

    fn validate(&self, write @ Write { object, old, .. }: Write, check: &mut Check) {
        let validation = Validation { object, old, version: self.version, schema: self.schema };
        match write.status_of() {
            Some(old) => validation.status(old, check),
            None => validation.whole(check),
        }
        if check.has_errors() {
            check.warnings.clear();
        }
    }

    fn warn(&self, write: Write, check: &mut Check) {
        warnings::warn(write, self.version, self.definition, check);
    }

    fn follow(&self, server: Server, write: Write, check: &mut Check) {
        if write.subresource.is_empty() {
            pods::advise(server, &Site::root(write.object, self.schema, None), check);
        }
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
        check.refuse(Code::KIND_NOT_SERVED, api_version, Reason::NotServed, message);
    }
    found
}

fn metadata(object: Cursor) -> At<ObjectMeta> {
    At::of(object.entry_of("metadata"))
}

struct Validation<'a> {
    object: Cursor<'a>,
    old: Option<Cursor<'a>>,
    version: &'a Version,
    schema: &'a Schema,
}

impl Validation<'_> {
    fn whole(&self, check: &mut Check) {
        let (object, old) = (self.object, self.old);
        match old {
            Some(old) => {
                meta::validate(metadata(object), names::path_segment, check);
                meta::system::validate_update(metadata(object), metadata(old), check);
            }
            None => meta::validate(metadata(object), names::dns_subdomain, check),
        }
        let (root, ratchets) =
            (Site::root(object, self.schema, old), check.enabled(Gate::CRDValidationRatcheting));
        openapi::validate(&root, self.schema, ratchets, check);
        extensions::embedded_resources(&Site::root(object, self.schema, None), check);
        self.finish(&root, true, ratchets, check);
    }

    fn status(&self, old: Cursor, check: &mut Check) {
        let object = self.object;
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
        let hides_rules = |reason| {
            matches!(reason, Required | TooLong | TooMany | TypeInvalid)
                || reason == NotSupported && check.release_in(ENUMS_HIDE_RULES)
        };
        if check.errors.iter().any(|error| error.reason.is_some_and(hides_rules)) {
            let message =
                "the definition's rules are checked only once the other errors are mended";
            check
                .invalid(Code::CEL_RULES_NOT_RUN, self.object.entry_of("kind"), message)
                .reported_as(ROOT);
            return;
        }
        rules::validate(root, ratchets, check);
    }
}
