//! The webhook configurations to which a server would send a request. They are never run.

use api::admissionregistration_v1::ValidatingWebhookConfiguration;

use super::bindings::GROUP;
use super::matching::Criteria;
use super::subject::Subject;
use crate::diagnostic::Related;
use crate::model::Object;
use crate::model::schema::group_of;
use crate::server::rules::prelude::*;
use crate::server::stages::Write;
use crate::server::{Collection, OtherObject, Server};

struct Webhooks(Vec<Criteria>);

impl Webhooks {
    fn read(object: Object) -> Self {
        let all = At::<ValidatingWebhookConfiguration>::of(object.0.root()).webhooks().iter();
        let all = all.map(|webhook| Criteria::read(webhook.cast(), webhook.rules().cast()));
        Self(all.filter(Criteria::has_rules).collect())
    }
}

/// By their rules and selectors. Their `matchConditions` may still leave the request out.
pub(crate) fn matching(server: Server, object: &Object, old: Option<&Object>) -> Vec<Related> {
    let write = Write { old: old.map(|old| old.0.root()), ..Write::create(object.0.root()) };
    let subject =
        Subject::new(server, write, false).filter(|_| group_of(object.api_version()) != GROUP);
    let Some(subject) = subject else { return Vec::new() };
    let matches = |configuration: &OtherObject| {
        let webhooks = configuration.summary(server.cluster, Webhooks::read);
        webhooks.0.iter().any(|webhook| webhook.matches(&subject).is_some())
    };
    let kinds = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
    let all = kinds.into_iter().flat_map(|kind| subject.objects.list(Collection::of(GROUP, kind)));
    all.filter(matches).map(|configuration| configuration.related()).collect()
}
