//! The functions that take a regular expression.

use std::ops::Range;
use std::sync::Arc;

use cel::Env;

use super::super::budget::{bill, spend};
use super::super::value::length;
use super::{Answer, Operands, Special, boolean, list, text};
use crate::cel::text::pattern::Pattern;

/// The effort of reading one byte of a pattern that is not a constant.
const READING: usize = 2;
const STEPS_PER_UNIT: usize = 10;

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "matches" / 2 => |of| boolean(!search(of, 1)?.is_empty()),
        ".matches" / 2 => |of| boolean(!billed_search(of, 1)?.is_empty()),
        ".find" / 2 => |of| text(of.text(0)?.get(billed_search(of, 1)?.pop().unwrap_or_default())?),
        ".findAll" / 2 => find_all,
        ".findAll" / 3 => find_all,
    }
}

fn find_all<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let most = of.int(2).and_then(|most| usize::try_from(most).ok()).unwrap_or(usize::MAX);
    list(billed_search(of, most)?.into_iter().map(|found| text(of.text(0)?.get(found)?)))
}

fn billed_search(of: Operands, most: usize) -> Option<Vec<Range<usize>>> {
    let pattern_length = match of.special(1) {
        Some(Special::Pattern(constant)) => constant.source.chars().count(),
        _ => length(of.at(1)?),
    };
    bill((length(of.at(0)?) + 1).div_ceil(10).saturating_mul(pattern_length.div_ceil(4))).ok()?;
    search(of, most)
}

/// The first matches, at `most` that many.
fn search(of: Operands, most: usize) -> Option<Vec<Range<usize>>> {
    let (subject, pattern) = (of.text(0)?, pattern(of)?);
    spend(pattern.size() / 2).ok()?;
    let pay = |steps: usize| spend(steps.div_ceil(STEPS_PER_UNIT)).is_ok();
    let (mut searcher, mut all, mut from) = (pattern.searcher()?, Vec::<Range<usize>>::new(), 0);
    while all.len() < most
        && let Some(found) = searcher.find(subject, from, pay).ok()?
    {
        spend(2).ok()?;
        let next_letter = subject.get(found.end..)?.chars().next().map_or(1, char::len_utf8);
        from = found.end + if found.is_empty() { next_letter } else { 0 };
        // An empty match does not count right after another.
        if !found.is_empty() || all.last().is_none_or(|last| last.end < found.start) {
            all.push(found);
        }
    }
    Some(all)
}

fn pattern(of: Operands) -> Option<Arc<Pattern>> {
    if let Some(Special::Pattern(constant)) = of.special(1) {
        return Some(constant.clone());
    }
    spend(of.text(1)?.len().saturating_mul(READING)).ok()?;
    Some(Pattern::shared(of.text(1)?))
}
