//! The Services to which Ingresses and the API server send requests.

use super::Asker;
use super::follow::{Reference, SERVICES, title};
use crate::model::document::Raw;
use crate::project::index::cards::{Topic, all_at, is_unsettled, text_at};
use crate::server::rules::prelude::*;

const NO_ROUTE: &str = "requests will fail with status 503";
const NO_CALL: &str = "the API server's calls to it will fail";

/// A kind, where it names a Service, and what happens without that.
const CALLERS: [(&str, &str, &str); 6] = [
    ("APIService", "spec.service", "the API will be unavailable"),
    ("CustomResourceDefinition", "spec.conversion.webhook.clientConfig.service", NO_CALL),
    ("Ingress", "spec.defaultBackend.service", NO_ROUTE),
    ("Ingress", "spec.rules.*.http.paths.*.backend.service", NO_ROUTE),
    ("MutatingWebhookConfiguration", "webhooks.*.clientConfig.service", NO_CALL),
    ("ValidatingWebhookConfiguration", "webhooks.*.clientConfig.service", NO_CALL),
];

pub(super) fn follow(asker: &mut Asker) {
    let key = &asker.view.asker;
    for (_, path, effect) in
        CALLERS.iter().filter(|row| row.0 == key.kind && key.group.ends_with(".k8s.io"))
    {
        for backend in all_at(asker.object, path) {
            let namespace = backend.child("namespace").map_or(asker.namespace, Cursor::text);
            let mut port = backend
                .child("port")
                .filter(|port| port.raw() != Raw::Map)
                .into_iter()
                .chain(all_at(backend, "port.*"));
            // For the AWS load balancer controller, the name is then that of an annotation.
            if text_at(backend, "port.name") != "use-annotation" {
                service(asker, backend, namespace, port.find(|it| it.is_set()), effect);
            }
        }
    }
}

/// `port` is a number or a name.
pub(super) fn service(
    asker: &mut Asker,
    backend: Cursor,
    namespace: &str,
    port: Option<Cursor>,
    effect: &str,
) {
    let Some(name) = backend.child("name") else { return };
    let card = asker.follow(Reference::to(SERVICES.within(namespace), name, effect));
    let (Some(card), Some(port)) = (card.filter(|it| !it.facts().is_partial()), port) else {
        return;
    };
    let facts = card.facts();
    let (topic, wanted, shown) = match port.raw() {
        Raw::Int(number) => (Topic::Port, number.to_string(), number.to_string()),
        Raw::Text(name) if !is_unsettled(name) => {
            (Topic::PortName, name.into(), format!("named {}", quoted(name)))
        }
        _ => return,
    };
    if facts.get(topic, &wanted).is_some() || !asker.has_room() {
        return;
    }
    let mut own = Vec::from_iter(facts.names(topic).filter(|it| !it.is_empty()).take(10));
    own.dedup();
    let hint = match facts.all(Topic::Port).take(100).find(|(_, target)| *target == wanted) {
        Some((number, _)) => format!("that is the targetPort of its port {number}"),
        None if own.is_empty() => "its port has no name".into(),
        None => format!("it has {}", listed(own, "and")),
    };
    let default = if port.is_written() { "" } else { ", which is the default" };
    let message = format_args!("{} has no port {shown}{default}, so {effect}; {hint}", title(card));
    asker.advise(Code::REFERENCE_PORT_MISSING, port, message, Some(card));
}
