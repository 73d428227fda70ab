//! Indexed Jobs: their limits, their Pods' hostnames and their success policy.

use api::batch_v1::{JobSpec, SuccessPolicyRule};

use crate::server::rules::prelude::*;

/// Above this many completions, tighter limits keep a Job's status small.
const MANY: i64 = 100_000;
const LIMIT_WITH_MANY: i64 = 10_000;
const MOST_SUCCESS_RULES: usize = 20;
const NEEDS_INDEXES: &str = "needs \"completionMode: Indexed\"";

pub(super) fn is_indexed(spec: At<JobSpec>) -> bool {
    spec.completion_mode() == "Indexed"
}

pub(super) fn validate(spec: At<JobSpec>, check: &mut Check) {
    let (per_index, max_failed) = (spec.backoff_limit_per_index(), spec.max_failed_indexes());
    if max_failed.is_set() {
        check.required_because(per_index, "must be set with maxFailedIndexes");
    }
    let mode = check.optional_one_of(spec.completion_mode(), &["NonIndexed", "Indexed"]);
    if mode.passed() && !is_indexed(spec) {
        check.unset_because(per_index, NEEDS_INDEXES).with_reason(Reason::Invalid);
        check.unset_because(max_failed, NEEDS_INDEXES).with_reason(Reason::Invalid);
    }
    if is_indexed(spec) {
        limits(spec, check);
        success_policy(spec, check);
    } else {
        check.unset_because(spec.success_policy(), NEEDS_INDEXES).with_reason(Reason::Invalid);
    }
}

fn at_most(count: At<Int>, limit: i64, why: &str, check: &mut Check) {
    if count.is_set() && count.get() > limit {
        check.invalid(
            Code::FIELD_OUT_OF_RANGE,
            count,
            format_args!("is {}; the limit is {limit}, {why}", count.get()),
        );
    }
}

fn limits(spec: At<JobSpec>, check: &mut Check) {
    let (completions, max_failed) = (spec.completions(), spec.max_failed_indexes());
    if check.required_because(completions, "must be set for an Indexed Job").passed() {
        at_most(max_failed, completions.get(), "the number of completions", check);
    }
    let (limit, why) = if completions.get() > MANY && spec.backoff_limit_per_index().is_set() {
        let why = "with backoffLimitPerIndex and over 100000 completions";
        check.required_because(max_failed, format_args!("must be set {why}"));
        (LIMIT_WITH_MANY, why)
    } else {
        (MANY, "for an Indexed Job")
    };
    at_most(spec.parallelism(), limit, why, check);
    at_most(max_failed, limit, why, check);
}

pub(super) fn warn(spec: At<JobSpec>, check: &mut Check) {
    const WARNS: Releases = Releases::since(28);
    if is_indexed(spec)
        && spec.completions().get() > MANY
        && spec.parallelism().get() > LIMIT_WITH_MANY
        && check.release_in(WARNS)
    {
        let message = format_args!(
            "with over {MANY} completions and a parallelism over {LIMIT_WITH_MANY}, the status may grow too large to track failed indexes"
        );
        check.warn(Code::WORKLOAD_TOO_MANY_INDEXES, spec.parallelism(), message).reported_at(spec);
    }
}

/// Each Pod's hostname is the Job's name and its index.
pub(super) fn hostnames(at: At<Str>, job_name: &str, spec: At<JobSpec>, check: &mut Check) {
    if is_indexed(spec) && spec.completions().get() > 0 {
        let last = format!("{job_name}-{}", spec.completions().get() - 1);
        if let Err(flaw) = names::dns_label(&last) {
            check.invalid(
                Code::NAME_BREAKS_DERIVED,
                at,
                format_args!("gives a Pod the hostname {}, which {flaw}", quoted(&last)),
            );
        }
    }
}

fn success_policy(spec: At<JobSpec>, check: &mut Check) {
    let Some(policy) = spec.success_policy().if_set() else { return };
    check.required_because(policy.rules(), "needs at least one rule");
    check.max_items(policy.rules(), MOST_SUCCESS_RULES);
    for rule in policy.rules() {
        success_rule(rule, spec.completions().get(), check);
    }
}

fn success_rule(rule: At<SuccessPolicyRule>, completions: i64, check: &mut Check) {
    let (count, indexes) = (rule.succeeded_count(), rule.succeeded_indexes());
    if !count.is_set() && !indexes.is_set() {
        check.missing(rule, "needs succeededCount, succeededIndexes or both");
    }
    check.non_negative(count);
    at_most(count, completions, "the number of completions", check);
    if let Some(text) = indexes.opt() {
        check.max_length(indexes, 64 * 1024);
        let listed = count_indexes(text, completions).unwrap_or_else(|flaw| {
            check.invalid(Code::FIELD_MALFORMED, indexes, flaw);
            0
        });
        at_most(count, listed, "the number of valid succeededIndexes", check);
    }
}

/// How many indexes a list such as `1,3-5` has.
fn count_indexes(text: &str, completions: i64) -> Result<i64, String> {
    let (mut total, mut previous) = (0, -1);
    for part in text.split(',').filter(|_| !text.is_empty()) {
        let shown = quoted(part);
        let index = |text: &str| match text.parse::<i64>() {
            Ok(index) if (0..completions).contains(&index) && !text.starts_with('-') => Ok(index),
            Ok(_) => Err(format!("has {shown}, but the indexes go from 0 to {}", completions - 1)),
            Err(_) => {
                Err(format!("has {shown}, which is neither an index nor a range such as 3-5"))
            }
        };
        let range = part.split_once('-');
        let (first, last) = range.unwrap_or((part, part));
        let (first, last) = (index(first)?, index(last)?);
        if first <= previous || (range.is_some() && first >= last) {
            return Err(format!("must list indexes in rising order and once each, unlike {shown}"));
        }
        (total, previous) = (total + last - first + 1, last);
    }
    Ok(total)
}
