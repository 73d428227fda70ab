//! Ordinary, init and ephemeral containers.

use api::core_v1::{Container, EphemeralContainer};

use super::resources::{self, Holder};
use super::spec::Context;
use super::{claims, env, mounts, parts, ports, probes, restarts, security};
use crate::server::rules::prelude::*;

pub(super) fn validate(pod: &Context, check: &mut Check) {
    let spec = pod.spec;
    let mut names = Seen::default();
    check.required_because(spec.containers(), "a Pod needs at least one container");
    for container in spec.containers() {
        common(container, pod, check);
        check.unique(container.name(), &mut names);
        probes::validate(container, pod, check);
        restarts::of_ordinary(container, pod.allowed, check);
    }
    ports::unique_on_host(&mut spec.containers().iter(), check);
    let first_init = spec.init_containers().first();
    for container in spec.init_containers() {
        common(container, pod, check);
        if container.name().is_set() || names.contains(&"") {
            check.unique(container.name(), &mut names);
        }
        // Init containers run one at a time, and the server takes each for the first.
        check
            .group(|check| ports::unique_on_host(&mut [container].into_iter(), check))
            .moved(container, first_init.unwrap_or(container).location());
        init(container, pod, check);
    }
    ephemeral(pod, check);
}

fn common(container: At<Container>, pod: &Context, check: &mut Check) {
    check.required_name(container.name(), names::dns_label);
    check.required(container.image());
    check.required_one_of(container.image_pull_policy(), &["Always", "IfNotPresent", "Never"]);
    check.required_one_of(
        container.termination_message_policy(),
        &["File", "FallbackToLogsOnError"],
    );
    ports::validate(container, check);
    env::validate(container, pod, check);
    mounts::mounts(container, &pod.volumes, check);
    mounts::devices(container, &pod.volumes, check);
    resources::requirements(
        container.resources(),
        Holder::container(pod.allowed.partial_huge_pages),
        check,
    );
    claims::in_use(container.resources().claims(), &pod.claims, check);
    restarts::on_resize(container, pod.spec, check);
    security::of_container(container.security_context(), pod.spec, check);
}

fn init(container: At<Container>, pod: &Context, check: &mut Check) {
    const CALLS_PROBES_INVALID: Releases = Releases::before(25);
    restarts::of_init(container, pod.allowed, check);
    if parts::is_sidecar(container) {
        return probes::validate(container, pod, check);
    }
    let reason =
        if check.release_in(CALLS_PROBES_INVALID) { Reason::Invalid } else { Reason::Forbidden };
    let gate = if check.enabled(Gate::SidecarContainers) {
        ""
    } else {
        " and the feature gate SidecarContainers"
    };
    for part in parts::probes(container).map(Cursor::from).chain([*container.lifecycle()]) {
        check
            .unset_because(part, format_args!("an init container can have this only as a sidecar, which needs restartPolicy: Always{gate}"))
            .with_reason(reason);
    }
}

fn ephemeral(pod: &Context, check: &mut Check) {
    if pod.spec.ephemeral_containers().is_empty() {
        return;
    }
    let (mut names, mut targets) = (Seen::default(), Seen::default());
    for other in parts::own_containers(pod.spec) {
        names.earlier(other.name().get(), other.name());
        targets.earlier(other.name().get(), other);
    }
    for container in pod.spec.ephemeral_containers() {
        common(container.cast(), pod, check);
        image_is_trimmed(container.cast(), check);
        check.unique(container.name(), &mut names);
        let target = container.target_container_name();
        if target.is_set() && !targets.contains(&target.get()) {
            check.not_found(
                target,
                format_args!("the Pod has no container named {}", quoted(target.get())),
            );
        }
        unavailable_when_ephemeral(container, check);
    }
}

fn unavailable_when_ephemeral(container: At<EphemeralContainer>, check: &mut Check) {
    const WHY: &str = "an ephemeral container cannot have this";
    let fields = [
        *container.ports(),
        *container.liveness_probe(),
        *container.readiness_probe(),
        *container.startup_probe(),
        *container.lifecycle(),
        *container.resize_policy(),
        *container.restart_policy(),
        *container.restart_policy_rules(),
    ];
    for field in fields.into_iter().filter(|field| field.is_present()) {
        check.forbidden(Code::FIELD_CONFLICT, field, WHY);
    }
    if container.resources().children().next().is_some() {
        check.forbidden(Code::FIELD_CONFLICT, container.resources(), WHY);
    }
    for mount in container.volume_mounts() {
        check.unset_because(mount.sub_path(), WHY);
        check.unset_because(mount.sub_path_expr(), WHY);
    }
}

/// Templates may have such an image, but no Pod may.
pub(super) fn image_is_trimmed(container: At<Container>, check: &mut Check) {
    let image = container.image().get();
    if image.trim() != image {
        check.invalid(
            Code::FIELD_MALFORMED,
            container.image(),
            format_args!("{} starts or ends with white space", quoted(image)),
        );
    }
}
