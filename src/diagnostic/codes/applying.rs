//! What goes wrong between a manifest and the request that is sent.

codes! {
    /// kubectl leaves out a key that has no value.
    ///
    /// Write `""` for an empty string.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// data:
    ///   suffix:
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// data:
    ///   suffix: ""
    /// ```
    APPLY_NULL_DROPPED = "apply/null-dropped";

    /// The tool that deploys this object cannot send it, or server-side apply refuses it.
    ///
    /// The same object may pass with `kubectl create` or `kubectl replace`. Applying needs a name,
    /// and must tell the items of a list apart by their keys.
    ///
    /// ```yaml wrong --apply client
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   generateName: web-
    /// ```
    ///
    /// ```yaml right --apply client
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// ```
    APPLY_REFUSED = "apply/refused";

    /// `kubectl apply` mixes up items of a list that share their merge key.
    ///
    /// It tells ports apart by their number alone, and env vars by their name. A change to one such
    /// item can remove or alter the other. `kubectl replace` sends the list as it is written.
    APPLY_AMBIGUOUS_LIST = "apply/ambiguous-list";

    /// The object is too large for the annotation into which `kubectl apply` copies it.
    ///
    /// Annotations may take 256 KiB. Large CustomResourceDefinitions and dashboards meet this. Use
    /// `kubectl apply --server-side`, and check with `--apply server`.
    APPLY_TOO_LARGE = "apply/too-large";

    /// The update sets a value that the cluster chose, and the earlier form does not show which.
    ///
    /// A `clusterIP` or `volumeName` cannot change, so the update passes only if it is the stored
    /// one. An export from the cluster, as the earlier form, would tell. Whose a stored field is,
    /// and so whether it is removed, shows only in an export made with `--show-managed-fields`.
    APPLY_VALUE_ASSUMED = "apply/value-assumed";

    /// The object was judged as a new one, since the server would refuse its earlier form.
    ///
    /// Such a form may never have been stored. An export from the cluster, as the earlier form,
    /// would tell.
    APPLY_JUDGED_AS_NEW = "apply/judged-as-new";

    /// Server-side apply would change a field that another manager owns.
    ///
    /// Someone has scaled or edited the object, or a controller sets the field. Leave the field out
    /// of the manifest, or take it over with `--force-conflicts`. If the other manager is your own
    /// pipeline, name it with `--field-manager`. Only an export with `managedFields` shows this.
    APPLY_CONFLICT = "apply/conflict";

    /// The last run of a Helm hook is still in the cluster, and nothing deletes it.
    ///
    /// A `helm.sh/hook-delete-policy` replaces the default one, `before-hook-creation`. Helm 3 then
    /// fails to create the hook again, and Helm 4 applies it over the last one.
    ///
    /// ```yaml file earlier.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: migrations
    ///   annotations: {helm.sh/hook: pre-install}
    /// ```
    ///
    /// ```yaml wrong --apply helm3 --old earlier.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: migrations
    ///   annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-failed}
    /// ```
    ///
    /// ```yaml right --apply helm3 --old earlier.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: migrations
    ///   annotations: {helm.sh/hook: pre-upgrade}
    /// ```
    APPLY_HOOK_EXISTS = "apply/hook-exists";

    /// The object is in the cluster, but is no part of the Helm release that is to have it.
    ///
    /// Helm takes over only what has its label `app.kubernetes.io/managed-by` and its annotations
    /// `meta.helm.sh/release-name` and `release-namespace`. A former hook has none of them. Delete
    /// the object first, or upgrade and check with `--take-ownership`.
    APPLY_NOT_OWNED = "apply/not-owned";

    /// The Secret in which Helm keeps a release would be larger than 1 MiB.
    ///
    /// It holds the rendered manifests, and also the chart's own files and values, all compressed
    /// and in base64. Only the manifests are known here, so past half the limit there is advice.
    /// Split the chart, or keep releases elsewhere with `HELM_DRIVER=sql`.
    APPLY_RELEASE_TOO_LARGE = "apply/release-too-large";

    /// The change deletes an object that takes data or other objects with it.
    ///
    /// That is a claim, a volume that is not retained, a Namespace or a CustomResourceDefinition,
    /// whose manifest is gone or which a hook or force creates again. To keep one whose manifest
    /// goes, first deploy it with `helm.sh/resource-policy: keep`,
    /// `kustomize.toolkit.fluxcd.io/prune: disabled` or `argocd.argoproj.io/sync-options: Prune=false`.
    APPLY_DATA_LOST = "apply/data-lost";
}
