//! An object as a policy sees it: as JSON, with the gaps that only a real server could fill.

use serde_json::{Value, json};

use super::reads::Reads;
use super::served::Served;
use super::subject::Subject;
use crate::cel::language::policy::{Gap, Gaps, Input};
use crate::cel::schema::{text_of, to_value};
use crate::diagnostic::secrecy;
use crate::model::Object;
use crate::model::cluster::{Cluster, ObjectSource, Release};
use crate::model::document::{Document, Raw};
use crate::model::schema::{Item, Resource, TypeId};
use crate::model::view::At;
use crate::server::rules::prelude::*;
use crate::server::stages::Write;
use crate::server::{Collection, Lookup, stored};

const WRITES_UNSET_TIMES: Releases = Releases::before(34);

const FILLED_IN: Gap = Gap { why: "depends on a value that the server fills in", is_there: true };
const MAY_BE_FILLED_IN: Gap = Gap { is_there: false, ..FILLED_IN };
const CONVERTED: Gap = Gap { why: "reads the object in another API version", is_there: false };
const OF_THE_NAMESPACE: Gap =
    Gap { why: "depends on the Namespace, which is not among the objects", is_there: true };
const OF_ANOTHER_OBJECT: Gap = Gap {
    why: "depends on a default from a class or an account that is not among the objects",
    is_there: false,
};

#[derive(Default)]
pub(super) struct Form {
    pub value: Value,
    pub gaps: Gaps,
}

impl Form {
    pub fn of_new(subject: &Subject, api_version: &str, reads: &[&Reads]) -> Self {
        let (write, cluster) = (subject.write, subject.server.cluster);
        let encode = |object: Cursor| match subject.is_mutable {
            true => stored::as_decoded(object, cluster),
            false => stored::as_validated(Write { object, ..write }, cluster),
        };
        let narrowed =
            subject.is_new_pod().then(|| Reads::narrowed(reads, At::of(write.object))).flatten();
        let object = narrowed.as_ref().map_or(write.object, Document::root);
        let mut form = Self::of(object, &subject.served, api_version, cluster, &encode);
        form.settle_in(subject);
        match write.old {
            Some(old) if is_export(old) => {
                form.gap_if_missing("/metadata/managedFields", MAY_BE_FILLED_IN)
            }
            Some(_) => form.as_held(),
            None if subject.is_mutable => form.as_sent(subject),
            None => form.as_created(cluster),
        }
        if write.old.is_none() {
            form.with_unknown_defaults(subject);
        }
        if !subject.is_mutable && subject.is("", "Service") {
            form.with_addresses();
        }
        form
    }

    /// Null for a new object.
    pub fn of_old(subject: &Subject, api_version: &str) -> Self {
        let Some(old) = subject.write.old else { return Self::default() };
        let mut form = Self::of_held(old, &subject.served, api_version, subject.server.cluster);
        form.settle_in(subject);
        form
    }

    /// Of what the cluster holds, which is known from a manifest or from an export.
    pub fn of_held(object: Cursor, served: &Served, api_version: &str, cluster: &Cluster) -> Self {
        let encode = |object: Cursor| stored::as_decoded(object, cluster);
        let mut form = Self::of(object, served, api_version, cluster, &encode);
        form.gap_if_missing("/metadata/managedFields", MAY_BE_FILLED_IN);
        if !is_export(object) {
            form.as_held();
        }
        if (api_version, served.kind) == ("v1", "Service") {
            form.with_addresses();
        }
        form
    }

    /// The server leaves out its kind, its owners and its managers.
    pub fn of_namespace(namespace: Object) -> Self {
        let mut value = to_value(namespace.0.root());
        let finalizers = value.pointer("/spec/finalizers").and_then(Value::as_array);
        let mut finalizers = finalizers.cloned().unwrap_or_default();
        if !is_export(namespace.0.root()) && !finalizers.contains(&json!("kubernetes")) {
            finalizers.push(json!("kubernetes"));
        }
        let mut take = |key| value.get_mut(key).map(Value::take).filter(Value::is_object);
        let status = take("status").unwrap_or(json!({"phase": "Active"}));
        let value = json!({"metadata": take("metadata"), "spec": {"finalizers": finalizers}, "status": status});
        let mut form = Self { value, gaps: Gaps::default() };
        form.remove_metadata(&["managedFields", "namespace", "ownerReferences"]);
        form.with_identity();
        form
    }

