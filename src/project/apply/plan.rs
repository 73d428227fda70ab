//! Which requests a tool makes for one object, going by its options and the object's annotations.

use super::annotations::{
    Hook, has_sync_option, is_helms_own, is_skipped_by_argo, is_skipped_by_flux, tells_flux,
};
use super::{Apply, Sender, helm, is_export};
use crate::diagnostic::Code;
use crate::model::Object;
use crate::model::schema::{Resource, group_of};

/// The kind of request.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Method {
    /// It may be any, so what only `kubectl apply` refuses is advice.
    #[default]
    Unknown,
    /// A three-way patch, with the manifest kept in an annotation.
    ClientApply,
    /// A three-way patch, with the manifest kept in the release.
    HelmPatch,
    ServerApply,
    /// The manifest takes the place of the whole object.
    Replace,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Action {
    #[default]
    Create,
    Update,
    /// The object is deleted and created again if the server finds the update invalid.
    UpdateOrRecreate,
    Recreate,
    /// It is not sent this time, but would be to a new cluster.
    Leave,
    /// It is not sent.
    Skip,
}

/// Why the tool gives up, whatever the server would say of the object.
#[derive(Clone, Copy)]
pub(super) struct Objection {
    pub code: Code,
    pub message: &'static str,
    /// False if that depends on the cluster's history.
    pub is_certain: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Plan<'a> {
    pub action: Action,
    pub(super) method: Method,
    /// With the tool that the annotations reveal, if none was named.
    pub(super) sender: Sender<'a>,
    pub(super) is_hook: bool,
    pub(super) needs_name: bool,
    pub(super) objection: Option<Objection>,
}

impl<'a> Plan<'a> {
    pub fn of(new: &Object, old: Option<&Object>, mut sender: Sender<'a>) -> Self {
        let is_named = sender.tool.is_some();
        let says = |option| has_sync_option(new, option);
        if !is_named && (says("Replace=true") || says("ServerSideApply=true")) {
            sender.tool = Some(Apply::Argo);
        }
        let (tool, options) = (sender.tool, &mut sender.options);
        if tool == Some(Apply::Argo) {
            options.replaces = (options.replaces || says("Replace=true")) && !says("Replace=false");
            options.is_server_side |= says("ServerSideApply=true");
            options.is_server_side &= !says("ServerSideApply=false");
        }
        options.forces_conflicts |= matches!(tool, Some(Apply::Flux | Apply::Argo));
        options.forces |= says("Force=true");

        let hook = Hook::of(new, tool);
        let method = match tool {
            None if hook.is_some() || !sender.assumes_kubectl => Method::Unknown,
            _ if options.replaces => Method::Replace,
            Some(Apply::Argo) if options.is_server_side => Method::ServerApply,
            None | Some(Apply::Client | Apply::Argo) => Method::ClientApply,
            Some(Apply::Helm3) => Method::HelmPatch,
            Some(Apply::Helm4) if old.is_some_and(helm::was_installed_by_helm3) => {
                Method::HelmPatch
            }
            Some(Apply::Server | Apply::Helm4 | Apply::Flux) => Method::ServerApply,
        };
        let needs_name = match (tool, hook) {
            (Some(Apply::Helm3), Some(hook)) => hook.is_deleted_before || hook.is_deleted_after,
            (Some(Apply::Argo), Some(_)) => false,
            _ => !matches!(method, Method::Unknown | Method::Replace),
        };
        let mut plan =
            Self { method, sender, is_hook: hook.is_some(), needs_name, ..Self::default() };
        plan.action = match old {
            _ if is_named && is_skipped(new, old, tool) => Action::Skip,
            None => Action::Create,
            Some(_) if !is_named && is_skipped(new, old, Some(Apply::Flux)) => Action::Leave,
            Some(old) => plan.change(new, old, hook),
        };
        if is_named
            && tool == Some(Apply::Argo)
            && method == Method::ServerApply
            && sender.options.forces
        {
            let message =
                "Argo CD cannot force a server-side apply; add Replace=true to Force=true";
            plan.object(Code::APPLY_REFUSED, message, true);
        }
        plan
    }

