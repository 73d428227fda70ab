//! Kustomizations, charts, and the sources of Flux and Argo CD.

codes! {
    /// A kustomization, chart or source cannot be built, so nothing of it would be deployed.
    ///
    /// The message is that of kustomize or Helm, or says what Flux or Argo CD would not find.
    /// The other units are still rendered and checked.
    RENDER_FAILED = "render/failed";

    /// Something was not rendered, so what it would deploy is not known.
    ///
    /// The message says why. Without `--render`, a file that a kustomization or Flux will still
    /// change is not refused for what that may mend. With it, remote charts and bases need
    /// `--render-remote`, and plugins never run. `--deny-unchecked` fails on it.
    UNCHECKED_NOT_RENDERED = "unchecked/not-rendered";
}
