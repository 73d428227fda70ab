//! PersistentVolume: the stages, what may change, and the warnings.

use api::core_v1::{
    CSIPersistentVolumeSource as Csi, PersistentVolume, PersistentVolumeSpec as Spec,
    VolumeNodeAffinity,
};

use super::{attributes_class, source, volume_spec, warn_of_class_annotation};
use crate::model::view::FieldId;
use crate::server::rules::core::pod::node_selector;
use crate::server::rules::prelude::*;

const MOUNT_OPTIONS_ANNOTATION: &str = "volume.beta.kubernetes.io/mount-options";

const DROPS_THE_ATTRIBUTES_CLASS: Releases = Releases::since(31);

const GATED: &[Gated] = &[
    Gated::rule(Gate::ReadWriteOncePod, Spec::ACCESS_MODES),
    Gated::rule(Gate::MutablePVNodeAffinity, Spec::NODE_AFFINITY),
    Gated::rule(Gate::VolumeAttributesClass, Spec::VOLUME_ATTRIBUTES_CLASS_NAME),
    Gated::field(Gate::VolumeAttributesClass, Spec::VOLUME_ATTRIBUTES_CLASS_NAME)
        .only_in(DROPS_THE_ATTRIBUTES_CLASS),
    Gated::field(Gate::CSINodeExpandSecret, Csi::NODE_EXPAND_SECRET_REF),
    Gated::field(Gate::ExpandCSIVolumes, Csi::CONTROLLER_EXPAND_SECRET_REF)
        .only_in(Releases::before(24)),
];

impl Kind for PersistentVolume {
    const GATED: &'static [&'static [Gated]] = &[GATED];

    fn defaults(volume: At<Self>, _check: &mut Check) {
        let spec = volume.spec();
        spec.persistent_volume_reclaim_policy().default_to("Retain");
        spec.volume_mode().default_to("Filesystem");
        volume_spec::defaults(spec);
    }

    fn validate(volume: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (metadata, spec) = (volume.metadata(), volume.spec());
        meta::standard(metadata, names::dns_subdomain, check);
        volume_spec::validate(spec, metadata.name().get(), old.map(|old| old.spec()), check);
        mount_options(volume, check);
        if let Some(old) = old {
            update(spec, old.spec(), check);
        }
    }

    fn warn(volume: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_NODE_LABELS: Releases = Releases::since(25);
        const WARNS_OF_RECYCLING: Releases = Releases::since(30);
        const WARNS_OF_MOUNT_OPTIONS: Releases = Releases::since(31);
        let (metadata, spec) = (volume.metadata(), volume.spec());
        warn_of_class_annotation(metadata, check);
        if check.release_in(WARNS_OF_MOUNT_OPTIONS)
            && let Some(options) = metadata.annotations().find(MOUNT_OPTIONS_ANNOTATION)
        {
            check
                .warn(Code::DEPRECATED_ANNOTATION, options, "is deprecated; use spec.mountOptions")
                .at_key(options);
        }
        let policy = spec.persistent_volume_reclaim_policy();
        if check.release_in(WARNS_OF_RECYCLING) && policy == "Recycle" {
            check.warn(
                Code::DEPRECATED_FIELD,
                policy,
                "\"Recycle\" is deprecated; provision volumes from a StorageClass",
            );
        }
        if check.release_in(WARNS_OF_NODE_LABELS) {
            for term in spec.node_affinity().required().node_selector_terms() {
                node_selector::warn_of_term(term, check);
            }
        }
        source::warn_if_deprecated(*spec, check);
    }
}

fn mount_options(volume: At<PersistentVolume>, check: &mut Check) {
    const TAKE_THE_ANNOTATION: &[FieldId] = &[
        Spec::AWS_ELASTIC_BLOCK_STORE,
        Spec::AZURE_DISK,
        Spec::AZURE_FILE,
        Spec::CEPHFS,
        Spec::CINDER,
        Spec::GCE_PERSISTENT_DISK,
        Spec::GLUSTERFS,
        Spec::ISCSI,
        Spec::NFS,
        Spec::PHOTON_PERSISTENT_DISK,
        Spec::QUOBYTE,
        Spec::RBD,
        Spec::VSPHERE_VOLUME,
    ];
    let annotations = volume.metadata().annotations();
    if let Some(options) = annotations.find(MOUNT_OPTIONS_ANNOTATION)
        && source::all(*volume.spec(), TAKE_THE_ANNOTATION).is_empty()
    {
        check
            .forbidden(
                Code::ANNOTATION_INVALID,
                options,
                "does not work with this type of volume; use spec.mountOptions",
            )
            .reported_under(annotations, MOUNT_OPTIONS_ANNOTATION)
            .at_key(options);
    }
}

fn update(spec: At<Spec>, old: At<Spec>, check: &mut Check) {
    same_source(spec, old, check);
    check.immutable(spec.volume_mode(), old.volume_mode()).reported_as("volumeMode");
    if old.node_affinity().is_set() && !check.enabled(Gate::MutablePVNodeAffinity) {
        rename_beta_labels(spec.node_affinity(), old.node_affinity(), check);
        check.immutable(spec.node_affinity(), old.node_affinity()).reported_as("nodeAffinity");
    }
    let class = spec.volume_attributes_class_name();
    attributes_class::validate_change(
        class,
        old.volume_attributes_class_name(),
        !class.is_set(),
        check,
    );
}

fn same_source(spec: At<Spec>, old: At<Spec>, check: &mut Check) {
    let may_add: &[FieldId] = match old.csi().controller_expand_secret_ref().is_set() {
        true => &[],
        false => &[Csi::CONTROLLER_EXPAND_SECRET_REF],
    };
    let changed = volume_spec::SOURCES
        .iter()
        .find_map(|&source| spec.field_of(source).first_difference(old.field_of(source), may_add));
    if let Some(changed) = changed {
        let part = changed.location();
        let message =
            format_args!("{part} cannot be changed; restore it, or create another volume");
        check
            .forbidden(Code::FIELD_IMMUTABLE, changed, message)
            .reported_under(spec, "persistentvolumesource");
    }
}

/// A beta label may become its successor. This makes the same change in the old affinity.
fn rename_beta_labels(new: At<VolumeNodeAffinity>, old: At<VolumeNodeAffinity>, check: &Check) {
    const ALLOWS_RENAMING: Releases = Releases::since(27);
    const SUCCESSORS: &[(&str, &str)] = &[
        ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
        ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
        ("beta.kubernetes.io/os", "kubernetes.io/os"),
        ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
        ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
    ];
    let terms = new.required().node_selector_terms().iter();
    for (term, old_term) in terms.zip(old.required().node_selector_terms()) {
        for (now, before) in term.match_expressions().iter().zip(old_term.match_expressions()) {
            let keys = (before.key().get(), now.key().get());
            // The server reads an empty key as the successor of any other label.
            let has_successor = SUCCESSORS.iter().any(|(beta, _)| *beta == keys.0);
            let renamed = SUCCESSORS.contains(&keys) || !has_successor && keys.1.is_empty();
            if renamed && check.release_in(ALLOWS_RENAMING) {
                before.key().assign(now.key());
            }
        }
    }
}
