//! A Pod's list of volumes, and what its containers mount or use as devices.

use std::collections::{BTreeMap, BTreeSet};

use api::core_v1::{Container, PodSpec, Volume, VolumeMount};
use api::meta_v1::ObjectMeta;

use crate::model::wording::did_you_mean;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::{paths, volume};

/// Suggesting a name compares it with each volume's, so it is done only among a few.
const MOST_NAMES_TO_COMPARE: usize = 64;

pub(super) struct Volumes<'a> {
    /// To the server, an invalid volume is one that mounts cannot find.
    valid: BTreeMap<&'a str, At<'a, Volume>>,
    declared: BTreeMap<&'a str, At<'a, Volume>>,
}

impl<'a> Volumes<'a> {
    pub fn validate(
        spec: At<'a, PodSpec>,
        old: Option<At<PodSpec>>,
        pod_metadata: Option<At<ObjectMeta>>,
        check: &mut Check,
    ) -> Self {
        let mut valid: BTreeMap<&str, At<Volume>> = BTreeMap::new();
        let context = volume::Context::new(pod_metadata, old);
        for item in spec.volumes() {
            let name = item.name();
            let found = check.group(|check| {
                volume::validate(item, &context, check);
                check.required_name(name, names::dns_label);
                if let Some(first) = valid.get(name.get()) {
                    check.duplicate(
                        name,
                        format_args!(
                            "{} is already the name of {}",
                            quoted(name.get()),
                            first.location()
                        ),
                    );
                }
            });
            if found.passed() {
                valid.insert(name.get(), item);
            }
        }
        if let Some(pod_name) = pod_metadata.and_then(|metadata| metadata.name().opt()) {
            generated_claims_are_private(spec, pod_name, check);
        }
        Self {
            valid,
            declared: spec.volumes().iter().map(|item| (item.name().get(), item)).collect_map(),
        }
    }

    /// The valid volume of that name, or else an error.
    fn find(&self, name: At<Str>, check: &mut Check) -> Option<At<'a, Volume>> {
        let found = self.valid.get(name.get()).copied();
        if found.is_none()
            && let Some(broken) = self.find_declared(name, check)
        {
            check
                .not_found(
                    name,
                    format_args!(
                        "the volume {} is invalid; fix {} first",
                        quoted(name.get()),
                        broken.location()
                    ),
                )
                .coded(Code::VOLUME_UNDEFINED);
        }
        found
    }

    /// The volume of that name, valid or not, or else an error.
    pub fn find_declared(&self, name: At<Str>, check: &mut Check) -> Option<At<'a, Volume>> {
        let found = self.declared.get(name.get()).copied();
        if found.is_none() {
            let hint = did_you_mean(
                name.get(),
                self.declared
                    .keys()
                    .copied()
                    .take(MOST_NAMES_TO_COMPARE)
                    .filter(|known| known.len() <= 63),
            );
            check
                .not_found(
                    name,
                    format_args!("the Pod has no volume named {}{hint}", quoted(name.get())),
                )
                .coded(Code::VOLUME_UNDEFINED);
        }
        found
    }
}

fn generated_claims_are_private(spec: At<PodSpec>, pod_name: &str, check: &mut Check) {
    let ephemeral = spec.volumes().iter().filter(|item| item.ephemeral().is_set());
    let ephemeral: BTreeSet<&str> = ephemeral.map(|item| item.name().get()).collect();
    for claim in spec.volumes().iter().filter_map(|item| item.persistent_volume_claim().if_set()) {
        let owner =
            claim.claim_name().get().strip_prefix(pod_name).and_then(|rest| rest.strip_prefix('-'));
        if let Some(owner) = owner.filter(|owner| ephemeral.contains(owner)) {
            check.invalid(
                Code::VOLUME_INVALID_SOURCE,
                claim.claim_name(),
                format_args!(
                    "is the claim that the ephemeral volume {} creates; mount that volume instead",
                    quoted(owner)
                ),
            );
        }
    }
}

/// The names and paths of a container's mounts, or of its devices.
struct Taken<'a> {
    names: BTreeMap<&'a str, &'a str>,
    paths: BTreeSet<&'a str>,
    list: &'static str,
}

impl<'a> Taken<'a> {
    /// The server remembers only the last path of each name.
    fn new(
        pairs: &mut dyn Iterator<Item = (At<'a, Str>, At<'a, Str>)>,
        list: &'static str,
    ) -> Self {
        let names = pairs.map(|(name, path)| (name.get(), path.get())).collect_map();
        Self { paths: names.values().copied().collect(), names, list }
    }

    fn refuse_reuse(&self, name: At<Str>, path: At<Str>, check: &mut Check) {
        for (at, is_taken) in
            [(name, self.names.contains_key(name.get())), (path, self.paths.contains(path.get()))]
        {
            if is_taken {
                check.invalid(
                    Code::VOLUME_INVALID_MOUNT,
                    at,
                    format_args!("{} is also in this container's {}", quoted(at.get()), self.list),
                );
            }
        }
    }
}

