//! The objects whose manifests are gone.

use super::Changes;
use crate::diagnostic::secrecy::{Withheld, Zones};
use crate::diagnostic::{Code, Finding, Severity};
use crate::hosts::cli::input::Input;
use crate::model::Object;
use crate::model::document::limits::LONGEST_NAME_SHOWN;
use crate::project::apply::outlives_its_manifest;
use crate::project::{Apply, Change, Diagnostic, Identity, Status, Unpaired, Verdict, loss};

/// Counts them all. Those that take data with them also get a verdict, in their earlier file.
pub(super) fn verdicts(
    unpaired: Vec<Unpaired>,
    named_tool: Option<Apply>,
    changes: &mut Changes,
) -> Vec<(Input, Verdict)> {
    let mut all = Vec::new();
    for gone in unpaired {
        let Ok(object) = Object::from_json(gone.json) else { continue };
        let tool = gone.tool.or(named_tool);
        let identity = || identity(&object, gone.has_aliases);
        if outlives_its_manifest(&object, tool) {
            changes.kept.push(identity());
            continue;
        }
        let mut verdict = Verdict::without_object(Status::Empty, gone.line);
        (verdict.identity, verdict.change) = (Some(identity()), Some(Change::Removed));
        changes.count(&verdict);
        changes.removed_objects.push(identity());
        if let Some((loss, deleter)) = loss(&object).zip(deleter(tool)) {
            let message = format!("is no longer in the manifests, so {deleter}, and {loss}");
            let advice =
                Diagnostic::nowhere(Severity::Advice, Finding::new(Code::APPLY_DATA_LOST, message));
            verdict.diagnostics.push(Diagnostic {
                line: gone.line,
                column: 1,
                end_column: 2,
                ..advice
            });
            all.push((Input::in_memory(gone.path.into(), Vec::new()), verdict));
        }
    }
    all
}

/// kubectl apply deletes nothing.
fn deleter(tool: Option<Apply>) -> Option<&'static str> {
    match tool {
        Some(Apply::Client | Apply::Server) => None,
        Some(Apply::Helm3 | Apply::Helm4) => Some("Helm deletes it"),
        Some(Apply::Flux) => Some("Flux deletes it if it prunes"),
        Some(Apply::Argo) => Some("Argo CD deletes it if it prunes"),
        None => Some("Helm or any tool that prunes deletes it"),
    }
}

/// An alias may have made a name equal to a secret, and a slip may have put one after it.
fn identity(object: &Object, has_aliases: bool) -> Identity {
    let mut secrets = Withheld::default();
    if has_aliases {
        let zones = Zones::of(&object.0);
        let values = object.0.ever_held().filter(|node| zones.at(*node).is_value());
        values.for_each(|node| secrets.add(node.text()));
    }
    let parts = [object.api_version(), object.kind(), object.namespace(), object.name()];
    let [api_version, kind, namespace, name] = parts.map(|part| {
        let (part, _) = part.split_at(part.floor_char_boundary(LONGEST_NAME_SHOWN));
        secrets.name(part.split([' ', '=', '\n']).next().unwrap_or_default())
    });
    Identity { api_version, kind, namespace, name, is_generated: false }
}
