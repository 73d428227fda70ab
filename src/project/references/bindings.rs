//! A binding's role, and the ServiceAccounts among its subjects.

use api::rbac_v1::RoleBinding;

use super::Asker;
use super::follow::Reference;
use crate::server::Collection;
use crate::server::rules::prelude::*;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) fn follow(asker: &mut Asker) {
    let binding = At::<RoleBinding>::of(asker.object);
    let both = [
        Collection::of(GROUP, "Role").within(asker.namespace),
        Collection::of(GROUP, "ClusterRole"),
    ];
    let role = binding.role_ref();
    if let Some(&of) = both.iter().find(|it| role.kind() == it.kind) {
        let reference = Reference::to(of, role.name(), "the binding grants nothing");
        asker.follow(Reference { look_alikes: &both, ..reference });
    }
    for subject in binding.subjects().iter().filter(|it| it.kind() == "ServiceAccount") {
        let namespace = subject.namespace().opt().unwrap_or(asker.namespace);
        let of = Collection::of("", "ServiceAccount").within(namespace);
        asker.follow(Reference::to(of, subject.name(), "no Pod gets these rights"));
    }
}
