//! The server's warnings on a valid custom resource.

use std::collections::BTreeSet;

use super::metadata;
use super::served::{Definition, Version};
use super::words::{cut, some_of};
use crate::server::rules::prelude::*;
use crate::server::stages::Write;

const WARNS_OF_BARE_FINALIZERS: Releases = Releases::since(29);

pub(super) fn warn(write: Write, version: &Version, definition: &Definition, check: &mut Check) {
    if version.deprecated {
        deprecation(write.object, version, definition, check);
    }
    let stored: BTreeSet<&str> =
        write.old.into_iter().flat_map(|old| metadata(old).finalizers().values()).collect();
    let finalizers = metadata(write.object).finalizers();
    for finalizer in finalizers.iter().filter(|name| !stored.contains(name.get())) {
        let name = finalizer.get();
        let is_bare =
            !name.contains('/') && !matches!(name, "kubernetes" | "orphan" | "foregroundDeletion");
        if is_bare && check.release_in(WARNS_OF_BARE_FINALIZERS) {
            let message = format_args!(
                "{} may clash with another's finalizer; name it like \"example.com/cleanup\"",
                quoted(name)
            );
            check.warn(Code::FINALIZER_NO_DOMAIN, finalizer, message).reported_at(finalizers);
        }
    }
}

fn deprecation(object: Cursor, version: &Version, definition: &Definition, check: &mut Check) {
    let current = definition.versions.iter().filter(|other| other.served && !other.deprecated);
    let others = some_of(&mut current.map(|other| quoted(&other.name).to_string()), "or");
    let message = match (version.deprecation_warning.as_str(), others.as_str()) {
        ("", "") => "this version is deprecated".into(),
        ("", others) => format!("this version is deprecated; use {others}"),
        (own, _) => cut(own).replace(char::is_control, " "),
    };
    check.warn(Code::DEPRECATED_API_VERSION, object.entry_of("apiVersion"), message);
}
