//! The source of one of a Pod's volumes. The list, the names and the mounts are the Pod's own rules.

mod files;
mod overlaps;
mod projected;

use api::core_v1::{
    EmptyDirVolumeSource, GitRepoVolumeSource, ImageVolumeSource, PodSpec, Volume, VolumeProjection,
};
use api::meta_v1::ObjectMeta;

use super::{claim, csi, drivers, iscsi, paths, source};
use crate::model::view::FieldId;
use crate::server::rules::core::pod::image::default_pull_policy;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(crate) const GATED: &[Gated] = &[
    Gated::field(Gate::ClusterTrustBundleProjection, VolumeProjection::CLUSTER_TRUST_BUNDLE),
    Gated::field(Gate::PodCertificateRequest, VolumeProjection::POD_CERTIFICATE),
    Gated::field(Gate::GenericEphemeralVolume, Volume::EPHEMERAL),
    Gated::field(Gate::CSIInlineVolume, Volume::CSI),
    Gated::field(Gate::LocalStorageCapacityIsolation, EmptyDirVolumeSource::SIZE_LIMIT),
];

/// In the order in which the server looks for a source.
const SOURCES: &[FieldId] = &[
    Volume::EMPTY_DIR,
    Volume::HOST_PATH,
    Volume::GIT_REPO,
    Volume::GCE_PERSISTENT_DISK,
    Volume::AWS_ELASTIC_BLOCK_STORE,
    Volume::SECRET,
    Volume::NFS,
    Volume::ISCSI,
    Volume::GLUSTERFS,
    Volume::FLOCKER,
    Volume::PERSISTENT_VOLUME_CLAIM,
    Volume::RBD,
    Volume::CINDER,
    Volume::CEPHFS,
    Volume::QUOBYTE,
    Volume::DOWNWARD_API,
    Volume::FC,
    Volume::FLEX_VOLUME,
    Volume::CONFIG_MAP,
    Volume::AZURE_FILE,
    Volume::VSPHERE_VOLUME,
    Volume::PHOTON_PERSISTENT_DISK,
    Volume::PORTWORX_VOLUME,
    Volume::AZURE_DISK,
    Volume::STORAGEOS,
    Volume::PROJECTED,
    Volume::SCALE_IO,
    Volume::CSI,
    Volume::EPHEMERAL,
    Volume::IMAGE,
];

/// What a volume's rules need to know of its Pod. Build it once for all volumes.
pub(crate) struct Context<'a> {
    /// None in a template.
    pod_name: Option<&'a str>,
    any_token_path: bool,
}

impl<'a> Context<'a> {
    /// `pod` is the metadata of a Pod itself, and None for a template.
    pub fn new(pod: Option<At<'a, ObjectMeta>>, old: Option<At<PodSpec>>) -> Self {
        Self {
            pod_name: pod.map(|pod| pod.name().get()),
            any_token_path: old.is_some_and(projected::has_stray_token_path),
        }
    }
}

pub(crate) fn defaults(volume: At<Volume>, check: &Check) {
    let sources = source::all(*volume, SOURCES);
    if sources.is_empty() {
        volume.empty_dir().ensure_present();
    }
    for source in sources {
        match source.schema_field() {
            Some(Volume::SECRET | Volume::CONFIG_MAP) => files::default_mode(At::of(source)),
            Some(Volume::DOWNWARD_API) => {
                files::default_mode(At::of(source));
                files::default_field_refs(volume.downward_api().items());
            }
            Some(Volume::PROJECTED) => projected::defaults(volume.projected()),
            Some(Volume::EPHEMERAL) => {
                if let Some(template) = volume.ephemeral().volume_claim_template().if_set() {
                    claim::defaults(template.spec());
                }
            }
            Some(Volume::IMAGE) if check.enabled(Gate::ImageVolume) => {
                let image = volume.image();
                image.pull_policy().default_to(default_pull_policy(image.reference().get()));
            }
            _ => drivers::defaults(source),
        }
    }
}

