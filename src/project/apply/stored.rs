//! What a cluster holds after the earlier manifest was applied.

use std::net::IpAddr;

use api::core_v1::{PersistentVolumeClaim, Secret, Service, ServiceSpec};

use super::drop_nulls;
use super::shape::Shape;
use crate::diagnostic::{Check, Code};
use crate::model::Object;
use crate::model::document::{Cursor, Document, Raw, json};
use crate::model::formats::bytes;
use crate::model::generated::views as api;
use crate::model::view::At;
use crate::server::{Request, Review, Server, stages};

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const SOME_VOLUME: &str = "the-bound-volume";
/// Where the service ranges are unknown.
const SOME_IPV4: &str = "10.96.0.10";
const SOME_IPV6: &str = "fd00:10:96::a";

pub(super) struct Stored {
    /// With what the server defaulted, generated and allocated. Not decoded.
    pub live: Object,
    /// The manifest as it was applied. Empty if an export does not say.
    pub applied: Object,
    /// The server would refuse to create it, so it may never have been stored.
    pub is_doubtful: bool,
}

impl Stored {
    /// `old` is a manifest, or an export from the cluster, which `new` is to replace.
    pub fn after(old: &Object, new: &Object, server: Server, check: &mut Check) -> Self {
        let plain = old.clone();
        drop_nulls(&plain);
        if is_export(old) {
            let applied =
                Object::from_json(old.text_at(&["metadata", "annotations", LAST_APPLIED]));
            let applied = applied.unwrap_or_else(|_| Object(Document::new()));
            return Self { live: plain, applied, is_doubtful: false };
        }
        let Review { report, object, .. } = stages::judge(server, Request::create(plain.clone()));
        let created = object.filter(|_| report.allowed);
        let live = created.and_then(|created| {
            fill_in(&created, new, check);
            let live = Object(json::parse(&created.to_json()).ok()?);
            fits(live.0.root(), Shape::of(old, check.cluster.release)).then_some(live)
        });
        // What a release no longer serves or takes may still be stored from an earlier one.
        Self { live: live.unwrap_or(plain), applied: old.clone(), is_doubtful: !report.allowed }
    }
}

/// Whether it comes from a cluster, and not from its author.
pub(crate) fn is_export(object: &Object) -> bool {
    ["uid", "resourceVersion"].iter().all(|key| !object.text_at(&["metadata", key]).is_empty())
}

/// False if the server converted the object, which then has fields of another version.
fn fits(node: Cursor, shape: Shape) -> bool {
    node.children().all(|child| match child.list_index() {
        Some(_) => fits(child, shape.item()),
        None => shape.entry(child.entry_key()).is_some_and(|shape| fits(child, shape)),
    })
}

/// What the cluster chooses after validation.
fn fill_in(created: &Object, new: &Object, check: &mut Check) {
    let wanted = |key| new.0.root().child("spec")?.child(key);
    match (created.api_version(), created.kind()) {
        ("v1", "Service") => allocate(At::of(created.0.root()), &wanted, check),
        ("v1", "PersistentVolumeClaim") => {
            keep_class(At::of(created.0.root()), wanted("storageClassName"));
            bind(At::of(created.0.root()), wanted("volumeName"), check)
        }
        ("v1", "Secret") => encode(At::of(created.0.root())),
        _ => {}
    }
}

/// A server stores `stringData` in `data`, where a later apply does not remove it.
fn encode(secret: At<Secret>) {
    let encoded = secret.data().by_key();
    for plain in secret.string_data() {
        let key = plain.entry_key();
        let entry = encoded.get(key).map_or_else(|| secret.data().new_entry(key), |entry| **entry);
        entry.set_raw(Raw::Text(&bytes::encode(plain.get().as_bytes())));
    }
    secret.string_data().clear();
}

fn allocate<'n>(
    service: At<Service>,
    wanted: &dyn Fn(&'static str) -> Option<Cursor<'n>>,
    check: &mut Check,
) {
    let spec = service.spec();
    if spec.type_() == "ExternalName" || spec.cluster_ip().is_set() {
        return;
    }
    let first = |key| wanted(key)?.children().next();
    let pinned = wanted("clusterIP").or_else(|| first("clusterIPs"));
    let pinned = pinned.filter(|address| address.text().parse::<IpAddr>().is_ok());
    let mut families: Vec<&str> = spec.ip_families().values().collect();
    if families.is_empty() {
        families.push(first("ipFamilies").map_or("IPv4", Cursor::text));
    }
    for (index, family) in families.into_iter().enumerate() {
        let address = match pinned.filter(|_| index == 0) {
            Some(address) => assume_chosen(address, check).into(),
            None => some_address(family == "IPv4", check),
        };
        spec.cluster_ip().default_to(&address);
        if check.release_in(ServiceSpec::CLUSTER_IPS.get().releases) {
            spec.cluster_ips().push().set(&address);
        }
    }
}

fn some_address(is_ipv4: bool, check: &Check) -> String {
    let range = check.cluster.service_ranges.iter().find(|range| range.addr().is_ipv4() == is_ipv4);
    let unknown = if is_ipv4 { SOME_IPV4 } else { SOME_IPV6 };
    range.and_then(|range| range.hosts().nth(1)).map_or(unknown.into(), |host| host.to_string())
}

/// The default class may have been another when the claim was made.
fn keep_class(claim: At<PersistentVolumeClaim>, wanted: Option<Cursor>) {
    let class = claim.spec().storage_class_name();
    if let Some(Raw::Text(name)) = wanted.map(Cursor::raw)
        && class.is_set()
        && !class.is_written()
    {
        class.set(name);
    }
}

fn bind(claim: At<PersistentVolumeClaim>, wanted: Option<Cursor>, check: &mut Check) {
    let (spec, status) = (claim.spec(), claim.status());
    if !spec.volume_name().is_set() {
        let pinned =
            wanted.filter(|name| matches!(name.raw(), Raw::Text(text) if !text.is_empty()));
        spec.volume_name().set(pinned.map_or(SOME_VOLUME, |name| assume_chosen(name, check)));
    }
    status.phase().set("Bound");
    status.access_modes().assign(spec.access_modes());
    status.capacity().assign(spec.resources().requests());
}

fn assume_chosen<'a>(value: Cursor<'a>, check: &mut Check) -> &'a str {
    let message = "cannot change, so it must be the value that the cluster chose; \
                   an export of the stored object, as the earlier form, would tell";
    check.advise(Code::APPLY_VALUE_ASSUMED, value, message);
    value.text()
}
