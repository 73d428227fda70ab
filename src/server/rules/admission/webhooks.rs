//! ValidatingWebhookConfiguration and MutatingWebhookConfiguration.
//!
//! A mutating webhook is a validating one with a `reinvocationPolicy`, so its view serves both.

use api::admissionregistration_v1::{
    MutatingWebhook as Webhook, MutatingWebhookConfiguration as Configuration, ValidatingWebhook,
    ValidatingWebhookConfiguration,
};

use super::endpoint::client_config;
use super::expressions::Expressions;
use super::{FAILURE_POLICIES, REINVOCATION_POLICIES, STATIC_NAMES, matching};
use crate::server::rules::apps::selector::has_invalid_value;
use crate::server::rules::prelude::*;

const REVIEW_VERSIONS: &[&str] = &["v1", "v1beta1"];
const NO_SIDE_EFFECTS: &[&str] = &["None", "NoneOnDryRun"];
const ANY_SIDE_EFFECTS: &[&str] = &["None", "NoneOnDryRun", "Some", "Unknown"];

impl Kind for ValidatingWebhookConfiguration {
    const GATED: &'static [&'static [Gated]] = &[
        STATIC_NAMES,
        &[Gated::field(Gate::AdmissionWebhookMatchConditions, ValidatingWebhook::MATCH_CONDITIONS)],
    ];

    fn defaults(configuration: At<Self>, _check: &mut Check) {
        defaults(configuration.cast());
    }

    fn validate(configuration: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        Configuration::validate(configuration.cast(), old.map(At::cast), check);
    }
}

impl Kind for Configuration {
    const GATED: &'static [&'static [Gated]] = &[
        STATIC_NAMES,
        &[Gated::field(Gate::AdmissionWebhookMatchConditions, Webhook::MATCH_CONDITIONS)],
    ];

    fn defaults(configuration: At<Self>, _check: &mut Check) {
        defaults(configuration);
        for hook in configuration.webhooks() {
            hook.reinvocation_policy().default_to("Never");
        }
    }

    fn validate(configuration: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        super::metadata(configuration.metadata(), old.is_none(), check);
        let tolerated = Tolerated::of(configuration, old);
        let expressions = Expressions::new(old.map(Cursor::from), false);
        let mut names = Seen::default();
        for hook in configuration.webhooks() {
            check.required_format(hook.name(), webhook_name);
            if hook.name().is_set() && !tolerated.repeated_names {
                check.unique(hook.name(), &mut names);
            }
            webhook(hook, &tolerated, check);
            if !tolerated.any_conditions {
                expressions.match_conditions(hook.match_conditions(), check);
            }
        }
    }
}

fn is_beta(configuration: At<Configuration>) -> bool {
    configuration.api_version().get().ends_with("/v1beta1")
}

fn defaults(configuration: At<Configuration>) {
    let is_beta = is_beta(configuration);
    for hook in configuration.webhooks() {
        if is_beta {
            beta_defaults(hook);
        }
        hook.failure_policy().default_to("Fail");
        hook.match_policy().default_to("Equivalent");
        hook.timeout_seconds().default_to(10);
        hook.namespace_selector().ensure_present();
        hook.object_selector().ensure_present();
        for rule in hook.rules() {
            rule.scope().default_to("*");
        }
        if let Some(service) = hook.client_config().service().if_set() {
            service.port().default_to(443);
        }
    }
}

fn beta_defaults(hook: At<Webhook>) {
    hook.failure_policy().default_to("Ignore");
    hook.match_policy().default_to("Exact");
    hook.timeout_seconds().default_to(30);
    hook.side_effects().default_to("Unknown");
    if hook.admission_review_versions().is_empty() {
        hook.admission_review_versions().push().set("v1beta1");
    }
}

/// What passes because the stored object has it already, or because v1beta1 allows it.
struct Tolerated {
    repeated_names: bool,
    side_effects: bool,
    unknown_review_versions: bool,
    any_label_value: bool,
    any_conditions: bool,
}

impl Tolerated {
    fn of(new: At<Configuration>, old: Option<At<Configuration>>) -> Self {
        let stored = || old.into_iter().flat_map(|old| old.webhooks());
        let mut names = Seen::default();
        Self {
            repeated_names: is_beta(new)
                || stored().any(|hook| names.earlier(hook.name().get(), hook).is_some()),
            side_effects: is_beta(new)
                || stored().any(|hook| !NO_SIDE_EFFECTS.contains(&hook.side_effects().get())),
            unknown_review_versions: stored()
                .map(|hook| hook.admission_review_versions())
                .any(|versions| versions.is_set() && !has_known_version(versions)),
            any_label_value: stored().any(|hook| {
                has_invalid_value(hook.namespace_selector())
                    || has_invalid_value(hook.object_selector())
            }),
            any_conditions: old.is_some_and(|old| old.webhooks().len() == new.webhooks().len())
                && stored()
                    .zip(new.webhooks())
                    .all(|(old, new)| new.match_conditions().same_as(old.match_conditions())),
        }
    }
}

fn webhook_name(name: &str) -> Result<(), String> {
    names::dns_subdomain(name)?;
    if name.matches('.').count() < 2 {
        return Err("needs at least three parts, as in \"check.example.com\"".into());
    }
    Ok(())
}

fn webhook(hook: At<Webhook>, tolerated: &Tolerated, check: &mut Check) {
    client_config(hook.client_config(), check);
    for rule in hook.rules() {
        matching::rule(rule, check);
    }
    check.one_of(hook.failure_policy(), FAILURE_POLICIES);
    check.one_of(hook.match_policy(), matching::MATCH_POLICIES);
    check.optional_one_of(hook.reinvocation_policy(), REINVOCATION_POLICIES);
    let side_effects = if tolerated.side_effects { ANY_SIDE_EFFECTS } else { NO_SIDE_EFFECTS };
    check.required_one_of(hook.side_effects(), side_effects);
    check.in_range(hook.timeout_seconds(), 1..=30);
    meta::selector(hook.namespace_selector(), tolerated.any_label_value, check);
    meta::selector(hook.object_selector(), tolerated.any_label_value, check);
    review_versions(hook.admission_review_versions(), tolerated, check);
}

fn has_known_version(versions: At<List<Str>>) -> bool {
    versions.values().any(|version| REVIEW_VERSIONS.contains(&version))
}

fn review_versions(versions: At<List<Str>>, tolerated: &Tolerated, check: &mut Check) {
    const WANTED: &str =
        "must include \"v1\" or \"v1beta1\", the versions that the server can send";
    if check.required_because(versions, WANTED).failed() {
        return;
    }
    let mut seen = Seen::default();
    for version in versions {
        if check.unique(version, &mut seen).with_reason(Reason::Invalid).passed() {
            check.name(version, names::dns_1035_label);
        }
    }
    if !tolerated.unknown_review_versions && !has_known_version(versions) {
        check.invalid(Code::FIELD_UNSUPPORTED_VALUE, versions, WANTED);
    }
}
