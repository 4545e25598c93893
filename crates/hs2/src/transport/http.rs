//! One POST for each call, with an unframed message as its body.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ureq::http::{Response, StatusCode, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, BodyReader};

use super::gssapi::{Context, Handshake};
use super::{Transport, failure, is_hang_up, mismatch, read_some, tls};
use crate::{Authentication, Config, Error, Http, Password, Result};

pub struct HttpTransport {
    agent: Agent,
    url: String,
    config: Config,
    options: Http,
    /// Every cookie that the server has set. A balancer in front of it may add its own.
    cookies: BTreeMap<String, Password>,
    has_answered: bool,
    /// Once is an expired cookie. Twice means that only a balancer sets any, so credentials always go.
    cookies_failed_in_a_row: u8,
    reply: Option<BodyReader<'static>>,
}

impl HttpTransport {
    pub fn new(config: &Config, options: &Http) -> Result<Self> {
        let limit = |timeout: Duration| Some(timeout).filter(|timeout| *timeout != Duration::MAX);
        // A redirect or a proxy from the environment would take the credentials elsewhere.
        let mut settings = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_connect(limit(config.connect_timeout))
            .timeout_per_call(limit(config.reply_timeout));
        if let Some(options) = &config.tls {
            let roots: Vec<_> =
                tls::trusted(options)?.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
            let builder = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots));
            settings =
                settings.tls_config(builder.unversioned_rustls_crypto_provider(tls::provider()).build());
        }
        let scheme = if config.tls.is_some() { "https" } else { "http" };
        Ok(Self {
            agent: settings.build().new_agent(),
            url: format!("{scheme}://{}/{}", config.address(), options.path.trim_start_matches('/')),
            config: config.clone(),
            options: options.clone(),
            cookies: BTreeMap::new(),
            has_answered: false,
            cookies_failed_in_a_row: 0,
            reply: None,
        })
    }

    fn post(&mut self, message: &[u8], authorization: Option<String>) -> Result<Response<Body>> {
        let mut request =
            self.agent.post(&self.url).content_type("application/x-thrift").header("X-XSRF-HEADER", "true");
        for (name, value) in &self.options.headers {
            request = request.header(name, value.expose());
        }
        let cookies = self.options.cookies.iter().chain(&self.cookies);
        let cookies: Vec<_> = cookies.map(|(name, value)| format!("{name}={}", value.expose())).collect();
        if !cookies.is_empty() {
            request = request.header(header::COOKIE, cookies.join("; "));
        }
        if let Some(authorization) = authorization.filter(|_| !self.has_own_authorization()) {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        let response = request.send(message).map_err(|error| self.explain(error))?;
        self.has_answered = true;
        for line in
            response.headers().get_all(header::SET_COOKIE).iter().filter(|_| self.options.cookie_login)
        {
            if let Some((name, value)) =
                line.to_str().ok().and_then(|line| line.split(';').next()?.split_once('='))
            {
                self.cookies.insert(name.trim().to_owned(), Password::new(value.trim()));
            }
        }
        Ok(response)
    }

    /// A gateway may want a bearer token, given as `http.header.Authorization`.
    fn has_own_authorization(&self) -> bool {
        self.options.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization"))
    }

    fn authorization(&self) -> Result<String> {
        let Config { authentication, host, user, .. } = &self.config;
        Ok(match authentication {
            Authentication::Kerberos { principal, .. } => {
                format!(
                    "Negotiate {}",
                    BASE64.encode(Context::new(principal, host, Handshake::OneWay)?.step(&[])?)
                )
            }
            _ => format!("Basic {}", BASE64.encode(format!("{user}:{}", self.config.password_to_send()))),
        })
    }

    fn explain(&self, error: ureq::Error) -> Error {
        let unreachable = |cause| Error::Connect { address: self.config.address(), cause };
        match error {
            ureq::Error::Timeout(ureq::Timeout::Connect) => unreachable(io::ErrorKind::TimedOut.into()),
            ureq::Error::Timeout(_) => failure(io::ErrorKind::TimedOut.into()),
            ureq::Error::Rustls(error) => tls::refusal(&error),
            ureq::Error::Io(error) if self.has_answered => failure(error),
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
                tls::handshake_failure(error)
            }
            ureq::Error::Io(error) if !is_hang_up(&error) => unreachable(error),
            ureq::Error::Io(_) | ureq::Error::Protocol(_) if !self.has_answered => {
                mismatch::mode(mismatch::WANTS_NO_HTTP)
            }
            other => Error::Transport(other.to_string()),
        }
    }

    fn refusal(&self, response: &Response<Body>) -> Error {
        let challenges = response.headers().get_all(header::WWW_AUTHENTICATE);
        let wants_kerberos =
            challenges.iter().any(|challenge| challenge.as_bytes().starts_with(b"Negotiate"));
        let uses_kerberos = matches!(self.config.authentication, Authentication::Kerberos { .. });
        let status = response.status();
        match status {
            StatusCode::UNAUTHORIZED if wants_kerberos && !uses_kerberos => {
                mismatch::mode(mismatch::WANTS_KERBEROS)
            }
            // Hive 4 sends no challenge in answer to a password.
            StatusCode::UNAUTHORIZED if !uses_kerberos => Error::Login(format!(
                "HTTP {status}. Check the user and password, or add ;principal=hive/_HOST@REALM for Kerberos"
            )),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Error::Login(format!("HTTP {status}")),
            StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED => Error::Mode(format!(
                "{} answered {status}. Check httpPath, which is usually cliservice",
                self.url
            )),
            _ => Error::Transport(format!("{} answered {status}", self.url)),
        }
    }
}

impl Transport for HttpTransport {
    fn send(&mut self, message: &[u8]) -> Result<()> {
        // Only a reply that was read to its end frees its socket for this call.
        if let Some(mut last) = self.reply.take() {
            let _ = io::copy(&mut last, &mut io::sink());
        }
        let mut response = None;
        if !self.cookies.is_empty() && self.cookies_failed_in_a_row < 2 {
            // A 401 comes before the call is looked at, so this is the one case that is safe to repeat.
            response = Some(self.post(message, None)?)
                .filter(|response| response.status() != StatusCode::UNAUTHORIZED);
            self.cookies_failed_in_a_row =
                if response.is_some() { 0 } else { self.cookies_failed_in_a_row + 1 };
        }
        let response = match response {
            Some(response) => response,
            None => self.post(message, Some(self.authorization()?))?,
        };
        if response.status() != StatusCode::OK {
            return Err(self.refusal(&response));
        }
        self.reply = Some(response.into_body().into_reader());
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize> {
        read_some(self.reply.as_mut().ok_or(Error::Disconnected)?, buffer).map_err(failure)
    }
}
