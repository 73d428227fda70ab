//! Reads the facts of an object as it was written, which may be invalid.

use std::borrow::Cow;

use super::facts::{Draft, Facts, Topic};
use super::makers;
use super::paths::{all_at, pod_template, text_at};
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::formats::{ip, names};
use crate::model::schema::Resource;
use crate::server::controllers::demand::is_workload;

/// Which facts an object has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    /// None: it is enough to know that it is there.
    Plain,
    /// Only those of `FIELDS`, and when it is deployed.
    Fields,
    Keys,
    Role,
    Service,
    Pods,
    /// A custom resource whose operator may make anything.
    Operated,
}

/// A kind, a fact's name, and the path of its values.
const FIELDS: &[(&str, &str, &str)] = &[
    ("Gateway", "allowedFrom", "spec.listeners.*.allowedRoutes.namespaces.from"),
    ("Gateway", "listener", "spec.listeners.*.name"),
    ("Gateway", "port", "spec.listeners.*.port"),
    ("PersistentVolume", "accessModes", "spec.accessModes.*"),
    ("PersistentVolume", "capacity", "spec.capacity.storage"),
    ("PersistentVolume", "claim", "spec.claimRef.name"),
    ("PersistentVolume", "classAnnotation", "metadata@volume.beta.kubernetes.io/storage-class"),
    ("PersistentVolume", "storageClassName", "spec.storageClassName"),
    ("PersistentVolume", "volumeAttributesClassName", "spec.volumeAttributesClassName"),
    ("PersistentVolume", "volumeMode", "spec.volumeMode"),
    ("PersistentVolumeClaim", "volumeMode", "spec.volumeMode"),
    ("ReferenceGrant", "fromKind", "spec.from.*.kind"),
    ("ReferenceGrant", "fromNamespace", "spec.from.*.namespace"),
    ("ReferenceGrant", "toKind", "spec.to.*.kind"),
    ("Secret", "copied", "metadata@reflector.v1.k8s.emberstack.com/reflection-allowed"),
    ("Secret", "copied", "metadata@replicator.v1.mittwald.de/replicate-to"),
    ("Secret", "type", "type"),
    ("Service", "type", "spec.type"),
];

/// Those that tell when an object is deployed.
const TIMING: [&str; 5] = [
    "argocd.argoproj.io/hook",
    "argocd.argoproj.io/sync-wave",
    "helm.sh/hook",
    "helm.sh/hook-delete-policy",
    "helm.sh/hook-weight",
];

/// Words in the key of a label or annotation that has a controller add keys or containers.
const ADDERS: [&str; 8] = [
    "autogenerate",
    "dapr.io/",
    "inject",
    "reflects",
    "replicate-from",
    "sealedsecrets",
    "secret-generator",
    "sidecar",
];

impl Sort {
    pub fn of(group: &str, kind: &str) -> Self {
        match (group, kind) {
            ("", "ConfigMap" | "Secret") => Self::Keys,
            ("", "Service") => Self::Service,
            ("rbac.authorization.k8s.io", "Role" | "ClusterRole") => Self::Role,
            ("", "Pod") => Self::Pods,
            ("" | "apps" | "batch", _) if is_workload(kind) => Self::Pods,
            ("", "PersistentVolume" | "PersistentVolumeClaim" | "ServiceAccount")
            | ("gateway.networking.k8s.io", "ReferenceGrant") => Self::Fields,
            _ if !group.contains('.') || makers::makes_nothing_else(group, kind) => Self::Plain,
            _ if group.ends_with(".k8s.io") && Resource::of_kind(kind).next().is_some() => {
                Self::Plain
            }
            _ => Self::Operated,
        }
    }
}

