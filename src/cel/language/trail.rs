//! What a policy's expression reads while it runs: whether any of it is unknown, and where in the
//! object it looked last.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use cel::ExecutionError;
use cel::common::types::CelString;
use cel::common::value::Val;

use super::library::Special;
use super::shared::Shared;

/// Stands for the random part of a name.
pub(crate) const PLACEHOLDER: &str = "xxxxx";
const LONGEST_NAME: usize = 320;

/// What a list or a map is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Unwatched,
    Object,
    OtherInput,
    Variables,
}

/// A value that the server has and we do not.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// Completes "the expression …".
    pub why: &'static str,
    /// False if even that is unknown.
    pub is_there: bool,
}

/// One look into the object.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub holder: usize,
    /// None if the holder lacks what was looked for.
    pub position: Option<usize>,
}

#[derive(Default)]
pub(super) struct Trail {
    pub last: Option<Step>,
    pub last_miss: Option<Step>,
    /// Of a variable that was read after `last`.
    pub last_variable: Option<usize>,
    pub variables: BTreeSet<usize>,
    /// Reading an unknown is an error, which only an operator that does not need it passes over.
    pub doubt: Option<&'static str>,
    /// Such an error was taken for an answer.
    pub is_misled: bool,
    pub met_placeholder: bool,
}

thread_local! {
    /// The evaluator has no way to hand it to a value.
    static TRAIL: RefCell<Trail> = RefCell::default();
}

pub(super) fn follow<T>(task: impl FnOnce() -> T) -> (T, Trail) {
    TRAIL.take();
    (task(), TRAIL.take())
}

pub(super) fn address(holder: &Shared) -> usize {
    Arc::as_ptr(&holder.0).addr()
}

pub(super) fn gap(value: &dyn Val) -> Option<Gap> {
    match value.downcast_ref::<Special>() {
        Some(Special::Unknown(gap)) => Some(*gap),
        _ => None,
    }
}

pub(super) fn require_known(value: &dyn Val) -> Result<(), ExecutionError> {
    let Some(gap) = gap(value) else { return Ok(()) };
    TRAIL.with_borrow_mut(|trail| trail.doubt = Some(gap.why));
    Err(ExecutionError::InternalError(String::new()))
}

/// For a caller that goes on after an error.
pub(super) fn pass_over(error: &ExecutionError) {
    if matches!(error, ExecutionError::InternalError(_)) {
        TRAIL.with_borrow_mut(|trail| trail.is_misled = true);
    }
}

/// Notes a look at the value in `position`, or if not `is_read` only at whether there is one.
pub(super) fn look(
    holder: &Shared,
    position: Option<usize>,
    is_read: bool,
) -> Result<(), ExecutionError> {
    if holder.0.role == Role::Unwatched {
        return Ok(());
    }
    let value = position.and_then(|position| holder.0.values.get(position)).map(AsRef::as_ref);
    let step = Step { holder: address(holder), position };
    TRAIL.with_borrow_mut(|trail| {
        match holder.0.role {
            Role::Object => {
                (trail.last, trail.last_variable) = (Some(step), None);
                trail.last_miss =
                    if is_read && value.is_none() { trail.last } else { trail.last_miss };
            }
            Role::Variables => {
                trail.last_variable = position;
                trail.variables.extend(position);
            }
            Role::OtherInput | Role::Unwatched => {}
        }
        let text = value.and_then(|value| value.downcast_ref::<CelString>());
        trail.met_placeholder |= text
            .is_some_and(|text| text.len() <= LONGEST_NAME && text.inner().contains(PLACEHOLDER));
    });
    match value {
        Some(value) if is_read || gap(value).is_some_and(|gap| !gap.is_there) => {
            require_known(value)
        }
        _ => Ok(()),
    }
}
