//! Starts a worker. This is the only binary of the site that links the scanner and the codecs.

fn main() {
    #[cfg(target_family = "wasm")]
    hivesmith_web::worker::serve();
}
