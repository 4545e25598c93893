use std::io;
use std::path::Path;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{CertificateError, ClientConfig, ClientConnection, RootCertStore};

use super::{failure, is_hang_up, mismatch};
use crate::{Error, Result, Tls};

// rustls would have aws-lc for its post-quantum key exchange, but that takes minutes to build.
#[allow(deprecated)]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub fn client(host: &str, options: &Tls) -> Result<ClientConnection> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted(options)?);
    let builder = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    let settings =
        builder.map_err(|error| refusal(&error))?.with_root_certificates(roots).with_no_client_auth();
    let name =
        ServerName::try_from(host.to_owned()).map_err(|error| Error::Config(format!("{host}: {error}")))?;
    ClientConnection::new(Arc::new(settings), name).map_err(|error| refusal(&error))
}

pub fn trusted(options: &Tls) -> Result<Vec<CertificateDer<'static>>> {
    options.trusted.as_deref().map_or_else(|| Ok(rustls_native_certs::load_native_certs().certs), read_pem)
}

fn read_pem(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let unusable = |cause: &dyn std::fmt::Display| Error::Config(format!("{}: {cause}", path.display()));
    let content = std::fs::read(path).map_err(|error| unusable(&error))?;
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content);
    match CertificateDer::pem_slice_iter(content).collect::<std::result::Result<Vec<_>, _>>() {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        _ => Err(unusable(
            &"the trust store must be PEM. `keytool -list -rfc -keystore FILE` prints a Java one as that",
        )),
    }
}

pub fn handshake_failure(error: io::Error) -> Error {
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(error) => refusal(error),
        None if is_hang_up(&error) => mismatch::mode(mismatch::WANTS_NO_TLS),
        None => failure(error),
    }
}

pub fn refusal(error: &rustls::Error) -> Error {
    match error {
        rustls::Error::InvalidMessage(_) => mismatch::mode(mismatch::WANTS_NO_TLS),
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => Error::Tls(
            "the server's certificate is from an unknown authority. Name its PEM file with ;sslTrustStore=FILE".into(),
        ),
        other => Error::Tls(other.to_string()),
    }
}
