//! Schemas over HTTP.

use std::io::Read;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use elsa::sync::FrozenMap;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::LARGEST_SCHEMA;
use super::cache::Cache;
use crate::hosts::cli::tell;
use crate::server::catalog::Address;

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

pub(in crate::hosts::cli) struct Network {
    pub cache: Option<Cache>,
    pub is_offline: bool,
    /// For one schema, with its retries.
    pub timeout: Duration,
    pub trusts_any_certificate: bool,
}

pub(super) struct Downloader {
    network: Network,
    agent: Agent,
    /// The hosts that gave no answer, and why. Each further schema would wait as long.
    silent_hosts: FrozenMap<String, String>,
    told_of_cache: Once,
}

enum Failure {
    Lasting(String),
    /// With the pause that the server asks for.
    Passing(String, Option<Duration>),
    NoAnswer(String),
}

impl Downloader {
    pub fn new(network: Network) -> Self {
        #[expect(deprecated, reason = "it lacks post-quantum ciphers, but is far quicker to build")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(ciphers)
            .root_certs(RootCerts::PlatformVerifier)
            .disable_verification(network.trusts_any_certificate);
        let patience = Some(network.timeout / ATTEMPTS);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("kubeverdict/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_idle_connections(super::REQUESTS_AT_ONCE)
            .max_idle_connections_per_host(super::REQUESTS_AT_ONCE)
            .timeout_connect(patience)
            .timeout_recv_response(patience);
        let agent = config.build().new_agent();
        Self { network, agent, silent_hosts: FrozenMap::new(), told_of_cache: Once::new() }
    }

    pub fn is_offline(&self) -> bool {
        self.network.is_offline
    }

    /// None if the server has no such file, or offline if the cache has none.
    pub fn get(&self, address: &Address) -> Result<Option<Vec<u8>>, String> {
        let (url, cache) = ([&*address.root, &address.rest].concat(), self.network.cache.as_ref());
        let kept = cache.and_then(|cache| cache.get(&url));
        if kept.is_some() || self.network.is_offline {
            return Ok(kept);
        }
        let schema = self.download(&address.root, &url)?;
        if let Some(Err(error)) = cache.map(|cache| cache.put(&url, schema.as_deref())) {
            self.told_of_cache.call_once(|| tell(format_args!("cannot keep schemas in {error}")));
        }
        Ok(schema)
    }

    fn download(&self, host: &str, url: &str) -> Result<Option<Vec<u8>>, String> {
        if let Some(why) = self.silent_hosts.get(host) {
            return Err(why.into());
        }
        let uri: Uri = url.parse().map_err(|why| format!("is not a URL: {why}"))?;
        let (start, mut attempt) = (Instant::now(), 1);
        let left = || self.network.timeout.saturating_sub(start.elapsed());
        loop {
            let failure = match self.request(&uri, left()) {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let pause = match failure {
                Failure::Passing(_, Some(asked)) => asked,
                _ => FIRST_PAUSE * attempt * attempt,
            };
            match failure {
                Failure::Lasting(why) => return Err(why),
                _ if attempt < ATTEMPTS && pause < left() => std::thread::sleep(pause),
                Failure::Passing(why, _) => return Err(why),
                Failure::NoAnswer(why) => {
                    return Err(self.silent_hosts.insert(host.into(), why).into());
                }
            }
            attempt += 1;
        }
    }

    fn request(&self, uri: &Uri, time: Duration) -> Result<Option<Vec<u8>>, Failure> {
        let is_secure = uri.scheme_str() == Some("https");
        let proxy = proxy(uri, is_secure).map_err(Failure::Lasting)?;
        let way =
            proxy.as_ref().map(|it| format!(" through the proxy {}:{}", it.host(), it.port()));
        let failed = |why: &dyn std::fmt::Display| {
            format!("cannot be downloaded{}: {why}", way.as_deref().unwrap_or_default())
        };
        let request = self.agent.get(uri).config().timeout_global(Some(time));
        let request = request.https_only(is_secure).proxy(proxy).build();
        let response = request.call().map_err(|error| match error {
            // Their own messages hold a whole URL.
            ureq::Error::RequireHttpsOnly(_) | ureq::Error::BadUri(_) => {
                Failure::Lasting(failed(&"it is redirected to an insecure or malformed URL"))
            }
            ureq::Error::TooManyRedirects => Failure::Lasting(failed(&error)),
            _ => Failure::NoAnswer(failed(&error)),
        })?;
        let status = response.status();
        let refusal = || failed(&format_args!("the server answers {status}"));
        match status.as_u16() {
            200 => {}
            404 | 410 => return Ok(None),
            408 | 429 | 500.. => {
                let asked = response.headers().get("retry-after");
                let seconds = asked.and_then(|it| it.to_str().ok()?.parse().ok());
                return Err(Failure::Passing(refusal(), seconds.map(Duration::from_secs)));
            }
            _ => return Err(Failure::Lasting(refusal())),
        }
        // The limit is on what gzip unpacks to.
        let mut body = response.into_body().into_reader().take(LARGEST_SCHEMA as u64 + 1);
        let mut bytes = Vec::new();
        match body.read_to_end(&mut bytes) {
            Ok(..=LARGEST_SCHEMA) => Ok(Some(bytes)),
            Ok(_) => Err(Failure::Lasting(format!("is past the limit of {LARGEST_SCHEMA} bytes"))),
            Err(error) => Err(Failure::Passing(failed(&error), None)),
        }
    }
}

/// Left to itself, ureq takes any of these variables for any scheme.
fn proxy(uri: &Uri, is_secure: bool) -> Result<Option<Proxy>, String> {
    if Proxy::try_from_env().is_some_and(|any| any.is_no_proxy(uri)) {
        return Ok(None);
    }
    let own = if is_secure { ["HTTPS_PROXY", "https_proxy"] } else { ["HTTP_PROXY", "http_proxy"] };
    let read = |name| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
        Some(Proxy::new(&value).map_err(|_| format!("{name} is not the URL of a proxy")))
    };
    own.into_iter().chain(["ALL_PROXY", "all_proxy"]).find_map(read).transpose()
}
