//! RoleBinding and ClusterRoleBinding.

use api::rbac_v1::{ClusterRoleBinding, RoleBinding, Subject};

use super::RBAC;
use crate::server::rules::prelude::*;

impl Kind for RoleBinding {
    fn defaults(binding: At<Self>, _check: &mut Check) {
        binding.role_ref().api_group().default_to(RBAC);
        for subject in binding.subjects() {
            if matches!(subject.kind().get(), "User" | "Group") {
                subject.api_group().default_to(RBAC);
            }
        }
    }

    fn validate(binding: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        validate(binding, old, &["Role", "ClusterRole"], check);
    }
}

impl Kind for ClusterRoleBinding {
    fn defaults(binding: At<Self>, check: &mut Check) {
        RoleBinding::defaults(binding.cast(), check);
    }

    fn validate(binding: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        validate(binding.cast(), old.map(At::cast), &["ClusterRole"], check);
        for subject in binding.subjects().iter().filter(|one| one.kind() == "ServiceAccount") {
            check.required_because(
                subject.namespace(),
                "a ClusterRoleBinding must say in which namespace the ServiceAccount is",
            );
        }
    }
}

fn validate(
    binding: At<RoleBinding>,
    old: Option<At<RoleBinding>>,
    role_kinds: &[&str],
    check: &mut Check,
) {
    super::rbac_metadata(binding.metadata(), check);
    let role = binding.role_ref();
    check.one_of(role.api_group(), &[RBAC]);
    check.one_of(role.kind(), role_kinds);
    check.required_name(role.name(), names::path_segment);
    if let Some(old) = old {
        let stored = old.role_ref();
        let found = check.group(|check| {
            check.immutable(role.api_group(), stored.api_group());
            check.immutable(role.kind(), stored.kind());
            check.immutable(role.name(), stored.name());
        });
        found.reported_at(role);
    }
    for one in binding.subjects() {
        subject(one, check);
    }
}

fn subject(subject: At<Subject>, check: &mut Check) {
    check.one_of(subject.kind(), &["ServiceAccount", "User", "Group"]);
    check.required(subject.name());
    match subject.kind().get() {
        "ServiceAccount" => {
            check.optional_name(subject.name(), names::dns_subdomain);
            check
                .unset_because(subject.api_group(), "a ServiceAccount has no API group; remove it")
                .with_reason(Reason::NotSupported);
        }
        "User" | "Group" => {
            check.one_of(subject.api_group(), &[RBAC]);
        }
        _ => {}
    }
}
