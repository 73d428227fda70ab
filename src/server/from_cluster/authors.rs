//! Who wrote an object, or a part of it.

use crate::model::Object;
use crate::model::document::Cursor;

/// The field managers of the objects that a server makes for itself.
const SERVER_MANAGERS: [&str; 2] =
    ["kube-apiserver", "api-priority-and-fairness-config-producer-v1"];

/// Refusing these would stop running workloads, for a fault that lies in their owner.
pub(crate) fn is_control_plane(user: &str) -> bool {
    ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler"].contains(&user)
        || user.starts_with("system:node:")
        || user.starts_with("system:serviceaccount:kube-system:") && is_controller(user)
}

/// People also keep accounts for their own tools in kube-system.
fn is_controller(account: &str) -> bool {
    const OTHERS: [&str; 5] = [
        ":cloud-controller-manager",
        ":generic-garbage-collector",
        ":horizontal-pod-autoscaler",
        ":persistent-volume-binder",
        ":pod-garbage-collector",
    ];
    account.ends_with("-controller") || OTHERS.iter().any(|name| account.ends_with(name))
}

/// Made by a server, and since then changed only by its controllers or in its status.
pub(super) fn is_servers_own(object: &Object) -> bool {
    let writers = managers(object).filter(|entry| entry.child("subresource").is_none());
    let names = writers.map(|entry| entry.child("manager").map_or("", Cursor::text));
    let mut others = names.filter(|&name| name != "kube-controller-manager").peekable();
    others.peek().is_some() && others.all(|name| SERVER_MANAGERS.contains(&name))
}

/// False for a request that was put together by hand, in which nothing can be a server's doing.
pub(super) fn has_been_served(object: &Object) -> bool {
    let marks = ["uid", "resourceVersion", "creationTimestamp"];
    has_managers(object) || marks.iter().any(|key| !metadata_text(object, key).is_empty())
}

pub(super) fn metadata_text<'a>(object: &'a Object, key: &str) -> &'a str {
    descend(object.0.root(), &["metadata", key]).map_or("", Cursor::text)
}

pub(super) fn has_managers(object: &Object) -> bool {
    managers(object).next().is_some()
}

fn managers(object: &Object) -> impl Iterator<Item = Cursor<'_>> {
    descend(object.0.root(), &["metadata", "managedFields"]).into_iter().flat_map(Cursor::children)
}

/// What the clients sent under `path`, such as `["f:spec", "f:ports"]`. A server records who sent
/// a field before it allocates or generates anything.
pub(super) fn sent<'a>(object: &'a Object, path: &[&str]) -> Vec<Cursor<'a>> {
    let sets = managers(object).filter_map(|entry| descend(entry.child("fieldsV1")?, path));
    sets.flat_map(Cursor::children).collect()
}

fn descend<'a>(start: Cursor<'a>, path: &[&str]) -> Option<Cursor<'a>> {
    path.iter().try_fold(start, |holder, key| holder.child(key))
}
