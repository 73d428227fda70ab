//! What to say of an object for which a quota has no room.

use std::sync::Arc;

use super::tally::Tally;
use crate::diagnostic::{Code, Finding, Reason, Report};
use crate::model::document::Cursor;
use crate::model::wording::{listed, quoted};
use crate::server::admission::resource_quota::{self, Millis, place, spelled};
use crate::server::controllers::demand::{count_field, surges_first};

pub(super) struct Shortfall {
    pub cause: Cause,
    /// As it was then.
    pub tally: Arc<Tally>,
    pub amount: Millis,
    /// For how many of the `steps` there is room.
    pub fitting: i64,
    pub steps: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    /// The object itself, which may yet be sent in time.
    Itself,
    /// The same, where it cannot.
    Refusal,
    Owner,
    Pods,
    /// More or larger Pods than are deployed.
    Growth,
    Surge,
}

impl Shortfall {
    pub fn report(&self, object: Cursor, report: &mut Report) {
        let Self { cause, tally, fitting, steps, .. } = self;
        let is_cron_job = object.child("kind").is_some_and(|kind| kind.text() == "CronJob");
        let (lead, subject) = match cause {
            Cause::Refusal => (String::new(), "this adds"),
            Cause::Itself => ("there may be no room for it: ".into(), "this adds"),
            Cause::Owner if is_cron_job => ("there is no room for its Jobs: ".into(), "one adds"),
            Cause::Owner => ("there is no room for its ReplicaSet: ".into(), "that adds"),
            Cause::Pods if *steps == 1 => ("there is no room for its Pod: ".into(), "that adds"),
            Cause::Pods => {
                (format!("there is room for {fitting} of its {steps} Pods: "), "they add")
            }
            Cause::Growth => ("there is no room for all its new Pods: ".into(), "they add"),
            Cause::Surge => (
                "a rollout stalls, since it must start a Pod before it stops one: ".into(),
                "that adds",
            ),
        };
        let spell = |amount| spelled(&tally.resource, amount);
        let (name, resource) = (quoted(tally.quota.name()), quoted(&tally.resource));
        let (hard, amount, users) = (spell(tally.hard), spell(self.amount), users(tally));
        let way_out = if *cause == Cause::Surge { "; let maxUnavailable be 1" } else { "" };
        let message = format!(
            "{lead}the ResourceQuota {name} limits {resource} to {hard}, and {subject} {amount}{users}{way_out}"
        );
        let code =
            if *cause == Cause::Surge { Code::QUOTA_STALLS_ROLLOUT } else { Code::QUOTA_EXCEEDED };
        let finding = Finding {
            plugin: Some(resource_quota::NAME),
            related: Some(Box::new(tally.quota.related())),
            ..Finding::at(code, self.place(object), message)
        };
        if *cause == Cause::Refusal {
            (report.allowed, report.checked) = (false, true);
            report.errors.push(Finding { reason: Some(Reason::Forbidden), ..finding });
        } else {
            report.advice.push(finding);
        }
    }

    fn place<'a>(&self, object: Cursor<'a>) -> Cursor<'a> {
        let own = match self.cause {
            Cause::Surge => surges_first(object, 1),
            Cause::Pods | Cause::Growth => Some(*count_field(object)).filter(|it| it.is_written()),
            Cause::Itself | Cause::Refusal | Cause::Owner => None,
        };
        own.unwrap_or_else(|| place(object, &self.tally.resource))
    }
}

/// Such as ` to the 3 taken by Deployment "web" (3)`.
fn users(tally: &Tally) -> String {
    let spell = |amount| spelled(&tally.resource, amount);
    let deployed =
        (tally.deployed > 0).then(|| format!("what is deployed ({})", spell(tally.deployed)));
    let named = tally.users.iter().map(|(title, amount)| format!("{title} ({})", spell(*amount)));
    let rest = tally.user_count - tally.users.len();
    let all = deployed.into_iter().chain(named).chain((rest > 0).then(|| format!("{rest} more")));
    match tally.taken() {
        0 => String::new(),
        taken => format!(" to the {} taken by {}", spell(taken), listed(all, "and")),
    }
}
