//! The kinds that a server can serve, and what to say of one that it does not.

use super::TypeId;
use crate::model::cluster::{Cluster, Release, Releases};
use crate::model::generated::resources::RESOURCES;
use crate::model::wording::{did_you_mean, quoted};

/// Gone before the oldest release that the table knows, and still in many a tutorial.
const REMOVED_IN_1_16: [(&str, &[&str]); 3] = [
    ("apps/v1beta1", &["ControllerRevision", "Deployment", "StatefulSet"]),
    (
        "apps/v1beta2",
        &["ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"],
    ),
    (
        "extensions/v1beta1",
        &["DaemonSet", "Deployment", "NetworkPolicy", "PodSecurityPolicy", "ReplicaSet"],
    ),
];

/// One kind in one API version.
pub(crate) struct Resource {
    pub kind: &'static str,
    pub api_version: &'static str,
    pub plural: &'static str,
    pub root: TypeId,
    pub namespaced: bool,
    /// The releases that can serve it.
    pub available: Releases,
    /// The releases that serve it without being asked to.
    pub by_default: Releases,
    /// The releases that warn of it.
    deprecated: Releases,
}

/// `apps`, of `apps/v1`. The core group is empty.
pub(crate) fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

impl Resource {
    pub const fn new(
        kind: &'static str,
        api_version: &'static str,
        plural: &'static str,
        root: u16,
        namespaced: bool,
        [available, by_default, deprecated]: [u32; 3],
    ) -> Self {
        Self {
            kind,
            api_version,
            plural,
            root: TypeId(root),
            namespaced,
            available: Releases::from_mask(available),
            by_default: Releases::from_mask(by_default),
            deprecated: Releases::from_mask(deprecated),
        }
    }

    /// Every version of the kinds of this name, in any group.
    pub fn of_kind(kind: &str) -> impl Iterator<Item = &'static Self> + Clone {
        let start = RESOURCES.partition_point(|resource| resource.kind < kind);
        RESOURCES.iter().skip(start).take_while(move |resource| resource.kind == kind)
    }

    pub fn find(api_version: &str, kind: &str) -> Option<&'static Self> {
        Self::of_kind(kind).find(|resource| resource.api_version == api_version)
    }

    /// Why the cluster does not serve this kind, or None if a custom resource could be meant.
    pub fn explain_unserved(api_version: &str, kind: &str, cluster: &Cluster) -> Option<String> {
        let (release, group) = (cluster.release, group_of(api_version));
        let named = cluster.release_name();
        let replacement = Self::replacement(group, kind, cluster);
        let way_out =
            replacement.map(|found| format!("; use {}", found.api_version)).unwrap_or_default();
        if let Some(known) = Self::find(api_version, kind) {
            let problem = if known.available.contains(release) {
                format!("is turned off in {named} (runtimeConfig {api_version}=true turns it on)")
            } else {
                format!(
                    "is not served by {named}: it {}",
                    known.available.describe_absence(release)
                )
            };
            return Some(format!("{api_version} {kind} {problem}{way_out}"));
        }
        if REMOVED_IN_1_16.iter().any(|(old, kinds)| *old == api_version && kinds.contains(&kind)) {
            return Some(format!("{api_version} {kind} was removed in 1.16{way_out}"));
        }
        let is_built_in = !group.contains('.')
            || RESOURCES.iter().any(|resource| resource.api_version == api_version)
            || Self::of_kind(kind).any(|resource| group_of(resource.api_version) == group);
        if !is_built_in {
            return None;
        }
        let kinds = RESOURCES.iter().map(|resource| resource.kind);
        let hint =
            if Self::of_kind(kind).next().is_some() { way_out } else { did_you_mean(kind, kinds) };
        Some(format!("{named} has no kind {} in {}{hint}", quoted(kind), quoted(api_version)))
    }

    /// The warning that the cluster sends for every object of this version, if any.
    pub fn deprecation(&self, cluster: &Cluster) -> Option<String> {
        if !self.deprecated.contains(cluster.release) {
            return None;
        }
        let mut warning = format!("{} {} is deprecated", self.api_version, self.kind);
        if !self.available.contains(Release::NEWEST) {
            warning =
                format!("{warning}, and {}", self.available.describe_absence(Release::NEWEST));
        }
        let successor = match Self::replacement(group_of(self.api_version), self.kind, cluster) {
            _ if self.kind == "Endpoints" => Some("discovery.k8s.io/v1 EndpointSlice"),
            found => {
                found.map(|found| found.api_version).filter(|version| *version != self.api_version)
            }
        };
        Some(successor.map_or(warning.clone(), |successor| format!("{warning}; use {successor}")))
    }

    /// The most stable served version of the kind, from its own group where there is one.
    fn replacement(group: &str, kind: &str, cluster: &Cluster) -> Option<&'static Self> {
        Self::of_kind(kind).filter(|resource| cluster.serves(resource)).max_by_key(|resource| {
            let version = resource.api_version;
            (
                !version.contains("alpha"),
                !version.contains("beta"),
                group_of(version) == group,
                version,
            )
        })
    }
}
