//! PersistentVolumeClaim.

use api::core_v1::{PersistentVolumeClaim, PersistentVolumeClaimSpec as Spec};

use super::{data_source, update};
use crate::server::rules::prelude::*;
use crate::server::rules::storage::warn_of_class_annotation;

const GATED: &[Gated] = &[
    Gated::rule(Gate::ReadWriteOncePod, Spec::ACCESS_MODES),
    Gated::field(Gate::VolumeAttributesClass, Spec::VOLUME_ATTRIBUTES_CLASS_NAME),
    Gated::rule(Gate::AnyVolumeDataSource, Spec::DATA_SOURCE),
    Gated::rule(Gate::AnyVolumeDataSource, Spec::DATA_SOURCE_REF),
    Gated::rule(Gate::CrossNamespaceVolumeDataSource, Spec::DATA_SOURCE_REF),
    Gated::rule(Gate::ExpandPersistentVolumes, Spec::RESOURCES),
    Gated::rule(Gate::RecoverVolumeExpansionFailure, Spec::RESOURCES),
    Gated::rule(Gate::RetroactiveDefaultStorageClass, Spec::STORAGE_CLASS_NAME),
];

impl Kind for PersistentVolumeClaim {
    const GATED: &'static [&'static [Gated]] = &[GATED];

    fn defaults(claim: At<Self>, _check: &mut Check) {
        super::defaults(claim.spec());
    }

    fn prepare(claim: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let claims = claim.spec().resources().cast::<api::core_v1::ResourceRequirements>().claims();
        check.discard(
            Code::FIELD_IGNORED,
            claims,
            "is dropped, because only a container can use resource claims",
        );
        data_source::prepare(claim.spec(), old.map(|old| old.spec()), check);
    }

    fn validate(claim: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(claim.metadata(), names::dns_subdomain, check);
        super::validate_spec(claim.spec(), old.map(|old| old.spec()), check);
        if let Some(old) = old {
            update::validate(claim, old, check);
        }
    }

    fn warn(claim: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        warn_of_class_annotation(claim.metadata(), check);
        super::warn(claim.spec(), check);
    }
}
