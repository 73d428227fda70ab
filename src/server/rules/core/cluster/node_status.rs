//! The status of a Node, which a kubelet sends when it registers.

use api::core_v1::NodeStatus;

use crate::server::rules::core::pod::resources;
use crate::server::rules::prelude::*;

pub(super) fn defaults(status: At<NodeStatus>) {
    if !status.allocatable().is_present() {
        status.allocatable().assign(status.capacity());
    }
    resources::round_up(status.capacity());
    resources::round_up(status.allocatable());
}

pub(super) fn drop_disabled(status: At<NodeStatus>, check: &mut Check) {
    const HANDLERS_SERVE_USER_NAMESPACES: Releases = Releases::since(31);
    let for_user_namespaces = check.release_in(HANDLERS_SERVE_USER_NAMESPACES)
        && check.enabled(Gate::UserNamespacesSupport);
    if !check.enabled(Gate::RecursiveReadOnlyMounts) && !for_user_namespaces {
        check.drop_gated(status.runtime_handlers(), Gate::RecursiveReadOnlyMounts);
    }
    if !check.enabled(Gate::DynamicKubeletConfig) {
        check.discard(
            Code::DEPRECATED_FIELD,
            status.config(),
            "is dropped: kubelets no longer report it",
        );
    }
}

pub(super) fn validate(status: At<NodeStatus>, is_update: bool, check: &mut Check) {
    for list in [status.capacity(), status.allocatable()] {
        for entry in list {
            check
                .group(|check| resources::amount(entry, check))
                .reported_under(list, entry.entry_key());
        }
    }
    if let Some(capacity) = status.node_info().swap().capacity().if_set() {
        check.at_least(capacity, 1).reported_as("metadata.nodeSwapStatus.capacity");
    }
    declared_features(status.declared_features(), check);
    let mut seen = Seen::default();
    for address in status.addresses().iter().filter(|_| is_update) {
        if let Some(first) = seen.earlier((address.type_().get(), address.address().get()), address)
        {
            check.duplicate(
                address,
                format_args!("repeats {}; correct the stored status first", first.location()),
            );
        }
    }
}

fn declared_features(features: At<List<Str>>, check: &mut Check) {
    for feature in features {
        check.format(feature, feature_name);
    }
    for (before, feature) in features.values().zip(features.iter().skip(1)) {
        let name = quoted(feature.get());
        if feature == before {
            check.duplicate(feature, format_args!("{name} is listed twice"));
        } else if feature.get() < before {
            check.invalid(
                Code::FIELD_INVALID,
                feature,
                format_args!("{name} must come before {}; sort the list", quoted(before)),
            );
        }
    }
}

fn feature_name(text: &str) -> Result<(), String> {
    names::max_length(text, 253)?;
    names::only(text, |it| it.is_ascii_alphanumeric() || it == '/', "letters, digits and '/'")?;
    let is_word = |part: &str| part.starts_with(|first: char| first.is_ascii_alphabetic());
    if !text.starts_with(|first: char| first.is_ascii_uppercase()) || !text.split('/').all(is_word)
    {
        return Err("must be a name such as \"MyFeature\" or \"MyFeature/myPart\"".into());
    }
    Ok(())
}
