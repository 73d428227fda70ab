//! PriorityLevelConfiguration.

use api::flowcontrol_v1::LimitedPriorityLevelConfiguration as Limited;
use api::flowcontrol_v1::{LimitResponse, PriorityLevelConfiguration, QueuingConfiguration};
use api::flowcontrol_v1beta2::LimitedPriorityLevelConfiguration as EarlyLimited;

use super::mandatory;
use crate::server::rules::prelude::*;

/// How v1beta3, in which 0 means "the default", asks for no shares.
pub(crate) const KEEP_ZERO_SHARES: &str =
    "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares";
const MOST_QUEUES: i64 = 10_000_000;
/// The server deals a flow its hand of queues from a hash of this many bits.
const HASH_BITS: u32 = 60;

impl Kind for PriorityLevelConfiguration {
    const GATED: &'static [&'static [Gated]] = &[&[Gated::rule(
        Gate::ZeroLimitedNominalConcurrencyShares,
        Limited::NOMINAL_CONCURRENCY_SHARES,
    )]];

    fn defaults(level: At<Self>, _check: &mut Check) {
        let (spec, annotations) = (level.spec(), level.metadata().annotations());
        let keep_zero = annotations.find(KEEP_ZERO_SHARES).filter(|_| version(level) == "v1beta3");
        if let Some(annotation) = keep_zero {
            annotation.clear();
        }
        if let Some(exempt) = spec.exempt().if_set() {
            exempt.nominal_concurrency_shares().default_to(0);
            exempt.lendable_percent().default_to(0);
        }
        if let Some(limited) = spec.limited().if_set() {
            shares(level).default_to(if keep_zero.is_some() { 0 } else { 30 });
            limited.lendable_percent().default_to(0);
        }
        if let Some(queuing) = spec.limited().limit_response().queuing().if_set() {
            queuing.queues().default_to(64);
            queuing.hand_size().default_to(8);
            queuing.queue_length_limit().default_to(50);
        }
    }

    fn validate(level: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (metadata, kind) = (level.metadata(), level.spec().type_());
        meta::standard(metadata, names::dns_subdomain, check);
        reserved_annotation(metadata.annotations(), check);
        type_name(kind, &["Limited", "Exempt"], check);
        match (metadata.name() == mandatory::EXEMPT, kind == "Exempt") {
            (true, false) => check.invalid(
                Code::NAME_RESERVED,
                kind,
                "must be Exempt in the level named \"exempt\"",
            ),
            (false, true) => check.invalid(
                Code::NAME_RESERVED,
                kind,
                "only the level named \"exempt\" can be Exempt",
            ),
            _ => check.group(|_| {}),
        };
        match kind.get() {
            "Exempt" => exempt(level, check),
            "Limited" => limited(level, old, check),
            _ => {}
        }
        mandatory::priority_level(level, check);
    }
}

fn version(level: At<'_, PriorityLevelConfiguration>) -> &str {
    level.api_version().get().rsplit('/').next().unwrap_or_default()
}

/// The shares of a limited level, under the name that its version has for them.
pub(super) fn shares(level: At<PriorityLevelConfiguration>) -> At<Int> {
    let limited = level.spec().limited();
    match version(level) {
        "v1alpha1" | "v1beta1" | "v1beta2" => {
            limited.cast::<EarlyLimited>().assured_concurrency_shares()
        }
        _ => limited.nominal_concurrency_shares(),
    }
}

fn reserved_annotation(annotations: At<Map<Str>>, check: &mut Check) {
    const RESERVES_ANNOTATION: Releases = Releases::since(29);
    if let Some(entry) = annotations.find(KEEP_ZERO_SHARES)
        && check.release_in(RESERVES_ANNOTATION)
    {
        let message = format_args!("{KEEP_ZERO_SHARES} is for v1beta3 alone; remove it");
        check
            .forbidden(Code::ANNOTATION_INVALID, entry, message)
            .at_key(entry)
            .reported_at(annotations);
    }
}

fn type_name(name: At<Str>, allowed: &[&str], check: &mut Check) {
    const MISSING_TYPE_IS_REQUIRED: Releases = Releases::since(36);
    let says_required = check.release_in(MISSING_TYPE_IS_REQUIRED);
    let found = check.required_one_of(name, allowed);
    if !says_required {
        found.with_reason(Reason::NotSupported);
    }
}

fn exempt(level: At<PriorityLevelConfiguration>, check: &mut Check) {
    let spec = level.spec();
    check.unset_because(spec.limited(), "cannot be set when type is Exempt");
    check.non_negative(spec.exempt().nominal_concurrency_shares());
    check.in_range(spec.exempt().lendable_percent(), 0..=100);
}

fn limited(
    level: At<PriorityLevelConfiguration>,
    old: Option<At<PriorityLevelConfiguration>>,
    check: &mut Check,
) {
    let limited = level.spec().limited();
    check.unset_because(level.spec().exempt(), "cannot be set when type is Limited");
    if check.required_because(limited, "must be set when type is Limited").failed() {
        return;
    }
    let allows_zero = check.enabled(Gate::ZeroLimitedNominalConcurrencyShares)
        || old.is_some_and(|old| old.spec().limited().is_set() && shares(old) == 0);
    if shares(level) == 0 && !allows_zero {
        check.invalid(
            Code::FIELD_NEEDS_GATE,
            shares(level),
            "must be 1 or more; 0 needs the feature gate ZeroLimitedNominalConcurrencyShares",
        );
    }
    check.non_negative(shares(level));
    check.in_range(limited.lendable_percent(), 0..=100);
    check.non_negative(limited.borrowing_limit_percent());
    limit_response(limited.limit_response(), check);
}

fn limit_response(response: At<LimitResponse>, check: &mut Check) {
    type_name(response.type_(), &["Queue", "Reject"], check);
    match (response.type_().get(), response.queuing().if_set()) {
        ("Queue", Some(settings)) => queuing(settings, check),
        ("Queue", None) => {
            check.missing(
                response.queuing(),
                "must be set when type is Queue; {} gives the defaults",
            );
        }
        ("Reject", Some(settings)) => {
            check.forbidden(Code::FIELD_CONFLICT, settings, "cannot be set when type is Reject");
        }
        _ => {}
    }
}

fn queuing(queuing: At<QueuingConfiguration>, check: &mut Check) {
    let (queues, hand) = (queuing.queues().get(), queuing.hand_size().get());
    check.at_least(queuing.queue_length_limit(), 1);
    check.in_range(queuing.queues(), 1..=MOST_QUEUES);
    let largest_hand = match queues {
        ..=1 => queues,
        _ => queues.min((1i64 << HASH_BITS).ilog(queues).into()),
    };
    if check.at_least(queuing.hand_size(), 1).passed() && hand > largest_hand {
        check.invalid(
            Code::FIELD_OUT_OF_RANGE,
            queuing.hand_size(),
            format_args!("is {hand}, but with {queues} queues the limit is {largest_hand}"),
        );
    }
}