    pub fn of_unknown_namespace(name: &str) -> Self {
        let value = json!({"metadata": {"name": name}});
        let mut form = Self { value, gaps: Gaps::default() };
        for path in ["/spec", "/status", "/metadata/labels"] {
            form.gaps.add(path, OF_THE_NAMESPACE);
        }
        for key in ["annotations", "deletionTimestamp", "finalizers", "generateName"] {
            form.gaps.add(&format!("/metadata/{key}"), Gap { is_there: false, ..OF_THE_NAMESPACE });
        }
        form.with_identity();
        form
    }

    pub fn input(&self) -> Input {
        Input::new(&self.value, &self.gaps)
    }

    pub fn input_without_secrets(&self) -> Input {
        Input::new(&secrecy::without_values(&self.value), &self.gaps)
    }

    pub fn set_metadata(&mut self, key: &str, text: &str) {
        if let Some(Value::Object(metadata)) = self.value.get_mut("metadata") {
            metadata.insert(key.into(), text.into());
        }
    }

    pub fn remove_metadata(&mut self, keys: &[&str]) {
        if let Some(Value::Object(metadata)) = self.value.get_mut("metadata") {
            metadata.retain(|key, _| !keys.contains(&key.as_str()));
        }
    }

    fn of(
        object: Cursor,
        served: &Served,
        api_version: &str,
        cluster: &Cluster,
        encode: &dyn Fn(Cursor) -> Object,
    ) -> Self {
        let (copy, own) = (Document::new(), text_of(object, "apiVersion"));
        // The rules read every version of an autoscaler in one shape, which can be written as any.
        let is_convertible = own != api_version
            && served.built_in.is_some_and(|it| it.kind == "HorizontalPodAutoscaler");
        if is_convertible {
            copy.root().copy_from(object);
            copy.root().entry_of("apiVersion").set_raw(Raw::Text(api_version));
        }
        let value = to_value(encode(if is_convertible { copy.root() } else { object }).0.root());
        let mut form = Self { value, gaps: Gaps::default() };
        form.value.get_mut("apiVersion").into_iter().for_each(|it| *it = api_version.into());
        let root = |api_version| Resource::find(api_version, served.kind).map(|it| it.root);
        match root(own).zip(root(api_version)) {
            _ if own == api_version => {}
            Some(roots) if !is_convertible => {
                keep_shared_fields(&mut form.value, "", roots, cluster.release, &mut form.gaps);
            }
            None if served.definition().is_some_and(|it| it.converts_by_webhook) => {
                let keys = form
                    .value
                    .as_object()
                    .into_iter()
                    .flat_map(|all| all.keys().map(String::as_str));
                let keys = keys.filter(|key| !["apiVersion", "kind", "metadata"].contains(key));
                keys.chain(["spec", "status"])
                    .for_each(|key| form.gaps.add(&format!("/{key}"), CONVERTED));
            }
            _ => {}
        }
        form
    }

    fn settle_in(&mut self, subject: &Subject) {
        match subject.served.is_namespaced() {
            true => self.set_metadata("namespace", subject.namespace),
            false => self.remove_metadata(&["namespace"]),
        }
    }

    fn as_sent(&mut self, subject: &Subject) {
        self.remove_metadata(&[
            "uid",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
        ]);
        let writes_null = WRITES_UNSET_TIMES.contains(subject.server.cluster.release);
        if let Some(Value::Object(metadata)) = self
            .value
            .get_mut("metadata")
            .filter(|_| writes_null && subject.served.built_in.is_some())
        {
            metadata.insert("creationTimestamp".into(), Value::Null);
        }
        if subject.name.is_empty() {
            self.remove_metadata(&["name"]);
        }
        self.gaps.add("/metadata/managedFields", MAY_BE_FILLED_IN);
    }

    fn as_created(&mut self, cluster: &Cluster) {
        if cluster.object_source == ObjectSource::Manifest {
            self.remove_metadata(&["uid", "creationTimestamp"]);
        }
        self.gap_if_missing("/metadata/uid", FILLED_IN);
        self.gap_if_missing("/metadata/creationTimestamp", FILLED_IN);
        self.gaps.add("/metadata/managedFields", MAY_BE_FILLED_IN);
    }

    /// A manifest does not tell what has become of its object.
    fn as_held(&mut self) {
        self.with_identity();
        for path in ["/metadata/generation", "/metadata/managedFields", "/status"] {
            self.gaps.add(path, MAY_BE_FILLED_IN);
        }
    }

