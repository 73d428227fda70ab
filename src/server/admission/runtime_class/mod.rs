//! RuntimeClass: a Pod gets the overhead and the scheduling of its class.

mod tolerations;

use std::collections::BTreeMap;
use std::sync::Arc;

use api::core_v1::{Pod, PodSpec};
use api::node_v1::RuntimeClass;
use tolerations::Tolerance;

use super::reference::Reference;
use super::{Attempt, Plugin};
use crate::diagnostic::Related;
use crate::model::document::Raw;
use crate::model::formats::quantity::Amount;
use crate::server::controllers::build::template_of;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, OtherObject};

pub(super) const PLUGIN: Plugin =
    Plugin { mutate, validate, may_refuse_pods, ..Plugin::named("RuntimeClass") };

const CLASSES: Collection = Collection::of("node.k8s.io", "RuntimeClass");

type Texts = BTreeMap<String, String>;

struct Class {
    overhead: Option<Texts>,
    node_selector: Texts,
    /// None without `scheduling`.
    tolerations: Option<Vec<Tolerance>>,
    related: Related,
}

fn texts(map: Cursor) -> Texts {
    map.children().map(|entry| (entry.entry_key().into(), entry.text().into())).collect()
}

impl Class {
    fn of(other: &OtherObject, attempt: &Attempt) -> Arc<Self> {
        other.summary(attempt.server.cluster, |object| {
            let class = At::<RuntimeClass>::of(object.0.root());
            let scheduling = class.scheduling();
            Self {
                overhead: class.overhead().if_set().map(|it| texts(*it.pod_fixed())),
                node_selector: texts(*scheduling.node_selector()),
                tolerations: scheduling
                    .if_set()
                    .map(|it| it.tolerations().iter().map(Tolerance::of).collect()),
                related: other.related(),
            }
        })
    }

    fn require_overhead(&self, own: At<Map<Quantity>>, check: &mut Check) {
        let is_same = self.overhead.as_ref().map_or(!own.is_present(), |fixed| {
            let amount = |key| fixed.get(key).and_then(|text| Amount::parse(text));
            own.len() == fixed.len()
                && own.iter().all(|it| amount(it.entry_key()) == Some(it.get()))
        });
        if !is_same {
            let has = if self.overhead.is_some() { "another" } else { "none" };
            let message = format_args!(
                "comes from the RuntimeClass {}, which has {has}; remove this",
                quoted(&self.related.name)
            );
            check.forbidden(Code::RUNTIME_OVERHEAD, own, message).related(self.related.clone());
        }
    }

    fn add_node_selector(&self, selector: At<Map<Str>>, check: &mut Check) {
        let own = selector.by_key();
        for (key, value) in &self.node_selector {
            match own.get(key.as_str()) {
                None => selector.new_entry(key).set_raw(Raw::Text(value)),
                Some(entry) if entry.get() == value => {}
                Some(&entry) => {
                    let (class, value) = (quoted(&self.related.name), quoted(value));
                    let message = format_args!(
                        "the RuntimeClass {class} selects the nodes with {value} here; remove this"
                    );
                    check
                        .forbidden(Code::RUNTIME_SELECTOR_CONFLICT, entry, message)
                        .related(self.related.clone());
                }
            }
        }
    }
}

/// An empty name is left to validation.
fn reference(spec: At<'_, PodSpec>) -> Option<Reference<'_>> {
    let (name, missing) = (spec.runtime_class_name(), Code::RUNTIME_CLASS_MISSING);
    (!name.get().is_empty()).then(|| Reference {
        of: CLASSES,
        name: name.get(),
        at: *name,
        missing,
    })
}

fn mutate(attempt: &Attempt, check: &mut Check) {
    const EMPTY_OVERHEAD_IS_FILLED: Releases = Releases::since(31);
    let Some(spec) = attempt.creates::<Pod>("", "Pod").map(|pod| pod.spec()) else { return };
    let Some(class) = reference(spec).and_then(|it| it.follow(attempt, check)) else { return };
    let (class, overhead) = (Class::of(&class, attempt), spec.overhead());
    if let Some(fixed) = &class.overhead {
        let is_given = overhead.is_set()
            || overhead.is_present() && !check.release_in(EMPTY_OVERHEAD_IS_FILLED);
        if is_given && attempt.is_as_written() {
            class.require_overhead(overhead, check);
        }
        // An equal amount takes the class's spelling.
        if !check.has_errors() {
            overhead.clear();
            fixed.iter().for_each(|(key, text)| overhead.new_entry(key).set_raw(Raw::Text(text)));
        }
    }
    if let Some(added) = &class.tolerations {
        class.add_node_selector(spec.node_selector(), check);
        tolerations::merge(spec.tolerations(), added);
    }
}

fn validate(attempt: &Attempt, check: &mut Check) {
    let pod = attempt.creates::<Pod>("", "Pod").filter(|_| attempt.is_as_written());
    let Some(spec) = pod.map(|pod| pod.spec()) else { return };
    match reference(spec).map(|it| (it, attempt.objects.get(CLASSES, it.name))) {
        Some((_, Lookup::Found(class))) => {
            Class::of(&class, attempt).require_overhead(spec.overhead(), check);
        }
        // A later plugin has named it.
        Some((reference, Lookup::Absent)) => _ = reference.follow(attempt, check),
        None if spec.overhead().is_present() => {
            let message = "comes only from a RuntimeClass; remove this, or set runtimeClassName";
            check.forbidden(Code::RUNTIME_OVERHEAD, spec.overhead(), message);
        }
        _ => {}
    }
}

fn may_refuse_pods(attempt: &Attempt) -> bool {
    let spec = template_of(attempt.write.object).spec();
    spec.overhead().is_present()
        || reference(spec).is_some_and(|it| it.needs_a_look(attempt, |_| true))
}
