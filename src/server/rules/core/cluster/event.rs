//! Event, in the core group and in `events.k8s.io`. The server reports the core group's paths.

use api::core_v1::{Event, EventSeries};
use api::events_v1;

use crate::model::view::Any;
use crate::server::rules::prelude::*;

const LONGEST_WORD: usize = 128;
const LONGEST_MESSAGE: usize = 1024;

impl Kind for Event {
    fn defaults(event: At<Self>, _: &mut Check) {
        if event.api_version() != "v1" {
            let written = event.cast::<events_v1::Event>();
            event.involved_object().assign(written.regarding());
            event.message().assign(written.note());
            event.source().assign(written.deprecated_source());
            event.count().assign(written.deprecated_count());
            event.first_timestamp().assign(written.deprecated_first_timestamp());
            event.last_timestamp().assign(written.deprecated_last_timestamp());
            event.reporting_component().assign(written.reporting_controller());
        }
    }

    fn validate(event: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let found = check.group(|check| {
            namespace(event, check);
            if event.event_time().is_set() {
                reporter(event, check);
            }
            if event.api_version() == "events.k8s.io/v1" {
                meta::finalizers_have_domains(event.metadata(), check);
                match old {
                    None => strict_create(event, check),
                    Some(old) => strict_update(event, old, check),
                }
            }
        });
        if event.api_version() != "v1" {
            found.moved(event.reporting_component(), "reportingController");
        }
    }
}

fn namespace(event: At<Event>, check: &mut Check) {
    let own = event.metadata().namespace().opt().unwrap_or("default");
    let (subject, is_timed) = (event.involved_object().namespace(), event.event_time().is_set());
    match subject.opt() {
        None if own != "default" && !(is_timed && own == "kube-system") => {
            let message = format_args!(
                "must be {}, like the Event's; an Event about an object without one belongs in \"default\"",
                quoted(own)
            );
            check.invalid(Code::FIELD_CONFLICT, subject, message);
        }
        Some(other) if other != own && !is_timed => {
            check.invalid(
                Code::FIELD_CONFLICT,
                subject,
                format_args!("is {}, but the Event is in {}", quoted(other), quoted(own)),
            );
        }
        _ => {}
    }
    check
        .optional_name(event.metadata().namespace(), names::dns_subdomain)
        .reported_as("namespace");
}

/// What an Event with an `eventTime` must say.
fn reporter(event: At<Event>, check: &mut Check) {
    const WHY: &str = "must be set in an Event that has an eventTime";
    check.required_because(event.reporting_component(), WHY);
    check.format(event.reporting_component(), names::qualified_name);
    for word in [event.reporting_instance(), event.action(), event.reason()] {
        check.required_because(word, WHY);
        check.max_length(word, LONGEST_WORD).with_reason(Reason::Invalid);
    }
    check.max_length(event.message(), LONGEST_MESSAGE).with_reason(Reason::Invalid);
}

fn strict_create(event: At<Event>, check: &mut Check) {
    meta::validate(event.metadata(), names::dns_subdomain, check);
    series(event.series(), check);
    check.required(event.event_time());
    check.one_of(event.type_(), &["Normal", "Warning"]).with_reason(Reason::Invalid);
    for field in
        [*event.first_timestamp(), *event.last_timestamp(), *event.count(), *event.source()]
    {
        check
            .unset_because(
                field,
                "is deprecated, and cannot be set in a new Event of events.k8s.io/v1",
            )
            .with_reason(Reason::Invalid);
    }
}

fn strict_update(event: At<Event>, old: At<Event>, check: &mut Check) {
    if !event.series().same_as(old.series()) {
        series(event.series(), check);
    }
    for field in [
        Event::ACTION,
        Event::COUNT,
        Event::EVENT_TIME,
        Event::FIRST_TIMESTAMP,
        Event::INVOLVED_OBJECT,
        Event::LAST_TIMESTAMP,
        Event::MESSAGE,
        Event::REASON,
        Event::RELATED,
        Event::REPORTING_COMPONENT,
        Event::REPORTING_INSTANCE,
        Event::SOURCE,
        Event::TYPE,
    ] {
        check.immutable::<Any>(At::of(event.field_of(field)), At::of(old.field_of(field)));
    }
}

fn series(series: At<EventSeries>, check: &mut Check) {
    if series.is_set() {
        check.at_least(series.count(), 2);
        check.required(series.last_observed_time());
    }
}
