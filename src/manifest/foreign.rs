//! What lies beside the manifests in a repository, and is never sent to a server as it is.

use std::fmt;

use super::Content;
use crate::Object;
use crate::document::Cursor;
use crate::schema::group_of;

/// Why something is not a manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Foreign {
    Data,
    Template,
    Encrypted,
    ToolConfiguration,
    KustomizeInput,
}

/// Groups whose objects configure a tool, with their subgroups.
const TOOL_GROUPS: [&str; 11] = [
    "audit.k8s.io",
    "backstage.io",
    "config.k8s.io",
    "config.kubernetes.io",
    "eksctl.io",
    "k3d.io",
    "kind.x-k8s.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kuttl.dev",
    "skaffold",
];
const IDENTITY_KEYS: [&str; 3] = ["apiVersion", "kind", "metadata"];

impl Foreign {
    /// By what a document is. `source` is its text.
    pub(super) fn of(content: &Content, source: &str) -> Option<Self> {
        match content {
            Content::Object(object) => Self::of_object(object),
            Content::Broken(flaw) if is_template(source, flaw.span.start as usize) => {
                Some(Self::Template)
            }
            Content::Broken(_) => (!resembles_manifest(source)).then_some(Self::Data),
            Content::Nothing => None,
        }
    }

    pub fn of_object(object: &Object) -> Option<Self> {
        let root = object.0.root();
        let is_identity = |entry: &Cursor| {
            IDENTITY_KEYS.iter().any(|key| entry.entry_key().eq_ignore_ascii_case(key))
        };
        if root.children().filter(is_identity).count() < 2 {
            Some(Self::Data)
        } else if root.child("sops").is_some_and(|sops| sops.child("mac").is_some()) {
            Some(Self::Encrypted)
        } else if root.child("$patch").is_some() {
            Some(Self::KustomizeInput)
        } else {
            configures_a_tool(object).then_some(Self::ToolConfiguration)
        }
    }
}

fn configures_a_tool(object: &Object) -> bool {
    let (api_version, group) = (object.api_version(), group_of(object.api_version()));
    let is_within = |tool: &&str| {
        group.strip_suffix(tool).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    let local = object.text_at(&["metadata", "annotations", "config.kubernetes.io/local-config"]);
    TOOL_GROUPS.iter().any(is_within)
        || matches!((api_version, object.kind()), ("builtin", _) | ("v1", "Config"))
        || !matches!(local, "" | "false")
}

/// A manifest may hold templates in its strings, so the marks must be where parsing failed, or
/// start a line.
fn is_template(source: &str, failed_at: usize) -> bool {
    let mut end = 0;
    source.split_inclusive('\n').any(|line| {
        let start = end;
        end += line.len();
        let has_failed = (start..end).contains(&failed_at);
        ["{{", "{%"].iter().any(|mark| line.starts_with(mark) || has_failed && line.contains(mark))
    })
}

/// A list, such as a playbook or a JSON patch, may mention objects without being one.
fn resembles_manifest(source: &str) -> bool {
    let mut lines = source.lines().map(str::trim_start).filter(|line| !line.is_empty());
    let is_list =
        lines.find(|line| !line.starts_with('#')).is_some_and(|line| line.starts_with(['-', '[']));
    !is_list && IDENTITY_KEYS.iter().filter(|key| source.contains(**key)).count() >= 2
}

impl fmt::Display for Foreign {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Data => "it has no apiVersion and kind",
            Self::Template => "it is a template; check what it renders",
            Self::Encrypted => "it is encrypted with SOPS; check what it decrypts to",
            Self::ToolConfiguration => "it configures a tool",
            Self::KustomizeInput => "it is an input of kustomize; check what that builds",
        })
    }
}
