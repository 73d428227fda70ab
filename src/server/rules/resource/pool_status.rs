//! ResourcePoolStatusRequest.

use api::resource_v1alpha3::ResourcePoolStatusRequest;

use super::identifiers;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::csi;

impl Kind for ResourcePoolStatusRequest {
    fn defaults(request: At<Self>, _check: &mut Check) {
        request.spec().limit().default_to(100);
    }

    fn validate(request: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = request.spec();
        meta::standard(request.metadata(), names::dns_subdomain, check);
        if let Some(old) = old {
            check.immutable(spec, old.spec());
            return;
        }
        check.required_format(spec.driver(), csi::caseless_subdomain);
        if let Some(pool) = spec.pool_name().if_set() {
            identifiers::pool_parts(pool, check);
        }
        check.in_range(spec.limit(), 1..=1000);
    }
}
