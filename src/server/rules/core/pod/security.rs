//! The security contexts of a Pod and of its containers.

use api::core_v1::{PodSpec, SecurityContext};

use super::allowed::Allowed;
use super::{app_armor, parts, seccomp, windows};
use crate::server::rules::prelude::*;

const IPC_SYSCTLS: [&str; 10] = [
    "sem",
    "shm",
    "shmall",
    "shmmax",
    "shmmni",
    "shm_rmid_forced",
    "msg",
    "msgmax",
    "msgmnb",
    "msgmni",
];

pub(super) fn of_pod(spec: At<PodSpec>, allowed: Allowed, check: &mut Check) {
    let context = spec.security_context();
    let ids = [context.fs_group(), context.run_as_user(), context.run_as_group()];
    for id in ids.into_iter().chain(context.supplemental_groups()) {
        user_or_group(id, check);
    }
    if spec.share_process_namespace().get() && spec.host_pid().get() {
        check
            .invalid(
                Code::POD_SECURITY_CONTEXT,
                spec.share_process_namespace(),
                "cannot be true together with hostPID; keep one",
            )
            .reported_under(context, "shareProcessNamespace");
    }
    sysctls(spec, check);
    if !allowed.host_sysctls {
        host_sysctls(spec, check);
    }
    check.optional_one_of(context.fs_group_change_policy(), &["OnRootMismatch", "Always"]);
    check.optional_one_of(context.supplemental_groups_policy(), &["Merge", "Strict"]);
    relabelling(context.se_linux_change_policy(), allowed, check);
    seccomp::profile(context.seccomp_profile(), check);
    app_armor::profile(context.app_armor_profile(), check);
    windows::options(context.windows_options(), check);
    windows::host_processes(spec, check);
    if parts::has_own_users(spec) {
        own_users(spec, allowed, check);
    }
}

pub(super) fn of_container(context: At<SecurityContext>, spec: At<PodSpec>, check: &mut Check) {
    const UNMASKING_NEEDS_OWN_USERS: Releases = Releases::since(30);
    if !context.is_set() {
        return;
    }
    if context.privileged().get() && !check.cluster.allow_privileged {
        check.forbidden(
            Code::POD_SECURITY_CONTEXT,
            context.privileged(),
            "this cluster allows no privileged containers",
        );
    }
    user_or_group(context.run_as_user(), check);
    user_or_group(context.run_as_group(), check);
    check.optional_one_of(context.proc_mount(), &["Default", "Unmasked"]);
    if context.proc_mount() == "Unmasked"
        && !parts::has_own_users(spec)
        && check.release_in(UNMASKING_NEEDS_OWN_USERS)
    {
        let gate = if check.enabled(Gate::UserNamespacesSupport) {
            ""
        } else {
            ", and so the feature gate UserNamespacesSupport"
        };
        check.invalid(
            Code::POD_SECURITY_CONTEXT,
            context.proc_mount(),
            format_args!("Unmasked needs hostUsers: false on the Pod{gate}"),
        );
    }
    escalation(context, check);
    seccomp::profile(context.seccomp_profile(), check);
    app_armor::profile(context.app_armor_profile(), check);
    windows::options(context.windows_options(), check);
}

fn user_or_group(id: At<Int>, check: &mut Check) {
    check.in_range(id, 0..=i32::MAX.into());
}

fn escalation(context: At<SecurityContext>, check: &mut Check) {
    let escalation = context.allow_privilege_escalation();
    let causes = [
        ("privileged: true", context.privileged().get()),
        ("the capability CAP_SYS_ADMIN", context.capabilities().add().contains("CAP_SYS_ADMIN")),
    ];
    for (cause, _) in causes.iter().filter(|(_, holds)| *holds && escalation.opt() == Some(false)) {
        check
            .invalid(
                Code::POD_SECURITY_CONTEXT,
                escalation,
                format_args!("allowPrivilegeEscalation cannot be false together with {cause}"),
            )
            .reported_at(context);
    }
}

