//! Claims, volumes, storage classes, and how many volumes a Node can attach.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use api::core_v1::{PersistentVolume, PersistentVolumeClaim};
use api::storage_v1::{CSINode, StorageClass};

use super::Node;
use super::profile::{EBS_DRIVER, GCE_DRIVER};
use crate::model::Key;
use crate::model::formats::quantity::Amount;
use crate::rehearse::Stored;
use crate::rehearse::selector::{Labels, NodeTerm, NodeTerms, Selector, labels_of};
use crate::rehearse::stored::{Name, Origin};
use crate::server::rules::prelude::*;

const OLD_CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const DEFAULT_CLASS_ANNOTATIONS: [&str; 2] = [
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
];

#[derive(Default)]
pub(in crate::rehearse) struct Storage {
    claims: HashMap<Name, Claim>,
    pub volumes: BTreeMap<String, Arc<Volume>>,
    pub classes: BTreeMap<String, Class>,
    /// The volumes that a claim names.
    taken: HashSet<String>,
    /// For each Node and driver.
    limits: HashMap<String, HashMap<String, i64>>,
}

#[derive(Clone)]
pub(in crate::rehearse) struct Claim {
    pub volume: Option<String>,
    /// Set once it is bound, or placed by the rehearsal, to a volume that the snapshot lacks.
    pub provisioned: Option<Arc<Volume>>,
    /// None asks for the default class.
    pub class: Option<String>,
    pub terms: Terms,
    pub selector: Option<Arc<Selector>>,
    pub phase: String,
    pub is_deleted: bool,
    /// Made in the rehearsal, so no provisioner has had its chance yet.
    pub is_new: bool,
}

/// What a claim asks for, or a volume offers.
#[derive(Clone, Default)]
pub(in crate::rehearse) struct Terms {
    pub size: Amount,
    pub access_modes: Arc<BTreeSet<String>>,
    pub is_block: bool,
}

#[derive(Default)]
pub(in crate::rehearse) struct Volume {
    pub name: String,
    pub labels: Labels,
    pub class: String,
    pub terms: Terms,
    pub reserved_for: Option<Name>,
    /// Neither released, failed nor being deleted.
    pub is_usable: bool,
    pub affinity: Option<Arc<NodeTerms>>,
    /// Empty for a volume that is not attached.
    pub driver: String,
    pub handle: String,
}

pub(in crate::rehearse) struct Class {
    /// None where volumes are made by hand.
    pub provisioner: Option<String>,
    pub waits_for_a_pod: bool,
    pub topologies: Option<Arc<NodeTerms>>,
    pub is_default: bool,
}

impl Terms {
    fn of(size: At<Map<Quantity>>, access_modes: At<List<Str>>, mode: At<Str>) -> Self {
        Self {
            size: size.entry("storage").get(),
            access_modes: Arc::new(access_modes.values().map(String::from).collect()),
            is_block: mode == "Block",
        }
    }
}

impl Claim {
    /// Also reads a template, as a new claim.
    pub fn of(claim: At<PersistentVolumeClaim>) -> Self {
        let (metadata, spec) = (claim.metadata(), claim.spec());
        let class = metadata.annotations().find(OLD_CLASS_ANNOTATION);
        Self {
            volume: spec.volume_name().opt().map(String::from),
            provisioned: None,
            class: class.unwrap_or(spec.storage_class_name()).opt().map(String::from),
            terms: Terms::of(spec.resources().requests(), spec.access_modes(), spec.volume_mode()),
            selector: Selector::of(spec.selector()).map(Arc::new),
            phase: claim.status().phase().get().into(),
            is_deleted: metadata.deletion_timestamp().is_set(),
            is_new: true,
        }
    }
}

impl Volume {
    fn of(volume: At<PersistentVolume>) -> Self {
        let (metadata, spec) = (volume.metadata(), volume.spec());
        let class = metadata.annotations().find(OLD_CLASS_ANNOTATION);
        let sources = [
            (spec.csi().driver().get(), spec.csi().volume_handle()),
            (EBS_DRIVER, spec.aws_elastic_block_store().volume_id()),
            (GCE_DRIVER, spec.gce_persistent_disk().pd_name()),
        ];
        let source = sources.into_iter().find_map(|(driver, handle)| Some((driver, handle.opt()?)));
        let (driver, handle) = source.unwrap_or_default();
        let claim = spec.claim_ref().if_set();
        Self {
            name: metadata.name().get().into(),
            labels: labels_of(metadata.labels()),
            class: class.unwrap_or(spec.storage_class_name()).get().into(),
            terms: Terms::of(spec.capacity(), spec.access_modes(), spec.volume_mode()),
            reserved_for: claim.map(|it| Name::new(it.namespace().get(), it.name().get())),
            is_usable: !metadata.deletion_timestamp().is_set()
                && !matches!(volume.status().phase().get(), "Released" | "Failed"),
            affinity: NodeTerms::of(spec.node_affinity().required()).map(Arc::new),
            driver: driver.into(),
            handle: handle.into(),
        }
    }
}

