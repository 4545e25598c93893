//! Kerberos, through the C interface of RFC 2744. The library is loaded when first needed, so that one
//! binary builds and runs with or without it. All of this crate's `unsafe` is here.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use libloading::Library;

use crate::{Error, Protection, Result};

const LIBRARY: &str = "libgssapi_krb5.so.2";
/// 1.2.840.113554.1.2.2, and below it the form of name `service/host@REALM`.
const KERBEROS: &[u8] = b"\x2a\x86\x48\x86\xf7\x12\x01\x02\x02";
const PRINCIPAL_NAME: &[u8] = b"\x2a\x86\x48\x86\xf7\x12\x01\x02\x02\x01";
const CONTINUE_NEEDED: u32 = 1;

type Handle = *mut c_void;

#[repr(C)]
struct Buffer {
    length: usize,
    value: *const u8,
}

#[repr(C)]
struct Oid {
    length: u32,
    elements: *const u8,
}

impl Buffer {
    const EMPTY: Self = Self { length: 0, value: null() };

    fn over(bytes: &[u8]) -> Self {
        Self { length: bytes.len(), value: bytes.as_ptr() }
    }
}

impl Oid {
    fn of(encoded: &'static [u8]) -> Self {
        Self { length: encoded.len() as u32, elements: encoded.as_ptr() }
    }
}

/// Each function takes a place for its minor status first, and returns its major one.
macro_rules! functions {
    ($($name:ident($($argument:ty),*);)*) => {
        struct Api {
            $($name: unsafe extern "C" fn(*mut u32, $($argument),*) -> u32,)*
            _library: Library,
        }

        impl Api {
            fn load() -> std::result::Result<Self, libloading::Error> {
                // SAFETY: the signatures are those of RFC 2744, and the library outlives the pointers.
                unsafe {
                    let library = Library::new(LIBRARY)?;
                    Ok(Self { $($name: *library.get(stringify!($name))?,)* _library: library })
                }
            }
        }
    };
}

functions! {
    gss_import_name(*const Buffer, *const Oid, *mut Handle);
    gss_release_name(*mut Handle);
    gss_init_sec_context(
        Handle, *mut Handle, Handle, *const Oid, u32, u32, Handle, *const Buffer, *mut Handle, *mut Buffer,
        *mut u32, *mut u32
    );
    gss_delete_sec_context(*mut Handle, *mut Buffer);
    gss_wrap(Handle, c_int, u32, *const Buffer, *mut c_int, *mut Buffer);
    gss_unwrap(Handle, *const Buffer, *mut Buffer, *mut c_int, *mut u32);
    gss_display_status(u32, c_int, *const Oid, *mut u32, *mut Buffer);
    gss_release_buffer(*mut Buffer);
}

impl Api {
    fn get() -> Result<&'static Self> {
        static API: OnceLock<Option<Api>> = OnceLock::new();
        let missing = || Error::Kerberos(format!("{LIBRARY} cannot be loaded. Install MIT Kerberos"));
        API.get_or_init(|| Self::load().ok()).as_ref().ok_or_else(missing)
    }

    /// Runs a call that takes a minor status and fills a buffer, and gives its major status and those bytes.
    fn run(&self, call: impl FnOnce(&mut u32, &mut Buffer) -> u32) -> Result<(u32, Vec<u8>)> {
        let (mut minor, mut output) = (0, Buffer::EMPTY);
        let major = call(&mut minor, &mut output);
        let bytes = self.take(output);
        if major > CONTINUE_NEEDED {
            Err(Error::Kerberos(self.describe(major, minor)))
        } else {
            Ok((major, bytes))
        }
    }

    fn describe(&self, major: u32, minor: u32) -> String {
        // The mechanism's own status says the most, such as that the ticket has expired.
        let (status, kind) = if minor == 0 { (major, 1) } else { (minor, 2) };
        let mut text = Buffer::EMPTY;
        // SAFETY: every pointer is to a live local, or is a null that the function allows.
        unsafe { (self.gss_display_status)(&mut 0, status, kind, null(), &mut 0, &mut text) };
        String::from_utf8_lossy(&self.take(text)).into_owned()
    }

    fn take(&self, mut buffer: Buffer) -> Vec<u8> {
        if buffer.value.is_null() {
            return Vec::new();
        }
        // SAFETY: the library filled the buffer, which is copied and then released once.
        unsafe {
            let bytes = std::slice::from_raw_parts(buffer.value, buffer.length).to_vec();
            (self.gss_release_buffer)(&mut 0, &mut buffer);
            bytes
        }
    }
}

