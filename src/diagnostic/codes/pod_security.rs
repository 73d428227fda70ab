//! The controls of the Pod Security Standards, and the labels that choose them.

codes! {
    /// The Pod shares the node's network, processes or IPC, which the level `baseline` forbids.
    ///
    /// An agent that needs `hostNetwork`, `hostPID` or `hostIPC` belongs in a namespace whose level is
    /// `privileged`.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   hostPID: true
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    POD_SECURITY_HOST_NAMESPACES = "pod-security/host-namespaces";

    /// A container is privileged, which the level `baseline` forbids.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {privileged: true}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    POD_SECURITY_PRIVILEGED = "pod-security/privileged";

    /// A container runs as a process of a Windows node, which the level `baseline` forbids.
    POD_SECURITY_HOST_PROCESS = "pod-security/host-process";

    /// A container has capabilities that its namespace's level forbids.
    ///
    /// `baseline` lets it add only AUDIT_WRITE, CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, MKNOD,
    /// NET_BIND_SERVICE, SETFCAP, SETGID, SETPCAP, SETUID and SYS_CHROOT. Under `restricted` it must
    /// drop `ALL`, and may add only NET_BIND_SERVICE. Names are in capitals, without `CAP_`.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [all]}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    /// ```
    POD_SECURITY_CAPABILITIES = "pod-security/capabilities";

    /// A volume is of a type that its namespace's level forbids.
    ///
    /// `baseline` forbids `hostPath`. `restricted` allows only `configMap`, `csi`, `downwardAPI`,
    /// `emptyDir`, `ephemeral`, `persistentVolumeClaim`, `projected`, `secret` and, from 1.33, `image`.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   volumes: [{name: cache, hostPath: {path: /tmp}}]
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   volumes: [{name: cache, emptyDir: {}}]
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    POD_SECURITY_VOLUME_TYPE = "pod-security/volume-type";

    /// A container takes a port of the node, which the level `baseline` forbids.
    ///
    /// With `hostNetwork`, each of its ports is one. Use a Service instead.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     ports: [{containerPort: 80, hostPort: 80}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     ports: [{containerPort: 80}]
    /// ```
    POD_SECURITY_HOST_PORT = "pod-security/host-port";

    /// A probe or a hook names a `host`, which the level `baseline` forbids from v1.34.
    ///
    /// Without it the kubelet asks the Pod's own address.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     livenessProbe: {httpGet: {host: localhost, port: 80}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     livenessProbe: {httpGet: {port: 80}}
    /// ```
    POD_SECURITY_PROBE_HOST = "pod-security/probe-host";

    /// AppArmor is turned off, by a field or an annotation, which the level `baseline` forbids.
    POD_SECURITY_APP_ARMOR = "pod-security/app-armor";

    /// The SELinux options name a user, a role, or a type that the level `baseline` forbids.
    ///
    /// The types that it allows are `container_t`, `container_init_t`, `container_kvm_t` and, from
    /// v1.31, `container_engine_t`.
    POD_SECURITY_SE_LINUX = "pod-security/se-linux";

    /// A container unmasks `/proc`, which the level `baseline` forbids.
    ///
    /// From v1.35, `baseline` allows it in a Pod with `hostUsers: false`, and `restricted` does not.
    POD_SECURITY_PROC_MOUNT = "pod-security/proc-mount";

    /// A container's seccomp profile does not meet its namespace's level.
    ///
    /// `baseline` forbids `Unconfined`. `restricted` also needs a profile, in the Pod's
    /// `securityContext` or in that of each container.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsNonRoot: true}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    /// ```
    POD_SECURITY_SECCOMP = "pod-security/seccomp";

    /// The Pod sets a kernel parameter that the level `baseline` does not count as safe.
    ///
    /// The list has grown, so a pinned version allows fewer than `latest`. A name must be written
    /// with dots.
    POD_SECURITY_SYSCTL = "pod-security/sysctl";

    /// A container lacks `allowPrivilegeEscalation: false`, which the level `restricted` needs.
    ///
    /// Each container must say so itself, init containers too.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {capabilities: {drop: [ALL]}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    /// ```
    POD_SECURITY_PRIVILEGE_ESCALATION = "pod-security/privilege-escalation";

    /// A container lacks `runAsNonRoot: true`, which the level `restricted` needs.
    ///
    /// Set it in the Pod's `securityContext`, or in that of each container. A `runAsUser` other than 0
    /// does not replace it. From v1.35, a Pod with `hostUsers: false` does not need it.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    /// ```
    POD_SECURITY_RUN_AS_NON_ROOT = "pod-security/run-as-non-root";

    /// The Pod or a container has `runAsUser: 0`, which the level `restricted` forbids.
    ///
    /// From v1.35, a Pod with `hostUsers: false` may have it.
    POD_SECURITY_ROOT_USER = "pod-security/root-user";

    /// The server warns that a Pod or a template breaks a Pod Security level.
    ///
    /// The level is that of the Namespace's label `pod-security.kubernetes.io/warn`, or else the one
    /// that it enforces. The server gives one warning for all faults. Those for which a workload's
    /// Pods will be refused are advice too, each with its own code.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/warn: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   hostPID: true
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/warn: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, namespace: shop}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    POD_SECURITY_WARNED = "pod-security/warned";

    /// A Namespace's Pod Security label is no level, or no version.
    ///
    /// A level is `privileged`, `baseline` or `restricted`. A version is `latest`, or such as `v1.34`.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: strict}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: shop
    ///   labels: {pod-security.kubernetes.io/enforce: restricted}
    /// ```
    POD_SECURITY_LABEL = "pod-security/invalid-label";

    /// A Namespace gets a level that some of its Pods break.
    ///
    /// They keep running, but the Pods that replace them will be refused.
    POD_SECURITY_EXISTING_PODS = "pod-security/existing-pods";

    /// A Namespace has Pod Security labels, but the cluster exempts it, so they do nothing.
    ///
    /// The setting `podSecurity` lists the exempt namespaces.
    POD_SECURITY_EXEMPT = "pod-security/exempt-namespace";
}