impl Class {
    fn of(class: At<StorageClass>) -> Self {
        let annotations = class.metadata().annotations();
        let topologies = class.allowed_topologies().if_set().map(|terms| {
            let labels = terms.iter().map(|term| Selector::all_of(term.match_label_expressions()));
            NodeTerms(labels.map(|labels| NodeTerm { labels, ..NodeTerm::default() }).collect())
        });
        let provisioner = class.provisioner().opt();
        Self {
            provisioner: provisioner
                .filter(|&it| it != "kubernetes.io/no-provisioner")
                .map(String::from),
            waits_for_a_pod: class.volume_binding_mode() == "WaitForFirstConsumer",
            topologies: topologies.map(Arc::new),
            is_default: DEFAULT_CLASS_ANNOTATIONS
                .iter()
                .any(|key| annotations.entry(key) == "true"),
        }
    }
}

impl Storage {
    pub fn observe(&mut self, object: &Stored) {
        let name = || object.key.name.clone();
        match object.kind() {
            "PersistentVolumeClaim" => {
                let mut claim = Claim::of(object.view());
                claim.is_new = object.origin == Origin::Created;
                if let Some(earlier) = self.claim(&object.name()).cloned() {
                    claim.volume = claim.volume.or(earlier.volume);
                    (claim.provisioned, claim.is_new) = (earlier.provisioned, earlier.is_new);
                }
                self.set_claim(object.name(), Some(claim));
            }
            "PersistentVolume" => _ = self.volumes.insert(name(), Volume::of(object.view()).into()),
            "StorageClass" => _ = self.classes.insert(name(), Class::of(object.view())),
            "CSINode" => {
                let drivers = object.view::<CSINode>().spec().drivers().iter();
                let limits = drivers.filter_map(|it| {
                    Some((it.name().get().into(), it.allocatable().count().opt()?))
                });
                self.limits.insert(name(), limits.collect());
            }
            _ => {}
        }
    }

    pub fn delete(&mut self, key: &Key) {
        match key.built_in_kind() {
            "PersistentVolumeClaim" => _ = self.set_claim(key.full_name(), None),
            "PersistentVolume" => {
                self.volumes.remove(&key.name);
                let claims = self.claims.values_mut();
                let orphans = claims.filter(|claim| claim.volume.as_ref() == Some(&key.name));
                orphans.for_each(|claim| claim.phase = "Lost".into());
            }
            "StorageClass" => _ = self.classes.remove(&key.name),
            "CSINode" => _ = self.limits.remove(&key.name),
            _ => {}
        }
    }

    pub fn claim(&self, name: &Name) -> Option<&Claim> {
        self.claims.get(name)
    }

    /// Returns the claim as it was.
    pub fn set_claim(&mut self, name: Name, claim: Option<Claim>) -> Option<Claim> {
        let earlier = self.claims.remove(&name);
        if let Some(volume) = earlier.as_ref().and_then(|claim| claim.volume.as_ref()) {
            self.taken.remove(volume);
        }
        self.taken.extend(claim.as_ref().and_then(|claim| claim.volume.clone()));
        self.claims.extend(claim.map(|claim| (name, claim)));
        earlier
    }

    pub fn is_taken(&self, volume: &Volume) -> bool {
        self.taken.contains(&volume.name)
    }

    pub fn volume_of<'s>(&'s self, claim: &'s Claim) -> Option<&'s Arc<Volume>> {
        claim.provisioned.as_ref().or_else(|| self.volumes.get(claim.volume.as_ref()?))
    }

    /// From the Node's CSINode, or from what it reported before there were such objects.
    pub fn attach_limit(&self, name: &str, node: &Node, driver: &str) -> Option<i128> {
        let declared = self.limits.get(name).and_then(|limits| limits.get(driver));
        declared.map(|&limit| limit.into()).or_else(|| {
            let own = node.allocatable.iter();
            let mut limits = own
                .filter_map(|(key, most)| Some((key.strip_prefix("attachable-volumes-")?, most)));
            let is_for_driver = |key: &str| match key {
                "aws-ebs" => driver == EBS_DRIVER,
                "gce-pd" => driver == GCE_DRIVER,
                _ => key.strip_prefix("csi-") == Some(driver),
            };
            limits.find(|(key, _)| is_for_driver(key)).map(|(_, most)| most)
        })
    }
}