fn relabelling(policy: At<Str>, allowed: Allowed, check: &mut Check) {
    if allowed.mount_option_relabelling {
        check.optional_one_of(policy, &["Recursive", "MountOption"]);
    } else if policy == "MountOption" {
        check
            .unsupported(
                policy,
                "must be \"Recursive\"; MountOption needs the feature gate SELinuxMount",
            )
            .coded(Code::POD_SECURITY_CONTEXT);
    } else {
        check.optional_one_of(policy, &["Recursive"]);
    }
}

fn own_users(spec: At<PodSpec>, allowed: Allowed, check: &mut Check) {
    const WHY: &str = "cannot be used together with hostUsers: false";
    const MUST_BE_STATELESS: Releases = Releases::before(28);
    for volume in spec.volumes() {
        let sources = [
            *volume.empty_dir(),
            *volume.secret(),
            *volume.downward_api(),
            *volume.config_map(),
            *volume.projected(),
        ];
        if check.release_in(MUST_BE_STATELESS) && !sources.into_iter().any(Cursor::is_set) {
            let kinds = "emptyDir, secret, downwardAPI, configMap and projected";
            check.forbidden(
                Code::POD_SECURITY_CONTEXT,
                volume,
                format_args!("{WHY}, which takes only {kinds} before 1.28"),
            );
        }
    }
    if !allowed.host_network_with_own_users {
        check.unset_because(spec.host_network(), WHY).coded(Code::POD_SECURITY_CONTEXT);
    }
    check
        .unset_because(spec.host_pid(), WHY)
        .coded(Code::POD_SECURITY_CONTEXT)
        .reported_under(spec, "HostPID");
    check
        .unset_because(spec.host_ipc(), WHY)
        .coded(Code::POD_SECURITY_CONTEXT)
        .reported_under(spec, "HostIPC");
    if !allowed.devices_with_own_users {
        for container in parts::containers(spec) {
            check.unset_because(container.volume_devices(), WHY).coded(Code::POD_SECURITY_CONTEXT);
        }
    }
}

fn sysctls(spec: At<PodSpec>, check: &mut Check) {
    let mut seen = Seen::default();
    for sysctl in spec.security_context().sysctls() {
        if check.required_format(sysctl.name(), sysctl_name).passed() {
            check.unique(sysctl.name(), &mut seen);
        }
    }
}

fn sysctl_name(name: &str) -> Result<(), String> {
    let is_plain = |character: char| matches!(character, 'a'..='z' | '0'..='9');
    names::only(
        name,
        |character| is_plain(character) || "-_./".contains(character),
        "lowercase letters, digits, '-', '_', '.' and '/'",
    )?;
    if let Some(part) =
        name.split(['.', '/']).find(|part| !part.starts_with(is_plain) || !part.ends_with(is_plain))
    {
        return Err(format!(
            "has the part {}, which must start and end with a letter or digit",
            quoted(part)
        ));
    }
    names::max_length(name, 253)
}

/// A Pod cannot tune a namespace that it shares with the host.
pub(super) fn host_sysctls(spec: At<PodSpec>, check: &mut Check) {
    for name in spec.security_context().sysctls().iter().map(|sysctl| sysctl.name()) {
        let text = name.get().split('*').next().unwrap_or_default();
        // Whichever of '.' and '/' comes first is the separator.
        let separator = text.matches(['.', '/']).next().unwrap_or(".");
        let shared = match text.split_once(separator) {
            Some(("net", _)) => spec.host_network(),
            Some(("kernel", rest)) if IPC_SYSCTLS.contains(&rest) => spec.host_ipc(),
            Some(("fs", rest))
                if rest.split_once(separator).is_some_and(|(next, _)| next == "mqueue") =>
            {
                spec.host_ipc()
            }
            _ => continue,
        };
        if shared.get() {
            check.invalid(
                Code::POD_SECURITY_CONTEXT,
                name,
                format_args!(
                    "{} would change the host, since {} is true",
                    quoted(name.get()),
                    shared.entry_key()
                ),
            );
        }
    }
}
