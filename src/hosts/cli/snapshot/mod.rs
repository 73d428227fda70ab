//! `kubeverdict snapshot`: an export of a cluster, for `--state`.

mod kubectl;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use kubectl::Kubectl;

use super::output::{inert_json, stdout};
use super::{Outcome, about, tell};
use crate::model::Object;
use crate::model::document::Raw;
use crate::model::schema::{Resource, group_of};
use crate::project::{Coverage, USUAL_KINDS};

/// What is read besides the kinds that the plugins ask for: by name, by a quota's sums, or by `rehearse`.
const MORE_KINDS: [&str; 22] = [
    "CSINode",
    "ClusterRole",
    "ConfigMap",
    "CronJob",
    "CustomResourceDefinition",
    "DaemonSet",
    "Deployment",
    "EndpointSlice",
    "Endpoints",
    "Job",
    "Node",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Pod",
    "PodDisruptionBudget",
    "ReplicaSet",
    "ReplicationController",
    "Role",
    "Secret",
    "Service",
    "ServiceCIDR",
    "StatefulSet",
];

#[derive(clap::Args)]
pub(super) struct Snapshot {
    /// Of the kinds that have namespaces, only this one's objects [default: all]
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,
    /// [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    kubectl: Kubectl,
}

#[derive(PartialEq)]
struct Wanted {
    kind: String,
    /// As kubectl takes it.
    resource: String,
    has_no_namespaces: bool,
}

impl Wanted {
    fn built_in(kind: &str) -> Option<Self> {
        let resource =
            Resource::of_kind(kind).find(|it| !it.api_version.starts_with("extensions/"))?;
        let name = [resource.plural, group_of(resource.api_version)].join(".");
        let (kind, has_no_namespaces) = (kind.into(), !resource.namespaced);
        Some(Self { kind, resource: name.trim_end_matches('.').into(), has_no_namespaces })
    }

    /// The kind of an admission policy's parameters.
    fn by(policy: &Object) -> Option<Self> {
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| policy.text_at(&["spec", "paramKind", key]));
        if Resource::find(api_version, kind).is_some() {
            return Self::built_in(kind);
        }
        let resource = format!("{kind}.{}", group_of(api_version));
        let is_named =
            policy.kind().ends_with("AdmissionPolicy") && kind.starts_with(char::is_alphabetic);
        is_named.then(|| Self { kind: kind.into(), resource, has_no_namespaces: false })
    }
}

impl Snapshot {
    pub fn run(&self) -> io::Result<Outcome> {
        if let Some(complaint) = self.kubectl.objects(&["version"], &mut |_| Ok(()))? {
            return Err(io::Error::other(format!("kubectl cannot reach the cluster: {complaint}")));
        }
        let mut out = match &self.output {
            Some(path) => {
                Box::new(BufWriter::new(File::create(path).map_err(|it| about(path, it))?))
            }
            None => stdout(),
        };
        let kinds = USUAL_KINDS.into_iter().chain(MORE_KINDS).filter_map(Wanted::built_in);
        let (mut waiting, mut asked, mut covered) =
            (VecDeque::from_iter(kinds), Vec::new(), Vec::new());
        while let Some(wanted) = waiting.pop_front() {
            if !asked.contains(&wanted) && self.export(&wanted, &mut out, &mut waiting)? {
                let namespace = self.namespace.as_deref().filter(|_| !wanted.has_no_namespaces);
                covered.push((wanted.kind.clone(), namespace));
            }
            asked.push(wanted);
        }
        if covered.is_empty() {
            return Err(io::Error::other("kubectl could list nothing"));
        }
        writeln!(out, "{}", Coverage::statement(&covered))?;
        out.flush().map(|()| Outcome::Accepted)
    }

    /// Writes an object a line. False if the kind cannot be listed, which leaves it unknown.
    fn export(
        &self,
        wanted: &Wanted,
        out: &mut dyn Write,
        more: &mut VecDeque<Wanted>,
    ) -> io::Result<bool> {
        let scope = self
            .namespace
            .as_ref()
            .map_or("--all-namespaces".into(), |it| format!("--namespace={it}"));
        let complaint =
            self.kubectl.objects(&["get", &wanted.resource, &scope], &mut |object| {
                if object.kind() != wanted.kind {
                    return Ok(());
                }
                more.extend(Wanted::by(&object));
                if object.kind() == "Secret" {
                    keep_name_and_keys(&object);
                }
                writeln!(out, "{}", inert_json(&object.to_json()))
            })?;
        // A release that lacks the kind is no news.
        if let Some(why) = complaint.as_ref().filter(|why| !why.contains("have a resource type")) {
            tell(format_args!("left out {}: {why}", wanted.resource));
        }
        Ok(complaint.is_none())
    }
}

/// The type stays too, since an update must not change it. Annotations may repeat the values.
fn keep_name_and_keys(secret: &Object) {
    let root = secret.0.root();
    root.retain_children(&mut |it| {
        matches!(it.entry_key(), "apiVersion" | "kind" | "metadata" | "type" | "data")
    });
    root.entry_of("metadata")
        .retain_children(&mut |it| matches!(it.entry_key(), "name" | "namespace"));
    root.entry_of("data").children().for_each(|value| value.read_as(Raw::Text("")));
}
