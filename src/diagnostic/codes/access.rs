//! Roles, certificates and devices.

codes! {
    /// A role's rule grants URLs where it cannot.
    ///
    /// Only a ClusterRole can have `nonResourceURLs`, and only in a rule without resources.
    ///
    /// ```yaml wrong
    /// apiVersion: rbac.authorization.k8s.io/v1
    /// kind: Role
    /// metadata: {name: metrics}
    /// rules:
    /// - {nonResourceURLs: [/metrics], verbs: [get]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: rbac.authorization.k8s.io/v1
    /// kind: ClusterRole
    /// metadata: {name: metrics}
    /// rules:
    /// - {nonResourceURLs: [/metrics], verbs: [get]}
    /// ```
    RBAC_INVALID_RULE = "rbac/invalid-rule";

    /// A certificate, a request for one or a public key cannot be used.
    ///
    /// It does not parse, is of the wrong sort, or is repeated. A field of bytes holds the base64
    /// of the whole PEM text.
    CERTIFICATE_INVALID = "certificate/invalid";

    /// A TLS Secret's certificate and key do not parse, or do not belong together.
    ///
    /// The server accepts it with a warning, but nothing can serve TLS with it. It is common where
    /// a placeholder waits for a controller to fill it in.
    CERTIFICATE_BAD_KEY_PAIR = "certificate/bad-key-pair";

    /// A claim asks for admin access to devices, which its namespace must allow with a label.
    ///
    /// It is an error where the Namespace is known to lack the label, and advice where it is unknown.
    /// A server that holds nothing refuses it in `default`, which starts without the label.
    DEVICE_ADMIN_ACCESS = "device/admin-access";

    /// The name of a device driver has capitals.
    ///
    /// The server accepts it with a warning. Names are compared exactly, so a selector that spells
    /// it in lower case does not match.
    DEVICE_DRIVER_NOT_LOWERCASE = "device/driver-not-lowercase";
}
