//! What a Pod's volumes name, and what its containers mount of them.

use std::collections::{BTreeMap, BTreeSet};

use api::apps_v1::StatefulSet;
use api::core_v1::{ConfigMapProjection, PodSpec, Volume, VolumeMount};

use super::follow::{CLAIMS, CONFIG_MAPS, SECRETS};
use super::{Asker, storage};
use crate::project::index::cards::{Card, Topic, all_at};
use crate::project::kubelet::{MOST_TRIED, NO_MOUNT};
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

/// Where a kind of volume names the Secret with its credentials.
const CREDENTIALS: [&str; 3] =
    ["*.secretRef.name", "csi.nodePublishSecretRef.name", "azureFile.secretName"];

/// The mounts and devices of one volume.
type Uses<'v> = [At<'v, VolumeMount>];

pub(super) fn follow<'v>(asker: &mut Asker<'v, '_>, spec: At<'v, PodSpec>) {
    let mut uses: BTreeMap<&str, Vec<At<VolumeMount>>> = BTreeMap::new();
    for container in parts::containers(spec) {
        for mount in container
            .volume_mounts()
            .iter()
            .chain(container.volume_devices().cast::<List<VolumeMount>>())
        {
            uses.entry(mount.name().get()).or_default().push(mount);
        }
    }
    // Each of these takes the place of the volume of its name.
    let mut replaced = BTreeSet::new();
    for claim in At::<StatefulSet>::of(asker.object).spec().volume_claim_templates() {
        let name = claim.metadata().name().get();
        storage::follow_claim(asker, claim);
        volume_mode(
            asker,
            claim.spec().volume_mode().get(),
            &uses.remove(name).unwrap_or_default(),
            None,
        );
        replaced.insert(name);
    }
    for volume in spec.volumes().iter().filter(|it| !replaced.contains(it.name().get())) {
        let uses = uses.get(volume.name().get()).map_or(&[][..], Vec::as_slice);
        let name = volume.persistent_volume_claim().claim_name();
        if let Some(claim) =
            name.if_set().and_then(|name| asker.need(CLAIMS, name, "the Pod will stay Pending"))
        {
            volume_mode(asker, claim.facts().field("volumeMode"), uses, Some(claim));
        } else if let Some(claim) = volume.ephemeral().volume_claim_template().if_set() {
            storage::follow_claim(asker, claim.cast());
            volume_mode(asker, claim.spec().volume_mode().get(), uses, None);
        } else if !uses.is_empty() {
            // A kubelet sets up only what a container mounts.
            files(asker, volume, uses);
            for name in CREDENTIALS.iter().flat_map(|path| all_at(*volume, path)) {
                asker.need(SECRETS, At::of(name), NO_MOUNT);
            }
        }
    }
}

fn volume_mode(asker: &mut Asker, mode: &str, uses: &Uses, claim: Option<&Card>) {
    let (mode, list) = match mode {
        "Block" => (mode, "volumeDevices"),
        _ => ("Filesystem", "volumeMounts"),
    };
    for mount in uses.iter().filter(|it| it.parent().is_some_and(|own| own.entry_key() != list)) {
        let message =
            format_args!("the claim's volumeMode is {mode}, so {NO_MOUNT}; put this under {list}");
        asker.advise(Code::REFERENCE_UNSUITABLE, mount.name(), message, claim);
    }
}

/// Follows the Secrets and ConfigMaps of a volume, and looks for each `subPath` among their files.
fn files<'v>(asker: &mut Asker<'v, '_>, volume: At<'v, Volume>, uses: &Uses) {
    let (config, secret) = (volume.config_map(), volume.secret());
    let mut sources: Vec<(_, At<ConfigMapProjection>, _)> = vec![
        (CONFIG_MAPS, config.cast(), config.name()),
        (SECRETS, secret.cast(), secret.secret_name()),
    ];
    let mut is_known = true;
    for source in volume.projected().sources() {
        let (config, secret) = (source.config_map(), source.secret());
        sources.extend([
            (CONFIG_MAPS, config, config.name()),
            (SECRETS, secret.cast(), secret.name()),
        ]);
        is_known &= config.is_set() || secret.is_set();
    }
    sources.retain(|(_, source, _)| source.is_set());
    // The files that items name, and the objects of which every key is a file.
    let (mut listed, mut whole) = (BTreeSet::new(), Vec::new());
    for &(of, source, name) in &sources {
        let card = (!source.optional().get()).then(|| asker.need(of, name, NO_MOUNT)).flatten();
        for item in source.items() {
            card.inspect(|card| asker.need_key(card, item.key(), NO_MOUNT));
            listed.insert(first_part(item.path().get()));
        }
        if source.items().is_empty() {
            is_known &= card.is_some() && whole.len() < MOST_TRIED / 10;
            whole.extend(card);
        }
    }
    for path in uses.iter().filter(|_| is_known && !sources.is_empty()).map(|it| it.sub_path()) {
        let file = first_part(path.get());
        if !file.is_empty()
            && !file.starts_with("..")
            && !listed.contains(file)
            && asker.has_room()
            && whole.iter().all(|card| asker.lacks_key(card, file))
        {
            let keys = whole.iter().flat_map(|card| card.facts().names(Topic::Key));
            let hint = asker.hint(file, &mut listed.iter().copied().chain(keys));
            let message = format_args!(
                "the volume {} has no file {}, so an empty folder will be mounted in its place{hint}",
                quoted(volume.name().get()),
                quoted(file)
            );
            asker.advise(Code::REFERENCE_KEY_MISSING, path, message, whole.first().copied());
        }
    }
}

fn first_part(path: &str) -> &str {
    path.split('/').find(|part| !matches!(*part, "" | ".")).unwrap_or_default()
}
