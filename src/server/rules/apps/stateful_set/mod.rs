//! StatefulSet.

mod pods;

use api::apps_v1::{
    RollingUpdateStatefulSetStrategy, StatefulSet, StatefulSetSpec, StatefulSetUpdateStrategy,
};
use api::core_v1::PersistentVolumeClaim;
pub(crate) use pods::{CHECKS_WHOLE_TEMPLATES, mount_claim};

use super::{pod_count, selector, template};
use crate::model::view::FieldId;
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::claim;

/// Before, the name was a subdomain, and an update checked it again.
const NAME_IS_A_LABEL: Releases = Releases::since(27);
const HISTORY_LIMIT_IS_MUTABLE: Releases = Releases::since(33);
const WARNS_OF_ENDLESS_HISTORY: Releases = Releases::since(33);

impl Kind for StatefulSet {
    const GATED: &'static [&'static [Gated]] = &[
        pod::GATED,
        claim::GATED,
        &[
            Gated::field(
                Gate::MaxUnavailableStatefulSet,
                RollingUpdateStatefulSetStrategy::MAX_UNAVAILABLE,
            ),
            Gated::field(
                Gate::StatefulSetAutoDeletePVC,
                StatefulSetSpec::PERSISTENT_VOLUME_CLAIM_RETENTION_POLICY,
            ),
            Gated::field(Gate::StatefulSetMinReadySeconds, StatefulSetSpec::MIN_READY_SECONDS),
            Gated::field(Gate::StatefulSetStartOrdinal, StatefulSetSpec::ORDINALS),
        ],
    ];

    fn defaults(set: At<Self>, check: &mut Check) {
        let spec = set.spec();
        spec.replicas().default_to(1);
        spec.revision_history_limit().default_to(10);
        spec.pod_management_policy().default_to("OrderedReady");
        default_strategy(spec.update_strategy(), check);
        if check.enabled(Gate::StatefulSetAutoDeletePVC) {
            let retention = spec.persistent_volume_claim_retention_policy();
            retention.when_deleted().default_to("Retain");
            retention.when_scaled().default_to("Retain");
        }
        pod::template::defaults(spec.template(), check);
        for template in spec.volume_claim_templates() {
            claim::defaults(template.spec());
            template.status().phase().default_to("Pending");
        }
    }

    fn prepare(set: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        pod::template::prepare(set.spec().template(), old.map(|old| old.spec().template()), check);
    }

    fn validate(set: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = set.spec();
        meta::finalizers_have_domains(set.metadata(), check);
        if old.is_none() || !check.release_in(NAME_IS_A_LABEL) {
            create(set, check);
        }
        if let Some(old) = old {
            update(spec, old.spec(), check);
        }
        let old = old.map(|old| old.spec());
        // A stored set may hold a template from before the server checked them.
        let whole_template = check.release_in(CHECKS_WHOLE_TEMPLATES)
            && old.is_none_or(|old| {
                let mut unheard = Check::new(check.cluster);
                unheard.group(|unheard| validate_spec(old, Some(old), true, unheard)).passed()
            });
        validate_spec(spec, old, whole_template, check);
    }

    fn warn(set: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old) = (set.spec(), old.map(|old| old.spec()));
        if old.is_none_or(|old| spec.first_difference(*old, TYPE_OF_CLAIM).is_some()) {
            pod::template::warn(spec.template(), old.map(|old| old.template()), check);
        }
        for template in spec.volume_claim_templates() {
            warn_of_claim(template, old.is_some(), check);
        }
        let limit = spec.revision_history_limit();
        if limit.get() < 0 && check.release_in(WARNS_OF_ENDLESS_HISTORY) {
            check.warn(
                Code::FIELD_NEGATIVE,
                limit,
                "is negative, so every revision is kept for ever; use 0 or more",
            );
        }
    }
}

/// The server sets these in each claim's template, whatever was sent.
const TYPE_OF_CLAIM: &[FieldId] =
    &[PersistentVolumeClaim::API_VERSION, PersistentVolumeClaim::KIND];

fn default_strategy(strategy: At<StatefulSetUpdateStrategy>, check: &Check) {
    let rolling = strategy.rolling_update();
    if !strategy.type_().is_set() {
        strategy.type_().set("RollingUpdate");
        rolling.ensure_present();
    }
    if strategy.type_() == "RollingUpdate" && rolling.is_set() {
        rolling.partition().default_to(0);
        if check.enabled(Gate::MaxUnavailableStatefulSet) {
            rolling.max_unavailable().cast::<Int>().default_to(1);
        }
    }
}

