//! What to say of an object for which a quota has no room.

use super::demand::{Demand, Part, count_field, surges_first};
use crate::diagnostic::{Code, Finding};
use crate::model::document::Cursor;
use crate::model::wording::quoted;
use crate::server::OtherObject;
use crate::server::admission::resource_quota::{self, Millis, place, spelled};

pub(crate) struct Shortfall<'a> {
    pub cause: Cause,
    pub quota: &'a OtherObject,
    pub resource: &'a str,
    pub hard: Millis,
    /// Such as ` to the 3 in use`.
    pub taken: String,
    pub amount: Millis,
    /// For how many of the `steps` there is room.
    pub fitting: i64,
    pub steps: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    /// The object itself, which may yet be sent in time.
    Itself,
    /// The same, where it cannot.
    #[cfg(feature = "yaml")]
    Refusal,
    Owner,
    Pods,
    /// More or larger Pods than are deployed.
    Growth,
    Surge,
    /// A Pod that takes the place of one which has ended.
    Replacement,
}

impl Cause {
    /// For the growth of a part, and in how many equal steps that is taken.
    pub fn of(part: Part, old: &Demand, new: &Demand) -> (Self, i64) {
        let (count, old_count) = (new.pod_count(), old.pod_count());
        let (cause, steps) = match part {
            Part::Itself => (Self::Itself, 1),
            Part::Owner => (Self::Owner, 1),
            Part::Pods if old_count == 0 => (Self::Pods, count),
            Part::Pods if count > old_count => (Self::Growth, count - old_count),
            Part::Pods => (Self::Growth, count),
        };
        (cause, steps.max(1))
    }
}

impl Shortfall<'_> {
    pub fn finding(&self, object: Cursor) -> Finding {
        let Self { cause, quota, resource, taken, fitting, steps, .. } = self;
        let is_cron_job = object.child("kind").is_some_and(|kind| kind.text() == "CronJob");
        let (lead, subject) = match cause {
            #[cfg(feature = "yaml")]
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
            Cause::Replacement => ("a Pod that ends cannot be replaced: ".into(), "one adds"),
        };
        let (hard, amount) = (spelled(resource, self.hard), spelled(resource, self.amount));
        let (name, resource) = (quoted(quota.name()), quoted(resource));
        let way_out = if *cause == Cause::Surge { "; let maxUnavailable be 1" } else { "" };
        let message = format!(
            "{lead}the ResourceQuota {name} limits {resource} to {hard}, and {subject} {amount}{taken}{way_out}"
        );
        let code =
            if *cause == Cause::Surge { Code::QUOTA_STALLS_ROLLOUT } else { Code::QUOTA_EXCEEDED };
        Finding {
            plugin: Some(resource_quota::NAME),
            related: Some(Box::new(quota.related())),
            ..Finding::at(code, self.place(object), message)
        }
    }

    fn place<'a>(&self, object: Cursor<'a>) -> Cursor<'a> {
        let own = match self.cause {
            Cause::Surge => surges_first(object, 1),
            Cause::Pods | Cause::Growth | Cause::Replacement => {
                Some(*count_field(object)).filter(|it| it.is_written())
            }
            _ => None,
        };
        own.unwrap_or_else(|| place(object, self.resource))
    }
}
