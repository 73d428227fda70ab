//! What an object's annotations tell Helm, Flux and Argo CD.

use super::Apply;
use crate::model::Object;

const HELM_HOOK: &str = "helm.sh/hook";
const ARGO_HOOK: &str = "argocd.argoproj.io/hook";

fn annotation<'a>(object: &'a Object, key: &str) -> &'a str {
    object.text_at(&["metadata", "annotations", key])
}

/// Whether an annotation with commas has one of these among its values.
fn lists(object: &Object, key: &str, wanted: &[&str]) -> bool {
    let is_wanted = |value: &str| wanted.iter().any(|it| it.eq_ignore_ascii_case(value.trim()));
    annotation(object, key).split(',').any(is_wanted)
}

/// Such as `Replace=true`.
pub(super) fn has_sync_option(object: &Object, option: &str) -> bool {
    annotation(object, "argocd.argoproj.io/sync-options").split(',').any(|it| it.trim() == option)
}

/// Flux takes a label as well, and the value in any case.
pub(super) fn tells_flux(object: &Object, key: &str, value: &str) -> bool {
    let metadata = object.0.root().child("metadata");
    let maps = ["annotations", "labels"].into_iter().filter_map(|map| metadata?.child(map));
    maps.flat_map(|map| map.children()).any(|entry| {
        entry.entry_key().strip_prefix("kustomize.toolkit.fluxcd.io/") == Some(key)
            && entry.text().eq_ignore_ascii_case(value)
    })
}

pub(super) fn is_skipped_by_flux(object: &Object) -> bool {
    tells_flux(object, "reconcile", "disabled") || tells_flux(object, "ssa", "Ignore")
}

pub(super) fn is_skipped_by_argo(object: &Object) -> bool {
    annotation(object, ARGO_HOOK).trim() == "Skip"
}

/// Whether Helm takes the object into a release that does not have it yet.
pub(super) fn is_helms_own(object: &Object) -> bool {
    object.text_at(&["metadata", "labels", super::helm::MANAGED_BY]) == "Helm"
        && !annotation(object, "meta.helm.sh/release-name").is_empty()
}

/// Whether `tool` leaves the object in the cluster once its manifest is gone. If the tool is not
/// named, the annotations of each count.
#[cfg(feature = "cli")]
pub(crate) fn outlives_its_manifest(object: &Object, tool: Option<Apply>) -> bool {
    let by_helm = || annotation(object, "helm.sh/resource-policy") == "keep";
    let by_flux = || tells_flux(object, "prune", "disabled") || is_skipped_by_flux(object);
    let by_argo = || has_sync_option(object, "Prune=false");
    Hook::of(object, tool).is_some()
        || match tool {
            Some(Apply::Helm3 | Apply::Helm4) => by_helm(),
            Some(Apply::Flux) => by_flux(),
            Some(Apply::Argo) => by_argo(),
            Some(Apply::Client | Apply::Server) | None => by_helm() || by_flux() || by_argo(),
        }
}

/// An object that is made at some point of a deployment, and is no part of what is deployed.
#[derive(Clone, Copy)]
pub(super) struct Hook {
    pub runs_on_install: bool,
    pub runs_on_upgrade: bool,
    pub is_deleted_before: bool,
    pub is_deleted_after: bool,
}

impl Hook {
    pub fn of(object: &Object, tool: Option<Apply>) -> Option<Self> {
        let [for_helm, for_argo] =
            [HELM_HOOK, ARGO_HOOK].map(|key| !annotation(object, key).is_empty());
        if !for_helm && !for_argo {
            return None;
        }
        let follows_helm = tool.map_or(!for_argo, |tool| match tool {
            Apply::Helm3 | Apply::Helm4 => for_helm,
            Apply::Argo => false,
            _ => !for_argo,
        });
        let on_install = lists(object, HELM_HOOK, &["pre-install", "post-install"]);
        let on_upgrade = lists(object, HELM_HOOK, &["pre-upgrade", "post-upgrade"]);
        // To Argo CD, every sync is both.
        let on_sync = match for_argo {
            true => lists(object, ARGO_HOOK, &["PreSync", "Sync", "PostSync"]),
            false => on_install || on_upgrade,
        };
        let policy = |of_helm, of_argo| {
            lists(object, "helm.sh/hook-delete-policy", of_helm)
                || !follows_helm && lists(object, "argocd.argoproj.io/hook-delete-policy", of_argo)
        };
        let is_deleted_after = policy(&["hook-succeeded"], &["HookSucceeded"]);
        let is_deleted_before = policy(&["before-hook-creation"], &["BeforeHookCreation"])
            || !is_deleted_after && !policy(&["hook-failed"], &["HookFailed"]);
        let is_spared = follows_helm && object.kind() == "CustomResourceDefinition";
        Some(Self {
            runs_on_install: if follows_helm { on_install } else { on_sync },
            runs_on_upgrade: if follows_helm { on_upgrade } else { on_sync },
            is_deleted_before: is_deleted_before && !is_spared,
            is_deleted_after: is_deleted_after && !is_spared,
        })
    }

    pub fn is_left_behind(self) -> bool {
        (self.runs_on_install || self.runs_on_upgrade) && !self.is_deleted_after
    }
}
