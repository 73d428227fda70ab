//! What a cluster holds after the earlier manifest was applied.

use std::net::IpAddr;

use api::core_v1::{PersistentVolumeClaim, Secret, Service, ServiceSpec};

use super::plan::{Method, Plan};
use super::{drop_nulls, flux, helm};
use crate::diagnostic::{Check, Code};
use crate::model::Object;
use crate::model::document::{Cursor, Raw, json};
use crate::model::formats::bytes;
use crate::model::generated::views as api;
use crate::model::view::At;
use crate::server::layout::{Layout, Layouts};
use crate::server::{Request, Review, Server, stages};

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const SOME_VOLUME: &str = "the-bound-volume";
/// Where the service ranges are unknown.
const SOME_IPV4: &str = "10.96.0.10";
const SOME_IPV6: &str = "fd00:10:96::a";

pub(super) struct Stored {
    /// With what the server defaulted, generated and allocated. Not decoded.
    pub live: Object,
    /// The manifest as it was applied. None if an export does not say.
    pub applied: Option<Object>,
    /// The server would refuse to create it, so it may never have been stored.
    pub is_doubtful: bool,
}

impl Stored {
    /// `old` is a manifest, or an export from the cluster, which `new` is to replace.
    pub fn after(
        old: &Object,
        new: &Object,
        server: Server,
        plan: Plan,
        check: &mut Check,
    ) -> Self {
        let plain = old.clone();
        if is_export(old) {
            drop_nulls(&plain);
            let applied = old.text_at(&["metadata", "annotations", LAST_APPLIED]);
            return Self {
                live: plain,
                applied: Object::from_json(applied).ok(),
                is_doubtful: false,
            };
        }
        let (applied, layouts) = (old.clone(), Layouts::new(server, old));
        // A manifest that was once made from an export says nothing of today's owners.
        let metadata = plain.0.root().child("metadata");
        metadata.and_then(|it| it.child("managedFields")).into_iter().for_each(Cursor::clear);
        if matches!(plan.method, Method::Unknown | Method::ClientApply) {
            drop_nulls(&plain);
        } else if plan.tool().is_helm() && !plan.is_hook {
            helm::label(&plain);
        } else if plan.is_normalized(old) {
            flux::normalize(applied.0.root(), layouts.root());
            move_string_data(&applied);
        }
        let Review { report, object, .. } = stages::judge(server, Request::create(plain.clone()));
        let created = object.filter(|_| report.allowed);
        let live = created.and_then(|created| {
            fill_in(&created, new, check);
            let live = Object(json::parse(&created.to_json()).ok()?);
            fits(live.0.root(), layouts.root()).then_some(live)
        });
        // What a release no longer serves or takes may still be stored from an earlier one.
        Self { live: live.unwrap_or(plain), applied: Some(applied), is_doubtful: !report.allowed }
    }
}

/// Flux sends the keys of `stringData` in `data`, and so owns them there.
fn move_string_data(applied: &Object) {
    let root = applied.0.root();
    let Some(plain) = root.child("stringData").filter(|_| applied.kind() == "Secret") else {
        return;
    };
    let data = root.entry_of("data");
    plain.children().for_each(|entry| data.new_entry(entry.entry_key()).set_raw(Raw::Text("")));
}

/// Whether it comes from a cluster, and not from its author.
pub(crate) fn is_export(object: &Object) -> bool {
    ["uid", "resourceVersion"].iter().all(|key| !object.text_at(&["metadata", key]).is_empty())
}

/// False if the server converted the object, which then has fields of another version.
fn fits(node: Cursor, layout: Layout) -> bool {
    !layout.is_built_in()
        || node.children().all(|child| {
            layout
                .field(child.entry_key())
                .or_else(|| layout.rest())
                .is_some_and(|it| fits(child, it))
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
