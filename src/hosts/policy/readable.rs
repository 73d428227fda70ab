//! The kinds that the policy reads. Any other is unknown to it, Secrets and ConfigMaps among them.

use crate::model::schema::group_of;
use crate::server::Collection;

#[derive(PartialEq)]
pub(super) struct Readable {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub is_namespaced: bool,
    /// Whether one object is asked for by its name.
    pub is_got: bool,
    /// Whether all are asked for, for which the host keeps a watch open.
    pub is_listed: bool,
}

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

pub(super) static KINDS: &[Readable] = &[
    got("v1", "Namespace", "namespaces"),
    got("v1", "ServiceAccount", "serviceaccounts").namespaced(),
    listed("v1", "LimitRange", "limitranges").namespaced(),
    listed("v1", "ResourceQuota", "resourcequotas").namespaced(),
    listed("v1", "PersistentVolumeClaim", "persistentvolumeclaims").namespaced(),
    got("node.k8s.io/v1", "RuntimeClass", "runtimeclasses"),
    Readable { is_listed: true, ..got("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses") },
    listed("storage.k8s.io/v1", "StorageClass", "storageclasses"),
    listed(ADMISSION, "MutatingAdmissionPolicy", "mutatingadmissionpolicies"),
    listed(ADMISSION, "MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings"),
    listed(ADMISSION, "ValidatingAdmissionPolicy", "validatingadmissionpolicies"),
    listed(ADMISSION, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings"),
];

pub(super) fn find(of: Collection) -> Option<&'static Readable> {
    KINDS.iter().find(|it| it.kind == of.kind && it.group() == of.group)
}

const fn got(api_version: &'static str, kind: &'static str, plural: &'static str) -> Readable {
    Readable { api_version, kind, plural, is_namespaced: false, is_got: true, is_listed: false }
}

const fn listed(api_version: &'static str, kind: &'static str, plural: &'static str) -> Readable {
    Readable { is_got: false, is_listed: true, ..got(api_version, kind, plural) }
}

impl Readable {
    const fn namespaced(self) -> Self {
        Self { is_namespaced: true, ..self }
    }

    pub fn group(&self) -> &'static str {
        group_of(self.api_version)
    }
}
