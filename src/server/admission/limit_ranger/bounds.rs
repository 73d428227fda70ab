//! A LimitRange's minimum, maximum and ratio.

use api::core_v1::{PersistentVolumeClaim, Pod, PodSpec};

use super::range::{Bounds, Range, Value};
use crate::model::formats::quantity::{Amount, counted_millis, counted_units};
use crate::server::rules::core::pod::footprint::{self, Amounts, Side, amounts};
use crate::server::rules::core::pod::resource_names::is_huge_pages;
use crate::server::rules::core::pod::{parts, pod_resources};
use crate::server::rules::prelude::*;

/// Before, a Pod had an amount only if all its containers had one, or any init container.
const SUMS_WHAT_SOME_HAVE: Releases = Releases::since(28);

/// A container, a Pod or a claim.
struct Subject<'s, 'a> {
    noun: &'static str,
    requests: Amounts<'a>,
    /// None for a claim, whose request is held to the maximum.
    limits: Option<Amounts<'a>>,
    /// What to edit for a resource.
    place: &'s dyn Fn(Side, &str) -> Cursor<'a>,
}

pub(super) fn of_pod<'a>(pod: At<'a, Pod>, range: &Range, check: &mut Check) {
    let spec = pod.spec();
    for resources in parts::own_containers(spec).map(|container| container.resources()) {
        let [requests, limits] = Side::BOTH.map(|side| amounts(side.of(resources)));
        let place = &|side: Side, name: &str| *side.of(resources).entry(name);
        let container = Subject { noun: "container", requests, limits: Some(limits), place };
        container.keep_within(&range.limits.container, range, check);
    }
    let [requests, limits] = Side::BOTH.map(|side| totals(spec, side, check));
    let place = &|side: Side, name: &str| {
        let lacks = |it: &At<'a, _>| side.of(*it).find(name).is_none();
        let mut all = spec.containers().iter().map(|container| container.resources());
        let largest = footprint::largest(pod, side, name);
        largest.or_else(|| all.find(lacks).map(Cursor::from)).unwrap_or(*spec)
    };
    let pod = Subject { noun: "Pod", requests, limits: Some(limits), place };
    pod.keep_within(&range.limits.pod, range, check);
}

fn totals<'a>(spec: At<'a, PodSpec>, side: Side, check: &Check) -> Amounts<'a> {
    let mut lists = spec.containers().iter().map(|it| amounts(side.of(it.resources())));
    let shared = (!check.release_in(SUMS_WHAT_SOME_HAVE)).then(|| {
        let first = lists.next().unwrap_or_default();
        lists.fold(first, |mut shared, own| {
            shared.retain(|name, _| own.contains_key(name));
            shared
        })
    });
    let mut totals = pod_resources::peak(spec, &|container, is_init| {
        let mut own = amounts(side.of(container.resources()));
        own.retain(|name, _| is_init || shared.as_ref().is_none_or(|it| it.contains_key(name)));
        own
    });
    let whole = amounts(side.of(spec.resources()));
    totals.extend(whole.into_iter().filter(|(name, _)| !is_huge_pages(name)));
    totals
}

pub(super) fn of_claim(claim: At<PersistentVolumeClaim>, range: &Range, check: &mut Check) {
    let requests = claim.spec().resources().requests();
    let place = &|_, name: &str| *requests.entry(name);
    let claim = Subject { noun: "claim", requests: amounts(requests), limits: None, place };
    claim.keep_within(&range.limits.claim, range, check);
}

/// As the server compares them: in thousandths where 64 bits hold all, and else in units.
fn counted(amounts: [Option<Amount>; 3]) -> [i64; 3] {
    let texts = amounts.map(|amount| amount.unwrap_or_default().to_string());
    let fits = texts.iter().all(|text| counted_units(text) <= i64::MAX / 1000);
    texts.map(|text| if fits { counted_millis(&text) } else { counted_units(&text) })
}

/// The side to edit, and what is wrong with it.
type Breach = Option<(Side, String)>;

impl Subject<'_, '_> {
    fn keep_within(&self, bounds: &Bounds, range: &Range, check: &mut Check) {
        let mut report = |code, name: &str, rule: std::fmt::Arguments, breach: Breach| {
            let Some((side, problem)) = breach else { return };
            let at = (self.place)(side, name);
            let is_default = at.is_present() && !at.is_written() && self.noun == "container";
            let origin = if is_default { ", by default" } else { "" };
            let (title, noun) = (range.title(), self.noun);
            let message = format_args!("{title} {rule} for each {noun}, but {problem}{origin}");
            check.forbidden(code, at, message).related(range.object.related());
        };
        for (name, min) in &bounds.min {
            let rule = format_args!("asks for at least {} of {}", min.text, quoted(name));
            report(Code::LIMITS_BELOW_MINIMUM, name, rule, self.below(name, min));
        }
        for (name, max) in &bounds.max {
            let rule = format_args!("allows at most {} of {}", max.text, quoted(name));
            report(Code::LIMITS_ABOVE_MAXIMUM, name, rule, self.above(name, max));
        }
        for (name, ratio) in bounds.ratio.iter().filter(|_| self.limits.is_some()) {
            let (times, resource) = (&ratio.text, quoted(name));
            let rule = format_args!("allows a limit of {times} times the request of {resource}");
            report(Code::LIMITS_RATIO_EXCEEDED, name, rule, self.too_far_apart(name, ratio));
        }
    }

    fn amount(&self, side: Side, name: &str) -> Option<Amount> {
        match side {
            Side::Request => self.requests.get(name).copied(),
            Side::Limit => self.limits.as_ref()?.get(name).copied(),
        }
    }

    /// The request, the limit and the bound.
    fn counted(&self, name: &str, bound: &Value) -> [i64; 3] {
        let [request, limit] = Side::BOTH.map(|side| self.amount(side, name));
        counted([request, limit, Some(bound.amount)])
    }

    fn blame(&self, side: Side, name: &str) -> Breach {
        let problem = match self.amount(side, name) {
            Some(amount) => format!("its {} is {amount}", side.word()),
            None => format!("it has no {}", side.word()),
        };
        Some((side, problem))
    }

    fn below(&self, name: &str, min: &Value) -> Breach {
        let [request, limit, min] = self.counted(name, min);
        if self.amount(Side::Request, name).is_none() || request < min {
            return self.blame(Side::Request, name);
        }
        self.amount(Side::Limit, name).filter(|_| limit < min)?;
        self.blame(Side::Limit, name)
    }

    fn above(&self, name: &str, max: &Value) -> Breach {
        let [request, limit, max] = self.counted(name, max);
        let needed = if self.limits.is_some() { Side::Limit } else { Side::Request };
        if self.amount(needed, name).is_none() || limit > max {
            return self.blame(needed, name);
        }
        self.blame(Side::Request, name).filter(|_| request > max)
    }

    /// In floating point like the server, which therefore refuses some ratios that are exactly met.
    fn too_far_apart(&self, name: &str, ratio: &Value) -> Breach {
        let [request, limit, _] = self.counted(name, ratio);
        if request == 0 || limit == 0 {
            return self.blame(if request == 0 { Side::Request } else { Side::Limit }, name);
        }
        if limit as f64 / request as f64 * 1000.0 <= ratio.amount.millis() as f64 {
            return None;
        }
        let (request, limit) = (self.amount(Side::Request, name)?, self.amount(Side::Limit, name)?);
        Some((Side::Limit, format!("its request is {request} and its limit {limit}")))
    }
}
