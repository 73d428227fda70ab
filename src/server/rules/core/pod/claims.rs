//! Claims of devices: those that a Pod declares, and those that a container uses.

use std::collections::BTreeSet;

use api::core_v1::{ClaimSource, PodResourceClaim, PodSpec, ResourceClaim};
use api::meta_v1::ObjectMeta;

use super::parts;
use super::parts::MIRROR;
use crate::server::rules::prelude::*;

/// Later releases have the source's fields in the claim itself.
const NESTS_THE_SOURCE: Releases = Releases::before(31);
const CHECKS_CLAIM_NAMES: Releases = Releases::since(27);
const REFUSES_CLAIMS_OF_STATIC_PODS: Releases = Releases::since(33);

/// Returns the names that containers can refer to.
pub(super) fn of_pod<'a>(
    spec: At<'a, PodSpec>,
    pod_metadata: Option<At<ObjectMeta>>,
    check: &mut Check,
) -> BTreeSet<&'a str> {
    let claims = spec.resource_claims();
    let is_static =
        pod_metadata.is_some_and(|metadata| metadata.annotations().find(MIRROR).is_some());
    if is_static && check.release_in(REFUSES_CLAIMS_OF_STATIC_PODS) {
        check.unset_because(claims, "a static Pod cannot have resourceClaims").reported_as("[]");
    } else {
        let mut seen = Seen::default();
        for claim in claims {
            let name = claim.name();
            if check.required(name).passed()
                && check.unique(name, &mut seen).passed()
                && check.name(name, names::dns_label).passed()
                && check.release_in(CHECKS_CLAIM_NAMES)
                && let Some(metadata) = pod_metadata
            {
                generated_name(claim, metadata, check);
            }
            source(
                if check.release_in(NESTS_THE_SOURCE) { claim.source() } else { claim.cast() },
                check,
            );
        }
    }
    claims.iter().filter_map(|claim| claim.name().opt()).collect()
}

/// While the source was nested, a claim made from a template was named after its Pod.
fn generated_name(claim: At<PodResourceClaim>, metadata: At<ObjectMeta>, check: &mut Check) {
    if claim.source().resource_claim_template_name().is_set()
        && let Err(flaw) = parts::claim_name(metadata.name().get(), claim.name().get())
    {
        let message = format_args!("the name of its ResourceClaim, \"<pod name>-<name>\", {flaw}");
        check.invalid(Code::NAME_BREAKS_DERIVED, claim.name(), message);
    }
}

fn source(source: At<ClaimSource>, check: &mut Check) {
    let (claim, template) = (source.resource_claim_name(), source.resource_claim_template_name());
    if claim.is_set() == template.is_set() {
        check.invalid(
            Code::FIELD_CONFLICT,
            source,
            "needs exactly one of resourceClaimName and resourceClaimTemplateName",
        );
    }
    if check.release_in(CHECKS_CLAIM_NAMES) {
        check.optional_name(claim, names::dns_subdomain);
        check.optional_name(template, names::dns_subdomain);
    }
}

pub(super) fn in_use(uses: At<List<ResourceClaim>>, declared: &BTreeSet<&str>, check: &mut Check) {
    let (mut claims, mut requests) = (BTreeSet::new(), BTreeSet::new());
    for used in uses {
        let (name, request) = (used.name().get(), used.request().get());
        if check
            .required_because(used.name(), "must name one of the Pod's resourceClaims")
            .reported_at(used)
            .failed()
        {
            continue;
        }
        let is_covered = requests.contains(&(name, ""));
        if !is_covered {
            check.optional_name(used.request(), names::dns_label);
        }
        let overlaps = !claims.insert(name) && request.is_empty();
        if is_covered || !requests.insert((name, request)) || overlaps {
            check.duplicate(
                used,
                format_args!("the claim {} is already in this list", quoted(name)),
            );
        }
        if !declared.contains(name) {
            let hint = if check.enabled(Gate::DynamicResourceAllocation) {
                ""
            } else {
                ", which need the feature gate DynamicResourceAllocation"
            };
            check
                .not_found(
                    used.name(),
                    format_args!("{} is not among the Pod's resourceClaims{hint}", quoted(name)),
                )
                .reported_at(used);
        }
    }
}
