//! An EndpointSlice, as far as the mirroring controller writes it.

use api::core_v1::{EndpointAddress, EndpointPort};
use serde::{Deserialize, Serialize};

use crate::project::apply::LAST_APPLIED;
use crate::rehearse::Stored;
use crate::rehearse::selector::{Labels, labels_of};
use crate::rehearse::step::{counted, some_of};
use crate::rehearse::stored::Name;
use crate::server::rules::prelude::*;

pub(in crate::rehearse) const API_VERSION: &str = "discovery.k8s.io/v1";
const SERVICE_NAME: &str = "kubernetes.io/service-name";
const MANAGED_BY: &str = "endpointslice.kubernetes.io/managed-by";
const CONTROLLER: &str = "endpointslicemirroring-controller.k8s.io";
const TRIGGER_TIME: &str = "endpoints.kubernetes.io/last-change-trigger-time";
/// Stands for the UID of Endpoints that no server has stored yet.
const NEW_UID: &str = "uid-that-the-server-generates";

/// A mirrored EndpointSlice. It serializes as the object itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Slice {
    api_version: String,
    kind: String,
    pub(super) metadata: Metadata,
    pub(super) address_type: String,
    pub(super) ports: Vec<Port>,
    pub(super) endpoints: Vec<Endpoint>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Metadata {
    pub name: String,
    namespace: String,
    labels: Labels,
    #[serde(skip_serializing_if = "Labels::is_empty")]
    annotations: Labels,
    owner_references: Vec<Owner>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Owner {
    api_version: String,
    kind: String,
    name: String,
    uid: String,
    controller: bool,
    block_owner_deletion: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Port {
    name: String,
    port: i64,
    protocol: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    app_protocol: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Endpoint {
    addresses: Vec<String>,
    conditions: Conditions,
    #[serde(skip_serializing_if = "Option::is_none")]
    hostname: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target_ref: Option<Labels>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
struct Conditions {
    ready: bool,
}

/// With what a map and its strings take beside the text.
fn bytes_of(map: &Labels) -> usize {
    map.iter().map(|(key, value)| 100 + key.len() + value.len()).sum()
}

impl Port {
    pub fn of(port: At<EndpointPort>) -> Self {
        Self {
            name: port.name().get().into(),
            port: port.port().get(),
            protocol: port.protocol().get().into(),
            app_protocol: port.app_protocol().opt().map(String::from),
        }
    }
}

impl Endpoint {
    /// About the memory of a copy.
    pub fn bytes(&self) -> usize {
        let names = self.hostname.iter().chain(&self.node_name).map(String::len);
        2 * size_of::<Self>() + names.chain(self.target_ref.iter().map(bytes_of)).sum::<usize>()
    }

    pub fn of(address: At<EndpointAddress>, ip: String, ready: bool) -> Self {
        Self {
            addresses: vec![ip],
            conditions: Conditions { ready },
            hostname: address.hostname().opt().map(String::from),
            node_name: address.node_name().opt().map(String::from),
            target_ref: address.target_ref().if_set().map(|fields| labels_of(fields.cast())),
        }
    }
}

impl Slice {
    /// None unless `object` is an EndpointSlice that the mirroring controller manages.
    pub fn read(object: &Stored) -> Option<Self> {
        let manager = object.object.text_at(&["metadata", "labels", MANAGED_BY]);
        if object.kind() != "EndpointSlice" || manager != CONTROLLER {
            return None;
        }
        let mut slice: Self = serde_json::from_str(&object.object.to_json()).ok()?;
        slice.metadata.namespace.clone_from(&object.key.namespace);
        slice.ports.sort();
        slice.endpoints.sort();
        Some(slice)
    }

    /// That of a new slice stands for the one that the server would generate.
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    pub(in crate::rehearse) fn service(&self) -> Name {
        let name = self.metadata.labels.get(SERVICE_NAME);
        Name::new(&self.metadata.namespace, name.map_or("", String::as_str))
    }

    /// About the memory of a copy.
    pub(in crate::rehearse) fn bytes(&self) -> usize {
        let Metadata { labels, annotations, .. } = &self.metadata;
        let endpoints: usize = self.endpoints.iter().map(Endpoint::bytes).sum();
        1_000 + bytes_of(labels) + bytes_of(annotations) + 100 * self.ports.len() + endpoints
    }

    /// With what every slice of these Endpoints has.
    pub(super) fn empty(endpoints: &Stored) -> Self {
        let (source, Name { namespace, name }) = (endpoints.metadata(), endpoints.name());
        let (mut labels, mut annotations) =
            (labels_of(source.labels()), labels_of(source.annotations()));
        labels.insert(SERVICE_NAME.into(), name.clone());
        labels.insert(MANAGED_BY.into(), CONTROLLER.into());
        annotations.retain(|key, _| key != TRIGGER_TIME && key != LAST_APPLIED);
        let owner_references = vec![Owner {
            api_version: "v1".into(),
            kind: "Endpoints".into(),
            name,
            uid: source.uid().opt().unwrap_or(NEW_UID).into(),
            controller: true,
            block_owner_deletion: true,
        }];
        let name = String::new();
        Self {
            api_version: API_VERSION.into(),
            kind: "EndpointSlice".into(),
            metadata: Metadata { name, namespace, labels, annotations, owner_references },
            ..Self::default()
        }
    }

    /// Of a slice with the same family and ports.
    pub(super) fn has_contents_of(&self, other: &Self) -> bool {
        self.endpoints == other.endpoints
            && self.metadata.labels == other.metadata.labels
            && self.metadata.annotations == other.metadata.annotations
    }

    pub(in crate::rehearse) fn describe(&self) -> String {
        let ports =
            match some_of(self.ports.iter().map(|it| format!("{}/{}", it.port, it.protocol))) {
                none if none.is_empty() => "no port".into(),
                some => some,
            };
        let ready = self.endpoints.iter().filter(|it| it.conditions.ready).count();
        let labels = self.metadata.labels.iter().map(|(key, value)| format!("{key}={value}"));
        format!(
            "EndpointSlice {}: {} on {ports}, {ready} ready; labels {}",
            self.name(),
            counted(self.endpoints.len(), &format!("{} address", self.address_type)),
            some_of(labels)
        )
    }
}
