//! Parts of messages that quote a schema. It may be wide, and many small values may break it, so
//! each takes a bounded time and space.

use crate::diagnostic::Check;
use crate::model::wording::{did_you_mean, listed};

const MOST_LISTED: usize = 16;
const LONGEST_NAME: usize = 1024;
/// A hint reads all names, and compares each letter of a name with each of the misspelt one.
pub(super) const MOST_HINTED_NAMES: usize = 1_000;
const MOST_HINTED_LETTER_PAIRS: usize = 100_000;

/// `a, b or c`, or `a, b or more`.
pub(super) fn some_of(items: &mut dyn Iterator<Item = String>, conjunction: &str) -> String {
    let mut shown: Vec<String> = items.take(MOST_LISTED + 1).collect();
    if let Some(last) = shown.get_mut(MOST_LISTED) {
        *last = "more".into();
    }
    listed(shown, conjunction)
}

/// A name as a path holds it.
pub(crate) fn cut(name: &str) -> &str {
    name.split_at(name.floor_char_boundary(LONGEST_NAME)).0
}

/// Only the findings that are shown get a hint.
pub(super) fn wants_hints(check: &Check) -> bool {
    check.errors.len() + check.dropped.len() < 100
}

pub(in crate::server::custom) fn spelling_hint(
    given: &str,
    names: &mut dyn Iterator<Item = &str>,
) -> String {
    let mut room = MOST_HINTED_LETTER_PAIRS;
    let similar = names.take(MOST_HINTED_NAMES).filter(|it| it.len().abs_diff(given.len()) <= 6);
    let affordable = similar.take_while(|name| {
        room = room.saturating_sub(name.len().saturating_mul(given.len()));
        room > 0
    });
    did_you_mean(given, affordable)
}
