//! A Node's taints, and the two old annotations that keep Pods away with JSON.

use api::core_v1::Taint;

use crate::model::document::{Raw, json};
use crate::server::rules::core::pod::tolerations::EFFECTS;
use crate::server::rules::prelude::*;

const TAINTS: &str = "scheduler.alpha.kubernetes.io/taints";
const AVOID_PODS: &str = "scheduler.alpha.kubernetes.io/preferAvoidPods";

pub(super) fn validate(taints: At<List<Taint>>, check: &mut Check) {
    let mut seen = Seen::default();
    for taint in taints {
        one_taint(*taint, [taint.key(), taint.value(), taint.effect()], &mut seen, check);
    }
}

fn one_taint<'a>(
    taint: Cursor<'a>,
    [key, value, effect]: [At<'a, Str>; 3],
    seen: &mut Seen<'a, (&'a str, &'a str)>,
    check: &mut Check,
) {
    check.format(key, names::qualified_name);
    check.format(value, names::label_value);
    check.required_one_of(effect, &EFFECTS);
    if let Some(first) = seen.earlier((key.get(), effect.get()), taint) {
        check.duplicate(taint, format_args!("has the same key and effect as {}", first.location()));
    }
}

pub(super) fn in_annotations(annotations: At<Map<Str>>, check: &mut Check) {
    let (place, place_of_pods) = ("metadata.annotations", "metadata.annotations.AvoidPods");
    embedded(annotations.entry(TAINTS), annotated_taints, place, check);
    embedded(annotations.entry(AVOID_PODS), avoided_pods, place_of_pods, check);
}

/// Rules for the JSON in an annotation. They give None if it has the wrong shape.
type JsonRules = fn(Cursor, &mut Check) -> Option<()>;

fn embedded(annotation: At<Str>, rules: JsonRules, unreadable_at: &str, check: &mut Check) {
    if annotation.get().is_empty() {
        return;
    }
    let mut inner = Check::new(check.cluster);
    if json::parse(annotation.get()).ok().and_then(|json| rules(json.root(), &mut inner)).is_none()
    {
        check
            .invalid(
                Code::ANNOTATION_INVALID,
                annotation,
                "is not the JSON that this annotation takes; use spec.taints instead",
            )
            .reported_as(unreadable_at);
        return;
    }
    for error in inner.errors {
        let path = format_args!("metadata.annotations.{}{}", annotation.entry_key(), error.field);
        check
            .refuse(
                Code::ANNOTATION_INVALID,
                annotation,
                error.reason.unwrap_or(Reason::Invalid),
                &error.message,
            )
            .reported_as(path);
    }
}

fn annotated_taints(list: Cursor, check: &mut Check) -> Option<()> {
    let mut seen = Seen::default();
    for taint in items(list)? {
        let text = |name| {
            let (written, field) = (member(taint, name)?, taint.new_entry(name));
            match written.raw() {
                Raw::Text("") | Raw::Null | Raw::Unset => {}
                Raw::Text(_) => field.copy_from(written),
                _ => return None,
            }
            Some(At::of(field))
        };
        one_taint(taint, [text("key")?, text("value")?, text("effect")?], &mut seen, check);
    }
    Some(())
}

fn avoided_pods(root: Cursor, check: &mut Check) -> Option<()> {
    for (index, entry) in items(member(root, "preferAvoidPods")?)?.enumerate() {
        let owner = member(member(entry, "podSignature")?, "podController")?;
        if !owner.is_present() {
            check
                .missing(owner, "needs a podController")
                .reported_as(format_args!("[{index}].PodSignature"));
        } else if member(owner, "controller")?.raw() != Raw::Bool(true) {
            check
                .invalid(Code::ANNOTATION_INVALID, owner, "must be true")
                .reported_as(format_args!("[{index}].PodSignature.PodController.Controller"));
        }
    }
    Some(())
}

fn items(list: Cursor<'_>) -> Option<impl Iterator<Item = Cursor<'_>>> {
    matches!(list.raw(), Raw::List | Raw::Null | Raw::Unset).then(|| list.children())
}

/// The server reads this JSON without regard to the case of its keys.
fn member<'a>(object: Cursor<'a>, name: &str) -> Option<Cursor<'a>> {
    matches!(object.raw(), Raw::Map | Raw::Null | Raw::Unset).then(|| {
        let named = object.children().filter(|child| names::is_json_key(child.entry_key(), name));
        named.last().unwrap_or_else(|| object.new_entry(name))
    })
}
