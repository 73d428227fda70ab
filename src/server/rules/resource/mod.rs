//! Dynamic resource allocation.
//!
//! Before v1beta2 a request has no `exactly`, and a device keeps its fields under `basic`. The rules
//! read each version in place, and report under the paths of the server's internal form.

pub(crate) mod admin_access;
mod claim;
mod class;
mod classic;
mod identifiers;
mod limits;
mod pool_status;
mod requests;
mod selection;
mod slice;
mod taints;

use api::resource_v1::{
    DeviceClass, DeviceTaintRule, ResourceClaim, ResourceClaimTemplate, ResourceSlice,
};
use api::resource_v1alpha2::{
    PodSchedulingContext, ResourceClaimParameters, ResourceClass, ResourceClassParameters,
};
use api::resource_v1alpha3::ResourcePoolStatusRequest;

use crate::server::rules::prelude::*;

const GROUP: &[&str] = &["resource.k8s.io"];

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<DeviceClass>(GROUP),
    Rules::of::<DeviceTaintRule>(GROUP),
    Rules::of::<PodSchedulingContext>(GROUP),
    Rules::of::<ResourceClaim>(GROUP),
    Rules::of::<ResourceClaimParameters>(GROUP),
    Rules::of::<ResourceClaimTemplate>(GROUP),
    Rules::of::<ResourceClass>(GROUP),
    Rules::of::<ResourceClassParameters>(GROUP),
    Rules::of::<ResourcePoolStatusRequest>(GROUP),
    Rules::of::<ResourceSlice>(GROUP),
];

/// These serve only v1alpha1 or v1alpha2, whose claims and slices are of another design.
const CLASSIC: Releases = Releases::before(31);
/// From here the server converts every version to the form of v1 before it validates.
const VALIDATES_AS_V1: Releases = Releases::since(33);
/// The first release with these kinds checks the values in node selectors of none of them.
const ANY_NODE_LABEL_VALUE: Releases = Releases::before(32);
/// Only here can the server's generated rules replace the hand-written ones.
const CAN_TAKE_OVER: Releases = Releases::between(35, 35);

/// Whether the version has `basic` devices, and requests without `exactly`.
fn is_early(api_version: At<Str>) -> bool {
    matches!(api_version.get(), "resource.k8s.io/v1beta1" | "resource.k8s.io/v1alpha3")
}

/// Whether the server's generated rules replace their hand-written twins, which differ a little.
fn generated_rules_take_over(check: &Check) -> bool {
    check.release_in(CAN_TAKE_OVER)
        && check.enabled(Gate::DeclarativeValidation)
        && check.enabled(Gate::DeclarativeValidationTakeover)
}

/// `chosen` are those of the fields in `names` that are set.
fn exactly_one(holder: Cursor, chosen: &[Cursor], names: &str, check: &mut Check) {
    match chosen {
        [] => {
            check.missing(holder, format_args!("needs one of {names}"));
        }
        [_] => {}
        _ => {
            let given = listed(chosen.iter().map(|choice| choice.entry_key()), "and");
            check.invalid(Code::FIELD_CONFLICT, holder, format_args!("has {given}; keep one"));
        }
    }
}

fn those_set<'a>(fields: &[Cursor<'a>]) -> Vec<Cursor<'a>> {
    fields.iter().copied().filter(|field| field.is_set()).collect()
}
