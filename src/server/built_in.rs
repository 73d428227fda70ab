//! The stages of a built-in kind: what all kinds share, around the rules of one.

use super::decode::decode;
use super::rules::prelude::*;
use super::rules::{self, Stages, Subresource, gated};
use super::stages::{Strategy, Write};
use super::{Objects, Server, controllers, unknown_kind};
use crate::diagnostic::Finding;
use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::document::Raw;
use crate::model::schema::{Resource, TypeId, group_of};
use api::core_v1::Pod;
use api::meta_v1::ObjectMeta;

pub(super) struct BuiltIn {
    pub stages: &'static dyn Stages,
    /// None for an object that is made from a decoded one.
    root: Option<TypeId>,
    namespaced: bool,
}

impl BuiltIn {
    /// None if there are no rules for the write, with an error if the server would not take it.
    pub fn serving(object: &Object, write: Write, check: &mut Check) -> Option<Self> {
        let stages = rules::find(group_of(object.api_version()), object.kind());
        let on_status = write.status_of().is_some() && stages.is_some_and(Stages::has_status_rules);
        let on_other = stages.and_then(|stages| subresource(stages, write, check)).is_some();
        if !write.subresource.is_empty() && !on_status && !on_other {
            return None;
        }
        let resource = served_resource(object, stages, check)?;
        if let Some(warning) = resource.deprecation(check.cluster) {
            check.warn(Code::DEPRECATED_API_VERSION, write.object.entry_of("apiVersion"), warning);
        }
        if stages.is_none() {
            decode(write.object, resource.root, check);
        }
        Some(Self { stages: stages?, root: Some(resource.root), namespaced: resource.namespaced })
    }

    /// For what a controller makes from a part of another object, which may be `undecoded`.
    pub fn made<K: Kind>(is_undecoded: bool) -> Self {
        let root = is_undecoded.then_some(K::TYPE);
        Self { stages: Rules::of::<K>(&[]).stages, root, namespaced: true }
    }

    /// Leniently, and with defaults. An old object may be of another version than the new one.
    fn read_old(&self, old: Cursor, check: &Check) {
        let text = |key| old.child(key).map_or("", Cursor::text);
        let own = Resource::find(text("apiVersion"), text("kind"))
            .filter(|own| own.kind == self.stages.kind() && check.release_in(own.available));
        let mut unheard = Check::new(check.cluster);
        own.map(|own| own.root).or(self.root).inspect(|&root| decode(old, root, &mut unheard));
        self.stages.defaults(old, &mut unheard);
    }
}

impl Strategy for BuiltIn {
    fn is_namespaced(&self) -> bool {
        self.namespaced
    }

    fn decode(&self, object: Cursor, check: &mut Check) {
        self.root.inspect(|&root| decode(object, root, check));
    }

    fn defaults(&self, write: Write, check: &mut Check) -> bool {
        self.stages.defaults(write.object, check);
        write.old.inspect(|&old| self.read_old(old, check));
        true
    }

    fn prepare(&self, write @ Write { object, old, .. }: Write, check: &mut Check) {
        let (stages, new) = (self.stages, any_kind(object));
        if stages.is_stored() {
            meta::system::prepare(metadata(object), old.map(metadata), self.namespaced, check);
            if old.is_none() {
                meta::system::start_generation(metadata(object), stages.kind(), check);
            }
        }
        if let Some(stored) = write.status_of().map(any_kind) {
            new.spec().assign(stored.spec());
            return gated::drop_disabled(
                stages.gated(),
                *new.status(),
                Some(*stored.status()),
                check,
            );
        }
        if let Some((own, stored)) = subresource(stages, write, check) {
            (own.prepare)(object, stored, check);
            return gated::drop_disabled(stages.gated(), object, old, check);
        }
        if old.is_some() || !stages.keeps_status_on_create() {
            new.status().clear();
        }
        gated::drop_disabled(stages.gated(), object, old, check);
        if let Some(old) = old {
            new.status().assign(any_kind(old).status());
        }
        stages.prepare(object, old, check);
    }

    fn validate(&self, write @ Write { object, old, .. }: Write, check: &mut Check) {
        if let Some(stored) = write.status_of() {
            validate_metadata(object, old, check);
            return self.stages.validate_status(object, stored, check);
        }
        match subresource(self.stages, write, check) {
            Some((own, stored)) => (own.validate)(object, stored, check),
            None => self.stages.validate(object, old, check),
        }
        if self.stages.is_stored() && (old.is_some() || !check.has_errors()) {
            validate_metadata(object, old, check);
        }
    }

