//! JDBC URLs. They are only parsed: nothing connects to the hosts that they name.
#![no_main]

const PASSWORD: &str = "hunter2";

libfuzzer_sys::fuzz_target!(|url: &str| {
    let _ = hs2::Config::from_url(url);
    // Wherever the URL ends, a password that is put there must show in no message.
    if url.contains(['?', '#', '%']) || url.to_lowercase().contains(PASSWORD) {
        return;
    }
    let shown = match hs2::Config::from_url(&format!("{url};password={PASSWORD}")) {
        Ok(config) => format!("{config:?} {}", config.address()),
        Err(error) => error.to_string(),
    };
    assert!(!shown.contains(PASSWORD), "{shown}");
});
