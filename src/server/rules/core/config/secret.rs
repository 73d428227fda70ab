//! Secret. No message here holds any part of a value.

use std::collections::BTreeMap;

use api::core_v1::Secret;
use serde::de::IgnoredAny;

use super::{frozen_empty_map, frozen_entry, key_pair, stays_immutable, total_size};
use crate::model::formats::json;
use crate::server::rules::prelude::*;

const TLS: &str = "kubernetes.io/tls";

impl Kind for Secret {
    const GATED: &'static [&'static [Gated]] =
        &[&[Gated::field(Gate::ImmutableEphemeralVolumes, Secret::IMMUTABLE)]];

    fn defaults(secret: At<Self>, _: &mut Check) {
        secret.type_().default_to("Opaque");
    }

    fn validate(secret: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(secret.metadata(), names::dns_subdomain, check);
        let data = merged_data(secret);
        for (key, value) in &data {
            check.key_format(value.at, names::config_key).reported_as(format_args!("data[{key}]"));
        }
        let sizes: Vec<_> = data.values().map(|value| (value.at, value.bytes.len())).collect();
        total_size(&sizes, check).reported_at(secret.data());
        needs_of_type(secret, &data, check);
        if let Some(old) = old {
            check.immutable(secret.type_(), old.type_());
            if stays_immutable(secret.immutable(), old.immutable(), check) {
                same_data(secret, &data, &merged_data(old), check);
            }
        }
    }

    fn warn(secret: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        const READS_KEY_PAIRS: Releases = Releases::since(27);
        if secret.type_() != TLS || !check.release_in(READS_KEY_PAIRS) {
            return;
        }
        let data = merged_data(secret);
        let (Some(certificate), Some(key)) = (data.get("tls.crt"), data.get("tls.key")) else {
            return;
        };
        if let Err(flaw) = key_pair::check(&certificate.bytes, &key.bytes) {
            let at = if flaw.in_key { key.at } else { certificate.at };
            check
                .warn(Code::CERTIFICATE_BAD_KEY_PAIR, at, flaw.message)
                .at_key(at)
                .reported_as(flaw.reporter);
        }
    }
}

struct Value<'a> {
    at: Cursor<'a>,
    bytes: Vec<u8>,
}

type Data<'a> = BTreeMap<&'a str, Value<'a>>;

/// `data`, with `stringData` written over it.
fn merged_data(secret: At<'_, Secret>) -> Data<'_> {
    let encoded = secret.data().iter().map(|entry| Value { at: *entry, bytes: entry.get() });
    let plain =
        secret.string_data().iter().map(|entry| Value { at: *entry, bytes: entry.get().into() });
    encoded.chain(plain).map(|value| (value.at.entry_key(), value)).collect_map()
}

fn needs_of_type(secret: At<Secret>, data: &Data, check: &mut Check) {
    let kind = secret.type_().get();
    let missing = |at: Cursor, what: &str, check: &mut Check| {
        check.missing(at, format_args!("a Secret of type {kind} needs {what}"));
    };
    let entry = |key| *secret.data().entry(key);
    let needed: &[&str] = match kind {
        TLS => &["tls.crt", "tls.key"],
        "kubernetes.io/dockercfg" => &[".dockercfg"],
        "kubernetes.io/dockerconfigjson" => &[".dockerconfigjson"],
        _ => &[],
    };
    for &key in needed {
        match data.get(key) {
            None => missing(entry(key), "this key, in data or stringData", check),
            Some(value) if kind != TLS => json_object(value, check),
            Some(_) => {}
        }
    }
    match kind {
        "kubernetes.io/basic-auth"
            if !data.contains_key("username") && !data.contains_key("password") =>
        {
            for key in ["username", "password"] {
                missing(entry(key), "a username, a password or both", check);
            }
        }
        "kubernetes.io/ssh-auth"
            if data.get("ssh-privatekey").is_none_or(|key| key.bytes.is_empty()) =>
        {
            missing(entry("ssh-privatekey"), "this key, with a value", check);
        }
        "kubernetes.io/service-account-token" => {
            let account =
                secret.metadata().annotations().entry("kubernetes.io/service-account.name");
            if account.get().is_empty() {
                missing(*account, "this annotation, with the name of its ServiceAccount", check);
            }
        }
        _ => {}
    }
}

fn json_object(value: &Value, check: &mut Check) {
    let text = String::from_utf8_lossy(&value.bytes);
    let flaw = match serde_json::from_str::<IgnoredAny>(&text) {
        Ok(_) if text.trim_start().starts_with(['{', 'n']) => match json::beyond_go(&text) {
            Some(flaw) => flaw.into(),
            None => return,
        },
        Ok(_) => "is JSON, but not an object".into(),
        Err(error) => format!(
            "is not JSON: see line {}, column {} of the value",
            error.line(),
            error.column()
        ),
    };
    check
        .invalid(
            Code::FIELD_MALFORMED,
            value.at,
            format_args!("{flaw}; it must hold a Docker configuration"),
        )
        .at_key(value.at)
        .reported_as(format_args!("data[{}]", value.at.entry_key()));
}

fn same_data(secret: At<Secret>, data: &Data, stored: &Data, check: &mut Check) {
    let differs = |key: &&&str| {
        data.get(*key).map(|value| &value.bytes) != stored.get(*key).map(|value| &value.bytes)
    };
    match data.keys().chain(stored.keys()).find(differs) {
        Some(key) => {
            let entry = data.get(key).map_or_else(|| *secret.data().entry(key), |value| value.at);
            frozen_entry(entry, *secret.data(), check);
        }
        None if data.is_empty() => frozen_empty_map(*secret.data(), check),
        None => {}
    }
}
