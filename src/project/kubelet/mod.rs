//! What a kubelet refuses, or never gets to work, in a Pod that the server accepts.

pub(super) mod variables;

use api::core_v1::{Container, LifecycleHandler, Pod, PodSpec, ResourceFieldSelector};

use crate::model::collect::set_of;
use crate::model::wording::did_you_mean;
use crate::server::rules::core::pod::{image, parts};
use crate::server::rules::prelude::*;

pub(super) const NO_START: &str = "the container will not start (CreateContainerConfigError)";
pub(super) const NO_MOUNT: &str = "the Pod will stay in ContainerCreating (FailedMount)";
/// No more names are tried for a hint.
pub(super) const MOST_TRIED: usize = 200;
const OS_LABEL: &str = "kubernetes.io/os";

/// `pod` may be the template of `owner`.
pub(super) fn advise(pod: At<Pod>, owner: At<Pod>, namespace: &str, check: &mut Check) {
    let spec = pod.spec();
    for container in parts::containers(spec) {
        parse_image(container.image(), check);
        root_user(spec, container, check);
        named_ports(container, check);
    }
    for volume in spec.volumes() {
        parse_image(volume.image().reference(), check);
    }
    named_containers(spec, check);
    sysctls(spec, check);
    operating_system(spec, check);
    full_hostname(spec, owner, namespace, check);
}

fn parse_image(field: At<Str>, check: &mut Check) {
    // The server has its say on a blank around it.
    let reference = field.get().trim();
    if let Some(flaw) = Some(reference).filter(|it| !it.is_empty()).and_then(image::flaw) {
        // A password may stand before the host.
        let shown =
            if reference.contains('@') { "it".into() } else { quoted(reference).to_string() };
        let message = format_args!(
            "the container will not start (InvalidImageName), since {shown} is no image reference: {flaw}"
        );
        check.advise(Code::KUBELET_INVALID_IMAGE, field, message);
    }
}

fn root_user(spec: At<PodSpec>, container: At<Container>, check: &mut Check) {
    let (own, shared) = (container.security_context(), spec.security_context());
    let demand = own.run_as_non_root().if_set().unwrap_or(shared.run_as_non_root());
    if !demand.get() {
        return;
    }
    let user = own.run_as_user().if_set().unwrap_or(shared.run_as_user());
    let name = own.windows_options().run_as_user_name().if_set();
    let name = name.unwrap_or(shared.windows_options().run_as_user_name());
    let root = match parts::is_windows(spec)
        || spec.node_selector().find(OS_LABEL).is_some_and(|os| os == "windows")
    {
        true => name.get().eq_ignore_ascii_case("ContainerAdministrator").then_some(*name),
        false => (user.opt() == Some(0)).then_some(*user),
    };
    if let Some(root) = root {
        let message = format_args!(
            "{} would run as root, which {} forbids, so {NO_START}; give it another user, or its own runAsNonRoot: false",
            quoted(container.name().get()),
            demand.location()
        );
        check.advise(Code::KUBELET_RUNS_AS_ROOT, root, message);
    }
}

/// A name counts only among the ports of the container itself.
fn named_ports(container: At<Container>, check: &mut Check) {
    let probes = parts::probes(container).map(At::cast::<LifecycleHandler>);
    for handler in probes.chain(parts::hooks(container)) {
        let effect = match handler.entry_key() {
            "livenessProbe" => "the probe will never run",
            "postStart" => "the container will be killed as it starts (FailedPostStartHook)",
            "preStop" => "the hook will fail (FailedPreStopHook)",
            _ => "the Pod will never be ready",
        };
        let socket = handler.tcp_socket();
        if socket.is_set() && !handler.entry_key().ends_with("Probe") {
            let message =
                format_args!("a kubelet runs no tcpSocket hook, so {effect}; use exec or httpGet");
            check.advise(Code::KUBELET_REFUSED, socket, message);
            continue;
        }
        for port in [handler.http_get().port(), socket.port()] {
            let names = || container.ports().iter().map(|port| port.name().get());
            if let IntOrStr::Str(name) = port.get()
                && !names().any(|own| own == name)
            {
                let message = format_args!(
                    "the container has no port named {}, so {effect}{}",
                    quoted(name),
                    did_you_mean(name, names().take(MOST_TRIED))
                );
                check.advise(Code::KUBELET_UNKNOWN_PORT, port, message);
            }
        }
    }
}

