//! Lease and LeaseCandidate.

use api::coordination_v1::{Lease, LeaseSpec};
use api::coordination_v1alpha1 as v1alpha1;
use api::coordination_v1beta1::{LeaseCandidate, LeaseCandidateSpec};
use semver::Version;

use crate::server::rules::prelude::*;

const OLDEST: &str = "OldestEmulationVersion";
const NO_VERSION: Version = Version::new(0, 0, 0);

impl Kind for Lease {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::rule(Gate::CoordinatedLeaderElection, LeaseSpec::STRATEGY),
        Gated::rule(Gate::CoordinatedLeaderElection, LeaseSpec::PREFERRED_HOLDER),
    ]];

    fn prepare(lease: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        // Each field stays only if the old object has that very field.
        for field in [LeaseSpec::STRATEGY, LeaseSpec::PREFERRED_HOLDER] {
            let in_use = old.is_some_and(|old| old.spec().field_of(field).is_set());
            if !in_use && !check.enabled(Gate::CoordinatedLeaderElection) {
                check.drop_gated(lease.spec().field_of(field), Gate::CoordinatedLeaderElection);
            }
        }
    }

    fn validate(lease: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if old.is_none() {
            meta::validate(lease.metadata(), names::dns_subdomain, check);
        }
        let spec = lease.spec();
        if let Some(duration) = spec.lease_duration_seconds().if_set() {
            check.at_least(duration, 1);
        }
        check.non_negative(spec.lease_transitions());
        if let Some(name) = spec.strategy().if_set() {
            strategy(name, check);
        }
        if !spec.preferred_holder().get().is_empty() && spec.strategy().get().is_empty() {
            check.forbidden(Code::FIELD_CONFLICT, spec.preferred_holder(), "needs a strategy");
        }
    }
}

impl Kind for LeaseCandidate {
    fn validate(candidate: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = candidate.spec();
        match old {
            None => meta::validate(candidate.metadata(), names::config_key, check),
            Some(old) => drop(check.immutable(spec.lease_name(), old.spec().lease_name())),
        }
        check.required(spec.lease_name());
        let (binary, emulated) = (spec.binary_version(), spec.emulation_version());
        check.optional_format(binary, semantic_version);
        check.optional_format(emulated, semantic_version);
        if binary.is_set() && emulated.is_set() && version(binary) < version(emulated) {
            let message =
                format_args!("must be at least the emulationVersion, {}", quoted(emulated.get()));
            check.invalid(Code::FIELD_OUT_OF_RANGE, binary, message);
        }
        if candidate.api_version() == "coordination.k8s.io/v1alpha1" {
            for name in spec.cast::<v1alpha1::LeaseCandidateSpec>().preferred_strategies() {
                candidate_strategy(name, &[binary, emulated], check);
            }
        } else {
            single_strategy(spec, check);
        }
    }
}

fn single_strategy(spec: At<LeaseCandidateSpec>, check: &mut Check) {
    check.required(spec.binary_version());
    if check.required(spec.strategy()).passed() {
        candidate_strategy(spec.strategy(), &[spec.emulation_version()], check);
    }
}

fn candidate_strategy(name: At<Str>, compared: &[At<Str>], check: &mut Check) {
    strategy(name, check);
    for &needed in compared.iter().filter(|&&text| name == OLDEST && version(text) == NO_VERSION) {
        check.missing(
            needed,
            format_args!("the strategy {OLDEST} needs a version above 0.0.0 here"),
        );
    }
}

/// The one built-in strategy, or a name with a domain.
fn strategy(name: At<Str>, check: &mut Check) {
    let found = match name.get().contains('/') {
        true => check.format(name, names::qualified_name),
        false => check.one_of(name, &[OLDEST]),
    };
    found.reported_under(name, "strategy");
}

fn semantic_version(text: &str) -> Result<(), String> {
    Version::parse(text).map(drop).map_err(|_| "is not a version such as \"1.34.0\"".into())
}

/// Without its build, which does not count. The server takes what it cannot read for 0.0.0.
fn version(text: At<Str>) -> Version {
    let version = Version::parse(text.get()).unwrap_or(NO_VERSION);
    Version { build: semver::BuildMetadata::EMPTY, ..version }
}
