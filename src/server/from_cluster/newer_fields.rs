//! Fields that the target may lack, and that are in the object only because a server put them there.

use api::apps_v1::{RollingUpdateDaemonSet, RollingUpdateStatefulSetStrategy, StatefulSetSpec};
use api::batch_v1::JobSpec;
use api::core_v1::{Container, PodSpec, ServiceSpec};
use api::flowcontrol_v1::{LimitedPriorityLevelConfiguration, PriorityLevelConfigurationSpec};
use api::networking_v1::IngressClassParametersReference;
use api::scheduling_v1::PriorityClass;
use api::storage_v1::CSIDriverSpec;

use self::Filled::{Is, When};
use super::authors;
use crate::diagnostic::{Code, Finding};
use crate::model::Object;
use crate::model::cluster::Release;
use crate::model::document::{Cursor, Raw};
use crate::model::generated::views as api;
use crate::model::schema::{FieldId, Holder, Item, Resource, TypeId};

/// What a server writes where the author wrote nothing.
enum Filled {
    Is(Raw<'static>),
    When(fn(Cursor) -> bool),
}

/// The fields with a default that some release lacks, or has only behind a gate.
const DEFAULTS: &[(FieldId, Filled)] = &[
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
        walk.fields(object.0.root(), resource.root, None);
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
    /// `value` is an `owner`, and stands in the field `holder`.
    fn fields(&mut self, value: Cursor, owner: TypeId, holder: Option<FieldId>) {
        if value.raw() != Raw::Map {
            return;
        }
        for entry in value.children() {
            let name = entry.entry_key();
            // These are the server's as a whole, and go later.
            if name == "managedFields" || name == "status" && holder.is_none() {
                continue;
            }
            let known = owner.field(name, self.target);
            match known.or_else(|| in_any_release(name, owner, holder)) {
                Some(field) if holds_default(entry, field) => entry.clear(),
                Some(field) if known.is_some() => self.contents(entry, field),
                Some(field) if is_printed_zero(entry, field) => entry.clear(),
                None if self.has_been_served => self.remove_unknown(entry),
                _ => {}
            }
        }
    }

    fn contents(&mut self, value: Cursor, field: FieldId) {
        let Item::Struct(owner) = field.get().item else { return };
        let mut fields = |item: Cursor| self.fields(item, owner, Some(field));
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
        let finding = Finding::at(Code::FIELD_UNKNOWN, entry, message);
        self.unknown.push(Finding { span: entry.key_span(), ..finding });
        entry.clear();
    }
}

/// Other releases may know the holder's type under another name.
fn in_any_release(name: &str, owner: TypeId, holder: Option<FieldId>) -> Option<FieldId> {
    let shapes =
        holder.map(FieldId::get).map(|holder| holder.owner.fields_named(holder.name.text()));
    let renamed = shapes.into_iter().flatten().filter_map(|shape| match shape.get().item {
        Item::Struct(other) => Some(other),
        _ => None,
    });
    renamed.chain([owner]).find_map(|owner| owner.fields_named(name).last())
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