pub(crate) fn validate(volume: At<Volume>, context: &Context, check: &mut Check) {
    let Some(source) = choose_source(volume, check) else { return };
    match source.schema_field() {
        Some(Volume::EMPTY_DIR) => empty_dir(volume.empty_dir(), check),
        Some(Volume::GIT_REPO) => git_repo(volume.git_repo(), check),
        Some(Volume::SECRET) => {
            check.required(volume.secret().secret_name());
            files::keys(volume.secret().cast(), check);
        }
        Some(Volume::CONFIG_MAP) => {
            check.required(volume.config_map().name());
            files::keys(volume.config_map(), check);
        }
        Some(Volume::DOWNWARD_API) => {
            files::mode(volume.downward_api().default_mode(), check);
            files::pod_fields(volume.downward_api().cast(), check);
        }
        Some(Volume::PERSISTENT_VOLUME_CLAIM) => {
            check.required(volume.persistent_volume_claim().claim_name());
        }
        Some(Volume::PROJECTED) => projected::validate(volume.projected(), context, check),
        Some(Volume::CSI) => csi::inline(volume.csi(), check),
        Some(Volume::EPHEMERAL) => ephemeral(volume, context, check),
        Some(Volume::IMAGE) => image(volume.image(), context, check),
        _ => drivers::validate(source, check),
    }
    if let Some(iscsi) = volume.iscsi().if_set()
        && let Err(flaw) = iscsi::interface_name(iscsi, volume.name().get())
    {
        check.invalid(Code::NAME_BREAKS_DERIVED, volume.name(), flaw);
    }
}

fn choose_source<'a>(volume: At<'a, Volume>, check: &mut Check) -> Option<Cursor<'a>> {
    const OVERLOOKS_STORED_IMAGES: Releases = Releases::before(32);
    if check.enabled(Gate::ImageVolume) || !check.release_in(OVERLOOKS_STORED_IMAGES) {
        return source::choose(*volume, SOURCES, check);
    }
    let others = SOURCES.strip_suffix(&[Volume::IMAGE]).unwrap_or(SOURCES);
    if volume.image().is_set() && source::all(*volume, others).is_empty() {
        check.missing(volume, "needs another source; before 1.32 even a stored image volume needs the feature gate ImageVolume");
        return None;
    }
    source::choose(*volume, others, check)
}

fn empty_dir(empty_dir: At<EmptyDirVolumeSource>, check: &mut Check) {
    let limit = empty_dir.size_limit();
    if limit.get().is_negative() {
        check.forbidden(
            Code::FIELD_OUT_OF_RANGE,
            limit,
            format_args!("must be 0 or more, not {}", quoted(limit.text())),
        );
    }
}

fn git_repo(repo: At<GitRepoVolumeSource>, check: &mut Check) {
    check.required(repo.repository());
    check.format(repo.directory(), paths::descending);
}

fn ephemeral(volume: At<Volume>, context: &Context, check: &mut Check) {
    let template = volume.ephemeral().volume_claim_template();
    if check.required(template).passed() {
        super::template_metadata(template.metadata(), check);
        claim::validate_spec(template.spec(), None, check);
    }
    if let Some(pod) = context.pod_name.filter(|name| !name.is_empty())
        && let Some(name) = volume.name().opt()
        && let Err(flaw) = parts::claim_name(pod, name)
    {
        let message = format_args!("the name of its claim, \"<pod name>-<volume name>\", {flaw}");
        check.invalid(Code::NAME_BREAKS_DERIVED, volume.name(), message);
    }
}

fn image(image: At<ImageVolumeSource>, context: &Context, check: &mut Check) {
    if context.pod_name.is_some() {
        check.required(image.reference());
    }
    let policy = image.pull_policy();
    if check
        .required_because(policy, "has a default only with the feature gate ImageVolume")
        .passed()
    {
        check.one_of(policy, &["Always", "IfNotPresent", "Never"]);
    }
}

pub(crate) fn warn(volume: At<Volume>, check: &mut Check) {
    source::warn_if_deprecated(*volume, check);
    if let Some(ephemeral) = volume.ephemeral().if_set() {
        claim::warn(ephemeral.volume_claim_template().spec(), check);
    }
    overlaps::warn(volume, check);
}
