//! What a Pod's containers take from Secrets and ConfigMaps, and what else the Pod names.

use api::core_v1::{ConfigMapKeySelector, Container, PodSpec};

use super::follow::{CLAIMS, CONFIG_MAPS, Reference, SECRETS, title};
use super::{Asker, hooks, volumes};
use crate::project::index::cards::{Answer, Card, Topic};
use crate::project::kubelet::{MOST_TRIED, NO_START, variables};
use crate::server::Collection;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(super) fn follow<'v>(asker: &mut Asker<'v, '_>, spec: At<'v, PodSpec>) {
    let links_services = spec.enable_service_links().opt().unwrap_or(true);
    for container in parts::containers(spec) {
        environment(asker, container, links_services);
    }
    volumes::follow(asker, spec);
    pull_secrets(asker, spec);
    let accounts = Collection::of("", "ServiceAccount").within(asker.namespace);
    hooks::advise(asker, accounts, *spec.service_account_name());
    for claim in spec.resource_claims() {
        // Before 1.31 they stood under `source`.
        let source = claim.source().if_set().unwrap_or(claim.cast());
        let names = [
            ("ResourceClaim", source.resource_claim_name()),
            ("ResourceClaimTemplate", source.resource_claim_template_name()),
        ];
        for (kind, name) in names {
            let of = Collection::of("resource.k8s.io", kind).within(asker.namespace);
            asker.follow(Reference::to(of, name, "the Pod will stay Pending"));
        }
    }
}

impl<'v> Asker<'v, '_> {
    /// An object in the Pod's namespace without which it does not start.
    pub fn need(&mut self, of: Collection, name: At<Str>, effect: &str) -> Option<&'v Card> {
        self.need_with_key(of, name, "", effect)
    }

    /// Many an application has a Secret in the cluster that is named like its ConfigMap. So one is
    /// taken for the other only if it has the `key`, or if all are known.
    fn need_with_key(
        &mut self,
        of: Collection,
        name: At<Str>,
        key: &str,
        effect: &str,
    ) -> Option<&'v Card> {
        let (view, of) = (self.view, of.within(self.namespace));
        hooks::advise(self, of, *name);
        let other =
            [if of.kind == SECRETS.kind { CONFIG_MAPS } else { SECRETS }.within(of.namespace)];
        let has_key = || matches!(view.card(other[0], name.get()), Answer::Found(it) if it.facts().get(Topic::Key, key).is_some());
        let is_alike =
            of.kind != CLAIMS.kind && (view.knows_all(of) || !key.is_empty() && has_key());
        let look_alikes: &[_] = if is_alike { &other } else { &[] };
        self.follow(Reference { look_alikes, ..Reference::to(of, name, effect) })
    }

    /// Whether it is certain that the Secret or ConfigMap lacks the key. A Job may add keys.
    pub fn lacks_key(&self, card: &Card, key: &str) -> bool {
        let facts = card.facts();
        !facts.is_partial()
            && facts.get(Topic::Key, key).is_none()
            && !self.view.is_mentioned(self.namespace, card.name(), true)
    }

    pub fn need_key(&mut self, card: &Card, key: At<Str>, effect: &str) {
        if self.has_room() && self.lacks_key(card, key.get()) {
            let hint = self.hint(key.get(), &mut card.facts().names(Topic::Key));
            let message =
                format_args!("{} has no key {}, so {effect}{hint}", title(card), quoted(key.get()));
            self.advise(Code::REFERENCE_KEY_MISSING, key, message, Some(card));
        }
    }
}

fn environment(asker: &mut Asker, container: At<Container>, links_services: bool) {
    let mut imports = Vec::new();
    for import in container.env_from() {
        for (of, source) in
            [(CONFIG_MAPS, import.config_map_ref()), (SECRETS, import.secret_ref().cast())]
        {
            if source.is_set() {
                imports.push((of, source.name().get(), import.prefix().get()));
                if !source.optional().get() {
                    asker.need(of, source.name(), NO_START);
                }
            }
        }
    }
    for source in container.env().iter().filter_map(|it| it.value_from().if_set()) {
        let secret: At<ConfigMapKeySelector> = source.secret_key_ref().cast();
        for (of, selector) in [(CONFIG_MAPS, source.config_map_key_ref()), (SECRETS, secret)] {
            let is_needed = selector.is_set() && !selector.optional().get();
            let card = is_needed
                .then(|| asker.need_with_key(of, selector.name(), selector.key().get(), NO_START));
            let (Some(card), key) = (card.flatten(), selector.key()) else { continue };
            asker.need_key(card, key, NO_START);
            if card.facts().get(Topic::Key, key.get()) == Some("binaryData") {
                let message = format_args!(
                    "{} has {} under binaryData, which no variable can read, so {NO_START}",
                    title(card),
                    quoted(key.get())
                );
                asker.advise(Code::REFERENCE_KEY_MISSING, key, message, Some(card));
            }
        }
    }
    let (view, namespace) = (asker.view, asker.namespace);
    let may_have = |of: Collection, name, key: &str| match view.card(of.within(namespace), name) {
        Answer::Found(card) => {
            card.facts().is_partial() || card.facts().get(Topic::Key, key).is_some()
        }
        _ => true,
    };
    let may_be_imported = |variable: &str| {
        imports.len() > MOST_TRIED / 10
            || imports.iter().any(|&(of, name, prefix)| {
                variable.strip_prefix(prefix).is_some_and(|key| may_have(of, name, key))
            })
    };
    variables::advise(container, links_services, &may_be_imported, &mut asker.check);
}

fn pull_secrets(asker: &mut Asker, spec: At<PodSpec>) {
    const EFFECT: &str = "images will be pulled without its credentials";
    for name in spec.image_pull_secrets().iter().map(|secret| secret.name()) {
        let card = asker.follow(Reference::to(SECRETS.within(asker.namespace), name, EFFECT));
        if let Some(card) = card.filter(|it| !it.is_made && !it.facts().is_partial())
            && !card.facts().field("type").starts_with("kubernetes.io/docker")
        {
            let message = format_args!(
                "{} is not of the type kubernetes.io/dockerconfigjson, so {EFFECT}",
                title(card)
            );
            asker.advise(Code::REFERENCE_UNSUITABLE, name, message, Some(card));
        }
    }
}
