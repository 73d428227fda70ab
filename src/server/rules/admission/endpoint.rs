//! Where the server finds a webhook: at a URL, or behind a Service.

use api::admissionregistration_v1::{ServiceReference, WebhookClientConfig};

use crate::model::formats::url;
use crate::server::rules::prelude::*;

pub(crate) fn client_config(config: At<WebhookClientConfig>, check: &mut Check) {
    match (config.url().if_set(), config.service().if_set()) {
        (Some(url), None) => webhook_url(url, check),
        (None, Some(reference)) => service(reference, check),
        (Some(_), Some(_)) => {
            check.missing(config, "has both url and service; keep one");
        }
        (None, None) => {
            check.missing(config, "needs a url or a service");
        }
    }
}

fn webhook_url(at: At<Str>, check: &mut Check) {
    const FORM: &str = "write it like https://host:8443/path";
    let url = match url::parse(at.get(), check.cluster.release) {
        Ok(url) => url,
        Err(flaw) => {
            check.missing(at, format_args!("{flaw}; {FORM}"));
            return;
        }
    };
    let flaws = [
        (!url.scheme.eq_ignore_ascii_case("https"), "does not start with https://"),
        (url.host.is_empty(), "has no host"),
        (url.has_user, "cannot have a user or password"),
        (!url.query.is_empty(), "cannot have a query"),
        (!url.fragment.is_empty(), "cannot have a fragment"),
    ];
    if let Some((_, flaw)) = flaws.into_iter().find(|(applies, _)| *applies) {
        check.invalid(Code::FIELD_MALFORMED, at, format_args!("{flaw}; {FORM}"));
    }
}

fn service(service: At<ServiceReference>, check: &mut Check) {
    let (name, namespace) = (service.name(), service.namespace());
    // The server reports each of these two as the other.
    check.required_because(name, "the service needs a name").reported_at(namespace);
    check.required_because(namespace, "the service needs a namespace").reported_at(name);
    check.port_number(service.port());
    check.format(service.path(), service_path);
}

fn service_path(path: &str) -> Result<(), String> {
    if matches!(path, "" | "/") {
        return Ok(());
    }
    let rest = path.strip_prefix('/').ok_or("must start with '/'")?;
    let mut parts = rest.strip_suffix('/').unwrap_or(rest).split('/');
    parts.try_for_each(names::dns_subdomain).map_err(|flaw| format!("has a part that {flaw}"))
}
