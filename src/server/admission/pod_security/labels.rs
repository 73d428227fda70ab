//! The labels of a Namespace that choose a level and a version for each mode.

use api::core_v1::Namespace;

use crate::model::cluster::Cluster;
use crate::model::cluster::pod_security::{Level, Modes, Standard, Version};
use crate::server::rules::prelude::*;

/// Of the level and of the version.
pub(super) const KEYS: Modes<[&str; 2]> = Modes {
    enforce: ["pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/enforce-version"],
    audit: ["pod-security.kubernetes.io/audit", "pod-security.kubernetes.io/audit-version"],
    warn: ["pod-security.kubernetes.io/warn", "pod-security.kubernetes.io/warn-version"],
};

/// A label that cannot be read is `Some(None)`.
#[derive(Clone, Copy)]
struct Choice {
    level: Option<Option<Level>>,
    version: Option<Option<Version>>,
}

impl Choice {
    fn over(self, default: Standard, unreadable: Level) -> Standard {
        Standard {
            level: self.level.map_or(default.level, |level| level.unwrap_or(unreadable)),
            version: self.version.map_or(default.version, Option::unwrap_or_default),
        }
    }
}

pub(super) struct Labels(Modes<Choice>);

impl Labels {
    pub fn of(namespace: At<Namespace>) -> Self {
        let text = |key| namespace.metadata().labels().find(key).map(At::<Str>::get);
        let [enforce, audit, warn] = KEYS.each().map(|[level, version]| Choice {
            level: text(level).map(Level::parse),
            version: text(version).map(Version::parse),
        });
        Self(Modes { enforce, audit, warn })
    }

    /// None for a manifest that will be refused for them. Only a stored Namespace can have such labels.
    pub fn in_force(namespace: At<Namespace>) -> Option<Self> {
        let is_stored = namespace.metadata().resource_version().is_set();
        (is_stored || unreadable(namespace).is_empty()).then(|| Self::of(namespace))
    }

    pub fn modes(&self, cluster: &Cluster) -> Modes<Standard> {
        const WARNS_OF_WHAT_IT_ENFORCES: Releases = Releases::since(26);
        let (own, defaults) = (self.0, cluster.pod_security.defaults);
        let enforce = own.enforce.over(defaults.enforce, Level::Restricted);
        let mut warn = own.warn.over(defaults.warn, Level::Privileged);
        if own.warn.level.is_none()
            && own.enforce.level.flatten().is_some_and(|level| level > warn.level)
            && WARNS_OF_WHAT_IT_ENFORCES.contains(cluster.release)
        {
            let version = if own.warn.version.is_some() { warn.version } else { enforce.version };
            warn = Standard { level: enforce.level, version };
        }
        Modes { enforce, audit: own.audit.over(defaults.audit, Level::Privileged), warn }
    }
}

/// Each label that cannot be read, and whether it is that of a level.
pub(super) fn unreadable(namespace: At<'_, Namespace>) -> Vec<(At<'_, Str>, bool)> {
    let find = |key| namespace.metadata().labels().find(key);
    let faults = KEYS.each().into_iter().flat_map(|[level, version]| {
        let level = find(level).filter(|it| Level::parse(it.get()).is_none());
        let version = find(version).filter(|it| Version::parse(it.get()).is_none());
        level.map(|it| (it, true)).into_iter().chain(version.map(|it| (it, false)))
    });
    faults.collect()
}
