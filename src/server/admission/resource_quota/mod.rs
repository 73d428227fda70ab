//! ResourceQuota: what a request adds must fit into what each quota of its namespace has left.

mod place;
mod quota;
mod usage;

use api::core_v1::Pod;
pub(crate) use place::place;
pub(crate) use quota::{Millis, Quota, spelled, with_nothing_used};
pub(crate) use usage::Usage;

use super::{Attempt, Plugin, limit_ranger};
use crate::server::rules::core::pod::footprint::Side;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;
use crate::server::{Collection, OtherObject};

pub(crate) const NAME: &str = "ResourceQuota";
pub(super) const PLUGIN: Plugin = Plugin {
    validate,
    may_refuse_pods: |attempt| !attempt.objects.list(QUOTAS.within(attempt.namespace)).is_empty(),
    ..Plugin::named(NAME)
};

pub(crate) const QUOTAS: Collection = Collection::of("", "ResourceQuota");

/// Where an update can resize a Pod, each is counted.
const RESIZES_BY_UPDATE: Releases = Releases::between(27, 31);
/// With that gate, a Pod that shrinks must bring the quota within its limit, and the update of any
/// other object counts as a new one.
const MISCOUNTS_UPDATES: Releases = Releases::between(27, 29);
/// An update that brings an object into a quota's scope counts whole.
const FOLLOWS_CHANGES_OF_SCOPE: Releases = Releases::since(33);

fn validate(attempt: &Attempt, check: &mut Check) {
    if attempt.namespace.is_empty() || !is_counted(attempt, check) {
        return;
    }
    let quotas = attempt.objects.list(QUOTAS.within(attempt.namespace));
    if quotas.is_empty() || limit_ranger::gave_up(check) {
        return;
    }
    let (server, object) = (attempt.server, attempt.write.object);
    let Some(usage) = Usage::of(server, object) else { return };
    let forgets_old = attempt.kind != "Pod"
        && check.release_in(MISCOUNTS_UPDATES)
        && check.enabled(Gate::InPlacePodVerticalScaling);
    let old = attempt.write.old.filter(|_| !forgets_old).and_then(|old| Usage::of(server, old));
    for other in &quotas {
        let quota = Quota::of(other, check.cluster);
        if !can_tell_scope(object, &usage, &quota, other, check) || !quota.covers(&usage) {
            continue;
        }
        let is_new_here = |old| check.release_in(FOLLOWS_CHANGES_OF_SCOPE) && !quota.covers(old);
        let old = old.as_ref().filter(|old| !is_new_here(old));
        let found = check.group(|check| {
            let is_complete = attempt.kind != "Pod" || names_amounts(At::of(object), &quota, check);
            if is_complete && is_ready(object, &usage, &quota, check) {
                fits(attempt, (&usage, old), &quota, check);
            }
        });
        if found.failed() {
            found.related(other.related());
        }
    }
}

fn is_counted(attempt: &Attempt, check: &Check) -> bool {
    let Some(old) = attempt.old::<Pod>() else { return true };
    let ends = |pod: At<Pod>| pod.spec().active_deadline_seconds().is_set();
    match attempt.write.subresource {
        "status" => false,
        "resize" => true,
        // Any other kind counts as one before and after, so nothing is added.
        "" if !attempt.is("", "Pod") => Usage::can_grow(attempt.kind),
        _ if check.release_in(RESIZES_BY_UPDATE) => check.enabled(Gate::InPlacePodVerticalScaling),
        "" => check.release_in(FOLLOWS_CHANGES_OF_SCOPE) && ends(old) != ends(attempt.object()),
        _ => false,
    }
}

fn can_tell_scope(
    object: Cursor,
    usage: &Usage,
    quota: &Quota,
    other: &OtherObject,
    check: &mut Check,
) -> bool {
    let (at, title) = (place(object, ""), &quota.title);
    if quota.has_too_many_scopes() {
        check.leave_unchecked(
            at,
            format_args!("not checked against {title}, which has too many scopes"),
        );
    } else if let Some(value) = quota.unreadable_value(usage) {
        let message = format_args!(
            "{title} selects by {}, which is no label value, so the server fails on each such object",
            quoted(value)
        );
        check
            .refuse(Code::QUOTA_INVALID_SCOPE, at, Reason::InternalError, message)
            .related(other.related());
    } else {
        return true;
    }
    false
}

/// A quota on cpu or memory needs an amount of each container, unless the Pod has its own.
fn names_amounts(pod: At<Pod>, quota: &Quota, check: &mut Check) -> bool {
    if Side::BOTH.iter().any(|side| side.of(pod.spec().resources()).is_set()) {
        return true;
    }
    let needed = ["cpu", "memory"].into_iter().flat_map(|it| Side::BOTH.map(|side| (side, it)));
    let needed: Vec<_> = needed
        .filter(|&(side, name)| {
            quota.hard.contains_key(&format!("{}s.{name}", side.word()))
                || side == Side::Request && quota.hard.contains_key(name)
        })
        .collect();
    let found = check.group(|check| {
        for container in parts::own_containers(pod.spec()) {
            let resources = container.resources();
            let lacking = needed.iter().filter(|(side, name)| side.of(resources).find(name).is_none());
            let lacking = listed(lacking.map(|(side, name)| format!("{}s.{name}", side.word())), "and");
            if !lacking.is_empty() {
                let (title, name) = (&quota.title, quoted(container.name().get()));
                let message = format_args!(
                    "{title} limits {lacking}, which the container {name} does not set; write it, or add a LimitRange"
                );
                check.forbidden(Code::QUOTA_NEEDS_AMOUNTS, resources, message);
            }
        }
    });
    found.passed()
}

fn is_ready(object: Cursor, usage: &Usage, quota: &Quota, check: &mut Check) -> bool {
    let Some(name) = quota.uncounted.iter().find(|name| usage.concerns(name)) else { return true };
    let (title, name) = (&quota.title, quoted(name));
    let message = format_args!("the status of {title} does not say yet how much of {name} is used");
    check.forbidden(Code::QUOTA_NOT_READY, place(object, ""), message);
    false
}

fn fits(
    attempt: &Attempt,
    (usage, old): (&Usage, Option<&Usage>),
    quota: &Quota,
    check: &mut Check,
) {
    let may_shrink = attempt.kind == "Pod" && check.release_in(MISCOUNTS_UPDATES);
    let lost = old.iter().flat_map(|old| old.amounts.keys()).filter(|it| usage.get(it) == 0);
    for name in usage.amounts.keys().chain(lost) {
        let Some(&hard) = quota.hard.get(name) else { continue };
        let added = usage.get(name).saturating_sub(old.map_or(0, |old| old.get(name)));
        let used = quota.used.get(name).copied().unwrap_or(0);
        if (added > 0 || added < 0 && may_shrink) && used.saturating_add(added) > hard {
            let taken = match used {
                0 => String::new(),
                _ => format!(" to the {} in use", spelled(name, used)),
            };
            let (title, hard, added) = (&quota.title, spelled(name, hard), spelled(name, added));
            let resource = quoted(name);
            let message =
                format_args!("{title} limits {resource} to {hard}, and this adds {added}{taken}");
            check.forbidden(Code::QUOTA_EXCEEDED, place(attempt.write.object, name), message);
        }
    }
}
