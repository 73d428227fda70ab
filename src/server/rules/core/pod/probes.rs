//! Probes and lifecycle hooks.

use api::core_v1::{Container, HTTPGetAction, LifecycleHandler, PodSpec, Probe, SleepAction};

use super::parts;
use super::spec::Context;
use crate::server::rules::prelude::*;

const LINUX_SIGNALS: [&str; 34] = [
    "ABRT", "ALRM", "BUS", "CHLD", "CLD", "CONT", "FPE", "HUP", "ILL", "INT", "IO", "IOT", "KILL",
    "PIPE", "POLL", "PROF", "PWR", "QUIT", "SEGV", "STKFLT", "STOP", "SYS", "TERM", "TRAP", "TSTP",
    "TTIN", "TTOU", "URG", "USR1", "USR2", "VTALRM", "WINCH", "XCPU", "XFSZ",
];

pub(super) fn validate(container: At<Container>, pod: &Context, check: &mut Check) {
    for hook in parts::hooks(container) {
        handler(hook, *hook.sleep(), pod, check);
    }
    if let Some(signal) = container.lifecycle().stop_signal().if_set() {
        stop_signal(signal, pod.spec, check);
    }
    for probe in parts::probes(container) {
        handler(probe.cast(), *probe.grpc(), pod, check);
        timing(probe, check);
    }
}

fn timing(probe: At<Probe>, check: &mut Check) {
    let (successes, grace) = (probe.success_threshold(), probe.termination_grace_period_seconds());
    for number in [
        probe.initial_delay_seconds(),
        probe.timeout_seconds(),
        probe.period_seconds(),
        probe.failure_threshold(),
    ] {
        check.non_negative(number);
    }
    if probe.entry_key() == "readinessProbe" {
        check.non_negative(successes);
        check
            .unset_because(grace, "a readiness probe stops no container, so it cannot have this")
            .coded(Code::POD_INVALID_PROBE)
            .with_reason(Reason::Invalid);
        return;
    }
    if successes != 1 {
        check.invalid(
            Code::POD_INVALID_PROBE,
            successes,
            format_args!("must be 1 in a liveness or startup probe, not {}", successes.get()),
        );
    }
    if grace.is_set() {
        check.at_least(grace, 1);
    }
}

/// Probes and hooks share three actions. The `fourth` is a probe's `grpc` or a hook's `sleep`.
fn handler(handler: At<LifecycleHandler>, fourth: Cursor, pod: &Context, check: &mut Check) {
    let actions = [*handler.exec(), *handler.http_get(), *handler.tcp_socket(), fourth];
    let mut given = actions.into_iter().filter(|action| action.is_set());
    let Some(first) = given.next() else {
        check
            .missing(
                handler,
                format_args!("needs one of {}", listed(actions.map(Cursor::entry_key), "or")),
            )
            .coded(Code::POD_INVALID_PROBE);
        return;
    };
    if handler.exec().is_set() {
        check.required(handler.exec().command());
    } else if handler.http_get().is_set() {
        http_get(handler.http_get(), check);
    } else if handler.tcp_socket().is_set() {
        check.port_number_or_name(handler.tcp_socket().port());
    } else if fourth.is_field(Probe::GRPC) {
        check.port_number(handler.cast::<Probe>().grpc().port());
    } else {
        sleep(handler.sleep(), pod, check);
    }
    for extra in given {
        check.forbidden(
            Code::POD_INVALID_PROBE,
            extra,
            format_args!("only one action is allowed, and {} is set too", first.entry_key()),
        );
    }
}

fn http_get(action: At<HTTPGetAction>, check: &mut Check) {
    check.port_number_or_name(action.port());
    check.one_of(action.scheme(), &["HTTP", "HTTPS"]);
    for header in action.http_headers() {
        check.format(header.name(), header_name).reported_at(action.http_headers());
    }
}

fn header_name(name: &str) -> Result<(), String> {
    names::not_empty(name)?;
    names::only(
        name,
        |character| character == '-' || character.is_ascii_alphanumeric(),
        "letters, digits and '-'",
    )
}

fn sleep(action: At<SleepAction>, pod: &Context, check: &mut Check) {
    let (seconds, least) = (action.seconds().get(), i64::from(!pod.allowed.zero_sleep));
    let grace = pod.spec.termination_grace_period_seconds().get();
    if !(least..=grace).contains(&seconds) {
        let hint = if seconds == 0 && least == 1 {
            "; 0 needs the feature gate PodLifecycleSleepActionAllowZero"
        } else {
            ""
        };
        let message = format_args!(
            "seconds must be from {least} to the Pod's terminationGracePeriodSeconds ({grace}), not {seconds}{hint}"
        );
        check.invalid(Code::POD_INVALID_PROBE, action.seconds(), message).reported_at(action);
    }
}

fn stop_signal(signal: At<Str>, spec: At<PodSpec>, check: &mut Check) {
    if !spec.os().is_set() {
        check.forbidden(Code::FIELD_CONFLICT, signal, "needs the Pod's os.name to be set");
    } else if parts::is_windows(spec) {
        check.one_of(signal, &["SIGKILL", "SIGTERM"]);
    } else if spec.os().name() == "linux"
        && !signal.get().strip_prefix("SIG").is_some_and(is_linux_signal)
    {
        check.unsupported(signal, format_args!("{} is not a Linux signal; write it like \"SIGTERM\", \"SIGUSR1\" or \"SIGRTMIN+1\"", quoted(signal.get())));
    }
}

fn is_linux_signal(name: &str) -> bool {
    let is_offset = |prefix: &str, most: u8| {
        name.strip_prefix(prefix)
            .is_some_and(|offset| (1..=most).any(|number| number.to_string() == offset))
    };
    LINUX_SIGNALS.contains(&name)
        || matches!(name, "RTMIN" | "RTMAX")
        || is_offset("RTMIN+", 15)
        || is_offset("RTMAX-", 14)
}
