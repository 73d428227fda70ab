//! The API server of a rehearsal: which objects exist, and whether it takes a manifest.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::IpNet;

use crate::diagnostic::Code;
use crate::model::cluster::ObjectSource;
use crate::model::document::Document;
use crate::model::{Key, Object};
use crate::project::apply::{self, LAST_APPLIED};
use crate::rehearse::node_ranges::HAS_CLUSTER_CIDRS;
use crate::rehearse::stored::Origin;
use crate::rehearse::{Step, Stored};
use crate::server::{Context, Objects, Review, Settings};

/// What the cluster writes into a spec. A snapshot that is written by hand does not say who did.
const ASSIGNED: [&str; 7] =
    ["claimRef", "clusterIP", "clusterIPs", "nodeName", "podCIDR", "podCIDRs", "volumeName"];

pub(super) struct Server {
    /// Without targets.
    pub settings: Settings,
    /// An object's text is kept only if something will read it again.
    objects: BTreeMap<Key, Option<Box<Record>>>,
    /// What the manifests name.
    pub awaited: BTreeSet<Key>,
}

/// As JSON.
struct Record {
    live: String,
    /// The manifest, if the rehearsal applied it.
    applied: Option<String>,
}

/// A manifest that the server has taken.
pub(super) struct Accepted {
    pub stored: Stored,
    pub manifest: String,
}

impl Server {
    pub fn new(settings: &Settings) -> Self {
        let mut settings = Settings { targets: Vec::new(), ..settings.clone() };
        let cluster = &mut settings.cluster;
        cluster.object_source = ObjectSource::Manifest;
        if HAS_CLUSTER_CIDRS.contains(cluster.release) {
            cluster.serve("networking.k8s.io/v1alpha1/clustercidrs");
        }
        Self { settings, objects: BTreeMap::new(), awaited: BTreeSet::new() }
    }

    pub fn store(&mut self, object: &Stored, manifest: Option<String>) {
        self.settings.define(&object.object);
        let is_needed = object.kind() == "Endpoints" || self.awaited.contains(&object.key);
        let record =
            is_needed.then(|| Record { live: object.object.to_json(), applied: manifest }.into());
        self.objects.insert(object.key.clone(), record);
    }

    pub fn remove(&mut self, key: &Key) -> bool {
        self.objects.remove(key).is_some()
    }

    pub fn has(&self, key: &Key) -> bool {
        self.objects.contains_key(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.objects.keys()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Key> {
        let onwards = self.objects.range(Key::new("", "", "", name)..).map(|(key, _)| key);
        onwards.take_while(move |key| key.name == name)
    }

    /// The length of what `get` reads.
    pub fn size(&self, key: &Key) -> usize {
        self.record(key).map_or(0, |record| record.live.len())
    }

    /// Whether an earlier manifest was for the same object.
    pub fn was_applied(&self, key: &Key) -> bool {
        self.record(key).is_some_and(|record| record.applied.is_some())
    }

    fn record(&self, key: &Key) -> Option<&Record> {
        self.objects.get(key)?.as_deref()
    }

    /// Endpoints, or an object that a manifest names.
    pub fn get(&self, key: &Key) -> Option<Stored> {
        let live = Object::from_json(&self.record(key)?.live).ok()?;
        Some(Stored { key: key.clone(), ..Stored::new(&self.settings, live).ok()? })
    }

    /// Sends a manifest as `kubectl apply` would, and puts the server's findings into the step.
    pub fn apply(
        &mut self,
        manifest: Object,
        key: Key,
        service_ranges: Vec<IpNet>,
        others: &dyn Objects,
        step: &mut Step,
    ) -> Option<Accepted> {
        self.settings.cluster.service_ranges = service_ranges;
        let (text, earlier) = (manifest.to_json(), self.earlier(&key));
        let origin = if earlier.is_some() { Origin::Updated } else { Origin::Created };
        let Review { report, object, .. } =
            apply::apply(Context::new(&self.settings).among(others), manifest, earlier.as_ref());
        let is_checked = report.checked;
        for (severity, findings) in report.into_findings() {
            findings.into_iter().for_each(|finding| step.add(severity, finding));
        }
        if !is_checked {
            let message = "was not checked in full, so the server may refuse it";
            step.advise(Code::UNCHECKED_RULE, message);
        }
        let object = object.filter(|_| step.ok)?;
        Some(Accepted { stored: Stored { object, key, origin }, manifest: text })
    }

    /// The stored object, and the manifest that it was applied from.
    fn earlier(&self, key: &Key) -> Option<(Object, Object)> {
        let record = self.record(key)?;
        let live = Object::from_json(&record.live).ok()?;
        let annotation = live.text_at(&["metadata", "annotations", LAST_APPLIED]);
        let applied = Object::from_json(record.applied.as_deref().unwrap_or(annotation));
        let applied = applied.unwrap_or_else(|_| {
            if !live.text_at(&["metadata", "resourceVersion"]).is_empty() {
                return Object(Document::new());
            }
            let written = live.clone();
            let fields = written.0.root().child("spec").into_iter().flat_map(|it| it.children());
            fields.filter(|field| ASSIGNED.contains(&field.entry_key())).for_each(|it| it.clear());
            written
        });
        Some((live, applied))
    }
}
