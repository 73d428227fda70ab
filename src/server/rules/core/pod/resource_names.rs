//! The names of resources, and the classes that they fall into.

use crate::model::formats::quantity::{Amount, counted_millis, counted_units};
use crate::model::wording::did_you_mean;
use crate::server::rules::prelude::*;

const COMPUTE: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
const OBJECT_COUNTS: [&str; 9] = [
    "pods",
    "resourcequotas",
    "services",
    "replicationcontrollers",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
    "services.nodeports",
    "services.loadbalancers",
];
const TOTALS: [&str; 7] = [
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
    "requests.storage",
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
];

pub(crate) fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

/// Defined by Kubernetes itself.
fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

/// Such as `example.com/gpu`.
pub(crate) fn is_extended(name: &str) -> bool {
    !is_native(name)
        && !name.starts_with("requests.")
        && names::qualified_name(&format!("requests.{name}")).is_ok()
}

/// Whether a request may be lower than its limit.
pub(crate) fn can_overcommit(name: &str) -> bool {
    is_native(name) && !is_huge_pages(name)
}

pub(crate) fn is_counted(name: &str) -> bool {
    OBJECT_COUNTS.contains(&name) || is_extended(name)
}

pub(crate) fn is_standard_for_quota(name: &str) -> bool {
    [&COMPUTE[..], &OBJECT_COUNTS, &TOTALS].iter().any(|list| list.contains(&name))
        || is_huge_pages(name.strip_prefix("requests.").unwrap_or(name))
}

/// In bytes. None unless the name is of huge pages and ends in a usable size.
pub(crate) fn page_size(name: &str) -> Option<i64> {
    let size = name.strip_prefix("hugepages-")?;
    (Amount::parse(size)? > Amount::ZERO && counted_millis(size) % 1000 == 0)
        .then(|| counted_units(size))
}

/// Any standard name, or a name with a domain.
pub(crate) fn any(name: &str) -> Result<(), String> {
    if name == "storage" { Ok(()) } else { for_quota(name) }
}

pub(crate) fn for_quota(name: &str) -> Result<(), String> {
    names::qualified_name(name)?;
    if name.contains('/') || is_standard_for_quota(name) {
        return Ok(());
    }
    let hint = did_you_mean(name, COMPUTE.into_iter().chain(OBJECT_COUNTS).chain(TOTALS));
    Err(format!(
        "is not a standard resource here, and any other needs a domain, as in \"example.com/gpu\"{hint}"
    ))
}

pub(crate) fn for_container(name: &str) -> Result<(), String> {
    if COMPUTE.contains(&name) {
        return Ok(());
    }
    names::qualified_name(name)?;
    if !name.contains('/') && !is_huge_pages(name) {
        return Err(format!(
            "is not a container's resource; use cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain{}",
            did_you_mean(name, COMPUTE)
        ));
    }
    if !is_native(name) && !is_extended(name) {
        return Err("cannot be an extended resource, whose domain must not start with \"requests.\" or exceed 244 characters".into());
    }
    Ok(())
}
