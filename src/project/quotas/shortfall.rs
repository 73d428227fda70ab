//! An object for which a tally has no room, and who takes the rest.

use std::sync::Arc;

use super::tally::Tally;
use crate::diagnostic::{Finding, Reason, Report};
use crate::model::document::Cursor;
use crate::model::wording::listed;
use crate::server::admission::resource_quota::{Millis, spelled};
use crate::server::controllers::shortfall::{self, Cause};

pub(super) struct Shortfall {
    pub cause: Cause,
    /// As it was then.
    pub tally: Arc<Tally>,
    pub amount: Millis,
    /// For how many of the `steps` there is room.
    pub fitting: i64,
    pub steps: i64,
}

impl Shortfall {
    pub fn report(&self, object: Cursor, report: &mut Report) {
        let Self { cause, ref tally, amount, fitting, steps } = *self;
        let Tally { ref quota, ref resource, hard, .. } = **tally;
        let taken = users(tally);
        let shortfall =
            shortfall::Shortfall { cause, quota, resource, hard, taken, amount, fitting, steps };
        let finding = shortfall.finding(object);
        if cause == Cause::Refusal {
            (report.allowed, report.checked) = (false, true);
            report.errors.push(Finding { reason: Some(Reason::Forbidden), ..finding });
        } else {
            report.advice.push(finding);
        }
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
