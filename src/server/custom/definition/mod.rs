//! CustomResourceDefinitions themselves.

mod conversion;
mod defaults;
#[cfg(feature = "crds")]
mod expressions;
mod keywords;
mod lists;
mod naming;
mod rules;
mod structural;
mod subschemas;
mod validation;
mod versions;

use api::apiextensions_v1::{
    CustomResourceDefinition, CustomResourceDefinitionVersion, JSONSchemaProps, ValidationRule,
};

use crate::server::rules::prelude::*;

impl Kind for CustomResourceDefinition {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::field(
            Gate::CustomResourceValidationExpressions,
            JSONSchemaProps::X_KUBERNETES_VALIDATIONS,
        ),
        Gated::field(Gate::CRDValidationRatcheting, ValidationRule::OPTIONAL_OLD_SELF),
        Gated::field(
            Gate::CustomResourceFieldSelectors,
            CustomResourceDefinitionVersion::SELECTABLE_FIELDS,
        ),
    ]];
    const STATUS: Option<fn(At<Self>, At<Self>, &mut Check)> =
        Some(|definition, _, check| naming::formats(definition.status().accepted_names(), check));

    fn defaults(definition: At<Self>, check: &mut Check) {
        let spec = definition.spec();
        naming::defaults(spec.names());
        if is_beta(definition) {
            return spec.scope().default_to("Namespaced");
        }
        conversion::defaults(spec.conversion());
        for version in spec.versions() {
            subschemas::decode(version.schema().open_apiv3_schema(), check);
        }
        if definition.status().stored_versions().is_empty() {
            versions::note_storage_version(definition);
        }
    }

    fn prepare(definition: At<Self>, old: Option<At<Self>>, _check: &mut Check) {
        if old.is_none() {
            definition.metadata().generation().set(1);
        }
        versions::note_storage_version(definition);
    }

    fn validate(definition: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = definition.spec();
        naming::validate(definition, old, check);
        check.required_one_of(spec.scope(), &["Namespaced", "Cluster"]);
        if let Some(old) = old.filter(|old| is_established(*old)) {
            check.immutable(spec.scope(), old.spec().scope());
            check.immutable(spec.names().kind(), old.spec().names().kind());
        }
        if is_beta(definition) {
            check.advise(
                Code::UNCHECKED_DETAIL,
                definition.api_version(),
                "only the names of a v1beta1 definition are checked",
            );
            return;
        }
        naming::approval(definition, old, check);
        versions::validate(definition, old, check);
        conversion::validate(spec, old, check);
        if spec.preserve_unknown_fields().get()
            && !old.is_some_and(|old| old.spec().preserve_unknown_fields().get())
        {
            check.invalid(
                Code::DEFINITION_INVALID_SCHEMA,
                spec.preserve_unknown_fields(),
                "cannot be true; set x-kubernetes-preserve-unknown-fields in the schema instead",
            );
        }
    }

    fn warn(definition: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        keywords::warn_of_formats(definition, old, check);
    }
}

fn is_beta(definition: At<CustomResourceDefinition>) -> bool {
    definition.api_version().get().ends_with("v1beta1")
}

/// A manifest has no conditions, and stands for a definition that is in use.
fn is_established(definition: At<CustomResourceDefinition>) -> bool {
    let conditions = definition.status().conditions();
    conditions.is_empty()
        || conditions
            .iter()
            .any(|condition| condition.type_() == "Established" && condition.status() == "True")
}
