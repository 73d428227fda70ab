//! How a policy's findings are worded. Each points at the policy.

use super::subject::Subject;
use crate::cel::language::policy::Expression;
use crate::diagnostic::Finding;
use crate::server::OtherObject;
use crate::server::rules::prelude::*;

const LONGEST_EXPRESSION_SHOWN: usize = 200;

/// A policy under one of its bindings.
#[derive(Clone)]
pub(super) struct Speaker<'a> {
    pub subject: &'a Subject<'a>,
    pub source: &'a OtherObject,
    /// Empty for a fault of the policy itself.
    pub binding: &'a str,
    /// Why it is unknown whether the policy applies. It then neither refuses nor warns.
    pub doubt: Option<String>,
}

/// `what` completes "the policy …". `way` leads to the part of the object that is at fault.
impl Speaker<'_> {
    pub fn refuse(
        &self,
        code: Code,
        reason: Reason,
        way: &[String],
        what: &str,
        check: &mut Check,
    ) {
        if self.is_sure(way, what, check) {
            let message = format_args!("{} {what}", self.name());
            check
                .refuse(code, self.subject.place(way), reason, message)
                .related(self.source.related());
        }
    }

    pub fn warn(&self, code: Code, way: &[String], what: &str, check: &mut Check) {
        if self.is_sure(way, what, check) {
            let message = format_args!("{} {what}", self.name());
            check.warn(code, self.subject.place(way), message).related(self.source.related());
        }
    }

    /// Only the first reason is given for each policy.
    pub fn leave_unchecked(&self, way: &[String], why: &str, check: &mut Check) {
        let policy = self.source.related();
        let is_of_policy = |said: &Finding| {
            said.code == Code::UNCHECKED_RULE && said.related.as_deref() == Some(&policy)
        };
        check.complete = false;
        if !check.advice.iter().rev().take(100).any(is_of_policy) {
            let message = format_args!("{} was left unchecked: {why}", self.name());
            check.advise(Code::UNCHECKED_RULE, self.subject.place(way), message).related(policy);
        }
    }

    fn is_sure(&self, way: &[String], what: &str, check: &mut Check) -> bool {
        if let Some(doubt) = &self.doubt {
            self.leave_unchecked(way, &format!("{doubt}; if it applies, it {what}"), check);
        }
        self.doubt.is_none()
    }

    fn name(&self) -> String {
        let policy = quoted(self.source.name());
        match self.binding.is_empty() || self.binding == self.source.name() {
            true => format!("the policy {policy}"),
            false => format!("the policy {policy} (binding {})", quoted(self.binding)),
        }
    }
}

pub(super) fn on_one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn shown(expression: &Expression) -> String {
    let line = on_one_line(&expression.source);
    let (start, rest) = line.split_at(line.floor_char_boundary(LONGEST_EXPRESSION_SHOWN));
    format!("`{start}{}`", if rest.is_empty() { "" } else { "…" })
}

/// `why` completes "the expression …".
pub(super) fn about(expression: &Expression, why: &str) -> String {
    format!("its expression {} {why}", shown(expression))
}
