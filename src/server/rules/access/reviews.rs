//! Reviews: questions about a token or a permission, which the server answers and does not store.

use api::authentication_v1::{SelfSubjectReview, TokenReview};
use api::authorization_v1::{
    LocalSubjectAccessReview, ResourceAttributes, SelfSubjectAccessReview, SelfSubjectRulesReview,
    SubjectAccessReview, SubjectAccessReviewSpec,
};
use api::meta_v1::ObjectMeta;

use crate::server::rules::prelude::*;

const SELECTORS: &[Gated] = &[
    Gated::field(Gate::AuthorizeWithSelectors, ResourceAttributes::FIELD_SELECTOR),
    Gated::field(Gate::AuthorizeWithSelectors, ResourceAttributes::LABEL_SELECTOR),
];

impl Kind for TokenReview {
    const IS_STORED: bool = false;

    fn validate(review: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        check.required(review.spec().token()).with_reason(Reason::BadRequest);
    }
}

impl Kind for SelfSubjectReview {
    const IS_STORED: bool = false;

    /// The question has no content: the server describes whoever asks.
    fn validate(_review: At<Self>, _old: Option<At<Self>>, _check: &mut Check) {}
}

impl Kind for SelfSubjectRulesReview {
    const IS_STORED: bool = false;

    fn validate(review: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        check.required(review.spec().namespace()).with_reason(Reason::BadRequest);
    }
}

impl Kind for SelfSubjectAccessReview {
    const IS_STORED: bool = false;
    const GATED: &'static [&'static [Gated]] = &[SELECTORS];

    fn validate(review: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        empty_metadata(review.metadata(), check);
        action(review.spec().cast(), check);
    }
}

impl Kind for SubjectAccessReview {
    const IS_STORED: bool = false;
    const GATED: &'static [&'static [Gated]] = &[SELECTORS];

    fn validate(review: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        let spec = review.spec();
        empty_metadata(review.metadata(), check);
        action(spec, check);
        let beta_groups =
            spec.cast::<api::authorization_v1beta1::SubjectAccessReviewSpec>().group();
        if !spec.user().is_set() && !spec.groups().is_set() && !beta_groups.is_set() {
            check.invalid(
                Code::FIELD_REQUIRED,
                spec.user(),
                "set user or groups, to say whose access to review",
            );
        }
    }
}

impl Kind for LocalSubjectAccessReview {
    const IS_STORED: bool = false;
    const GATED: &'static [&'static [Gated]] = &[SELECTORS];

    fn validate(review: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        let spec = review.spec();
        SubjectAccessReview::validate(review.cast(), None, check);
        if let Some(resource) = spec.resource_attributes().if_set() {
            same_namespace(resource.namespace(), review.metadata().namespace(), check);
        }
        check
            .unset_because(
                spec.non_resource_attributes(),
                "a URL is in no namespace; use a SubjectAccessReview",
            )
            .with_reason(Reason::Invalid);
    }
}

/// Where the manifest has no namespace of its own, any may be the one that it is sent to.
fn same_namespace(asked: At<Str>, own: At<Str>, check: &mut Check) {
    match own.opt() {
        Some(own) if asked != own => check.invalid(
            Code::FIELD_CONFLICT,
            asked,
            format_args!("must be {}, as in metadata.namespace", quoted(own)),
        ),
        _ => check
            .required_because(asked, "must be the namespace that the review is sent to")
            .with_reason(Reason::Invalid),
    };
}

fn empty_metadata(metadata: At<ObjectMeta>, check: &mut Check) {
    let ignored = [
        ObjectMeta::NAMESPACE,
        ObjectMeta::UID,
        ObjectMeta::CREATION_TIMESTAMP,
        ObjectMeta::DELETION_TIMESTAMP,
        ObjectMeta::DELETION_GRACE_PERIOD_SECONDS,
        ObjectMeta::SELF_LINK,
        ObjectMeta::MANAGED_FIELDS,
    ];
    let counts = |field: &Cursor| field.is_set() && !ignored.iter().any(|&id| field.is_field(id));
    if let Some(field) = metadata.children().find(counts) {
        let message = format_args!("a review is not stored, so remove its {}", field.entry_key());
        check.invalid(Code::FIELD_CONFLICT, field, message).reported_at(metadata);
    }
}

fn action(spec: At<SubjectAccessReviewSpec>, check: &mut Check) {
    let (resource, url) = (spec.resource_attributes(), spec.non_resource_attributes());
    if resource.is_set() && url.is_set() {
        check.invalid(
            Code::FIELD_CONFLICT,
            url,
            "cannot be set together with resourceAttributes; keep one",
        );
    } else if !resource.is_set() && !url.is_set() {
        check.invalid(
            Code::FIELD_REQUIRED,
            resource,
            "set resourceAttributes or nonResourceAttributes",
        );
    }
    if let Some(fields) = resource.field_selector().if_set() {
        one_form(fields.raw_selector(), *fields.requirements(), check);
        for term in fields.requirements() {
            check.required(term.key());
            meta::values_fit_operator(term.operator(), term.values(), check);
        }
    }
    if let Some(labels) = resource.label_selector().if_set() {
        one_form(labels.raw_selector(), *labels.requirements(), check);
        for term in labels.requirements() {
            check.format(term.key(), names::qualified_name);
            meta::values_fit_operator(term.operator(), term.values(), check);
            for value in term.values() {
                check.format(value, names::label_value);
            }
        }
    }
}

fn one_form(raw: At<Str>, requirements: Cursor, check: &mut Check) {
    if !raw.is_set() {
        check.required_because(requirements, "a selector needs requirements or rawSelector");
    } else if requirements.is_set() {
        check.invalid(
            Code::FIELD_CONFLICT,
            raw,
            "cannot be set together with requirements; keep one",
        );
    }
}
