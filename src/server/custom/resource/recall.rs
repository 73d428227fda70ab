//! The outcomes of an object's rules, kept so that several targets need only one evaluation.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::site::Site;
use crate::cel::language::{Budget, Outcome};
use crate::cel::schema::Schema;
use crate::model::cluster::Release;

thread_local! {
    /// None outside `sharing_outcomes`.
    static KEPT: RefCell<Option<Vec<Rc<Record>>>> = const { RefCell::new(None) };
}

/// Within `task`, rules that meet the same object again are not run again. The definitions must
/// outlive it.
pub(crate) fn sharing_outcomes<T>(task: impl FnOnce() -> T) -> T {
    let outer = KEPT.replace(Some(Vec::new()));
    let result = task();
    KEPT.set(outer);
    result
}

/// All that decides which rules run, and on what.
#[derive(PartialEq)]
struct Inputs {
    schema: Option<*const Schema>,
    has_optional_old_self: bool,
    objects: String,
}

#[derive(Default)]
struct Record {
    /// None if it is not to be kept.
    inputs: Option<Inputs>,
    /// Set once a rule has run that may give another outcome on another release.
    only_for: Option<Release>,
    /// By their turn, those that did not hold, with what was then left.
    outcomes: BTreeMap<usize, (Outcome, Budget)>,
}

/// One pass over an object's rules, which repeats an earlier pass or else is recorded.
#[derive(Default)]
pub(super) struct Recall {
    earlier: Option<Rc<Record>>,
    own: Record,
    turn: usize,
}

impl Recall {
    pub fn of(root: &Site, has_optional_old_self: bool, release: Release) -> Self {
        KEPT.with_borrow(|kept| {
            let kept = kept.as_ref()?;
            let objects = serde_json::to_string(&(root.value, root.old)).ok()?;
            let schema = root.schema.map(std::ptr::from_ref);
            let inputs = Some(Inputs { schema, has_optional_old_self, objects });
            let earlier = kept.iter().find(|record| {
                record.only_for.is_none_or(|only| only == release) && record.inputs == inputs
            });
            Some(match earlier {
                Some(earlier) => Self { earlier: Some(earlier.clone()), ..Self::default() },
                None => Self { own: Record { inputs, ..Record::default() }, ..Self::default() },
            })
        })
        .unwrap_or_default()
    }

    pub fn hold_only_for(&mut self, release: Release) {
        self.own.only_for = Some(release);
    }

    /// The next outcome, from `evaluate` unless it is known.
    pub fn next(
        &mut self,
        budget: &mut Budget,
        evaluate: &dyn Fn(&mut Budget) -> Outcome,
    ) -> Outcome {
        self.turn += 1;
        if let Some(earlier) = &self.earlier {
            let Some((outcome, left)) = earlier.outcomes.get(&self.turn) else {
                return Outcome::Holds;
            };
            *budget = *left;
            return outcome.clone();
        }
        let outcome = evaluate(budget);
        if self.own.inputs.is_some() && !matches!(outcome, Outcome::Holds) {
            self.own.outcomes.insert(self.turn, (outcome.clone(), *budget));
        }
        outcome
    }

    pub fn keep(self) {
        if self.own.inputs.is_some() {
            KEPT.with_borrow_mut(|kept| kept.as_mut().map(|kept| kept.push(Rc::new(self.own))));
        }
    }
}
