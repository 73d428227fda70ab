//! One object as the ledger sees it: what it takes, what it took, and which quotas it meets.

use std::path::Path;
use std::sync::Arc;

use super::{as_counted, digest};
use crate::model::generated::views::core_v1::Pod;
use crate::model::view::At;
use crate::model::wording::quoted;
use crate::model::{Key, Object};
use crate::project::apply::drop_nulls;
use crate::project::index::View;
use crate::project::{Project, default_namespace};
use crate::server::admission::resource_quota::{QUOTAS, Quota};
use crate::server::controllers::demand::{self, Demand, is_workload};
use crate::server::{Context, OtherObject, Request, Server, read_stored};

/// What has one of these runs and ends before or after the rest.
const HOOKS: [&str; 2] = ["helm.sh/hook", "argocd.argoproj.io/hook"];

pub(super) struct Entry {
    pub id: u64,
    /// How a message calls it.
    pub title: Arc<str>,
    pub quotas: Vec<Met>,
    pub new: Demand,
    /// Nothing, unless it is deployed.
    pub old: Demand,
    /// Whether it is known how much of an export's usage is its own.
    pub is_accounted_for: bool,
    /// Its Pods come and go, long after the rest has been deployed.
    pub is_scheduled: bool,
    /// A rollout needs room for one more Pod, and one is under way or spelled out.
    pub surges: bool,
}

pub(super) struct Met {
    pub id: u64,
    pub object: OtherObject,
    pub quota: Arc<Quota>,
    /// The same in the export, with what is used of it.
    pub exported: Option<Arc<Quota>>,
    /// Whether it is there when the object is sent.
    pub is_in_force: bool,
}

/// Tells an object of the input from all others.
pub(super) fn id_of(path: &Path, line: usize, key: &Key) -> u64 {
    digest((path, line, key))
}

impl Entry {
    /// None if no quota counts the object, or the server refuses it. With `only_deployed`, also if
    /// it has no earlier form.
    pub fn read(
        project: &Project,
        (path, short_path, line): (&Path, &Path, usize),
        object: Object,
        only_deployed: bool,
    ) -> Option<Self> {
        let view = View::new(project, short_path, line, &object).judging_as_new();
        let (key, cluster) = (&view.asker, &project.given.cluster);
        let quotas = quotas(project, &view);
        if quotas.is_empty() {
            return None;
        }
        let exported = view.exported_self().map(|exported| exported.open(cluster));
        let old = exported.or_else(|| {
            let old = project.earlier.find(path, &object)?;
            as_sent(project, &old);
            read_stored(&old, cluster).is_ok().then_some(old)
        });
        // A Pod's resources cannot be changed by applying it.
        if old.is_none() && only_deployed || old.is_some() && key.kind == "Pod" {
            return None;
        }
        as_sent(project, &object);
        let server = Server::first_of(Context::new(project.settings_for(&object)).among(&view));
        let review = server.answer(Request::create(object));
        let object = review.object.filter(|it| review.report.allowed && !is_counted_apart(it))?;

        let (root, old_root) = (object.0.root(), old.as_ref().map(|old| old.0.root()));
        let (new, before) = Demand::of(server, root, old_root);
        let surges = demand::surges_first(root, new.pod_count()).is_some_and(|unavailable| {
            let is_spelled_out = unavailable
                .parent()
                .into_iter()
                .flat_map(|it| it.children())
                .any(|it| it.is_written());
            is_spelled_out || old_root.is_some_and(|old| demand::replaces_pods(root, old))
        });
        let is_scheduled = key.kind == "CronJob" && key.group == "batch";
        // A name may have swallowed a secret's line.
        let name = object.name().split([' ', '=', '\n']).next().unwrap_or_default();
        Some(Self {
            id: id_of(short_path, line, key),
            title: format!("{} {}", key.kind, quoted(name)).into(),
            quotas,
            new,
            old: before,
            // A CronJob may have had Pods when the export was made.
            is_accounted_for: if old.is_some() { !is_scheduled } else { view.export_covers_self() },
            is_scheduled,
            surges,
        })
    }
}

fn as_sent(project: &Project, object: &Object) {
    drop_nulls(object);
    project.namespace.as_deref().inspect(|namespace| default_namespace(object, namespace));
}

/// A hook does not run beside the rest, and what a controller owns is counted with its owner.
fn is_counted_apart(object: &Object) -> bool {
    let metadata = At::<Pod>::of(object.0.root()).metadata();
    let is_owned = metadata.owner_references().iter().any(|owner| owner.controller().get());
    is_owned || HOOKS.iter().any(|hook| metadata.annotations().find(hook).is_some())
}

fn quotas(project: &Project, view: &View) -> Vec<Met> {
    let (key, cluster) = (&view.asker, &project.given.cluster);
    let of = QUOTAS.within(&key.namespace);
    let meet = |written: OtherObject| {
        let object = as_counted(&written, cluster, &key.kind, &|| false);
        let (quota, place) = (Quota::of(&object, cluster), object.related());
        if !is_workload(&key.kind) && !quota.may_count(&key.kind) {
            return None;
        }
        let exported = view.exported(of, object.name()).map(|it| Quota::of(&it, cluster));
        Some(Met {
            id: digest((&place.file, place.line, object.key())),
            exported: exported.filter(|exported| exported.has_scopes_of(&quota)),
            is_in_force: view.comes_after(&place),
            object,
            quota,
        })
    };
    view.as_written(of).into_iter().filter_map(meet).collect()
}
