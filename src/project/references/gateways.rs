//! The Gateway API's routes and Gateways. They are custom resources, so no default need be filled in.

use super::follow::{Reference, SECRETS, title};
use super::{Asker, backends};
use crate::model::document::Raw;
use crate::project::index::cards::{Card, Topic, all_at, is_unsettled, text_at};
use crate::server::Collection;
use crate::server::rules::prelude::*;

const GROUP: &str = "gateway.networking.k8s.io";
const NO_BACKEND: &str = "the route's requests to it will fail (BackendNotFound)";
const NOT_ATTACHED: &str = "the route will get no traffic";
const BACKENDS: [&str; 2] =
    ["spec.rules.*.backendRefs.*", "spec.rules.*.filters.*.requestMirror.backendRef"];

pub(super) fn follow(asker: &mut Asker) {
    let (object, kind) = (asker.object, &asker.view.asker.kind);
    if kind == "Gateway" {
        for secret in all_at(object, "spec.listeners.*.tls.certificateRefs.*") {
            if let Some((of, name)) = target(asker, secret, SECRETS) {
                asker.follow(Reference::to(
                    of,
                    name,
                    "the listener will not serve (InvalidCertificateRef)",
                ));
                grant(asker, secret, of);
            }
        }
    } else if kind.ends_with("Route") {
        for backend in BACKENDS.iter().flat_map(|path| all_at(object, path)) {
            let is_used = backend.child("weight").is_none_or(|weight| weight.raw() != Raw::Int(0));
            if let Some((of, _)) =
                target(asker, backend, Collection::of("", "Service")).filter(|_| is_used)
            {
                backends::service(asker, backend, of.namespace, backend.child("port"), NO_BACKEND);
                grant(asker, backend, of);
            }
        }
        for parent in all_at(object, "spec.parentRefs.*") {
            let found = target(asker, parent, Collection::of(GROUP, "Gateway"));
            let gateway =
                found.and_then(|(of, name)| asker.follow(Reference::to(of, name, NOT_ATTACHED)));
            gateway
                .filter(|it| !it.facts().is_partial())
                .inspect(|gateway| attach(asker, parent, gateway));
        }
    }
}

/// Where a reference leads and its name, if it is to the `usual` kind.
fn target<'v>(
    asker: &Asker<'v, '_>,
    reference: Cursor<'v>,
    usual: Collection<'v>,
) -> Option<(Collection<'v>, Cursor<'v>)> {
    let text = |key, default| reference.child(key).map_or(default, Cursor::text);
    let of = Collection::of(text("group", usual.group), text("kind", usual.kind));
    (of == usual)
        .then_some((of.within(text("namespace", asker.namespace)), reference.child("name")?))
}

/// Whether the asker's own namespace is certain, and is not this one.
fn is_outside(asker: &Asker, namespace: &str) -> bool {
    let is_placed = !text_at(asker.object, "metadata.namespace").is_empty();
    is_placed && namespace != asker.namespace && !is_unsettled(namespace)
}

fn attach(asker: &mut Asker, parent: Cursor, gateway: &Card) {
    let facts = gateway.facts();
    for (key, fact, what) in [("sectionName", "listener", "named"), ("port", "port", "on the port")]
    {
        let Some(field) = parent.child(key) else { continue };
        let wanted = if let Raw::Int(number) = field.raw() {
            number.to_string()
        } else {
            field.text().into()
        };
        if !facts.has(Topic::Field, fact, &wanted) && !is_unsettled(&wanted) {
            let hint = asker.hint(
                &wanted,
                &mut facts.all(Topic::Field).filter(|it| it.0 == fact).map(|it| it.1),
            );
            let message = format_args!(
                "{} has no listener {what} {}, so {NOT_ATTACHED} (NoMatchingParent){hint}",
                title(gateway),
                quoted(&wanted)
            );
            asker.advise(Code::REFERENCE_PORT_MISSING, field, message, Some(gateway));
        }
    }
    let is_open =
        ["All", "Selector"].iter().any(|from| facts.has(Topic::Field, "allowedFrom", from));
    if !is_open && !gateway.is_homeless && is_outside(asker, gateway.namespace()) {
        let message = format_args!(
            "{} takes routes only from its own namespace, so {NOT_ATTACHED} (NotAllowedByListeners); set its allowedRoutes",
            title(gateway)
        );
        asker.advise(Code::REFERENCE_UNSUITABLE, parent, message, Some(gateway));
    }
}

fn grant(asker: &mut Asker, reference: Cursor, to: Collection) {
    let (view, grants) = (asker.view, Collection::of(GROUP, "ReferenceGrant").within(to.namespace));
    if !is_outside(asker, to.namespace)
        || !asker.has_room()
        || !view.knows_all(grants)
        || view.has_too_many(grants.kind, to.namespace)
    {
        return;
    }
    let terms =
        [("fromKind", &*view.asker.kind), ("fromNamespace", asker.namespace), ("toKind", to.kind)];
    let allows = |grant: &&Card| {
        terms.iter().all(|(name, value)| grant.facts().has(Topic::Field, name, value))
    };
    // In a mesh, a route whose parent is a Service needs none.
    let is_of_mesh =
        all_at(asker.object, "spec.parentRefs.*.kind").iter().any(|it| it.text() == "Service");
    if !is_of_mesh && !view.cards(grants.kind, Some(to.namespace)).iter().any(allows) {
        let message = format_args!(
            "no ReferenceGrant in the namespace {} allows this, so it will not be used (RefNotPermitted)",
            quoted(to.namespace)
        );
        asker.advise(
            Code::REFERENCE_MISSING,
            reference.child("namespace").unwrap_or(reference),
            message,
            None,
        );
    }
}
