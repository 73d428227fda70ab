//! An autoscaler's target, and the requests of which a utilization is a share.

use api::autoscaling_v2::{ContainerResourceMetricSource, HorizontalPodAutoscaler};
use api::core_v1::LimitRange;

use super::Asker;
use super::follow::{Reference, title};
use crate::model::schema::{Resource, group_of};
use crate::project::index::cards::{Card, Topic};
use crate::server::controllers::demand::is_workload;
use crate::server::near_miss::is_slip;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Objects};

const NO_SCALE: &str = "nothing will be scaled (FailedGetScale)";
const SCALABLE: [Collection; 4] = [
    Collection::of("apps", "Deployment"),
    Collection::of("apps", "StatefulSet"),
    Collection::of("apps", "ReplicaSet"),
    Collection::of("", "ReplicationController"),
];

pub(super) fn follow(asker: &mut Asker) {
    let spec = At::<HorizontalPodAutoscaler>::of(asker.object).spec();
    let target = spec.scale_target_ref();
    let (group, kind) = (group_of(target.api_version().get()), target.kind().get());
    let scalable =
        SCALABLE.iter().find(|it| it.kind.eq_ignore_ascii_case(kind) || is_slip(kind, it.kind));
    // A custom resource's group has a dot.
    let fault = match scalable.filter(|_| !group.contains('.')) {
        Some(meant) if meant.kind != kind => {
            Some((target.kind(), format!("there is no such kind; did you mean {}?", meant.kind)))
        }
        Some(meant) if meant.group != group => {
            let version = Resource::of_kind(kind).find(|it| {
                group_of(it.api_version) == meant.group && it.api_version.ends_with("v1")
            });
            Some((
                target.api_version(),
                format!("a {kind} is of {}", version.map_or("", |it| it.api_version)),
            ))
        }
        None if !group.contains('.') && (kind == "Pod" || is_workload(kind)) => {
            Some((target.kind(), format!("a {kind} has no replicas")))
        }
        _ => None,
    };
    if let Some((at, fault)) = fault {
        return asker.advise(
            Code::REFERENCE_UNSUITABLE,
            at,
            format_args!("{NO_SCALE}, since {fault}"),
            None,
        );
    }
    let look_alikes = SCALABLE.map(|it| it.within(asker.namespace));
    // A custom workload, such as a Rollout, often has the name of a Deployment.
    let look_alikes: &[_] = if group.contains('.') { &[] } else { &look_alikes };
    let reference =
        Reference::to(Collection::of(group, kind).within(asker.namespace), target.name(), NO_SCALE);
    let card = asker.follow(Reference { look_alikes, ..reference });
    let Some(card) = card.filter(|it| !group.contains('.') && !it.facts().is_partial()) else {
        return;
    };
    for metric in spec.metrics() {
        let source = metric.container_resource().if_set().unwrap_or(metric.resource().cast());
        if source.is_set() && asker.has_room() {
            requests(asker, source, card);
        }
    }
}

fn requests(asker: &mut Asker, metric: At<ContainerResourceMetricSource>, workload: &Card) {
    const NO_METRIC: &str = "the autoscaler cannot compute this metric";
    let (facts, resource, only) = (workload.facts(), metric.name().get(), metric.container().opt());
    let mut containers = facts.names(Topic::Container).filter(|name| !name.is_empty());
    if let Some(name) = only.filter(|name| !facts.has(Topic::Container, name, "")) {
        // A mesh may add it to each Pod of the namespace.
        if !name.ends_with("-proxy") {
            let hint = asker.hint(name, &mut containers);
            let message = format_args!(
                "{} has no container {}, so {NO_METRIC}{hint}",
                title(workload),
                quoted(name)
            );
            asker.advise(Code::REFERENCE_UNSUITABLE, metric.container(), message, Some(workload));
        }
        return;
    }
    let requests = |container: &str| facts.has(Topic::Request, container, resource);
    if !metric.target().average_utilization().is_set() || only.is_none() && requests("") {
        return;
    }
    let lacking = only.map_or_else(
        || containers.find(|name| !requests(name)),
        |name| Some(name).filter(|name| !requests(name)),
    );
    if let Some(container) = lacking.filter(|_| !may_get_default(asker, resource)) {
        let message = format_args!(
            "the container {} of {} has no request for {}, so {NO_METRIC} (FailedGetResourceMetric); give it one",
            quoted(container),
            title(workload),
            quoted(resource)
        );
        asker.advise(Code::REFERENCE_REQUEST_MISSING, metric.name(), message, Some(workload));
    }
}

fn may_get_default(asker: &Asker, resource: &str) -> bool {
    /// The resources for which a LimitRange has a default request.
    struct Defaulted(Vec<String>);
    let ranges = Collection::of("", "LimitRange").within(asker.namespace);
    !asker.view.knows_all(ranges)
        || asker.view.may_have(ranges, &|range| {
            let defaulted = range.summary(asker.check.cluster, |range| {
                let limits = At::<LimitRange>::of(range.0.root()).spec().limits();
                let defaults = limits.iter().flat_map(|limit| limit.default_request());
                Defaulted(defaults.map(|amount| amount.entry_key().into()).collect())
            });
            defaulted.0.iter().any(|own| own == resource)
        })
}
