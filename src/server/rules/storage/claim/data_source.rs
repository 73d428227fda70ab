//! `dataSource`, and `dataSourceRef`, which succeeds it.

use api::core_v1::{PersistentVolumeClaimSpec, TypedObjectReference};

use crate::server::rules::prelude::*;

type Spec<'a> = At<'a, PersistentVolumeClaimSpec>;

const HAS_DATA_SOURCE_REF: Releases = Releases::since(22);

/// Drops what the gates do not allow, then fills each of the two fields from the other.
pub(super) fn prepare(spec: Spec, old: Option<Spec>, check: &mut Check) {
    const FILLS_THE_OLD_CLAIM: Releases = Releases::since(24);
    drop_reference(spec, old, check);
    if !old.is_some_and(has_a_source) {
        drop_other_kinds(spec, check);
    }
    if check.enabled(Gate::AnyVolumeDataSource) && check.release_in(HAS_DATA_SOURCE_REF) {
        mirror(spec);
        if let Some(old) = old.filter(|_| check.release_in(FILLS_THE_OLD_CLAIM)) {
            mirror(old);
        }
    }
}

fn drop_reference(spec: Spec, old: Option<Spec>, check: &mut Check) {
    const KEEPS_A_STORED_REFERENCE: Releases = Releases::since(26);
    let reference = spec.data_source_ref();
    if check.release_in(KEEPS_A_STORED_REFERENCE)
        && old.is_some_and(|old| old.data_source_ref().is_set())
    {
        return;
    }
    if !check.enabled(Gate::AnyVolumeDataSource) {
        check.drop_gated(reference, Gate::AnyVolumeDataSource);
    } else if reference.namespace() != "" && !check.enabled(Gate::CrossNamespaceVolumeDataSource) {
        drop_foreign_reference(spec, old, check);
    }
}

/// Where `dataSource` then takes the reference's place, the loss is told of the namespace.
fn drop_foreign_reference(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let (source, reference) = (spec.data_source(), spec.data_source_ref());
    if source.is_set() && (is_classic(spec) || old.is_some_and(has_a_source)) {
        check.drop_gated(reference.namespace(), Gate::CrossNamespaceVolumeDataSource);
        reference.clear();
    } else {
        check.drop_gated(reference, Gate::CrossNamespaceVolumeDataSource);
    }
}

fn has_a_source(spec: Spec) -> bool {
    spec.data_source().is_set() || spec.data_source_ref().is_set()
}

/// Whether `dataSource` names one of the two kinds that it always could.
fn is_classic(spec: Spec) -> bool {
    matches!(
        (spec.data_source().api_group().get(), spec.data_source().kind().get()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    )
}

fn drop_other_kinds(spec: Spec, check: &mut Check) {
    let source = spec.data_source();
    if is_classic(spec) || spec.data_source_ref().is_set() {
        return;
    }
    if check.release_in(HAS_DATA_SOURCE_REF) {
        check.discard(
            Code::FIELD_IGNORED,
            source,
            "is dropped, because it names neither a PersistentVolumeClaim nor a VolumeSnapshot of \
             snapshot.storage.k8s.io; use dataSourceRef for other kinds",
        );
    } else if !check.enabled(Gate::AnyVolumeDataSource) {
        check.drop_gated(source, Gate::AnyVolumeDataSource);
    }
}

fn mirror(spec: Spec) {
    let (source, reference) = (spec.data_source().cast(), spec.data_source_ref());
    let (from, to) = match (source.is_set(), reference.is_set()) {
        (true, false) => (source, reference),
        (false, true) if reference.namespace() == "" => (reference, source),
        _ => return,
    };
    to.ensure_present();
    for (to, from) in identity(to).into_iter().zip(identity(from)) {
        to.assign(from);
    }
}

fn identity(source: At<TypedObjectReference>) -> [At<Str>; 3] {
    [source.api_group(), source.kind(), source.name()]
}

pub(super) fn validate(spec: Spec, old: Option<Spec>, check: &mut Check) {
    const CHECKS_THE_GROUP: Releases = Releases::since(29);
    let has_group = |spec: Spec| {
        spec.data_source().api_group().is_set() || spec.data_source_ref().api_group().is_set()
    };
    let checks_group = check.release_in(CHECKS_THE_GROUP) && !old.is_some_and(has_group);
    let (source, reference) = (spec.data_source().cast(), spec.data_source_ref());
    for given in [source, reference].into_iter().filter_map(At::if_set) {
        target(given, checks_group, check);
    }
    if reference.namespace() != "" {
        check.name(reference.namespace(), names::dns_label);
        check
            .unset_because(source, "dataSource cannot be set when dataSourceRef has a namespace")
            .with_reason(Reason::Invalid)
            .reported_at(spec);
    } else if source.is_set() && reference.is_set() {
        let mut parts = identity(source).into_iter().zip(identity(reference));
        if let Some((part, _)) = parts.find(|(one, other)| one.opt() != other.opt()) {
            let name = part.entry_key();
            let message = format_args!("dataSource and dataSourceRef differ in {name}; keep one");
            check.invalid(Code::FIELD_CONFLICT, part, message).reported_at(spec);
        }
    }
}

fn target(source: At<TypedObjectReference>, checks_group: bool, check: &mut Check) {
    check.required(source.name());
    check.required(source.kind());
    if source.api_group() == "" && source.kind() != "PersistentVolumeClaim" {
        let kind = quoted(source.kind().get());
        let message =
            format_args!("the kind {kind} needs an apiGroup; only PersistentVolumeClaim has none");
        check.invalid(Code::VOLUME_INVALID_SOURCE, source, message);
    } else if source.api_group() != "" && checks_group {
        check.name(source.api_group(), names::dns_subdomain);
    }
}
