//! The downward API: references to a Pod's own fields and resources.

use api::core_v1::{ObjectFieldSelector, ResourceFieldSelector};

use crate::model::formats::quantity::Amount;
use crate::server::rules::prelude::*;

/// The fields that an env var can have.
pub(crate) const ENV_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
/// The fields that a file in a volume can have.
pub(crate) const VOLUME_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.labels",
    "metadata.annotations",
];
/// Fields that the server knows by name, and allows nowhere.
const OTHER_FIELDS: &[&str] = &["spec.restartPolicy", "spec.schedulerName", "status.phase"];
pub(super) const KNOWS_HOST_IPS: Releases = Releases::since(28);

const RESOURCES: &[&str] = &[
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
];
const CPU_DIVISORS: &[&str] = &["1m", "1"];
const BYTE_DIVISORS: &[&str] =
    &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

/// Does nothing to a selector that is unset.
pub(crate) fn defaults(selector: At<ObjectFieldSelector>) {
    if selector.is_set() {
        selector.api_version().default_to("v1");
    }
}

/// `allowed` is `ENV_FIELDS` or `VOLUME_FIELDS`. A single label or annotation is always allowed.
pub(crate) fn object_field(selector: At<ObjectFieldSelector>, allowed: &[&str], check: &mut Check) {
    let (version, path) = (selector.api_version(), selector.field_path());
    if check.required(version).failed() || check.required(path).failed() {
        return;
    }
    if check.one_of(version, &["v1"]).with_reason(Reason::Invalid).reported_at(path).failed() {
        return;
    }
    let text = if path == "spec.host" { "spec.nodeName" } else { path.get() };
    match text.strip_suffix("']").and_then(|rest| rest.split_once("['")) {
        Some(("metadata.labels", key)) => {
            check.text_format(*path, key, names::qualified_name).reported_at(selector);
        }
        Some(("metadata.annotations", key)) => {
            check
                .text_format(*path, key, |key| names::qualified_name(&names::lowercase(key)))
                .reported_at(selector);
        }
        _ if text == "status.hostIPs" && !check.release_in(KNOWS_HOST_IPS) => {
            check.invalid(
                Code::FIELD_NEEDS_GATE,
                path,
                "status.hostIPs needs 1.28 or later; use status.hostIP",
            );
        }
        _ if allowed.contains(&text) => {}
        _ => {
            let is_known =
                [ENV_FIELDS, VOLUME_FIELDS, OTHER_FIELDS].iter().any(|list| list.contains(&text));
            let choices = [allowed, &["metadata.labels['KEY']", "metadata.annotations['KEY']"]];
            check.one_of(path, &choices.concat()).with_reason(if is_known {
                Reason::NotSupported
            } else {
                Reason::Invalid
            });
        }
    }
}

/// A volume belongs to no container, so `in_volume` the selector must name one.
pub(crate) fn resource_field(
    selector: At<ResourceFieldSelector>,
    in_volume: bool,
    check: &mut Check,
) {
    let resource = selector.resource();
    let is_huge_pages = ["limits.hugepages-", "requests.hugepages-"]
        .iter()
        .any(|prefix| resource.get().starts_with(prefix));
    if in_volume && !selector.container_name().is_set() {
        check.missing(selector.container_name(), "must name the container whose resource this is");
    } else if !is_huge_pages {
        check.required_one_of(resource, RESOURCES);
    }
    if resource.get().ends_with(".cpu") && RESOURCES.contains(&resource.get()) {
        divisor(selector.divisor(), CPU_DIVISORS, check);
    } else if is_huge_pages || RESOURCES.contains(&resource.get()) {
        divisor(selector.divisor(), BYTE_DIVISORS, check);
    }
}

/// The server compares canonical spellings, which keep the notation: 1000 is 1k, but 1024 is not 1Ki.
fn divisor(divisor: At<Quantity>, allowed: &[&str], check: &mut Check) {
    let text = divisor.text().trim();
    let has_exponent =
        text.contains(['e', 'E']) && text.ends_with(|last: char| last.is_ascii_digit());
    // A plain 1 with any suffix is taken to be canonical already, even as "+1" or "01".
    let after_one = text.trim_start_matches(['+', '0']).strip_prefix('1');
    let is_verbatim = after_one
        .is_some_and(|rest| !rest.starts_with(|next: char| next == '.' || next.is_ascii_digit()));
    let is_spelt = |unit: &&str| {
        if is_verbatim {
            return *unit == text;
        }
        Amount::parse(unit) == Some(divisor.get())
            && (*unit == "1" || !has_exponent && unit.ends_with('i') == text.ends_with('i'))
    };
    if divisor.is_set() && !allowed.iter().any(is_spelt) {
        check.invalid(
            Code::FIELD_UNSUPPORTED_VALUE,
            divisor,
            format_args!("must be {}, not {}", listed(allowed, "or"), quoted(text)),
        );
    }
}
