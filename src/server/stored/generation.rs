//! `metadata.generation`, which counts the changes to what an object asks for.

use api::apps_v1::DaemonSet;

use super::encode::{Empty, Encoder};
use super::{Draft, Update};
use crate::model::Object;
use crate::model::document::Document;
use crate::model::schema::{FieldId, Holder, Item};
use crate::server::rules::prelude::*;

const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// A custom resource and a definition are always counted.
fn is_counted(draft: &Draft) -> bool {
    draft.kind().is_none_or(|kind| {
        kind == "CustomResourceDefinition"
            || meta::system::counts_generations(kind, draft.cluster.release)
    })
}

pub(super) fn start(new: &Draft) {
    if is_counted(new) {
        new.metadata().generation().set(1);
    }
    count_templates(new, template_generation(new).max(1));
}

/// For an old object that is only a manifest.
pub(super) fn assume(old: &Draft) {
    if !old.metadata().generation().is_set() {
        start(old);
    }
}

pub(super) fn advance(new: &Draft, old: &Draft, update: Update) {
    let counts = match new.kind() {
        Some("CSIDriver") => true,
        Some("PriorityClass") => false,
        _ => is_counted(new) && !update.is_of_status,
    };
    // These are compared before any field is dropped.
    let compares_early = matches!(new.kind(), Some("EndpointSlice" | "ResourceSlice"));
    let step = i64::from(counts && (compares_early && update.has_dropped || has_changed(new, old)));
    new.metadata().generation().set(old.metadata().generation().get().saturating_add(step));
    if new.kind() == Some("DaemonSet") {
        let [now, before] = [new, old].map(|it| At::<DaemonSet>::of(it.root()).spec().template());
        let step = i64::from(!now.same_as(before));
        count_templates(new, template_generation(old).saturating_add(step));
    }
}

fn template_generation(draft: &Draft) -> i64 {
    let annotation = draft.metadata().annotations().find(TEMPLATE_GENERATION);
    annotation.and_then(|count| count.get().parse().ok()).unwrap_or_default()
}

fn count_templates(draft: &Draft, count: i64) {
    if draft.kind() == Some("DaemonSet") {
        draft.metadata().annotations().entry(TEMPLATE_GENERATION).set(&count.to_string());
    }
}

fn has_changed(new: &Draft, old: &Draft) -> bool {
    let Some((resource, _)) = new.built_in else { return content(new) != content(old) };
    let is_content = |name| !matches!(name, "apiVersion" | "kind" | "metadata" | "status");
    let fields = resource.root.fields().filter(|field| is_content(field.get().name.text()));
    let mut parts = fields.map(|field| (new.root().field_of(field), old.root().field_of(field)));
    let (now, before) = (new.metadata(), old.metadata());
    let also = match resource.kind {
        "Deployment" => !now.annotations().same_as(before.annotations()),
        "EndpointSlice" => !now.labels().same_as(before.labels()),
        // For these an empty list is not the same as the missing one that was stored.
        "MutatingWebhookConfiguration" | "NetworkPolicy" | "ValidatingWebhookConfiguration" => {
            parts.clone().any(|(part, _)| has_empty_collection(part))
        }
        _ => false,
    };
    also || parts.any(|(part, stored)| !part.same_as(stored))
}

fn has_empty_collection(part: Cursor) -> bool {
    let field = part.field_name().and(part.schema_field()).map(FieldId::get);
    let is_collection = field.is_some_and(|field| {
        matches!(field.holder, Holder::List | Holder::Map) || field.item == Item::Bytes
    });
    is_collection && part.is_present() && !part.is_set()
        || part.children().any(has_empty_collection)
}

/// All of a custom resource but its metadata and version.
fn content(draft: &Draft) -> String {
    let out = Document::new();
    Encoder { release: draft.cluster.release, empty: Empty::Kept }
        .untyped(draft.root(), out.root());
    out.root().retain_children(&mut |it| !matches!(it.entry_key(), "apiVersion" | "metadata"));
    Object(out).to_json()
}
