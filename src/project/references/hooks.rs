//! A Pod that Helm or Argo CD waits for, and that needs what they create only afterwards.

use super::Asker;
use super::follow::title;
use crate::project::Apply;
use crate::project::index::cards::{Card, Topic, annotation};
use crate::server::Collection;
use crate::server::rules::prelude::*;

const HELM_HOOK: &str = "helm.sh/hook";

/// How a tool orders what it deploys: by phase, and within that by a number.
struct Order {
    hook: &'static str,
    number: &'static str,
    /// Before, with and after the ordinary objects.
    phases: [&'static str; 3],
}

const INSTALL: Order = Order {
    hook: HELM_HOOK,
    number: "helm.sh/hook-weight",
    phases: ["pre-install", "", "post-install"],
};
const UPGRADE: Order = Order { phases: ["pre-upgrade", "", "post-upgrade"], ..INSTALL };
const SYNC: Order = Order {
    hook: "argocd.argoproj.io/hook",
    number: "argocd.argoproj.io/sync-wave",
    phases: ["PreSync", "Sync", "PostSync"],
};

type Annotations<'a> = dyn Fn(&str) -> Option<&'a str> + 'a;

impl Order {
    /// The first phase in which an object is created, and its number there. None if there is none.
    fn moment(&self, annotations: &Annotations) -> Option<(usize, i64)> {
        let number = annotations(self.number).and_then(|it| it.trim().parse().ok()).unwrap_or(0);
        let Some(hooks) = annotations(self.hook) else {
            return Some((1, if self.hook == HELM_HOOK { 0 } else { number }));
        };
        let is_listed = |phase: &&str| hooks.split(',').any(|it| it.trim() == *phase);
        Some((self.phases.iter().position(is_listed)?, number))
    }
}

fn annotations_of<'c>(card: &'c Card) -> impl Fn(&str) -> Option<&'c str> {
    |key| card.facts().get(Topic::Annotation, key)
}

/// Only what stands in the same file is known to be deployed in one go with the asker.
pub(super) fn advise(asker: &mut Asker, of: Collection, name: Cursor) {
    let (view, object) = (asker.view, asker.object);
    let needed = view.beside(of, name.text());
    let Some(first) = needed.first().filter(|_| needed.len() < 10 && name.is_written()) else {
        return;
    };
    let own = |key: &str| annotation(object, key).map(Cursor::text);
    let is_hook = |card: &Card| annotations_of(card)(HELM_HOOK).is_some();
    let is_removed = |card: &Card| {
        is_hook(card)
            && annotations_of(card)("helm.sh/hook-delete-policy")
                .is_some_and(|it| it.contains("hook-succeeded"))
    };
    let kind = view.asker.kind.as_str();
    let order = match own(HELM_HOOK) {
        // Helm waits for no other kind.
        Some(_) if !matches!(kind, "Job" | "Pod") => return,
        Some(_) if view.project.earlier.is_empty() => INSTALL,
        Some(_) => UPGRADE,
        None if own(SYNC.hook).is_none() && needed.iter().all(is_removed) => {
            let message = format_args!(
                "{} is a hook that Helm deletes once it has succeeded, so the Pod will not find it; remove its hook-delete-policy",
                title(first)
            );
            return asker.advise(Code::REFERENCE_OUT_OF_ORDER, name, message, Some(first));
        }
        None if kind == "CronJob" || needed.iter().any(is_hook) => return,
        None => SYNC,
    };
    let Some(moment @ (phase, _)) = order.moment(&own) else { return };
    // Among hooks of one weight, Helm goes by name. Argo CD, which reads them too, goes by kind.
    let loses_tie = order.hook == HELM_HOOK
        && matches!(view.project.apply, Some(Apply::Helm3 | Apply::Helm4))
        && name.text() > view.asker.name.as_str();
    let is_late = |card: &Card| match order.moment(&annotations_of(card)) {
        Some(other) => other > moment || other == moment && loses_tie,
        // On an upgrade, a hook of the installation may still be there.
        None => order.phases == INSTALL.phases,
    };
    if !needed.iter().all(is_late)
        || view.is_deployed(of, name.text())
        || of.always_has(name.text())
    {
        return;
    }
    let (phase, other) = (order.phases.get(phase).copied().unwrap_or_default(), title(first));
    let message = match order.hook {
        HELM_HOOK => format!(
            "Helm waits for this {phase} hook before it creates {other}, so the release will time out; make that a {phase} hook of a lower weight"
        ),
        _ => format!(
            "Argo CD waits for this before it creates {other}, so the sync will never end; put that in an earlier phase or wave"
        ),
    };
    asker.advise(Code::REFERENCE_OUT_OF_ORDER, name, message, Some(first));
}
