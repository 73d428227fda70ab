//! Volumes, mounts and claims.

codes! {
    /// A container mounts a volume that its Pod does not have.
    ///
    /// The name is misspelt, or the volume is itself invalid. In a StatefulSet, the claim templates
    /// count as volumes too.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     volumeMounts:
    ///     - {name: cash, mountPath: /cache}
    ///   volumes:
    ///   - {name: cache, emptyDir: {}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     volumeMounts:
    ///     - {name: cache, mountPath: /cache}
    ///   volumes:
    ///   - {name: cache, emptyDir: {}}
    /// ```
    VOLUME_UNDEFINED = "volume/undefined";

    /// A container's mount is not valid.
    ///
    /// Each `mountPath` is used once, and a `subPath` is relative and has no `..`. Bidirectional
    /// propagation needs a privileged container.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     volumeMounts:
    ///     - {name: cache, mountPath: /cache, subPath: /web}
    ///   volumes:
    ///   - {name: cache, emptyDir: {}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     volumeMounts:
    ///     - {name: cache, mountPath: /cache, subPath: web}
    ///   volumes:
    ///   - {name: cache, emptyDir: {}}
    /// ```
    VOLUME_INVALID_MOUNT = "volume/invalid-mount";

    /// A volume has no source, several, or one that is not valid.
    ///
    /// To combine ConfigMaps and Secrets in one folder, use a `projected` volume with an item for
    /// each.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   volumes:
    ///   - name: config
    ///     configMap: {name: web}
    ///     secret: {secretName: web}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   volumes:
    ///   - name: config
    ///     configMap: {name: web}
    ///   - name: keys
    ///     secret: {secretName: web}
    /// ```
    VOLUME_INVALID_SOURCE = "volume/invalid-source";

    /// A file's mode is not from 0 to 0777.
    ///
    /// Without its leading zero the number is decimal. JSON has no octal numbers, so write 420
    /// there for 0644.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   volumes:
    ///   - name: config
    ///     configMap: {name: web, defaultMode: 644}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   volumes:
    ///   - name: config
    ///     configMap: {name: web, defaultMode: 0644}
    /// ```
    VOLUME_FILE_MODE = "volume/file-mode";

    /// Two files of a volume have the same path, or one lies under the other.
    ///
    /// The server accepts it with a warning. One file then hides the other, or the volume cannot be
    /// set up.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   volumes:
    ///   - name: config
    ///     configMap:
    ///       name: web
    ///       items:
    ///       - {key: main, path: web.conf}
    ///       - {key: extra, path: web.conf}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   volumes:
    ///   - name: config
    ///     configMap:
    ///       name: web
    ///       items:
    ///       - {key: main, path: web.conf}
    ///       - {key: extra, path: extra.conf}
    /// ```
    VOLUME_PATHS_OVERLAP = "volume/paths-overlap";

    /// The update asks for less storage than the claim has.
    ///
    /// A volume only grows. For a smaller one, make a new claim and copy the data.
    ///
    /// ```yaml file earlier.yaml
    /// apiVersion: v1
    /// kind: PersistentVolumeClaim
    /// metadata: {name: data}
    /// spec:
    ///   accessModes: [ReadWriteOnce]
    ///   resources:
    ///     requests: {storage: 10Gi}
    /// ```
    ///
    /// ```yaml wrong --old earlier.yaml
    /// apiVersion: v1
    /// kind: PersistentVolumeClaim
    /// metadata: {name: data}
    /// spec:
    ///   accessModes: [ReadWriteOnce]
    ///   resources:
    ///     requests: {storage: 5Gi}
    /// ```
    ///
    /// ```yaml right --old earlier.yaml
    /// apiVersion: v1
    /// kind: PersistentVolumeClaim
    /// metadata: {name: data}
    /// spec:
    ///   accessModes: [ReadWriteOnce]
    ///   resources:
    ///     requests: {storage: 20Gi}
    /// ```
    VOLUME_SHRUNK = "volume/shrunk";

    /// A CSI driver gets its tokens in a place that is often logged.
    ///
    /// Set `serviceAccountTokenInSecrets` once the driver reads them from the secrets of its
    /// requests.
    VOLUME_TOKENS_IN_LOGS = "volume/tokens-in-logs";
}
