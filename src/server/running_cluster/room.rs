//! Whether what a workload adds fits into what each quota has left.

use api::apps_v1::StatefulSet;

use super::known::Known;
use crate::diagnostic::Finding;
use crate::model::DEFAULT_NAMESPACE;
use crate::server::admission::resource_quota::{self, Millis, Quota, spelled};
use crate::server::controllers::demand::{self, CLAIMS, Demand, Part, total};
use crate::server::controllers::shortfall::{Cause, Shortfall};
use crate::server::rules::prelude::*;
use crate::server::{Objects, Server};

/// A request for room, given what the old and the new form take of one resource.
struct Ask<'a> {
    cause: Cause,
    steps: i64,
    forms: [&'a [demand::Batch]; 2],
    /// What it adds to the usage, and what it takes from it first.
    change: &'a dyn Fn(Millis, Millis) -> (Millis, Millis),
}

/// The first that a controller would meet. An audit also asks for the room to replace a Pod.
pub(super) fn shortfall(
    server: Server,
    known: &Known,
    (new, old): (Cursor, Option<Cursor>),
    is_audit: bool,
) -> Option<Finding> {
    let is_off = server.cluster.admission_plugins.get(resource_quota::NAME) == Some(&false);
    if is_off || known.empty_quotas().is_empty() || !is_own_share_known(known, new, old) {
        return None;
    }
    let (now, before) = Demand::of(server, new, old);
    let (count, old_count) = (now.pod_count(), before.pod_count());
    let growth = |old: Millis, new: Millis| (new - old, 0);
    let grows = |part| {
        let (cause, steps) = Cause::of(part, &before, &now);
        Ask { cause, steps, forms: [before.part(part), now.part(part)], change: &growth }
    };
    let pods = [&before, &now].map(|it| it.part(Part::Pods).get(..1).unwrap_or_default());
    let replacement = |old: Millis, new: Millis| {
        (new / Millis::from(count.max(1)), old / Millis::from(old_count.max(1)))
    };
    let surge = |old, new| (demand::surge((old, old_count), (new, count)), old - new);
    let replaces = Ask { cause: Cause::Replacement, steps: 1, forms: pods, change: &replacement };
    let surges = Ask { cause: Cause::Surge, steps: 1, forms: pods, change: &surge };

    let rolls = old_count > 0 && (is_audit || old.is_some_and(|it| demand::replaces_pods(new, it)));
    // The server holds the workload itself to the quotas.
    let [_, for_owner, for_pods] = Part::ALL.map(grows);
    let asks = [
        Some(for_owner),
        Some(for_pods),
        (rolls && count >= old_count).then_some(replaces),
        (rolls && demand::surges_first(new, count).is_some()).then_some(surges),
    ];
    asks.iter().flatten().find_map(|ask| tightest(server, known, ask, new))
}

/// The usage holds the Pods of a CronJob's Jobs, and the claims that a StatefulSet finds.
fn is_own_share_known(known: &Known, new: Cursor, old: Option<Cursor>) -> bool {
    let set = At::<StatefulSet>::of(new);
    let claims = CLAIMS.within(set.metadata().namespace().opt().unwrap_or(DEFAULT_NAMESPACE));
    let jobs =
        old.filter(|_| set.kind() == "CronJob").and_then(|it| it.child("status")?.child("active"));
    jobs.is_none_or(|jobs| jobs.children().next().is_none())
        && (!set.spec().volume_claim_templates().is_set() || known.is_complete(claims))
}

/// Of the resource that has room for the fewest steps.
fn tightest(server: Server, known: &Known, ask: &Ask, workload: Cursor) -> Option<Finding> {
    let Ask { cause, steps, forms, change } = *ask;
    let mut tightest: Option<(i64, Finding)> = None;
    for (quota, empty) in known.quotas().iter().zip(known.empty_quotas()) {
        let (counted, limits) =
            (Quota::of(quota, server.cluster), Quota::of(empty, server.cluster));
        let [old, new] = forms.map(|batches| total(batches, &limits));
        for (resource, all) in new.into_iter().filter(|(_, all)| *all > 0) {
            let Some(&hard) = limits.hard.get(resource) else { continue };
            let (amount, freed) = change(old.get(resource).copied().unwrap_or(0), all);
            let used =
                counted.used.get(resource).map_or(0, |used| used.saturating_sub(freed)).max(0);
            let room = hard.saturating_sub(used).max(0);
            if amount <= room {
                continue;
            }
            let fitting = i64::try_from(room.saturating_mul(steps.into()) / amount).unwrap_or(0);
            if tightest.as_ref().is_none_or(|(fewest, _)| fitting < *fewest) {
                let taken = match used {
                    0 => String::new(),
                    _ => format!(" to the {} in use", spelled(resource, used)),
                };
                let shortfall =
                    Shortfall { cause, quota, resource, hard, taken, amount, fitting, steps };
                tightest = Some((fitting, shortfall.finding(workload)));
            }
        }
    }
    tightest.map(|(_, finding)| finding)
}