pub(super) fn mounts(container: At<Container>, volumes: &Volumes, check: &mut Check) {
    let mut devices =
        container.volume_devices().iter().map(|item| (item.name(), item.device_path()));
    let (devices, mut used_paths) = (Taken::new(&mut devices, "volumeDevices"), Seen::default());
    let list = container.volume_mounts();
    for mount in list {
        check.required(mount.name());
        let volume = volumes.find(mount.name(), check);
        check.required(mount.mount_path());
        check
            .unique(mount.mount_path(), &mut used_paths)
            .coded(Code::VOLUME_INVALID_MOUNT)
            .with_reason(Reason::Invalid);
        devices.refuse_reuse(mount.name(), mount.mount_path(), check);
        sub_paths(mount, volume, check);
        // The server leaves the index out of these paths.
        check
            .group(|check| {
                check
                    .optional_format(mount.sub_path(), paths::descending)
                    .coded(Code::VOLUME_INVALID_MOUNT);
                check
                    .optional_format(mount.sub_path_expr(), paths::descending)
                    .coded(Code::VOLUME_INVALID_MOUNT);
                propagation(mount, container, check);
                recursive_read_only(mount, check);
            })
            .moved(mount, list.location());
    }
}

fn sub_paths(mount: At<VolumeMount>, volume: Option<At<Volume>>, check: &mut Check) {
    const MOUNTS_ONLY_WHOLE_IMAGES: Releases = Releases::before(33);
    const IMAGE_RULE_NEEDS_THE_GATE: Releases = Releases::before(32);
    if mount.sub_path().is_set() && mount.sub_path_expr().is_set() {
        check.invalid(
            Code::VOLUME_INVALID_MOUNT,
            mount.sub_path_expr(),
            "cannot be set together with subPath; keep one",
        );
    }
    if check.release_in(MOUNTS_ONLY_WHOLE_IMAGES)
        && (check.enabled(Gate::ImageVolume) || !check.release_in(IMAGE_RULE_NEEDS_THE_GATE))
        && volume.is_some_and(|volume| volume.image().is_set())
    {
        for part in [mount.sub_path(), mount.sub_path_expr()] {
            check
                .unset_because(part, "before 1.33 an image volume can only be mounted whole")
                .coded(Code::FIELD_NEEDS_GATE)
                .with_reason(Reason::Invalid);
        }
    }
}

fn propagation(mount: At<VolumeMount>, container: At<Container>, check: &mut Check) {
    let mode = mount.mount_propagation();
    check.optional_one_of(mode, &["None", "HostToContainer", "Bidirectional"]);
    if mode == "Bidirectional" && !container.security_context().privileged().get() {
        check.forbidden(
            Code::VOLUME_INVALID_MOUNT,
            mode,
            "Bidirectional needs a container with securityContext.privileged: true",
        );
    }
}

fn recursive_read_only(mount: At<VolumeMount>, check: &mut Check) {
    let mode = mount.recursive_read_only();
    if check.optional_one_of(mode, &["Disabled", "IfPossible", "Enabled"]).failed()
        || !mode.is_set()
        || mode == "Disabled"
    {
        return;
    }
    if !mount.read_only().get() {
        check.forbidden(
            Code::VOLUME_INVALID_MOUNT,
            mode,
            format_args!("{} needs readOnly: true", mode.get()),
        );
    }
    if mount.mount_propagation().opt().is_some_and(|propagation| propagation != "None") {
        check.forbidden(
            Code::VOLUME_INVALID_MOUNT,
            mode,
            format_args!("{} needs mountPropagation to be None or unset", mode.get()),
        );
    }
}

pub(super) fn devices(container: At<Container>, volumes: &Volumes, check: &mut Check) {
    if container.volume_devices().is_empty() {
        return;
    }
    let mut mounts = container.volume_mounts().iter().map(|item| (item.name(), item.mount_path()));
    let mounts = Taken::new(&mut mounts, "volumeMounts");
    let (mut names, mut used_paths) = (Seen::default(), Seen::default());
    for device in container.volume_devices() {
        let (name, path) = (device.name(), device.device_path());
        if check.required(name).passed() {
            check
                .unique(name, &mut names)
                .coded(Code::VOLUME_INVALID_MOUNT)
                .with_reason(Reason::Invalid);
        }
        if volumes.find(name, check).is_some_and(|found| {
            !found.persistent_volume_claim().is_set() && !found.ephemeral().is_set()
        }) {
            check.invalid(Code::VOLUME_INVALID_MOUNT, name, format_args!("{} must be a persistentVolumeClaim or an ephemeral volume to be used as a device", quoted(name.get())));
        }
        check.required(path);
        if check.format(path, paths::without_backsteps).coded(Code::VOLUME_INVALID_MOUNT).passed() {
            check
                .unique(path, &mut used_paths)
                .coded(Code::VOLUME_INVALID_MOUNT)
                .with_reason(Reason::Invalid);
        }
        mounts.refuse_reuse(name, path, check);
    }
}