fn spelling(node: Cursor<'_>) -> Cow<'_, str> {
    match node.raw() {
        Raw::Int(number) => number.to_string().into(),
        _ => node.text().into(),
    }
}

pub(super) fn facts(sort: Sort, object: &Object) -> Facts {
    let (root, kind) = (object.0.root(), object.kind());
    Facts::of(&|facts| {
        timing(root, facts);
        for (_, name, path) in FIELDS.iter().filter(|row| row.0 == kind) {
            for value in all_at(root, path) {
                facts.add(Topic::Field, name, &spelling(value));
            }
        }
        match sort {
            Sort::Keys => keys(object, facts),
            Sort::Role => creatable(root, facts),
            Sort::Service => service(root, facts),
            Sort::Pods => pods(root, facts),
            Sort::Operated => names_in(root, facts),
            Sort::Plain | Sort::Fields => {}
        }
        // Even its names may be encrypted.
        if root.child("sops").is_some() && sort != Sort::Keys {
            facts.add(Topic::Partial, "", "");
        }
    })
}

pub(super) fn timing(object: Cursor, facts: &mut Draft) {
    for entry in all_at(object, "metadata.annotations.*") {
        if TIMING.contains(&entry.entry_key()) {
            facts.add(Topic::Annotation, entry.entry_key(), entry.text());
        }
    }
}

fn invites_additions(holder: Cursor) -> bool {
    let entries = all_at(holder, "metadata.*.*");
    let invites = |it: &Cursor| ADDERS.iter().any(|word| it.entry_key().contains(word));
    entries.iter().filter(|it| !matches!(it.text(), "false" | "disabled")).any(invites)
}

fn keys(object: &Object, facts: &mut Draft) {
    let (root, mut is_empty) = (object.0.root(), true);
    for field in ["data", "stringData", "binaryData"] {
        for entry in root.child(field).into_iter().flat_map(Cursor::children) {
            facts.add(
                Topic::Key,
                entry.entry_key(),
                if field == "binaryData" { field } else { "" },
            );
            is_empty = false;
        }
    }
    // An empty Secret is there for a program to fill.
    if is_empty && object.kind() == "Secret"
        || text_at(root, "type") == "kubernetes.io/service-account-token"
        || invites_additions(root)
    {
        facts.add(Topic::Partial, "", "");
    }
}

fn creatable(role: Cursor, facts: &mut Draft) {
    for rule in all_at(role, "rules.*") {
        let has =
            |path, wanted: &[&str]| all_at(rule, path).iter().any(|it| wanted.contains(&it.text()));
        if has("verbs.*", &["create", "*"]) && has("apiGroups.*", &["", "apps", "*"]) {
            for resource in all_at(rule, "resources.*").into_iter().map(Cursor::text) {
                facts.add(Topic::Creatable, resource.trim_matches('*'), "");
            }
        }
    }
}

fn protocol(port: Cursor<'_>) -> &str {
    Some(text_at(port, "protocol")).filter(|it| !it.is_empty()).unwrap_or("TCP")
}

fn service(service: Cursor, facts: &mut Draft) {
    let ports = all_at(service, "spec.ports.*");
    if ports.is_empty() || text_at(service, "spec.type") == "ExternalName" {
        facts.add(Topic::Partial, "", "");
    }
    for port in ports {
        let [number, target] =
            ["port", "targetPort"].map(|key| port.child(key).map(spelling).unwrap_or_default());
        if number.parse::<u16>().is_err() {
            facts.add(Topic::Partial, "", "");
        }
        facts.add(Topic::Port, &number, &target);
        facts.add(Topic::PortName, text_at(port, "name"), protocol(port));
    }
    for (_, allocation) in allocations(service) {
        facts.add(Topic::Allocation, &allocation, "");
    }
}

/// The node ports and addresses that a Service asks for.
pub(in crate::project) fn allocations(service: Cursor<'_>) -> Vec<(Cursor<'_>, String)> {
    let has_node_ports = matches!(text_at(service, "spec.type"), "NodePort" | "LoadBalancer");
    let paths = [
        "spec.clusterIP",
        "spec.clusterIPs.*",
        "spec.ports.*.nodePort",
        "spec.healthCheckNodePort",
    ];
    let fields = paths.iter().flat_map(|path| all_at(service, path)).filter(|it| it.is_written());
    let read = |field| match Cursor::raw(field) {
        Raw::Int(port @ 1..) if has_node_ports => Some((field, port.to_string())),
        _ => Some((field, ip::parse_address(field.text())?.value.to_string())),
    };
    fields.filter_map(read).collect()
}

fn pods(workload: Cursor, facts: &mut Draft) {
    let template = pod_template(workload).unwrap_or(workload);
    for (topic, holder) in [(Topic::Label, template), (Topic::OwnLabel, workload)] {
        for label in all_at(holder, "metadata.labels.*") {
            // What no label can hold is taken for a variable, and is never shown.
            let value = Some(label.text()).filter(|it| names::label_value(it).is_ok());
            facts.add(topic, label.entry_key(), value.unwrap_or("$"));
        }
    }
    let mut containers = all_at(template, "spec.containers.*");
    // Without an image it is a patch.
    let is_whole =
        !containers.is_empty() && containers.iter().all(|it| it.child("image").is_some());
    if !is_whole || invites_additions(template) {
        facts.add(Topic::Partial, "", "");
    }
    let early = all_at(template, "spec.initContainers.*");
    if matches!(text_at(workload, "kind"), "Job" | "CronJob") {
        containers.iter().chain(&early).for_each(|&container| arguments(container, facts));
    }
    containers.extend(early.iter().filter(|it| text_at(**it, "restartPolicy") == "Always"));
    for holder in containers.into_iter().chain(template.child("spec")) {
        let name = text_at(holder, "name");
        facts.add(Topic::Container, name, "");
        for port in all_at(holder, "ports.*") {
            facts.add(Topic::PortName, text_at(port, "name"), protocol(port));
        }
        // A limit is the request's default.
        for amount in all_at(holder, "resources.*.*").iter().filter(|it| it.list_index().is_none())
        {
            facts.add(Topic::Request, name, amount.entry_key());
        }
    }
}

/// A Job may make a Secret, whose name it is told.
fn arguments(container: Cursor, facts: &mut Draft) {
    let is_mark = |letter: char| !letter.is_ascii_alphanumeric() && !"-.".contains(letter);
    for path in ["command.*", "args.*", "env.*.value"] {
        for text in all_at(container, path).into_iter().map(Cursor::text) {
            text.split(is_mark).for_each(|word| facts.add(Topic::Word, word, ""));
        }
    }
}

fn names_in(object: Cursor, facts: &mut Draft) {
    let note = &mut |node: Cursor| {
        let is_name = |key: &str| ["ame", "ecret", "ervice"].iter().any(|end| key.ends_with(end));
        let is_label = node.parent().is_some_and(|map| map.entry_key().ends_with("abels"));
        if !node.text().is_empty() && (is_label || is_name(node.entry_key())) {
            facts.add(Topic::Word, node.text(), "");
        }
    };
    object.child("spec").inspect(|spec| spec.visit_descendants(note));
}
