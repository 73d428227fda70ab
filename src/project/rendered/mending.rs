//! Whether a fault in a file may be mended by what will still change that file.

use std::sync::Arc;

use super::edits::may_select;
use super::trail::Trail;
use super::{Edits, File, Part, Patch};
use crate::diagnostic::{Code, Finding, Reason};
use crate::project::Diagnostic;
use crate::project::manifest::unknown::is_about_one_value;

/// Something that stands between a file and the server.
#[derive(Clone)]
pub(crate) struct Pending {
    pub edits: Edits,
    /// Whether Flux replaces `${NAME}`.
    pub substitutes: bool,
}

/// No rule of one field depends on these, so a patch that sets only them mends nothing else.
const INERT_KEYS: [&str; 8] =
    ["annotations", "apiVersion", "env", "image", "kind", "labels", "replicas", "resources"];

impl Pending {
    pub fn may_mend(&self, file: &Arc<File>, diagnostic: &Diagnostic) -> bool {
        let (finding, spec) = (&diagnostic.finding, &self.edits.spec);
        let offset = file.offset(diagnostic.line, diagnostic.column);
        let trail = Trail::to(file, offset, &finding.field);
        let Some(trail) = trail.filter(|_| !matches!(finding.code.family(), "text" | "unchecked"))
        else {
            return false;
        };
        let is_renamed =
            |name: &str| name.starts_with(&trail.head.name) != name.ends_with(&trail.head.name);
        let is_named = |name: &str| name == trail.head.name || is_renamed(name);
        let mut patches =
            self.edits.patches.iter().filter(|it| it.may_apply(&trail.head, &is_named));
        self.substitutes && has_variable("${", finding, &trail)
            || spec.get("vars").is_present() && has_variable("$(", finding, &trail)
            || spec.get("transformers").is_present()
            || is_set_by(spec, finding, &trail)
            || is_replaced_by(spec, finding, &trail)
            || patches.any(|patch| is_patched_by(patch, finding, &trail))
    }
}

fn has_variable(opening: &str, finding: &Finding, trail: &Trail) -> bool {
    let is_inside = |part: &Part| part.key().contains(opening) || part.text().contains(opening);
    match finding.code {
        Code::FIELD_UNKNOWN => trail.end.key().contains(opening),
        _ if finding.message.contains(opening) => true,
        _ if finding.reason == Some(Reason::Required) => is_inside(&trail.end),
        code if is_about_one_value(code) => is_inside(&trail.end),
        _ => trail.steps.iter().rev().take(2).any(|step| step.part.any(&is_inside)),
    }
}

fn is_set_by(spec: &Part, finding: &Finding, trail: &Trail) -> bool {
    let has = |keys: &[&str]| keys.iter().any(|key| spec.get(key).is_present());
    let last = finding.field.rsplit('.').next().unwrap_or_default();
    let sets_label = |part: &Part| part.key() == trail.end.key();
    let labels = ["labels", "commonLabels", "commonAnnotations", "commonMetadata"];
    match (trail.head.kind.as_str(), last) {
        _ if finding.code == Code::FIELD_UNKNOWN => false,
        ("Namespace", _) if trail.keys().eq(["metadata", "name"]) => {
            has(&["namespace", "targetNamespace"])
        }
        _ if finding.code == Code::FIELD_REQUIRED && finding.field.ends_with("service.name") => {
            // The server gives this path for a webhook's missing namespace too.
            has(&["namespace", "targetNamespace"])
        }
        (_, "namespace") => has(&["namespace", "targetNamespace"]),
        (_, "name") if finding.field == "metadata.name" && finding.code == Code::NAME_INVALID => {
            // An affix mends only how a name starts or ends.
            let name = &trail.head.name;
            let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '-';
            has(&["namePrefix", "nameSuffix"]) && name.chars().all(is_plain) && name.len() < 63
        }
        (_, "image") => has(&["images"]),
        (_, "replicas") => has(&["replicas"]),
        _ if is_about_one_value(finding.code) => {
            trail.keys().any(|key| matches!(key, "labels" | "annotations"))
                && labels.iter().any(|key| spec.get(key).any(&sets_label))
        }
        _ => {
            let field = finding.field.to_lowercase();
            let is_of_labels = field.contains("selector") || field.contains("labels");
            (is_of_labels || finding.code.family() == "selector")
                && has(&["labels", "commonLabels"])
                || finding.related.is_some() && has(&["namespace", "targetNamespace"])
        }
    }
}

fn is_replaced_by(spec: &Part, finding: &Finding, trail: &Trail) -> bool {
    let key = trail.keys().next_back().unwrap_or_default();
    let last = finding.field.rsplit('.').next().unwrap_or_default();
    let is_own = |path: &Part| path.text().contains(key) || path.text().ends_with(last);
    spec.get("replacements").items().iter().any(|replacement| {
        replacement.get("path").is_present()
            || replacement.get("targets").items().iter().any(|target| {
                may_select(&target.text_at("select.kind"), |kind| kind == trail.head.kind)
                    && target.get("fieldPaths").items().iter().any(is_own)
            })
    })
}

fn is_patched_by(patch: &Patch, finding: &Finding, trail: &Trail) -> bool {
    let ends_with =
        |keys: &[String], wanted: &[&str]| keys.last().is_some_and(|it| wanted.contains(&&**it));
    if is_about_one_value(finding.code) {
        return patch.touches(trail, None);
    } else if finding.code == Code::FIELD_REQUIRED {
        // The trail ends where the text does, and the finding's path goes on to what is missing.
        let keys = finding.field.split('.').map(|key| key.split('[').next().unwrap_or(key));
        let missing = keys.clone().nth(trail.keys().count());
        return patch.touches(trail, missing)
            || patch.sets(&|keys| ends_with(keys, &["type", "clusterIP"]));
    }
    let is_inert = |key: &String| INERT_KEYS.contains(&&**key) && !finding.field.contains(&**key);
    let is_of_labels = finding.code.family() == "selector";
    patch.touches(trail, None) && !trail.steps.is_empty()
        || patch.sets(&|keys| {
            let selects = ends_with(keys, &["name", "namespace"])
                && keys.iter().any(|key| matches!(&**key, "metadata" | "containers"))
                && !keys.iter().any(|key| key.starts_with("volume") || key == "ports");
            is_of_labels && keys.iter().any(|key| key == "labels")
                || finding.plugin.is_some()
                || !selects && !keys.iter().any(is_inert)
        })
}
