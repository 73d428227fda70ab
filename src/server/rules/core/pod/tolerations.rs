//! Tolerations of taints.

use api::core_v1::Toleration;

use crate::server::rules::prelude::*;

pub(crate) const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/// With `comparisons`, the operators `Lt` and `Gt` are allowed.
pub(crate) fn validate(tolerations: At<List<Toleration>>, comparisons: bool, check: &mut Check) {
    for toleration in tolerations {
        let (key, effect) = (toleration.key(), toleration.effect());
        check.optional_format(key, names::qualified_name);
        if !key.is_set() && toleration.operator() != "Exists" {
            check.invalid(
                Code::FIELD_CONFLICT,
                toleration.operator(),
                "must be \"Exists\" in a toleration without a key, which matches every taint",
            );
        }
        if toleration.toleration_seconds().is_set() && effect != "NoExecute" {
            check.invalid(
                Code::FIELD_CONFLICT,
                effect,
                "must be \"NoExecute\" where tolerationSeconds is set",
            );
        }
        operator_and_value(toleration, comparisons, check);
        check.optional_one_of(effect, &EFFECTS);
    }
}

pub(crate) fn compares(toleration: At<Toleration>) -> bool {
    matches!(toleration.operator().get(), "Lt" | "Gt")
}

fn operator_and_value(toleration: At<Toleration>, comparisons: bool, check: &mut Check) {
    let (operator, value) = (toleration.operator(), toleration.value());
    match operator.get() {
        "" | "Equal" => check.format(value, names::label_value).reported_at(operator),
        "Exists" => check
            .unset_because(value, "the operator Exists takes no value; remove it, or use Equal")
            .with_reason(Reason::Invalid)
            .reported_at(operator),
        "Lt" | "Gt" if comparisons => check.format(value, integer),
        name @ ("Lt" | "Gt") => check.unsupported(
            operator,
            format_args!(
                "must be \"Equal\" or \"Exists\"; {name} is for Pods, and needs the feature gate TaintTolerationComparisonOperators"
            ),
        ),
        _ => check.one_of(operator, &["Equal", "Exists"]),
    };
}

fn integer(text: &str) -> Result<(), String> {
    match text.parse::<i64>() {
        Ok(number) if number.to_string() == text => Ok(()),
        Ok(number) => Err(format!("must be written as \"{number}\"")),
        Err(_) => Err("is not a whole number of 64 bits, which Lt and Gt need".into()),
    }
}
