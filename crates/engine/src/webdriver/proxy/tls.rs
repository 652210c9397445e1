//! The proxy's side of the browser's TLS connections, under a certificate that exists only in memory.

#[cfg(not(any(windows, target_os = "macos")))]
pub(super) use tokio_rustls::TlsAcceptor as Acceptor;

#[cfg(not(any(windows, target_os = "macos")))]
pub(super) fn acceptor() -> Result<Acceptor, String> {
    use tokio_rustls::rustls::{ServerConfig, crypto::CryptoProvider, pki_types::PrivatePkcs8KeyDer};
    let made = rcgen::generate_simple_self_signed(["webhelm.invalid".to_owned()]).map_err(|error| error.to_string())?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let provider = CryptoProvider::get_default().ok_or("no TLS client was made first")?.clone();
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?;
    let config = config.with_no_client_auth().with_single_cert(vec![made.cert.into()], key.into());
    Ok(std::sync::Arc::new(config.map_err(|error| error.to_string())?).into())
}

/// These systems have no WebKitGTK, and are built without a TLS server.
#[cfg(any(windows, target_os = "macos"))]
pub(super) enum Acceptor {}

#[cfg(any(windows, target_os = "macos"))]
impl Acceptor {
    pub async fn accept<S>(&self, _stream: S) -> std::io::Result<S> {
        match *self {}
    }
}

#[cfg(any(windows, target_os = "macos"))]
pub(super) fn acceptor() -> Result<Acceptor, String> {
    Err("WebKitGTK needs Linux".into())
}
