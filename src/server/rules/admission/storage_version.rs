//! StorageVersion and StorageVersionMigration.

use api::apiserverinternal_v1alpha1::StorageVersion;
use api::storagemigration_v1::{StorageVersionMigration, StorageVersionMigrationSpec};
use api::storagemigration_v1alpha1::GroupVersionResource;

use crate::server::rules::prelude::*;

impl Kind for StorageVersion {
    fn validate(version: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if old.is_none() {
            meta::standard(version.metadata(), group_and_resource, check);
        }
    }
}

fn group_and_resource(name: &str) -> Result<(), String> {
    let (group, resource) = name
        .rsplit_once('.')
        .ok_or("must be a group and a resource, as in \"apps.deployments\"")?;
    names::dns_subdomain(group).map_err(|flaw| format!("has a group that {flaw}"))?;
    names::dns_1035_label(resource).map_err(|flaw| format!("has a resource that {flaw}"))
}

impl Kind for StorageVersionMigration {
    const SERVED_WITH: &'static [Gate] = &[Gate::StorageVersionMigrator];

    fn validate(migration: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old) = (migration.spec(), old.map(|old| old.spec()));
        meta::standard(migration.metadata(), names::dns_subdomain, check);
        if migration.api_version().get().ends_with("/v1alpha1") {
            alpha_resource(spec.resource().cast(), old.map(|old| old.resource().cast()), check);
        } else {
            migration_spec(spec, old, check);
        }
    }
}

fn migration_spec(
    spec: At<StorageVersionMigrationSpec>,
    old: Option<At<StorageVersionMigrationSpec>>,
    check: &mut Check,
) {
    check.required_name(spec.resource().resource(), names::dns_1035_label);
    check.optional_name(spec.resource().group(), names::dns_subdomain);
    if let Some(old) = old {
        check.immutable(spec, old);
    }
}

fn alpha_resource(
    new: At<GroupVersionResource>,
    old: Option<At<GroupVersionResource>>,
    check: &mut Check,
) {
    check.required(new.resource());
    check.required(new.version());
    let Some(old) = old else { return };
    for (part, stored) in [
        (new.group(), old.group()),
        (new.version(), old.version()),
        (new.resource(), old.resource()),
    ] {
        check.immutable(part, stored).reported_as(part.entry_key());
    }
}
