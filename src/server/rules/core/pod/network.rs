//! A Pod's host name, its DNS settings and its hosts file.

use api::core_v1::{PodDNSConfig, PodSpec};

use super::allowed::Allowed;
use super::ports;
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::prelude::*;

/// The limits on search domains without ExpandedDNSConfig: how many, and how long together.
const SHORT_SEARCHES: (usize, usize) = (6, 256);

pub(super) fn validate(spec: At<PodSpec>, is_pod: bool, allowed: Allowed, check: &mut Check) {
    if spec.host_network().get() {
        ports::match_on_host_network(spec, is_pod, check);
    }
    host_name(spec, check);
    dns(spec, allowed, check);
    host_aliases(spec, check);
}

fn host_name(spec: At<PodSpec>, check: &mut Check) {
    check.optional_name(spec.hostname(), names::dns_label);
    check.optional_name(spec.subdomain(), names::dns_label);
    let Some(name) = spec.hostname_override().if_set() else { return };
    for rival in
        [spec.set_hostname_as_fqdn(), spec.host_network()].into_iter().filter(|rival| rival.get())
    {
        check.forbidden(
            Code::FIELD_CONFLICT,
            name,
            format_args!("cannot be set together with {}: true", rival.entry_key()),
        );
    }
    check.max_length(name, 64);
    check.name(name, names::dns_subdomain);
}

fn dns(spec: At<PodSpec>, allowed: Allowed, check: &mut Check) {
    const NEEDS_A_SERVER: &str =
        "the dnsPolicy None needs at least one name server in dnsConfig.nameservers";
    let config = spec.dns_config();
    let servers = config.nameservers();
    check.required_one_of(
        spec.dns_policy(),
        &["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"],
    );
    if spec.dns_policy() == "None"
        && (check.required_because(config, NEEDS_A_SERVER).failed()
            || check.required_because(servers, NEEDS_A_SERVER).failed())
    {
        return;
    }
    check.max_items(servers, 3).with_reason(Reason::Invalid);
    for server in servers {
        addresses::address(server, &Stored::new(), check);
    }
    searches(config, allowed, check);
    for option in config.options() {
        check.required_because(option.name(), "an option needs a name").reported_at(option);
    }
}

fn searches(config: At<PodDNSConfig>, allowed: Allowed, check: &mut Check) {
    let searches = config.searches();
    let (most, longest) = if allowed.long_dns_searches { (32, 2048) } else { SHORT_SEARCHES };
    check.max_items(searches, most).with_reason(Reason::Invalid);
    let length = joined_length(searches);
    if length > longest {
        check.invalid(
            Code::FIELD_TOO_LARGE,
            searches,
            format_args!(
                "is {length} characters with a space between domains; the limit is {longest}"
            ),
        );
    }
    for domain in searches {
        check.format(
            domain,
            if allowed.relaxed_dns_searches { relaxed_search } else { strict_search },
        );
    }
}

fn joined_length(searches: At<List<Str>>) -> usize {
    searches.values().map(|domain| domain.len() + 1).sum::<usize>().saturating_sub(1)
}

pub(super) fn has_long_searches(spec: At<PodSpec>) -> bool {
    let (searches, (most, longest)) = (spec.dns_config().searches(), SHORT_SEARCHES);
    searches.len() > most || joined_length(searches) > longest
}

fn strict_search(domain: &str) -> Result<(), String> {
    let hint = if relaxed_search(domain).is_ok() {
        "; it needs the feature gate RelaxedDNSSearchValidation"
    } else {
        ""
    };
    names::dns_subdomain(domain.strip_suffix('.').unwrap_or(domain))
        .map_err(|flaw| format!("{flaw}{hint}"))
}

/// A part may also have '_' inside, and one '_' in front.
fn relaxed_search(domain: &str) -> Result<(), String> {
    if domain == "." {
        return Ok(());
    }
    let domain = domain.strip_suffix('.').unwrap_or(domain);
    let is_plain = |character: char| matches!(character, 'a'..='z' | '0'..='9');
    names::not_empty(domain)?;
    names::only(
        domain,
        |character| is_plain(character) || "-_.".contains(character),
        "lowercase letters, digits, '-', '_' and '.'",
    )?;
    for part in domain.split('.') {
        let core = part.strip_prefix('_').unwrap_or(part);
        if !core.starts_with(is_plain) || !core.ends_with(is_plain) {
            return Err(format!(
                "has the part {}, which must start and end with a letter or digit, after one optional '_'",
                quoted(part)
            ));
        }
    }
    names::max_length(domain, 253)
}

fn host_aliases(spec: At<PodSpec>, check: &mut Check) {
    const OMITS_THE_INDEXES: Releases = Releases::before(30);
    let (aliases, omits_indexes) = (spec.host_aliases(), check.release_in(OMITS_THE_INDEXES));
    for alias in aliases {
        let found = addresses::address(alias.ip(), &Stored::new(), check);
        if omits_indexes {
            found.reported_under(aliases, "ip");
        }
        for name in alias.hostnames() {
            let found = check.name(name, names::dns_subdomain);
            if omits_indexes {
                found.reported_under(aliases, "hostnames");
            }
        }
    }
}

pub(super) fn warn(spec: At<PodSpec>, check: &mut Check) {
    const WARNS_OF_SPELLINGS: Releases = Releases::since(33);
    let alias_addresses = spec.host_aliases().iter().map(|alias| alias.ip());
    let mut seen = Seen::default();
    for address in alias_addresses.clone() {
        if let Some(first) = seen.earlier(address.get(), address) {
            check.warn(
                Code::FIELD_REDUNDANT,
                address,
                format_args!(
                    "{} is also at {}; list its names there",
                    quoted(address.get()),
                    first.location()
                ),
            );
        }
    }
    if check.release_in(WARNS_OF_SPELLINGS) {
        for address in spec.dns_config().nameservers().iter().chain(alias_addresses) {
            addresses::warn_of_address(address, check);
        }
    }
}
