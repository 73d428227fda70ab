//! A claim's class, its source, and the volume that it names.

use api::core_v1::PersistentVolumeClaim;

use super::Asker;
use super::follow::{Reference, title};
use crate::model::formats::quantity::Amount;
use crate::project::index::cards::{Card, Facts, Topic};
use crate::server::Collection;
use crate::server::rules::prelude::*;

const CLASSES: Collection = Collection::of("storage.k8s.io", "StorageClass");
const VOLUMES: Collection = Collection::of("", "PersistentVolume");
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const PENDING: &str = "the claim will stay Pending";

/// It may be a template.
pub(super) fn follow_claim(asker: &mut Asker, claim: At<PersistentVolumeClaim>) {
    let (spec, view) = (claim.spec(), asker.view);
    let own = Collection::of("", &view.asker.kind).within(asker.namespace);
    // It is bound, and what it once named may be gone.
    if own.kind == "PersistentVolumeClaim" && view.is_deployed(own, &view.asker.name) {
        return;
    }
    let class = claim.metadata().annotations().find(CLASS_ANNOTATION);
    let class = class.unwrap_or(spec.storage_class_name());
    if spec.volume_name().is_set() {
        let volume = asker.follow(Reference::to(VOLUMES, spec.volume_name(), PENDING));
        return volume.into_iter().for_each(|volume| bind(asker, claim, class, volume));
    }
    // A class that volumes are made for by hand needs no object.
    let is_of_class = |volume: &&Card| class_of(volume.facts()) == class.get();
    if class.is_set()
        && !view.has_too_many(VOLUMES.kind, "")
        && !view.cards(VOLUMES.kind, Some("")).iter().any(is_of_class)
    {
        asker.follow(Reference::to(CLASSES, class, PENDING));
    }
    let attributes = Collection { kind: "VolumeAttributesClass", ..CLASSES };
    asker.follow(Reference::to(attributes, spec.volume_attributes_class_name(), PENDING));
    let source = spec.data_source_ref().if_set().filter(|it| it.name().is_written());
    let source = source.unwrap_or(spec.data_source().cast());
    let of = Collection::of(source.api_group().get(), source.kind().get());
    let of = of.within(source.namespace().opt().unwrap_or(asker.namespace));
    if matches!(of.kind, "PersistentVolumeClaim" | "VolumeSnapshot") {
        asker.follow(Reference::to(of, source.name(), PENDING));
    }
}

fn class_of(volume: &Facts) -> &str {
    volume.get(Topic::Field, "classAnnotation").unwrap_or(volume.field("storageClassName"))
}

/// What the volume controller compares.
fn bind(asker: &mut Asker, claim: At<PersistentVolumeClaim>, class: At<Str>, volume: &Card) {
    let (spec, facts) = (claim.spec(), volume.facts());
    let other = |field: &str, own: &str| format!("has the {field} {}", quoted(own));
    let size = spec.resources().requests().find("storage");
    let capacity = facts.field("capacity");
    let is_small = |size: &At<Quantity>| {
        Amount::parse(capacity).is_some_and(|it| it.units() < size.get().units())
    };
    let mut modes = spec.access_modes().iter();
    let (mode, attributes) = (spec.volume_mode(), spec.volume_attributes_class_name());
    let (at, fault) = match facts.field("claim") {
        _ if facts.is_partial() => return,
        // A volume that is reserved for the claim is bound without a look at the rest.
        name if name == claim.metadata().name().get() && !name.is_empty() => return,
        name if !name.is_empty() => {
            (*spec.volume_name(), format!("is reserved for the claim {}", quoted(name)))
        }
        // Without a class, the claim gets the cluster's default.
        _ if class != class_of(facts) && (class.is_set() || asker.view.knows_all(CLASSES)) => {
            (*class, format!("{}, not {}", other("class", class_of(facts)), quoted(class.get())))
        }
        _ if let Some(size) = size.filter(is_small) => (*size, other("capacity", capacity)),
        _ if let Some(mode) =
            modes.find(|it| !facts.has(Topic::Field, "accessModes", it.get())) =>
        {
            (*mode, format!("lacks the access mode {}", mode.get()))
        }
        _ if (mode == "Block") != (facts.field("volumeMode") == "Block") => {
            (*mode, other("volumeMode", if mode == "Block" { "Filesystem" } else { "Block" }))
        }
        _ if attributes != facts.field("volumeAttributesClassName") => (
            *attributes,
            other("volumeAttributesClassName", facts.field("volumeAttributesClassName")),
        ),
        _ => return,
    };
    let message = format_args!("{} {fault}, so {PENDING}", title(volume));
    asker.advise(Code::REFERENCE_UNSUITABLE, at, message, Some(volume));
}
