//! What happened to one object.

use std::fmt;

use serde::Serialize;

use super::{eviction, kubelet, mirroring, scheduling, services};
use crate::diagnostic::{Code, Finding, Severity};
use crate::model::Key;
use crate::model::wording::listed;

/// How many names a sentence lists. The step's own fields hold them all.
pub(super) const MOST_NAMES: usize = 8;

/// One thing that happens to one object. An object may have several steps.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What was done.
    pub action: Action,
    /// The object's kind.
    pub kind: String,
    /// Empty for a kind that has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// The object's name.
    pub name: String,
    /// Whether there are no `errors`.
    pub ok: bool,
    /// What fails, and why.
    pub errors: Vec<String>,
    /// What happens, in words.
    pub events: Vec<String>,
    /// What works now and may fail later, the server's warnings, and what was not rehearsed.
    pub advice: Vec<String>,
    /// A Service's addresses and node ports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocation: Option<services::Allocation>,
    /// Where a workload's Pods go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<scheduling::Placement>,
    /// The eviction API's answer for a Pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eviction: Option<eviction::Answer>,
    /// A budget's status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<eviction::Status>,
    /// A Node's ranges.
    #[serde(rename = "podCIDRs", skip_serializing_if = "Vec::is_empty")]
    pub pod_cidrs: Vec<String>,
    /// Where the server reaches a Node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kubelet: Option<kubelet::Endpoint>,
    /// The EndpointSlices of Endpoints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mirror: Option<mirroring::Mirror>,
    /// The `errors` and the `advice`, with their codes and spans.
    #[serde(skip)]
    pub(super) findings: Vec<(Severity, Finding)>,
    /// Which of the plan's manifests it applies.
    #[serde(skip)]
    pub(super) manifest: Option<usize>,
}

/// What a step does to its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// A manifest for a new object.
    Create,
    /// A manifest for an object that exists.
    Update,
    /// A deletion, or what goes with one.
    Delete,
    /// The drained Node takes no more Pods.
    Cordon,
    /// A Pod of the drained Node.
    Evict,
    /// Endpoints whose Service has changed.
    Mirror,
    /// Nothing is changed.
    #[default]
    Review,
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Step {
    pub(super) fn new(action: Action, key: &Key) -> Self {
        let Key { kind, namespace, name, .. } = key.clone();
        Self { action, kind, namespace, name, ok: true, ..Self::default() }
    }

    pub(super) fn fail(&mut self, code: Code, error: impl ToString) {
        self.add(Severity::Error, Finding::new(code, error.to_string()));
    }

    pub(super) fn advise(&mut self, code: Code, advice: impl ToString) {
        self.add(Severity::Advice, Finding::new(code, advice.to_string()));
    }

    pub(super) fn add(&mut self, severity: Severity, finding: Finding) {
        self.ok &= severity != Severity::Error;
        let lines = if severity == Severity::Error { &mut self.errors } else { &mut self.advice };
        lines.push(finding.to_string());
        self.findings.push((severity, finding));
    }
}

/// Why the cluster could not do something for a valid object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure(pub(super) String);

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

/// `1 Pod` or `2 Pods`.
pub(crate) fn counted(count: impl fmt::Display, noun: &str) -> String {
    let plural = if noun.ends_with('s') { "es" } else { "s" };
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { plural })
}

/// `a, b and c`, or `a, b and 9 more`.
pub(super) fn some_of<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter().fuse();
    let mut shown: Vec<String> = items.by_ref().take(MOST_NAMES).map(|it| it.to_string()).collect();
    shown.extend(Some(items.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    listed(shown, "and")
}
