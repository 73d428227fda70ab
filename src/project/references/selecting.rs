//! The objects that select Pods, and the ports of those that they name.

use api::core_v1::Service;
use api::networking_v1::NetworkPolicy;
use api::policy_v1::PodDisruptionBudget;

use super::Asker;
use super::follow::title;
use super::selectors::Selector;
use crate::project::index::cards::{Card, Topic};
use crate::server::rules::prelude::*;

/// A port's name or number, and its protocol.
type Port<'a> = (At<'a, IntOrString>, &'a str);

pub(super) fn service(asker: &mut Asker) {
    let spec = At::<Service>::of(asker.object).spec();
    if spec.type_() != "ExternalName" {
        let selector = Selector::exactly(spec.selector(), "the Service will have no endpoints");
        let ports = &mut spec.ports().iter().map(|it| (it.target_port(), it.protocol().get()));
        named_ports(asker, &selector, ports, "this port will have no endpoints");
    }
}

pub(super) fn budget(asker: &mut Asker) {
    let selector = At::<PodDisruptionBudget>::of(asker.object).spec().selector();
    Selector::of(selector, "the budget will protect nothing", true).follow(asker);
}

pub(super) fn network_policy(asker: &mut Asker) {
    let spec = At::<NetworkPolicy>::of(asker.object).spec();
    let selector = Selector::of(spec.pod_selector(), "the policy will apply to nothing", false);
    let ports = spec.ingress().iter().flat_map(|rule| rule.ports());
    // The rules need no default here, so only the stored form has it.
    let ports =
        &mut ports.map(|it| (it.port(), it.protocol().if_set().map_or("TCP", |it| it.get())));
    named_ports(asker, &selector, ports, "this lets nothing in");
}

/// It is enough that some of the selected Pods have each.
fn named_ports(
    asker: &mut Asker,
    selector: &Selector,
    ports: &mut dyn Iterator<Item = Port>,
    effect: &str,
) {
    let selected = selector.follow(asker);
    // A Job or a hook may only share the labels of the Pods that are meant.
    let lasts = |card: &&&Card| !card.kind().ends_with("Job") && !card.may_be_hook;
    let is_certain = selected.iter().all(|it| !it.facts().is_partial());
    let Some(&first) = selected.iter().find(lasts).filter(|_| is_certain) else { return };
    for (port, protocol) in ports {
        let IntOrStr::Str(name) = port.get() else { continue };
        let has_it = |card: &&Card| card.facts().has(Topic::PortName, name, protocol);
        if selected.iter().any(has_it) {
            continue;
        } else if !asker.has_room() || selector.is_mentioned(asker) {
            return;
        }
        let hint = match first.facts().get(Topic::PortName, name) {
            Some(other) => format!("; its port of that name is for {}", quoted(other)),
            None => asker.hint(name, &mut first.facts().names(Topic::PortName)),
        };
        let message = format_args!(
            "the Pods of {} have no {protocol} port named {}, so {effect}{hint}",
            title(first),
            quoted(name)
        );
        asker.advise(Code::REFERENCE_PORT_MISSING, port, message, Some(first));
    }
}
