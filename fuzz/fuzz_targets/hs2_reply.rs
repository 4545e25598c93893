//! All that a server sends in one session: the login, frames, Thrift messages and rows.
#![no_main]

use std::sync::LazyLock;

use hivesmith_fuzz::server::Replayer;

static SERVER: LazyLock<Replayer> = LazyLock::new(|| Replayer::start().expect("a loopback port is free"));

libfuzzer_sys::fuzz_target!(|replies: &[u8]| {
    let _ = SERVER.replay(replies).map_err(|error| error.to_string());
});
