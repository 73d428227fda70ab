//! What judging costs of a request's `work`, and the answer once that has run out.

use crate::diagnostic::{Code, Finding, Report};
use crate::model::document::{Cursor, Raw};
use crate::model::work;
use crate::server::Request;

/// Every struct of a list can get defaults and errors, so it costs much more than other values.
const LISTED_MAP: usize = 3800;
const CONTAINER: usize = 13_000;
const BYTE: usize = 10;
const JUDGEMENT: usize = 20_000;
/// Of a finding, with those of the other targets.
const MERGING_A_BYTE: usize = 30;

/// That of taking the request's objects through one server's stages.
pub(crate) fn price(request: &Request) -> usize {
    let objects = request.object.iter().chain(&request.old_object);
    let prices = objects.flat_map(|object| object.0.ever_held()).map(|value| {
        let is_listed_map = value.list_index().is_some() && value.raw() == Raw::Map;
        let list = is_listed_map.then(|| value.parent()).flatten();
        let price = match list.map(Cursor::entry_key) {
            Some("containers" | "initContainers" | "ephemeralContainers") => CONTAINER,
            Some(_) => LISTED_MAP,
            None => work::VALUE,
        };
        price + (value.text_size() + value.entry_key().len()) * BYTE
    });
    prices.fold(JUDGEMENT, usize::saturating_add)
}

pub(super) fn affords(request: &Request) -> bool {
    !work::is_limited() || !work::is_spent() && work::afford(price(request), 1)
}

/// The answer of `ask`, if it is complete within the allowance.
pub(super) fn answer(ask: impl FnOnce() -> Report) -> Report {
    (!work::is_spent()).then(ask).filter(|_| !work::is_spent()).unwrap_or_else(ran_out)
}

/// The same for an answer that must then be merged with those of other targets.
pub(super) fn answer_among_several(ask: impl FnOnce() -> Report) -> Report {
    answer(|| {
        let mut report = ask();
        let sizes = report.findings_mut().map(|own| 100 + own.field.len() + own.message.len());
        work::afford(sizes.sum(), MERGING_A_BYTE);
        report
    })
}

pub(crate) fn ran_out() -> Report {
    let message = "the object was not checked: it needs more work than one request may take";
    let warnings = vec![Finding::new(Code::UNCHECKED_TOO_MUCH_WORK, message)];
    Report { checked: false, warnings, ..Report::accepted() }
}
