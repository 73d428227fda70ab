//! A mirror Pod shows a kubelet's static Pod, which cannot use accounts or Secrets.

use api::core_v1::{PodSpec, Volume};

use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(super) fn validate(spec: At<PodSpec>, check: &mut Check) {
    let mut forbid = |at: Cursor, what: &str| {
        if at.is_set() {
            let message = format_args!(
                "a mirror Pod cannot use {what}; remove this, or the annotation {}",
                parts::MIRROR
            );
            check.forbidden(Code::ACCOUNT_MIRROR_POD, at, message);
        }
    };
    forbid(*spec.service_account_name(), "a ServiceAccount");
    let pulls = spec.image_pull_secrets().iter().map(|secret| secret.name());
    let variables = parts::containers(spec).flat_map(|container| {
        let keys = container.env().iter().map(|it| it.value_from().secret_key_ref().name());
        keys.chain(container.env_from().iter().map(|it| it.secret_ref().name()))
    });
    for name in pulls.chain(variables).chain(spec.volumes().iter().flat_map(secret_names)) {
        forbid(*name, "a Secret");
    }
    for source in spec.volumes().iter().flat_map(|volume| volume.projected().sources()) {
        forbid(*source.service_account_token(), "an account's token");
    }
}

fn secret_names(volume: At<'_, Volume>) -> impl Iterator<Item = At<'_, Str>> {
    let of_drivers = [
        volume.cephfs().secret_ref(),
        volume.cinder().secret_ref(),
        volume.csi().node_publish_secret_ref(),
        volume.flex_volume().secret_ref(),
        volume.iscsi().secret_ref(),
        volume.rbd().secret_ref(),
        volume.scale_io().secret_ref(),
        volume.storageos().secret_ref(),
    ];
    [volume.secret().secret_name(), volume.azure_file().secret_name()]
        .into_iter()
        .chain(of_drivers.map(|secret| secret.name()))
        .chain(volume.projected().sources().iter().map(|source| source.secret().name()))
}
