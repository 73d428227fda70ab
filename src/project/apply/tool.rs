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
    /// Helm's `--take-ownership`, which a HelmRelease gives by default.
    pub takes_ownership: bool,
}

/// Who sends an object, as far as that was said.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sender<'a> {
    pub tool: Option<Apply>,
    /// Whether a tool that is not named is taken for `kubectl apply`, or may be any.
    pub assumes_kubectl: bool,
    pub options: ToolOptions,
    /// In place of the tool's own name.
    pub field_manager: Option<&'a str>,
}

impl Apply {
    pub(crate) fn is_helm(self) -> bool {
        matches!(self, Self::Helm3 | Self::Helm4)
    }

    /// As a message calls it.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Client | Self::Server => "kubectl apply",
            Self::Helm3 | Self::Helm4 => "Helm",
            Self::Flux => "Flux",
            Self::Argo => "Argo CD",
        }
    }

    /// The names that it has in `managedFields`.
    pub(super) fn field_managers(self) -> &'static [&'static str] {
        match self {
            Self::Client | Self::Server => &["kubectl"],
            Self::Helm3 | Self::Helm4 => &["helm", "helm-controller"],
            Self::Flux => &["kustomize-controller"],
            Self::Argo => &["argocd-controller"],
        }
    }
}
