//! APIService.

use api::apiregistration_v1::{APIService, APIServiceSpec};

use crate::server::rules::prelude::*;

impl Kind for APIService {
    fn defaults(api: At<Self>, _check: &mut Check) {
        if let Some(service) = api.spec().service().if_set() {
            service.port().default_to(443);
        }
    }

    fn validate(api: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        let spec = api.spec();
        check.name(spec.version(), names::dns_1035_label);
        if spec.version() != "v1" {
            check.required_because(spec.group(), "only the core API, v1, is without a group");
        }
        check.optional_name(spec.group(), names::dns_subdomain);
        meta::validate(api.metadata(), names::path_segment, check);
        name(api, check);
        check.in_range(spec.group_priority_minimum(), 1..=20_000);
        check.in_range(spec.version_priority(), 1..=1000);
        backend(spec, check);
    }
}

fn name(api: At<APIService>, check: &mut Check) {
    let wanted = format!("{}.{}", api.spec().version().get(), api.spec().group().get());
    for name in [api.metadata().generate_name(), api.metadata().name()] {
        if name.is_set() && name.get() != wanted {
            let message =
                format_args!("must be {}, from spec.version and spec.group", quoted(&wanted));
            check.invalid(Code::NAME_INVALID, name, message);
        }
    }
}

fn backend(spec: At<APIServiceSpec>, check: &mut Check) {
    let (bundle, skip_verify) = (spec.ca_bundle(), spec.insecure_skip_tls_verify());
    let Some(service) = spec.service().if_set() else {
        for field in [*bundle, *skip_verify] {
            check
                .unset_because(
                    field,
                    "has no meaning without spec.service; set that, or remove this",
                )
                .with_reason(Reason::Invalid);
        }
        return;
    };
    check.required(service.namespace());
    check.required(service.name());
    check.port_number(service.port());
    if skip_verify.get() && bundle.is_set() {
        check.invalid(
            Code::FIELD_CONFLICT,
            skip_verify,
            "cannot be true when caBundle is set; keep one",
        );
    }
}
