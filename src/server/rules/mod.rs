//! The server's defaulting and validation, filed by API group.

mod access;
mod addresses;
pub(crate) mod admission;
pub(crate) mod apps;
mod autoscaling;
pub(crate) mod batch;
pub(crate) mod core;
mod flow_control;
pub(crate) mod gated;
mod kind;
#[cfg(any(feature = "cli", feature = "web"))]
mod listing;
pub(crate) mod meta;
mod networking;
pub(crate) mod resource;
pub(crate) mod scheduling;
mod storage;
mod verified;

pub use core::service::ip_family::{IpFamily, validate_service_ip_family};

pub(crate) use flow_control::KEEP_ZERO_SHARES;
pub(crate) use kind::{Stages, Subresource};
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use listing::gate_listing;
pub(crate) use verified::is_verified;

/// What a file of rules needs.
pub(crate) mod prelude {
    pub(crate) use super::gated::Gated;
    pub(crate) use super::kind::{Kind, Rules};
    pub(crate) use super::meta;
    pub(crate) use crate::diagnostic::Reason;
    pub(crate) use crate::diagnostic::{Check, Code, Seen};
    pub(crate) use crate::model::cluster::{Gate, Releases};
    pub(crate) use crate::model::collect::CollectMap;
    pub(crate) use crate::model::document::Cursor;
    pub(crate) use crate::model::formats::names;
    pub(crate) use crate::model::generated::views as api;
    pub(crate) use crate::model::view::{
        At, Bool, Bytes, Int, IntOrStr, IntOrString, List, Map, Quantity, Str,
    };
    pub(crate) use crate::model::wording::{listed, quoted};
}

/// Every kind that has rules.
pub(crate) fn all() -> impl Iterator<Item = &'static kind::Rules> {
    const TABLES: &[&[kind::Rules]] = &[
        core::pod::KINDS,
        core::service::KINDS,
        core::config::KINDS,
        core::cluster::KINDS,
        access::KINDS,
        admission::KINDS,
        apps::KINDS,
        autoscaling::KINDS,
        batch::KINDS,
        flow_control::KINDS,
        networking::KINDS,
        resource::KINDS,
        scheduling::KINDS,
        storage::KINDS,
        crate::server::custom::KINDS,
    ];
    TABLES.iter().copied().flatten()
}

pub(crate) fn find(group: &str, kind: &str) -> Option<&'static dyn Stages> {
    all()
        .find(|rules| rules.stages.kind() == kind && rules.groups.contains(&group))
        .map(|rules| rules.stages)
}