    fn with_identity(&mut self) {
        for key in ["uid", "creationTimestamp", "resourceVersion"] {
            self.gap_if_missing(&format!("/metadata/{key}"), FILLED_IN);
        }
    }

    /// What the other plugins would add from objects that are unknown.
    fn with_unknown_defaults(&mut self, subject: &Subject) {
        let text = |key| self.value.get("spec").and_then(|spec| spec.get(key)?.as_str());
        let has_others = |group, kind| !subject.objects.is_complete(Collection::of(group, kind));
        let is_unknown = |collection, key| {
            text(key).is_some_and(|name| subject.objects.get(collection, name) == Lookup::Unknown)
        };
        let keys: &[(&str, bool)] = if subject.is("", "Pod") {
            let accounts = Collection::of("", "ServiceAccount").within(subject.namespace);
            let priority = is_unknown(
                Collection::of("scheduling.k8s.io", "PriorityClass"),
                "priorityClassName",
            );
            &[
                ("imagePullSecrets", is_unknown(accounts, "serviceAccountName")),
                (
                    "overhead",
                    is_unknown(Collection::of("node.k8s.io", "RuntimeClass"), "runtimeClassName"),
                ),
                ("preemptionPolicy", priority),
                ("priority", priority),
            ]
        } else if subject.is("", "PersistentVolumeClaim") {
            &[("storageClassName", has_others("storage.k8s.io", "StorageClass"))]
        } else if subject.is("networking.k8s.io", "Ingress") {
            &[("ingressClassName", has_others("networking.k8s.io", "IngressClass"))]
        } else {
            &[]
        };
        for (key, _) in keys.iter().filter(|(_, is_unknown)| *is_unknown) {
            self.gap_if_missing(&format!("/spec/{key}"), OF_ANOTHER_OBJECT);
        }
    }

    /// What the server allocates for a Service.
    fn with_addresses(&mut self) {
        let spec = |key: &str| {
            self.value.get("spec").and_then(|spec| spec.get(key)).cloned().unwrap_or_default()
        };
        let (own, is_local) = (spec("type"), spec("externalTrafficPolicy") == "Local");
        let has_node_ports = own == "NodePort"
            || own == "LoadBalancer" && spec("allocateLoadBalancerNodePorts") != false;
        let ports = spec("ports").as_array().filter(|_| has_node_ports).map_or(0, Vec::len);
        let mut keys: Vec<_> = (0..ports).map(|index| format!("ports/{index}/nodePort")).collect();
        if own != "ExternalName" {
            keys.extend(
                ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"].map(String::from),
            );
        }
        keys.extend((own == "LoadBalancer" && is_local).then(|| "healthCheckNodePort".into()));
        keys.iter().for_each(|key| self.gap_if_missing(&format!("/spec/{key}"), FILLED_IN));
    }

    fn gap_if_missing(&mut self, path: &str, gap: Gap) {
        if self.value.pointer(path).is_none_or(Value::is_null) {
            self.gaps.add(path, gap);
        }
    }
}

fn is_export(object: Cursor) -> bool {
    object.child("metadata").and_then(|it| it.child("resourceVersion")).is_some_and(Cursor::is_set)
}

/// Turns a struct of one version into that of another. What only the other has is unknown.
fn keep_shared_fields(
    value: &mut Value,
    path: &str,
    (from, to): (TypeId, TypeId),
    release: Release,
    gaps: &mut Gaps,
) {
    match value {
        _ if from == to => {}
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                keep_shared_fields(item, &format!("{path}/{index}"), (from, to), release, gaps);
            }
        }
        Value::Object(fields) => {
            fields.retain(|name, _| to.field(name, release).is_some());
            for field in to.fields().map(|id| id.get()).filter(|it| it.releases.contains(release)) {
                let name = field.name.text();
                let (path, own) =
                    (format!("{path}/{name}"), from.field(name, release).map(|id| id.get().item));
                match (own, field.item, fields.get_mut(name)) {
                    (Some(Item::Struct(from)), Item::Struct(to), Some(inner)) => {
                        keep_shared_fields(inner, &path, (from, to), release, gaps);
                    }
                    (Some(Item::Struct(_)), Item::Struct(_), None) => {}
                    (Some(own), other, _) if own == other => {}
                    _ => gaps.add(&path, CONVERTED),
                }
            }
        }
        _ => {}
    }
}
