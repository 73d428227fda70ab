//! VolumeAttachment.

use api::storage_v1::{VolumeAttachment, VolumeAttachmentSource};

use super::{csi, volume_spec};
use crate::server::rules::prelude::*;

impl Kind for VolumeAttachment {
    fn defaults(attachment: At<Self>, _check: &mut Check) {
        volume_spec::defaults(attachment.spec().source().inline_volume_spec());
    }

    fn validate(attachment: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const UPDATES_CHECK_NAMES: Releases = Releases::since(36);
        let spec = attachment.spec();
        meta::standard(attachment.metadata(), names::dns_subdomain, check);
        source(spec.source(), check);
        check.required_name(spec.node_name(), names::dns_subdomain).with_reason(Reason::Invalid);
        if attachment.api_version() == "storage.k8s.io/v1"
            && (old.is_none() || check.release_in(UPDATES_CHECK_NAMES))
        {
            csi::driver_name(spec.attacher(), check);
            check.optional_name(spec.source().persistent_volume_name(), names::dns_subdomain);
        } else {
            check.required(spec.attacher());
        }
        if let Some(old) = old {
            check.immutable(spec, old.spec());
        }
    }
}

fn source(source: At<VolumeAttachmentSource>, check: &mut Check) {
    let name = source.persistent_volume_name();
    match (name.opt(), source.inline_volume_spec().if_set()) {
        (None, None) => {
            check.missing(source, "needs a persistentVolumeName or an inlineVolumeSpec");
        }
        (Some(_), Some(_)) => {
            check.forbidden(
                Code::FIELD_CONFLICT,
                source,
                "has both persistentVolumeName and inlineVolumeSpec; keep one",
            );
        }
        (Some(""), None) => {
            check.missing(name, "must name a PersistentVolume");
        }
        (Some(_), None) => {}
        (None, Some(inline)) => volume_spec::validate_inline(inline, check),
    }
}