fn named_containers(spec: At<PodSpec>, check: &mut Check) {
    let mut selectors: Vec<(At<ResourceFieldSelector>, &str)> = Vec::new();
    for variable in parts::containers(spec).flat_map(|container| container.env()) {
        selectors
            .extend(variable.value_from().resource_field_ref().if_set().map(|it| (it, NO_START)));
    }
    for volume in spec.volumes() {
        let projected =
            volume.projected().sources().iter().flat_map(|it| it.downward_api().items());
        let files = volume.downward_api().items().iter().chain(projected);
        selectors.extend(files.map(|file| (file.resource_field_ref(), NO_MOUNT)));
    }
    if selectors.is_empty() {
        return;
    }
    let names = set_of(parts::own_containers(spec).map(|container| container.name().get()));
    for (selector, effect) in selectors {
        if let Some(name) = selector.container_name().opt().filter(|name| !names.contains(name)) {
            let hint = did_you_mean(name, names.iter().copied().take(MOST_TRIED));
            let message =
                format_args!("the Pod has no container {}, so {effect}{hint}", quoted(name));
            check.advise(Code::KUBELET_REFUSED, selector.container_name(), message);
        }
    }
}

/// Which of the others a kubelet allows depends on its flags.
fn sysctls(spec: At<PodSpec>, check: &mut Check) {
    const IN_A_NAMESPACE: [&str; 7] = [
        "net.",
        "fs.mqueue.",
        "kernel.shm",
        "kernel.msg",
        "kernel.sem",
        "kernel.domainname",
        "user.",
    ];
    for name in spec.security_context().sysctls().iter().map(|sysctl| sysctl.name()) {
        let dotted = name.get().replace('/', ".");
        if !IN_A_NAMESPACE.iter().any(|prefix| dotted.starts_with(prefix)) {
            let message = format_args!(
                "{} holds for the whole node, so every kubelet refuses the Pod (SysctlForbidden); set it on the node",
                quoted(name.get())
            );
            check.advise(Code::KUBELET_REFUSED, name, message);
        }
    }
}

fn operating_system(spec: At<PodSpec>, check: &mut Check) {
    if let (Some(own), Some(wanted)) = (spec.os().name().opt(), spec.node_selector().find(OS_LABEL))
        && wanted != own
    {
        let message = format_args!(
            "a kubelet on such a node refuses a Pod whose os.name is {} (PodOSNotSupported)",
            quoted(own)
        );
        check.advise(Code::KUBELET_REFUSED, wanted, message);
    }
}

fn full_hostname(spec: At<PodSpec>, owner: At<Pod>, namespace: &str, check: &mut Check) {
    const LONGEST: usize = 64;
    if !spec.set_hostname_as_fqdn().get() {
        return;
    }
    let name = owner.metadata().name().get().len();
    let written = spec.hostname().opt().map(str::len);
    // The shortest that the controller may add to the name.
    let (host, subdomain) = match owner.kind().get() {
        "StatefulSet" => {
            (name + 2, owner.cast::<api::apps_v1::StatefulSet>().spec().service_name())
        }
        "Pod" => (written.unwrap_or(name), spec.subdomain()),
        "Deployment" | "CronJob" => (written.unwrap_or(name + 15), spec.subdomain()),
        _ => (written.unwrap_or(name + 6), spec.subdomain()),
    };
    let length =
        host.min(63) + subdomain.get().len() + namespace.len() + "...svc.cluster.local".len();
    if subdomain.is_set() && length > LONGEST {
        let message = format_args!(
            "under cluster.local the full hostname has at least {length} characters, and Linux allows {LONGEST}, so the Pod will not start (FailedCreatePodSandBox)"
        );
        check.advise(Code::KUBELET_REFUSED, spec.set_hostname_as_fqdn(), message);
    }
}
