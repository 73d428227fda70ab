//! The fields that a Pod's operating system rules out.

use api::core_v1::{PodSpec, SecurityContext};

use super::parts;
use crate::server::rules::prelude::*;

const NOT_ON_WINDOWS: &str = "cannot be set in a Pod whose os.name is windows";

pub(super) fn validate(spec: At<PodSpec>, check: &mut Check) {
    let Some(os) = spec.os().if_set() else { return };
    let of_containers = parts::containers(spec).map(|container| container.security_context());
    let contexts = [spec.security_context().cast()].into_iter().chain(of_containers);
    match os.name().get() {
        "linux" => contexts.for_each(|context| {
            check.unset_because(
                context.windows_options(),
                "cannot be set in a Pod whose os.name is linux",
            );
        }),
        "windows" => {
            pod_on_windows(spec, check);
            contexts.for_each(|context| context_on_windows(context, check));
        }
        "" => {
            check.missing(os.name(), "must be set to \"linux\" or \"windows\"");
        }
        _ => {
            check.one_of(os.name(), &["linux", "windows"]).reported_at(os);
        }
    }
}

fn pod_on_windows(spec: At<PodSpec>, check: &mut Check) {
    let context = spec.security_context();
    for field in [
        *spec.host_users(),
        *spec.host_pid(),
        *spec.host_ipc(),
        *spec.share_process_namespace(),
        *context.fs_group(),
        *context.fs_group_change_policy(),
        *context.sysctls(),
        *context.supplemental_groups_policy(),
        *context.se_linux_change_policy(),
    ] {
        check.unset_because(field, NOT_ON_WINDOWS);
    }
    if context.supplemental_groups().is_present() {
        check.forbidden(Code::FIELD_CONFLICT, context.supplemental_groups(), NOT_ON_WINDOWS);
    }
}

/// Reads the Pod's own context too, which has some of these fields.
fn context_on_windows(context: At<SecurityContext>, check: &mut Check) {
    for field in [
        *context.app_armor_profile(),
        *context.se_linux_options(),
        *context.seccomp_profile(),
        *context.run_as_user(),
        *context.run_as_group(),
        *context.capabilities(),
        *context.read_only_root_filesystem(),
        *context.privileged(),
        *context.allow_privilege_escalation(),
        *context.proc_mount(),
    ] {
        check.unset_because(field, NOT_ON_WINDOWS);
    }
}
