//! What lies beside the manifests in a repository, and is never sent to a server as it is.

use std::fmt;

use super::Content;
use crate::model::Object;
use crate::model::document::Cursor;
use crate::model::schema::group_of;

/// Why something is not a manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NonManifest {
    /// It has no `apiVersion` and `kind`.
    Data,
    /// It must be rendered first.
    Template,
    /// It is encrypted with SOPS.
    Encrypted,
    /// It configures a program.
    ToolConfiguration,
    /// It is a kustomization, or one of its patches.
    KustomizeInput,
    /// It is a link to a folder.
    LinkToFolder,
    /// An annotation tells Flux or Argo CD not to send it.
    NotApplied,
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

impl NonManifest {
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

    pub(crate) fn of_object(object: &Object) -> Option<Self> {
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

/// A manifest may hold templates in its strings and comments, so a mark must start a line, or stand
/// bare in the line where parsing failed, or enclose the very place.
fn is_template(source: &str, failed_at: usize) -> bool {
    let (before, after) = source.split_at(source.floor_char_boundary(failed_at));
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let ((_, rest), (_, passed)) = (source.split_at(line_start), before.split_at(line_start));
    let is_enclosed = [("{{", "}}"), ("{%", "%}")].iter().any(|(opening, closing)| {
        passed.rfind(opening) > passed.rfind(closing)
            && passed.rfind(opening).is_some_and(|at| opens_template(rest.split_at(at).1))
            && after.lines().next().is_some_and(|line| line.contains(closing))
    });
    let mut line_starts = [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1));
    is_enclosed
        || has_bare_mark(rest)
        || line_starts.any(|at| opens_template(source.split_at(at).1))
}

/// In the first line of `text`, outside quotes and comments.
fn has_bare_mark(text: &str) -> bool {
    let (mut quote, mut previous) = (None, ' ');
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (_, '\n') => break,
            (Some('"'), '"') if previous == '\\' => {}
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (None, '#') if previous == ' ' => break,
            (None, '{') if opens_template(text.split_at(at).1) => return true,
            _ => {}
        }
        previous = character;
    }
    false
}

/// Not so a brace too many in JSON, as in `{{"name": …`.
fn opens_template(text: &str) -> bool {
    let is_json = |inside: &str| {
        let key = inside.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
        key.is_some_and(|(_, rest)| rest.starts_with(':'))
    };
    text.starts_with("{%") || text.strip_prefix("{{").is_some_and(|inside| !is_json(inside))
}

/// A list, such as a playbook or a JSON patch, may mention objects deep inside without being one.
fn resembles_manifest(source: &str) -> bool {
    // UTF-16 without a byte order mark has one beside each letter.
    let source = source.replace(['\0', '\u{fffd}'], "");
    let lines =
        source.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let first = lines.clone().next().unwrap_or_default().trim();
    let is_list = first == "-" || first.starts_with("- ") || first.starts_with('[');
    let unindented = |line| str::trim_start_matches(line, [' ', '-', '[', '{']);
    let depth = |line| str::len(line) - unindented(line).len();
    let outermost = lines.clone().filter(|line| line.contains(':')).map(depth).min();
    let own_lines = lines.filter(|line| Some(depth(line)) == outermost).map(unindented);
    let has_key = |key: &&str| match is_list {
        true => own_lines.clone().any(|line| line.trim_start_matches('"').starts_with(key)),
        false => source.contains(key),
    };
    IDENTITY_KEYS.into_iter().filter(has_key).count() >= 2
}

impl fmt::Display for NonManifest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Data => "it has no apiVersion and kind",
            Self::Template => "it is a template; check what it renders",
            Self::Encrypted => "it is encrypted with SOPS; check what it decrypts to",
            Self::ToolConfiguration => "it configures a tool",
            Self::KustomizeInput => "it is an input of kustomize; check what that builds",
            Self::NotApplied => "an annotation tells the tool that deploys it to leave it out",
            Self::LinkToFolder => "it is a link to a folder; name it to have it checked",
        })
    }
}
