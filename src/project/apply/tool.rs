//! The tools that deploy manifests.

/// The tool that sends the manifests to the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Apply {
    /// kubectl apply
    Client,
    /// kubectl apply --server-side
    Server,
    /// helm upgrade of Helm 3, or of Helm 4 on a release that Helm 3 installed
    Helm3,
    /// helm upgrade of Helm 4
    Helm4,
    /// A Kustomization of Flux
    Flux,
    /// An Application of Argo CD
    Argo,
}

/// What a tool is told for all of its objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ToolOptions {
    /// Flux's `spec.force`, and Argo CD's `Force=true`.
    pub forces: bool,
    /// Argo CD's `Replace=true`, and a HelmRelease's `upgrade.force`.
    pub replaces: bool,
    /// Argo CD's `ServerSideApply=true`.
    pub is_server_side: bool,
    /// `--force-conflicts`, which the controllers of Flux and Argo CD always give.
    pub forces_conflicts: bool,
}