/// The flags of RFC 2744 that a context asks for.
#[derive(Clone, Copy)]
pub enum Handshake {
    /// One token and no answer, as HTTP has it.
    OneWay = 0,
    /// The server proves itself, and messages can be signed, encrypted and kept in order.
    Mutual = 2 | 8 | 16 | 32,
}

/// A security context with one server, from the user's ticket cache.
pub struct Context {
    api: &'static Api,
    server: Handle,
    handle: Handle,
    handshake: Handshake,
    is_established: bool,
}

// SAFETY: the handles belong to this value alone, and MIT Kerberos lets them move between threads.
unsafe impl Send for Context {}

impl Context {
    pub fn new(principal: &str, host: &str, handshake: Handshake) -> Result<Self> {
        let api = Api::get()?;
        let principal = principal.replace("_HOST", &host.to_lowercase());
        let (name, mut server) = (Buffer::over(principal.as_bytes()), null_mut());
        // SAFETY: the name's bytes outlive the call.
        api.run(|minor, _| unsafe {
            (api.gss_import_name)(minor, &name, &Oid::of(PRINCIPAL_NAME), &mut server)
        })?;
        Ok(Self { api, server, handle: null_mut(), handshake, is_established: false })
    }

    pub fn is_established(&self) -> bool {
        self.is_established
    }

    /// Takes the server's last token, which is empty at first, and gives the next one for it.
    pub fn step(&mut self, token: &[u8]) -> Result<Vec<u8>> {
        let (init, input, mechanism) =
            (self.api.gss_init_sec_context, Buffer::over(token), Oid::of(KERBEROS));
        let (server, flags, none) = (self.server, self.handshake as u32, null_mut());
        // SAFETY: the handles are ours. The nulls ask for the default credentials and no channel binding.
        let outcome = self.api.run(|minor, output| unsafe {
            init(
                minor,
                none,
                &mut self.handle,
                server,
                &mechanism,
                flags,
                0,
                none,
                &input,
                null_mut(),
                output,
                &mut 0,
                &mut 0,
            )
        });
        let (major, token) = outcome.map_err(|error| match error {
            Error::Kerberos(cause) if token.is_empty() => {
                Error::Kerberos(format!("{cause}. Check kinit and the principal"))
            }
            other => other,
        })?;
        self.is_established = major != CONTINUE_NEEDED;
        Ok(token)
    }

    pub fn wrap(&mut self, message: &[u8], protection: Protection) -> Result<Vec<u8>> {
        let (wrap, input, mut encrypted) = (self.api.gss_wrap, Buffer::over(message), 0);
        let encrypt = c_int::from(protection == Protection::Privacy);
        // SAFETY: the handle is ours, and the message outlives the call.
        let (_, token) = self.api.run(|minor, output| unsafe {
            wrap(minor, self.handle, encrypt, 0, &input, &mut encrypted, output)
        })?;
        as_agreed(token, protection, encrypted)
    }

    pub fn unwrap(&mut self, token: &[u8], protection: Protection) -> Result<Vec<u8>> {
        let (unwrap, input, mut encrypted) = (self.api.gss_unwrap, Buffer::over(token), 0);
        // SAFETY: the handle is ours, and the token outlives the call.
        let (_, message) = self.api.run(|minor, output| unsafe {
            unwrap(minor, self.handle, &input, output, &mut encrypted, &mut 0)
        })?;
        as_agreed(message, protection, encrypted)
    }
}

fn as_agreed(bytes: Vec<u8>, protection: Protection, encrypted: c_int) -> Result<Vec<u8>> {
    if protection == Protection::Privacy && encrypted == 0 {
        return Err(Error::Kerberos("a message was not encrypted, as both sides had agreed".into()));
    }
    Ok(bytes)
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: each handle is released once, and both functions refuse a null one harmlessly.
        unsafe {
            (self.api.gss_delete_sec_context)(&mut 0, &mut self.handle, null_mut());
            (self.api.gss_release_name)(&mut 0, &mut self.server);
        }
    }
}
