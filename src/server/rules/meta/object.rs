//! The rules for an object's own metadata.

use api::meta_v1::{ObjectMeta, OwnerReference};

use super::{annotations, labels};
use crate::model::formats::Format;
use crate::server::rules::prelude::*;

const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

/// All of the metadata, with `name_format` for the name.
///
/// The pipeline runs this with the loosest format on every update, and on a create that is
/// otherwise valid. A kind calls it where the server's own rules for that kind do.
pub(crate) fn validate(metadata: At<ObjectMeta>, name_format: Format, check: &mut Check) {
    name(metadata, name_format, check);
    check.optional_name(metadata.namespace(), names::dns_label);
    check.non_negative(metadata.generation());
    labels(metadata.labels(), check);
    annotations(metadata.annotations(), check);
    owners(metadata.owner_references(), check);
    finalizers(metadata.finalizers(), check);
}

/// `validate`, for the many kinds that also want a domain in each finalizer.
pub(crate) fn standard(metadata: At<ObjectMeta>, name_format: Format, check: &mut Check) {
    validate(metadata, name_format, check);
    finalizers_have_domains(metadata, check);
}

/// `standard`, for a kind whose updates do not check `name` and `generateName` again.
pub(crate) fn named_once(metadata: At<ObjectMeta>, checks_names: bool, check: &mut Check) {
    if checks_names {
        validate(metadata, names::dns_subdomain, check);
    }
    finalizers_have_domains(metadata, check);
}

fn name(metadata: At<ObjectMeta>, format: Format, check: &mut Check) {
    let (name, prefix) = (metadata.name(), metadata.generate_name());
    if let Some(text) = prefix.opt() {
        // The server lets a prefix end in '-' by putting a letter for its last two bytes.
        let stand_in = match text.strip_suffix('-').filter(|stem| !stem.is_empty()) {
            Some(stem) => format!("{}a", stem.split_at(stem.floor_char_boundary(stem.len() - 1)).0),
            None => text.into(),
        };
        let only_urls_matter = format("A b").is_ok();
        let flaw = if only_urls_matter { format(&format!("{text}a")) } else { format(&stand_in) };
        if let Err(flaw) = flaw {
            check.invalid(Code::NAME_INVALID, prefix, format_args!("{} {flaw}", quoted(text)));
        }
    }
    if check.required_because(name, "an object needs a name or a generateName").passed() {
        check.name(name, format);
    }
}

fn owners(owners: At<List<OwnerReference>>, check: &mut Check) {
    let mut controller = None;
    for owner in owners {
        let found = check.group(|check| {
            let api_version = owner.api_version().get();
            let has_version = api_version.matches('/').count() <= 1
                && !api_version.ends_with('/')
                && !api_version.is_empty();
            if !has_version {
                check.invalid(
                    Code::FIELD_MALFORMED,
                    owner.api_version(),
                    "must be the owner's API version, such as \"apps/v1\"",
                );
            }
            for part in [owner.kind(), owner.name(), owner.uid()] {
                check.required(part).with_reason(Reason::Invalid);
            }
            if matches!(api_version, "v1" | "/v1") && owner.kind() == "Event" {
                check.invalid(Code::FIELD_INVALID, owner, "an Event cannot own an object");
            }
            if owner.controller().get()
                && let Some(first) = controller.replace(owner)
            {
                check.invalid(
                    Code::FIELD_CONFLICT,
                    owner,
                    format_args!(
                        "only one owner can be the controller, and {} is too",
                        first.location()
                    ),
                );
            }
        });
        found.moved(owner, owners.location());
    }
}

fn finalizers(finalizers: At<List<Str>>, check: &mut Check) {
    for finalizer in finalizers {
        check.format(finalizer, names::qualified_name).reported_at(finalizers);
    }
    if finalizers.contains("orphan") && finalizers.contains("foregroundDeletion") {
        check.invalid(
            Code::FIELD_CONFLICT,
            finalizers,
            "\"orphan\" and \"foregroundDeletion\" contradict each other; keep one",
        );
    }
}

/// Most built-in kinds take only finalizers that are standard or have a domain.
pub(crate) fn finalizers_have_domains(metadata: At<ObjectMeta>, check: &mut Check) {
    for finalizer in metadata.finalizers() {
        let name = finalizer.get();
        if !name.contains('/') && !STANDARD_FINALIZERS.contains(&name) {
            check.invalid(
                Code::FINALIZER_NO_DOMAIN,
                finalizer,
                format_args!("{} needs a domain, as in \"example.com/cleanup\"", quoted(name)),
            );
        }
    }
}
