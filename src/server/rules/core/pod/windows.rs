//! The options of Windows containers.

use api::core_v1::{PodSpec, WindowsSecurityContextOptions};

use super::parts;
use crate::server::rules::prelude::*;

pub(super) fn options(options: At<WindowsSecurityContextOptions>, check: &mut Check) {
    if !options.is_set() {
        return;
    }
    check.optional_name(options.gmsa_credential_spec_name(), names::dns_subdomain);
    let credentials = options.gmsa_credential_spec();
    if let Some(text) = credentials.opt()
        && let Err(flaw) = names::not_empty(text).and_then(|()| names::max_length(text, 64 * 1024))
    {
        check.invalid(Code::POD_SECURITY_CONTEXT, credentials, flaw);
    }
    check.optional_format(options.run_as_user_name(), account);
}

/// `USER` or `DOMAIN\USER`.
fn account(text: &str) -> Result<(), String> {
    if text.contains(|character: char| character.is_ascii_control()) {
        return Err("has a control character".into());
    }
    let Some((domain_name, user_name)) = text.split_once('\\') else { return user(text) };
    domain(domain_name).map_err(|flaw| format!("has a domain, before the '\\', that {flaw}"))?;
    user(user_name).map_err(|flaw| format!("has a user, after the '\\', that {flaw}"))
}

fn domain(name: &str) -> Result<(), String> {
    let is_net_bios = (1..=15).contains(&name.chars().count())
        && !name.starts_with('.')
        && !name.contains(['/', ':', '*', '?', '"', '<', '>', '|']);
    if !is_net_bios
        && !name.split('.').all(|label| names::dns_label(&label.to_ascii_lowercase()).is_ok())
    {
        return Err("is neither a NetBIOS name of up to 15 characters nor a DNS name".into());
    }
    names::max_length(name, 255)
}

fn user(name: &str) -> Result<(), String> {
    names::not_empty(name)?;
    if let Some(stray) = name.chars().find(|&character| "\"/\\:;|=,+*?<>@[]".contains(character)) {
        return Err(format!("has {stray:?}, which a Windows user's name cannot have"));
    }
    if name.trim_matches(['.', ' ']).is_empty() {
        return Err("has only dots and spaces".into());
    }
    names::max_length(name, 104)
}

pub(super) fn host_processes(spec: At<PodSpec>, check: &mut Check) {
    let of_pod = spec.security_context().windows_options().host_process().opt();
    let (mut on_host, mut isolated) = (None, None);
    for container in parts::containers(spec) {
        let own = container.security_context().windows_options().host_process();
        if let Some(of_pod) = of_pod.filter(|&of_pod| own.opt() == Some(!of_pod)) {
            check.invalid(
                Code::POD_SECURITY_CONTEXT,
                own,
                format_args!("must be left out, or be {of_pod} as it is for the Pod"),
            );
        }
        let side = if own.opt().or(of_pod) == Some(true) { &mut on_host } else { &mut isolated };
        side.get_or_insert(container);
    }
    let Some(on_host) = on_host else { return };
    if let Some(isolated) = isolated {
        let message = format_args!(
            "{} is a host process, so {} must be one too",
            on_host.location(),
            isolated.location()
        );
        check.invalid(Code::POD_SECURITY_CONTEXT, isolated, message).reported_at(spec);
    }
    if !spec.host_network().get() {
        check.invalid(
            Code::POD_SECURITY_CONTEXT,
            spec.host_network(),
            "must be true in a Pod of host processes",
        );
    }
    if !check.cluster.allow_privileged {
        check
            .forbidden(
                Code::POD_SECURITY_CONTEXT,
                on_host,
                "this cluster allows no privileged containers, and so no host processes",
            )
            .reported_at(spec);
    }
}
