//! CSIDriver.

use api::storage_v1::{CSIDriver, CSIDriverSpec as Spec, TokenRequest};

use super::csi;
use crate::server::rules::prelude::*;

const GATED: &[Gated] = &[
    Gated::field(Gate::CSIInlineVolume, Spec::VOLUME_LIFECYCLE_MODES),
    Gated::field(Gate::CSIServiceAccountToken, Spec::REQUIRES_REPUBLISH),
    Gated::field(Gate::CSIServiceAccountToken, Spec::TOKEN_REQUESTS),
    Gated::field(Gate::CSIServiceAccountTokenSecrets, Spec::SERVICE_ACCOUNT_TOKEN_IN_SECRETS),
    Gated::field(Gate::CSIStorageCapacity, Spec::STORAGE_CAPACITY),
    Gated::field(Gate::CSIVolumeFSGroupPolicy, Spec::FS_GROUP_POLICY),
    Gated::field(
        Gate::MutableCSINodeAllocatableCount,
        Spec::NODE_ALLOCATABLE_UPDATE_PERIOD_SECONDS,
    ),
    Gated::field(Gate::SELinuxMountReadWriteOncePod, Spec::SE_LINUX_MOUNT),
    Gated::field(Gate::VolumeLimitScaling, Spec::PREVENT_POD_SCHEDULING_IF_MISSING),
];

impl Kind for CSIDriver {
    const GATED: &'static [&'static [Gated]] = &[GATED];

    /// Only the defaults that a rule can see. The rest are in `stored`.
    fn defaults(driver: At<Self>, check: &mut Check) {
        let spec = driver.spec();
        spec.attach_required().default_to(true);
        spec.pod_info_on_mount().default_to(false);
        if check.enabled(Gate::CSIVolumeFSGroupPolicy) {
            spec.fs_group_policy().default_to("ReadWriteOnceWithFSType");
        }
        if check.enabled(Gate::CSIInlineVolume) && spec.volume_lifecycle_modes().is_empty() {
            spec.volume_lifecycle_modes().push().set("Persistent");
        }
    }

    fn validate(driver: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const UPDATES_ARE_VALIDATED: Releases = Releases::since(22);
        let spec = driver.spec();
        metadata(driver, check);
        if old.is_none() || check.release_in(UPDATES_ARE_VALIDATED) {
            check.optional_one_of(
                spec.fs_group_policy(),
                &["ReadWriteOnceWithFSType", "File", "None"],
            );
        }
        let modes = spec.volume_lifecycle_modes();
        for mode in modes {
            check.one_of(mode, &["Persistent", "Ephemeral"]).reported_at(modes);
        }
        if let Some(period) = spec.node_allocatable_update_period_seconds().if_set() {
            check.at_least(period, 10);
        }
        token_requests(spec.token_requests(), check);
        if !spec.token_requests().is_set() {
            check
                .unset_because(spec.service_account_token_in_secrets(), "needs tokenRequests")
                .with_reason(Reason::Invalid);
        }
        if let Some(old) = old {
            update(spec, old.spec(), check);
        }
    }

    fn warn(driver: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (requests, in_secrets) =
            (driver.spec().token_requests(), driver.spec().service_account_token_in_secrets());
        if check.enabled(Gate::CSIServiceAccountTokenSecrets)
            && requests.is_set()
            && !in_secrets.is_set()
            && old.is_none_or(|old| !requests.same_as(old.spec().token_requests()))
        {
            check.warn(
                Code::VOLUME_TOKENS_IN_LOGS,
                in_secrets,
                "set it to true if the driver can, to keep tokens out of logs",
            );
        }
    }
}

fn metadata(driver: At<CSIDriver>, check: &mut Check) {
    const CHECKS_ALL_METADATA: Releases = Releases::since(20);
    match check.release_in(CHECKS_ALL_METADATA) {
        true => meta::standard(driver.metadata(), names::dns_subdomain, check),
        false => meta::validate(driver.metadata(), csi::caseless_subdomain, check),
    }
}

fn token_requests(requests: At<List<TokenRequest>>, check: &mut Check) {
    let mut audiences = Seen::default();
    for request in requests {
        if check.unique(request.audience(), &mut audiences).passed()
            && let Some(lifetime) = request.expiration_seconds().if_set()
        {
            check.in_range(lifetime, super::TOKEN_SECONDS);
        }
    }
}

fn update(spec: At<Spec>, old: At<Spec>, check: &mut Check) {
    const MOUNTING_IS_FIXED: Releases = Releases::before(30);
    check
        .immutable(spec.attach_required(), old.attach_required())
        .reported_under(spec, "attachedRequired");
    check.immutable(spec.volume_lifecycle_modes(), old.volume_lifecycle_modes());
    if check.release_in(MOUNTING_IS_FIXED) {
        check.immutable(spec.fs_group_policy(), old.fs_group_policy());
        check.immutable(spec.pod_info_on_mount(), old.pod_info_on_mount());
    }
}