    fn validate_among(&self, objects: Option<&dyn Objects>, write: Write, check: &mut Check) {
        let is_claim = matches!(self.stages.kind(), "ResourceClaim" | "ResourceClaimTemplate");
        if is_claim && write.old.is_none() {
            rules::resource::admin_access::validate(write.object, objects, check);
        }
    }

    fn warn(&self, write: Write, check: &mut Check) {
        if write.subresource.is_empty() {
            self.stages.warn(write.object, write.old, check);
        }
    }

    fn follow(&self, server: Server, write: Write, check: &mut Check) {
        if write.subresource.is_empty() {
            controllers::follow(server, self, write, check);
        }
    }
}

/// Decodes and defaults an object that a cluster already holds. It may come from another release.
///
/// # Errors
/// The first value of a wrong type.
pub(crate) fn read_stored(object: &Object, cluster: &Cluster) -> Result<(), Box<Finding>> {
    let Some(resource) = Resource::find(object.api_version(), object.kind()) else { return Ok(()) };
    let mut lenient = cluster.lenient();
    if !resource.available.contains(cluster.release) {
        lenient.release = resource.available.iter().next_back().unwrap_or(cluster.release);
    }
    let mut check = Check::new(&lenient);
    decode(object.0.root(), resource.root, &mut check);
    let error = check.errors.drain(..).next();
    let stages = rules::find(group_of(resource.api_version), resource.kind);
    stages.inspect(|stages| stages.defaults(object.0.root(), &mut check));
    error.map(Box::new).map_or(Ok(()), Err)
}

/// None, with an error, if the server does not serve the object. None alone if it is not built in.
fn served_resource(
    object: &Object,
    stages: Option<&dyn Stages>,
    check: &mut Check,
) -> Option<&'static Resource> {
    let (root, api_version, kind) = (object.0.root(), object.api_version(), object.kind());
    if root.raw() != Raw::Map {
        check.refuse(
            Code::KIND_MISSING,
            root,
            Reason::BadRequest,
            "an object must be a map with apiVersion, kind and metadata",
        );
        return None;
    }
    for (key, _) in [("apiVersion", api_version), ("kind", kind)]
        .into_iter()
        .filter(|(_, value)| value.is_empty())
    {
        unknown_kind::refuse_missing(root, key, check);
    }
    if check.has_errors() {
        return None;
    }
    let cluster = check.cluster;
    let missing_gate =
        stages.and_then(|stages| stages.served_with().iter().find(|&&gate| !cluster.enabled(gate)));
    let problem = match (
        Resource::find(api_version, kind).filter(|resource| cluster.serves(resource)),
        missing_gate,
    ) {
        (Some(resource), None) => return Some(resource),
        (Some(_), Some(gate)) => {
            format!("{kind} is served only with the feature gate {}, which is off", gate.name())
        }
        (None, _) => Resource::explain_unserved(api_version, kind, cluster)?,
    };
    let culprit = if Resource::of_kind(kind).next().is_some() { "apiVersion" } else { "kind" };
    check.refuse(Code::KIND_NOT_SERVED, root.entry_of(culprit), Reason::NotServed, problem);
    None
}

/// The rules of the write's subresource, other than `status`, and the old object.
fn subresource<'a>(
    stages: &dyn Stages,
    write: Write<'a>,
    check: &Check,
) -> Option<(&'static Subresource, Cursor<'a>)> {
    let own = stages.subresources().iter().find(|own| own.name == write.subresource);
    own.filter(|own| (own.is_served)(check)).zip(write.old)
}

/// Fields are matched by name, so any kind's view reaches the parts that all kinds have.
fn any_kind(object: Cursor) -> At<Pod> {
    At::of(object)
}

fn metadata(object: Cursor) -> At<ObjectMeta> {
    any_kind(object).metadata()
}

fn validate_metadata(object: Cursor, old: Option<Cursor>, check: &mut Check) {
    meta::validate(metadata(object), names::path_segment, check);
    if let Some(old) = old {
        meta::system::validate_update(metadata(object), metadata(old), check);
    }
}
