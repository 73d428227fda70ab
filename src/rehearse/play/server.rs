//! The API server of a rehearsal: which objects exist, and whether it takes a manifest.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::IpNet;

use crate::admit::judge;
use crate::apply::{self, LAST_APPLIED};
use crate::check::Check;
use crate::cluster::{Cluster, ObjectSource};
use crate::custom::Definitions;
use crate::document::Document;
use crate::rehearse::node_ranges::HAS_CLUSTER_CIDRS;
use crate::rehearse::stored::{Key, Origin, Reader, to_json};
use crate::rehearse::{Step, Stored};
use crate::{Object, Report, Request, Settings};

/// What the cluster writes into a spec. A snapshot that is written by hand does not say who did.
const ASSIGNED: [&str; 7] =
    ["claimRef", "clusterIP", "clusterIPs", "nodeName", "podCIDR", "podCIDRs", "volumeName"];

pub(super) struct Server {
    cluster: Cluster,
    definitions: Definitions,
    pub reader: Reader,
    /// An object's text is kept only if something will read it again.
    objects: BTreeMap<Key, Option<Box<Record>>>,
    /// What the manifests name.
    pub awaited: BTreeSet<Key>,
}

/// JSON takes a fraction of a document's memory.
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
        let mut cluster = settings.cluster.clone();
        cluster.object_source = ObjectSource::Manifest;
        if HAS_CLUSTER_CIDRS.contains(cluster.release) {
            cluster.serve("networking.k8s.io/v1alpha1/clustercidrs");
        }
        Self {
            reader: Reader::new(&cluster),
            cluster,
            definitions: settings.definitions.clone(),
            objects: BTreeMap::new(),
            awaited: BTreeSet::new(),
        }
    }

    pub fn store(&mut self, object: &Stored, manifest: Option<String>) {
        self.definitions.add(&object.object);
        let is_needed = object.kind() == "Endpoints" || self.awaited.contains(&object.key);
        let record = is_needed.then(|| Record { live: object.to_json(), applied: manifest }.into());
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
        Some(Stored { key: key.clone(), ..self.reader.read(live).ok()? })
    }

    /// Sends a manifest as `kubectl apply` would, and puts the server's findings into the step.
    pub fn apply(
        &mut self,
        manifest: Object,
        key: Key,
        service_ranges: Vec<IpNet>,
        step: &mut Step,
    ) -> Option<Accepted> {
        self.cluster.service_ranges = service_ranges;
        let (text, earlier) = (to_json(&manifest), self.earlier(&key));
        let old_object = earlier.as_ref().map(|(live, _)| live.clone());
        let origin = if earlier.is_some() { Origin::Updated } else { Origin::Created };
        let mut check = Check::new(&self.cluster);
        apply::as_sent(&manifest, earlier, &mut check);
        let request = Request { old_object, ..Request::create(manifest) };
        let report = self.judge(&request);
        check.errors.iter().chain(&report.errors).for_each(|error| step.fail(error));
        let remarks = report.warnings.iter().chain(&report.dropped).chain(&report.advice);
        step.advice.extend(remarks.map(ToString::to_string));
        if !report.checked {
            step.advice.push("was not checked in full, so the server may refuse it".into());
        }
        let object = request.object.filter(|_| step.ok)?;
        Some(Accepted { stored: Stored { object, key, origin }, manifest: text })
    }

    pub fn judge(&self, request: &Request) -> Report {
        judge(&self.cluster, &self.definitions, request).shortened()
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