    fn object(&mut self, code: Code, message: &'static str, is_certain: bool) {
        self.objection = Some(Objection { code, message, is_certain });
    }

    fn change(&mut self, new: &Object, old: &Object, hook: Option<Hook>) -> Action {
        let (tool, is_export) = (self.sender.tool, is_export(old));
        let (is_helm, was_hook) = (tool.is_some_and(Apply::is_helm), Hook::of(old, tool));
        let may_be_there = is_export || was_hook.is_none_or(Hook::is_left_behind);
        let is_there = is_export || was_hook.is_none_or(|it| it.runs_on_install);
        match hook {
            Some(hook) if !hook.runs_on_upgrade => Action::Leave,
            Some(hook) if hook.is_deleted_before || !may_be_there => Action::Recreate,
            Some(_) if tool == Some(Apply::Helm3) || is_helm && !is_there => {
                if tool == Some(Apply::Helm3) || !super::is_same(new, old) {
                    self.object(Code::APPLY_HOOK_EXISTS, helm::HOOK_EXISTS, is_there);
                }
                Action::Recreate
            }
            None if !may_be_there => Action::Create,
            None if is_helm && (is_export || was_hook.is_some()) => {
                if !is_helms_own(old) && !self.sender.options.takes_ownership {
                    self.object(Code::APPLY_NOT_OWNED, helm::NOT_OWNED, is_there && !is_export);
                }
                self.update(new, old)
            }
            _ => self.update(new, old),
        }
    }

    fn update(&self, new: &Object, old: &Object) -> Action {
        let Sender { tool, options, .. } = self.sender;
        let replaces = options.replaces || has_sync_option(new, "Replace=true");
        let is_forced_by_flux = |object| tells_flux(object, "force", "enabled");
        if replaces && options.forces {
            // Argo CD does not delete what would take other objects with it.
            let is_spared = matches!(new.kind(), "CustomResourceDefinition" | "Namespace");
            if is_spared { Action::Update } else { Action::Recreate }
        } else if options.forces || is_forced_by_flux(new) || is_forced_by_flux(old) {
            Action::UpdateOrRecreate
        } else if tool == Some(Apply::Argo) && is_bound_to_another_role(new, old) {
            // It runs `kubectl auth reconcile` first.
            Action::Recreate
        } else {
            Action::Update
        }
    }

    pub(super) fn tool(&self) -> Apply {
        self.sender.tool.unwrap_or(Apply::Client)
    }

    /// Flux reads the kinds that client-go knows into their Go types, and sends what those keep.
    pub(super) fn is_normalized(&self, object: &Object) -> bool {
        let (group, kind) = (group_of(object.api_version()), object.kind());
        self.sender.tool == Some(Apply::Flux)
            && Resource::find(object.api_version(), kind).is_some()
            && !matches!(group, "apiextensions.k8s.io" | "apiregistration.k8s.io")
            && !matches!(kind, "Role" | "ClusterRole")
    }

    /// Helm 3 does not ask the server for strict field validation, and Flux may drop the field.
    pub fn lets_unknown_fields_pass(&self, object: &Object) -> bool {
        self.method == Method::HelmPatch || self.is_normalized(object)
    }
}

fn is_skipped(new: &Object, old: Option<&Object>, tool: Option<Apply>) -> bool {
    match tool {
        Some(Apply::Argo) => is_skipped_by_argo(new),
        Some(Apply::Flux) => {
            is_skipped_by_flux(new)
                || old.is_some_and(|old| {
                    tells_flux(new, "ssa", "IfNotPresent")
                        || is_export(old) && is_skipped_by_flux(old)
                })
        }
        _ => false,
    }
}

fn is_bound_to_another_role(new: &Object, old: &Object) -> bool {
    let differs = |key: &&str| new.text_at(&["roleRef", key]) != old.text_at(&["roleRef", key]);
    new.api_version() == "rbac.authorization.k8s.io/v1" && ["kind", "name"].iter().any(differs)
}
