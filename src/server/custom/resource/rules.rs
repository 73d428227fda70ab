//! Evaluates `x-kubernetes-validations` on a value and all that is below it.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::recall::Recall;
use super::site::{Site, joined, or_root};
use crate::cel::language::{Budget, CompiledRule, Operands, Outcome, Problem};
use crate::cel::rule::{Rule, follow};
use crate::cel::schema::Schema;
use crate::model::document::Raw;
use crate::model::work;
use crate::server::rules::prelude::*;

/// Here a failed rule's `fieldPath` stays in the path of the next rules of the same field.
const FIELD_PATHS_PILE_UP: Releases = Releases::before(30);

/// The `work` of a rule whose outcome is known.
const MEETING_A_RULE: usize = 50;

pub(crate) fn validate(root: &Site, ratchets: bool, check: &mut Check) {
    let recall =
        Recall::of(root, check.enabled(Gate::CRDValidationRatcheting), check.cluster.release);
    let mut run = Run { ratchets, recall, ..Run::new(check) };
    run.visit(root);
    // A message can use up the budget, and the fault that it is for can be let pass.
    run.check.complete &= !run.budget.is_spent();
    run.recall.keep();
}

/// A definition's own default is also refused for meeting a rule that does not compile.
pub(crate) fn validate_default(default: &Site, check: &mut Check) {
    Run { is_default: true, ..Run::new(check) }.visit(default);
}

struct Run<'r, 'c> {
    check: &'r mut Check<'c>,
    ratchets: bool,
    is_default: bool,
    budget: Budget,
    recall: Recall,
    unchecked: BTreeSet<*const Rule>,
}

impl<'r, 'c> Run<'r, 'c> {
    fn new(check: &'r mut Check<'c>) -> Self {
        let (budget, recall, unchecked) = Default::default();
        Self { check, ratchets: false, is_default: false, budget, recall, unchecked }
    }

    fn visit(&mut self, site: &Site) {
        let schema = site.schema.filter(|schema| schema.has_rules);
        if let Some(schema) =
            schema.filter(|_| site.value.raw() != Raw::Null && !self.budget.is_spent())
        {
            self.apply_rules(site, schema);
            site.for_each_child(&mut |child| self.visit(child));
        }
    }

    fn apply_rules(&mut self, site: &Site, schema: &Schema) {
        let old = site.old.filter(|old| old.is_present());
        let operands = Operands::new(site.value, old, schema);
        let (mut piled_up, release, count) = (None, self.check.cluster.release, schema.rules.len());
        let Some(first) = schema.rules.first() else { return };
        let paid = self.recall.next(&mut self.budget, &|left| Outcome::of_meeting(count, left));
        if let Outcome::Unknown(why) = paid {
            return self.leave_unchecked(site, first, why);
        } else if !work::afford(count, MEETING_A_RULE) {
            return;
        }
        for rule in schema.rules.iter().filter(|rule| !rule.source.trim().is_empty()) {
            let compiled = match rule.compiled.get_or_init(|| CompiledRule::new(rule, schema)) {
                Ok(compiled) => compiled,
                Err(Problem::Wrong(why)) if self.is_default => {
                    let message = format_args!(
                        "cannot be checked, since the rule {} {why}",
                        quoted(&rule.source)
                    );
                    self.check
                        .invalid(Code::CEL_RULE_FAILED, site.value, message)
                        .reported_as(site.path());
                    continue;
                }
                Err(problem) => {
                    self.leave_unchecked(site, rule, problem);
                    continue;
                }
            };
            let runs_without_old =
                rule.optional_old_self && self.check.enabled(Gate::CRDValidationRatcheting);
            if compiled.is_transition() && old.is_none() && !runs_without_old {
                continue;
            }
            if compiled.needs_release() {
                self.recall.hold_only_for(release);
            }
            let evaluate = |budget: &mut Budget| compiled.evaluate(&operands, release, budget);
            let outcome = self.recall.next(&mut self.budget, &evaluate);
            if !matches!(outcome, Outcome::Holds) {
                self.budget.pay_for_finding();
            }
            match outcome {
                Outcome::Holds => {}
                Outcome::Broken(computed) => {
                    let base = piled_up.take().unwrap_or_else(|| site.path());
                    let forgiven = self.ratchets && !compiled.is_transition() && is_unchanged(site);
                    let path = self.report(site, rule, computed, base, forgiven);
                    piled_up = self.check.release_in(FIELD_PATHS_PILE_UP).then_some(path);
                }
                Outcome::Fails(why) => {
                    let message =
                        format_args!("{why}, so the definition's rule fails: {}", describe(rule));
                    let path = piled_up.clone().unwrap_or_else(|| site.path());
                    self.check
                        .invalid(Code::CEL_RULE_FAILED, site.value, message)
                        .reported_as(or_root(&path));
                }
                Outcome::TooCostly => {
                    let message = format_args!(
                        "is too large for the definition's rules, which may cost 1000000 each and \
                         10000000 together; the server stops at: {}",
                        describe(rule)
                    );
                    self.check
                        .invalid(Code::CEL_TOO_COSTLY, site.value, message)
                        .reported_as(or_root(&site.path()));
                }
                Outcome::Unknown(why) => self.leave_unchecked(site, rule, why),
            }
            if self.budget.is_spent() {
                return;
            }
        }
    }

    /// Returns the path, with the rule's `fieldPath`.
    fn report(
        &mut self,
        site: &Site,
        rule: &Rule,
        computed: Option<String>,
        mut path: String,
        forgiven: bool,
    ) -> String {
        let mut culprit = site.value;
        let destination = site.schema.and_then(|schema| follow(&rule.field_path, schema).ok());
        if let Some(found) = destination.filter(|found| !found.keys.is_empty()) {
            culprit =
                found.keys.iter().fold(culprit, |holder, key| holder.child(key).unwrap_or(holder));
            path = joined(&path, &found.path);
        }
        let message = computed.unwrap_or_else(|| match rule.message.is_empty() {
            true => format!("breaks the definition's rule {}", describe(rule)),
            false => describe(rule),
        });
        match forgiven {
            true => self.check.warn(
                Code::CEL_FAILURE_TOLERATED,
                culprit,
                format_args!("{message} (let pass, as it is unchanged)"),
            ),
            false => self.check.refuse(Code::CEL_RULE_FAILED, culprit, rule.reason, message),
        }
        .reported_as(or_root(&path));
        path
    }

    /// Says so once for each rule, at the first value that meets it.
    fn leave_unchecked(&mut self, site: &Site, rule: &Rule, why: impl Display) {
        if !self.unchecked.insert(rule) {
            return;
        }
        let message =
            format_args!("the rule {} was left unchecked: it {why}", quoted(&rule.source));
        self.check.leave_unchecked(site.value, message);
    }
}

/// A value without a counterpart, such as an item of a plain list, goes by what holds it.
fn is_unchanged(site: &Site) -> bool {
    match site.parent {
        Some(parent) if site.old.is_none() => is_unchanged(parent),
        _ => site.is_unchanged(),
    }
}

/// The definition's own words, on one line.
fn describe(rule: &Rule) -> String {
    let words = if rule.message.is_empty() { &rule.source } else { &rule.message };
    let words = words.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
