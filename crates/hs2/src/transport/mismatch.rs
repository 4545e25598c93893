//! What a server's first answer says about the mode that it is in.

use crate::Error;

pub const WANTS_TLS: &str = "it seems to use TLS. Add ;ssl=true to the URL";
pub const WANTS_KERBEROS: &str = "it wants Kerberos. Add ;principal=hive/_HOST@REALM to the URL";
pub const WANTS_PASSWORD: &str = "it does not offer Kerberos. Take principal out of the URL";
pub const WANTS_SASL: &str = "it seems to want SASL, the default. Take auth=noSasl out of the URL";
pub const WANTS_NO_SASL: &str = "it hung up on SASL, as a NOSASL server does. Add ;auth=noSasl to the URL";
pub const WANTS_NO_TLS: &str = "it does not seem to use TLS. Take ssl=true out of the URL";
pub const WANTS_NO_HTTP: &str = "it did not answer in HTTP. Take transportMode=http out of the URL, \
                                 or add ;ssl=true if this is an HTTPS port";
const WANTS_HTTP: &str = "it answered in HTTP. Add ;transportMode=http;httpPath=cliservice to the URL";

pub fn mode(advice: &str) -> Error {
    Error::Mode(advice.to_owned())
}

/// For a first byte that starts neither a SASL message nor a Thrift one.
pub fn from_first_byte(byte: u8) -> Error {
    const TLS_ALERT: u8 = 0x15;
    match byte {
        TLS_ALERT => mode(WANTS_TLS),
        b'H' => mode(WANTS_HTTP),
        _ => Error::Protocol("it is neither SASL nor Thrift. Is this the port of a HiveServer2?".into()),
    }
}