fn create(set: At<StatefulSet>, check: &mut Check) {
    const CHECKS_SERVICE_NAME: Releases = Releases::since(33);
    let is_label = check.release_in(NAME_IS_A_LABEL);
    meta::validate(
        set.metadata(),
        if is_label { names::dns_label } else { names::dns_subdomain },
        check,
    );
    if check.release_in(CHECKS_SERVICE_NAME) {
        check.optional_name(set.spec().service_name(), names::dns_label);
    }
    if check.release_in(CHECKS_WHOLE_TEMPLATES) {
        for template in set.spec().volume_claim_templates() {
            claim::validate_spec(template.spec(), None, check);
        }
    }
}

fn update(spec: At<StatefulSetSpec>, old: At<StatefulSetSpec>, check: &mut Check) {
    let mut fixed = vec![
        StatefulSetSpec::SELECTOR,
        StatefulSetSpec::SERVICE_NAME,
        StatefulSetSpec::POD_MANAGEMENT_POLICY,
        StatefulSetSpec::VOLUME_CLAIM_TEMPLATES,
    ];
    if !check.release_in(HISTORY_LIMIT_IS_MUTABLE) {
        fixed.push(StatefulSetSpec::REVISION_HISTORY_LIMIT);
    }
    for field in fixed {
        if let Some(changed) =
            spec.field_of(field).first_difference(old.field_of(field), TYPE_OF_CLAIM)
        {
            let message = format_args!(
                "{} cannot be changed; restore it, or delete the StatefulSet with --cascade=orphan and create it again",
                changed.location()
            );
            check.forbidden(Code::FIELD_IMMUTABLE, changed, message).reported_at(spec);
        }
    }
}

fn validate_spec(
    spec: At<StatefulSetSpec>,
    old: Option<At<StatefulSetSpec>>,
    whole_template: bool,
    check: &mut Check,
) {
    check
        .one_of(spec.pod_management_policy(), &["OrderedReady", "Parallel"])
        .with_reason(Reason::Invalid);
    strategy(spec.update_strategy(), check);
    if let Some(retention) = spec.persistent_volume_claim_retention_policy().if_set() {
        check.one_of(retention.when_deleted(), &["Retain", "Delete"]);
        check.one_of(retention.when_scaled(), &["Retain", "Delete"]);
    }
    check.non_negative(spec.replicas());
    check.non_negative(spec.min_ready_seconds());
    check.non_negative(spec.ordinals().start());
    if selector::strict(spec.selector(), spec.template(), check) {
        pods::validate(spec, old.map(|old| old.template()), whole_template, check);
    }
    template::runs_forever(spec.template().spec(), check);
}

fn strategy(strategy: At<StatefulSetUpdateStrategy>, check: &mut Check) {
    let (rolling, unavailable) =
        (strategy.rolling_update(), strategy.rolling_update().max_unavailable());
    check
        .one_of(strategy.type_(), &["RollingUpdate", "OnDelete"])
        .with_reason(Reason::Invalid)
        .reported_at(strategy);
    if strategy.type_() == "OnDelete" {
        check
            .unset_because(
                rolling,
                "cannot be set with the type OnDelete; remove it, or set it to null",
            )
            .coded(Code::WORKLOAD_INVALID_ROLLOUT)
            .with_reason(Reason::Invalid);
    } else if strategy.type_() == "RollingUpdate" {
        check.non_negative(rolling.partition());
        if check.group(|check| pod_count::up_to_all(unavailable, check)).passed()
            && unavailable.is_set()
            && pod_count::is_zero(unavailable)
        {
            check.invalid(
                Code::WORKLOAD_INVALID_ROLLOUT,
                unavailable,
                "must be above 0, or no Pod could be replaced",
            );
        }
    }
}

fn warn_of_claim(template: At<PersistentVolumeClaim>, is_update: bool, check: &mut Check) {
    let start = check.warnings.len();
    claim::warn(template.spec(), check);
    // The server's paths differ from the field's own, and between create and update.
    for warning in check.warnings.iter_mut().skip(start) {
        warning.field = warning.field.replacen("].spec", if is_update { "].Spec" } else { "]" }, 1);
    }
}
