//! The expressions of admission policies. They read plain data, parts of which may be unknown.

mod compile;
mod evaluate;
mod input;
mod output;

pub(crate) use compile::{Compiler, Expression, Gives, Variables};
pub(crate) use evaluate::{Evaluator, Failure, Inputs, Work};
pub(crate) use input::{Gaps, Input};

pub(crate) use super::trail::{Gap, PLACEHOLDER};
