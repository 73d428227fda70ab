//! Fields that the target may lack, and that are in the object only because a server put them there.

use api::apps_v1::{RollingUpdateDaemonSet, RollingUpdateStatefulSetStrategy, StatefulSetSpec};
use api::batch_v1::JobSpec;
use api::core_v1::{Container, PodSpec, ServiceSpec};
use api::flowcontrol_v1::{LimitedPriorityLevelConfiguration, PriorityLevelConfigurationSpec};
use api::networking_v1::IngressClassParametersReference;
use api::scheduling_v1::PriorityClass;
use api::storage_v1::CSIDriverSpec;

use super::authors;
use crate::cluster::Release;
use crate::document::{Cursor, Raw};
use crate::generated::views as api;
use crate::schema::{FieldId, Holder, Item, Resource, TypeId};
use crate::{Finding, Object};

/// What a server writes where the author wrote nothing.
enum Default {
    Is(Raw<'static>),
    When(fn(Cursor) -> bool),
}

use self::Default::{Is, When};

/// The fields with a default that some release lacks, or has only behind a gate.
const DEFAULTS: &[(FieldId, Default)] = &[
    (CSIDriverSpec::FS_GROUP_POLICY, Is(Raw::Text("ReadWriteOnceWithFSType"))),
    (CSIDriverSpec::PREVENT_POD_SCHEDULING_IF_MISSING, Is(Raw::Bool(false))),
    (CSIDriverSpec::REQUIRES_REPUBLISH, Is(Raw::Bool(false))),
    (CSIDriverSpec::SE_LINUX_MOUNT, Is(Raw::Bool(false))),
    (CSIDriverSpec::STORAGE_CAPACITY, Is(Raw::Bool(false))),
    (Container::RESIZE_POLICY, When(restarts_for_no_resize)),
    (IngressClassParametersReference::SCOPE, Is(Raw::Text("Cluster"))),
    (JobSpec::COMPLETION_MODE, Is(Raw::Text("NonIndexed"))),
    (JobSpec::POD_REPLACEMENT_POLICY, When(is_default_replacement)),
    (JobSpec::SUSPEND, Is(Raw::Bool(false))),
    (LimitedPriorityLevelConfiguration::LENDABLE_PERCENT, Is(Raw::Int(0))),
    (PodSpec::PREEMPTION_POLICY, Is(Raw::Text("PreemptLowerPriority"))),
    (PriorityClass::PREEMPTION_POLICY, Is(Raw::Text("PreemptLowerPriority"))),
    (PriorityLevelConfigurationSpec::EXEMPT, When(|exempt| holds_only(exempt, Raw::Int(0)))),
    (RollingUpdateDaemonSet::MAX_SURGE, Is(Raw::Int(0))),
    (RollingUpdateStatefulSetStrategy::MAX_UNAVAILABLE, Is(Raw::Int(1))),
    (ServiceSpec::ALLOCATE_LOAD_BALANCER_NODE_PORTS, Is(Raw::Bool(true))),
    (ServiceSpec::INTERNAL_TRAFFIC_POLICY, Is(Raw::Text("Cluster"))),
    (ServiceSpec::EXTERNAL_TRAFFIC_POLICY, Is(Raw::Text("Cluster"))),
    (
        StatefulSetSpec::PERSISTENT_VOLUME_CLAIM_RETENTION_POLICY,
        When(|policy| holds_only(policy, Raw::Text("Retain"))),
    ),
];

fn holds_only(holder: Cursor, value: Raw) -> bool {
    holder.raw() == Raw::Map && holder.children().all(|field| field.raw() == value)
}

fn restarts_for_no_resize(policies: Cursor) -> bool {
    let is_default = |policy: Cursor| {
        policy.child("restartPolicy").is_some_and(|restart| restart.text() == "NotRequired")
    };
    policies.raw() == Raw::List && policies.children().all(is_default)
}

fn is_default_replacement(policy: Cursor) -> bool {
    let has_failure_policy = policy.parent().and_then(|spec| spec.child("podFailurePolicy"));
    policy.text() == if has_failure_policy.is_some() { "Failed" } else { "TerminatingOrFailed" }
}

/// Removes defaults, and the empty values that Go prints for fields that nobody set.
///
/// A field that no known release has comes from a newer server, and may be its default. It is
/// removed too, and returned as advice.
pub(super) fn remove_unwritten(object: &Object, target: Release) -> Vec<Finding> {
    let has_been_served = authors::has_been_served(object);
    let mut walk = Walk { target, has_been_served, unknown: Vec::new() };
    if let Some(resource) = Resource::find(object.api_version(), object.kind()) {
        // The status and the managed fields are the server's as a whole, and go later.
        for entry in object.0.root().children() {
            if !matches!(entry.entry_key(), "status" | "metadata") {
                walk.field(entry, resource.root);
            }
        }
        let metadata = object.0.root().child("metadata").into_iter().flat_map(Cursor::children);
        for entry in metadata.filter(|entry| entry.entry_key() != "managedFields") {
            walk.field(entry, <api::meta_v1::ObjectMeta as crate::view::Struct>::TYPE);
        }
    }
    walk.unknown
}

/// Goes through a document that is not decoded yet, since decoding refuses what the target lacks.
struct Walk {
    target: Release,
    has_been_served: bool,
    unknown: Vec<Finding>,
}

impl Walk {
    fn field(&mut self, entry: Cursor, owner: TypeId) {
        let known = owner.field(entry.entry_key(), self.target);
        match known.or_else(|| owner.fields_named(entry.entry_key()).last()) {
            Some(field) if holds_default(entry, field) => entry.clear(),
            Some(field) if known.is_some() => self.contents(entry, field),
            Some(field) if is_printed_zero(entry, field) => entry.clear(),
            None if self.has_been_served => self.remove_unknown(entry),
            _ => {}
        }
    }

    fn contents(&mut self, value: Cursor, field: FieldId) {
        let Item::Struct(owner) = field.get().item else { return };
        let mut fields = |item: Cursor| {
            item.children().filter(|_| item.raw() == Raw::Map).for_each(|e| self.field(e, owner));
        };
        match field.get().holder {
            Holder::Plain | Holder::Pointer => fields(value),
            Holder::List | Holder::Map => value.children().for_each(fields),
            Holder::MapOfLists => value.children().flat_map(Cursor::children).for_each(fields),
        }
    }

    fn remove_unknown(&mut self, entry: Cursor) {
        let message = format!(
            "is in no release up to {}, and was not checked; a newer kubeverdict may know it",
            Release::NEWEST
        );
        self.unknown.push(Finding::new(entry.location().to_string(), message, entry.key_span()));
        entry.clear();
    }
}

/// Matches by name, so that a row serves every API version.
fn holds_default(entry: Cursor, field: FieldId) -> bool {
    let field = field.get();
    DEFAULTS.iter().any(|(row, default)| {
        row.get().name == field.name
            && row.get().owner.name() == field.owner.name()
            && match default {
                Is(value) => entry.raw() == *value,
                When(holds) => holds(entry),
            }
    })
}

fn is_printed_zero(entry: Cursor, field: FieldId) -> bool {
    match entry.raw() {
        Raw::Null => true,
        _ if field.is_pointer() => false,
        Raw::List | Raw::Map => entry.children().next().is_none(),
        raw => [Raw::Bool(false), Raw::Int(0), Raw::Text("")].contains(&raw),
    }
}
