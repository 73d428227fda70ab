//! What operators make of their custom resources, and of annotations.

use super::describe::timing;
use super::facts::{Facts, Topic};
use super::paths::all_at;
use crate::model::Object;
use crate::model::document::Cursor;
use crate::model::schema::group_of;

struct Maker {
    group: &'static str,
    kind: &'static str,
    /// A part of the key of an annotation without which it makes nothing.
    mark: &'static str,
    makes: &'static str,
    /// Paths. The first that is set gives the names.
    names: &'static [&'static str],
    suffixes: &'static [&'static str],
    /// The paths of its keys, or of the entries that have them. Without any, the keys are unknown.
    keys: &'static [&'static str],
    /// Paths at which anything means further keys.
    more_keys: &'static [&'static str],
}

const OWN_NAME: &str = "metadata.name";
const GATEWAY_API: &str = "gateway.networking.k8s.io";

const fn secret(group: &'static str, kind: &'static str, names: &'static [&'static str]) -> Maker {
    Maker {
        group,
        kind,
        mark: "",
        makes: "Secret",
        names,
        suffixes: &[""],
        keys: &[],
        more_keys: &[],
    }
}

const INGRESS: Maker = secret("networking.k8s.io", "Ingress", &["spec.tls.*.secretName"]);
const POSTGRES: Maker = secret("postgresql.cnpg.io", "Cluster", &[OWN_NAME]);
const BUCKET: Maker = secret("objectbucket.io", "ObjectBucketClaim", &[OWN_NAME]);
const VAULT: Maker = secret("secrets.hashicorp.com", "", &["spec.destination.name"]);

const MAKERS: &[Maker] = &[
    secret("cert-manager.io", "Certificate", &["spec.secretName"]),
    Maker { mark: "cert-manager.io/", ..INGRESS },
    Maker { mark: "kubernetes.io/tls-acme", ..INGRESS },
    Maker {
        mark: "cert-manager.io/",
        ..secret(GATEWAY_API, "Gateway", &["spec.listeners.*.tls.certificateRefs.*.name"])
    },
    Maker {
        keys: &["spec.data.*.secretKey"],
        more_keys: &[
            "spec.dataFrom.*",
            "spec.target.template.data.*",
            "spec.target.template.templateFrom.*",
        ],
        ..secret("external-secrets.io", "ExternalSecret", &["spec.target.name", OWN_NAME])
    },
    Maker {
        keys: &["spec.encryptedData.*", "spec.template.data.*"],
        more_keys: &["metadata@sealedsecrets.bitnami.com/patch"],
        ..secret("bitnami.com", "SealedSecret", &[OWN_NAME])
    },
    secret(
        "secrets-store.csi.x-k8s.io",
        "SecretProviderClass",
        &["spec.secretObjects.*.secretName"],
    ),
    Maker { kind: "VaultDynamicSecret", ..VAULT },
    Maker { kind: "VaultPKISecret", ..VAULT },
    Maker { kind: "VaultStaticSecret", ..VAULT },
    secret("onepassword.com", "OnePasswordItem", &[OWN_NAME]),
    secret("isindir.github.com", "SopsSecret", &["spec.secretTemplates.*.name"]),
    secret("secrets.doppler.com", "DopplerSecret", &["spec.managedSecret.name"]),
    secret("spv.no", "AzureKeyVaultSecret", &["spec.output.secret.name"]),
    secret("kafka.strimzi.io", "KafkaUser", &[OWN_NAME]),
    Maker {
        mark: "serving-cert-secret-name",
        ..secret("", "Service", &["metadata@service.beta.openshift.io/serving-cert-secret-name"])
    },
    BUCKET,
    Maker { makes: "ConfigMap", ..BUCKET },
    Maker { suffixes: &["-app", "-ca", "-replication", "-server", "-superuser"], ..POSTGRES },
    Maker { makes: "Service", suffixes: &["-r", "-ro", "-rw"], ..POSTGRES },
];

/// Custom resources that make no Pods, and nothing to refer to but what `MAKERS` says. They stand by
/// their group, and by the end of their kind.
const PASSIVE: [(&str, &str); 19] = [
    ("autoscaling.k8s.io", ""),
    ("bitnami.com", "SealedSecret"),
    ("cert-manager.io", ""),
    ("cilium.io", ""),
    ("external-secrets.io", "Store"),
    (GATEWAY_API, "Class"),
    (GATEWAY_API, "Policy"),
    (GATEWAY_API, "Route"),
    ("keda.sh", "ScaledObject"),
    ("monitoring.coreos.com", "Monitor"),
    ("monitoring.coreos.com", "Rule"),
    ("networking.istio.io", ""),
    ("route.openshift.io", ""),
    ("secrets-store.csi.x-k8s.io", ""),
    ("secrets.hashicorp.com", ""),
    ("security.istio.io", ""),
    ("snapshot.storage.k8s.io", ""),
    ("source.toolkit.fluxcd.io", ""),
    ("traefik.io", ""),
];

/// Those that deploy manifests which are not among the input.
pub(super) const DEPLOYERS: [&str; 5] =
    ["Application", "ApplicationSet", "HelmChart", "HelmRelease", "Kustomization"];

pub(super) fn makes_nothing_else(group: &str, kind: &str) -> bool {
    kind == "ExternalSecret" || PASSIVE.iter().any(|row| row.0 == group && kind.ends_with(row.1))
}

/// By a look at its document.
pub(super) fn may_make(kind: &str, text: &str) -> bool {
    MAKERS.iter().any(|maker| maker.kind == kind && text.contains(maker.mark))
}

/// Gives the kind, name and facts of each.
pub(super) fn each_made(object: &Object, each: &mut dyn FnMut(&'static str, &str, Facts)) {
    let (root, group, kind) = (object.0.root(), group_of(object.api_version()), object.kind());
    for maker in MAKERS.iter().filter(|maker| maker.kind == kind && maker.group == group) {
        let annotations = all_at(root, "metadata.annotations.*");
        let is_marked = annotations.iter().any(|it| it.entry_key().contains(maker.mark));
        let mut names = maker.names.iter().map(|path| all_at(root, path));
        let names =
            names.find(|all| !all.is_empty()).filter(|_| is_marked || maker.mark.is_empty());
        let Some(names) = names else { continue };
        let facts = maker.facts(object);
        for name in names.into_iter().map(Cursor::text) {
            for suffix in maker.suffixes {
                each(maker.makes, &[name, suffix].concat(), facts.clone());
            }
        }
    }
}

impl Maker {
    fn facts(&self, object: &Object) -> Facts {
        let root = object.0.root();
        let at = |paths: &[&str]| Vec::from_iter(paths.iter().flat_map(|path| all_at(root, path)));
        let keys = at(self.keys);
        // An ExternalSecret may only add to a Secret that is there.
        let adds = object.text_at(&["spec", "target", "creationPolicy"]) == "Merge";
        Facts::of(&|facts| {
            facts.add(Topic::Maker, self.kind, object.name());
            timing(root, facts);
            if keys.is_empty() || adds || !at(self.more_keys).is_empty() {
                facts.add(Topic::Partial, "", "");
            }
            for key in &keys {
                let is_in_list = key.parent().is_some_and(|item| item.list_index().is_some());
                facts.add(Topic::Key, if is_in_list { key.text() } else { key.entry_key() }, "");
            }
        })
    }
}
