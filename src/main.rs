//! Starts the page, or one of its workers. They are one program, so that the site holds the engine only once.

fn main() {
    #[cfg(target_family = "wasm")]
    match web_sys::window() {
        Some(_) => leptos::mount::mount_to_body(hivesmith_web::views::App),
        None => hivesmith_web::worker::serve(),
    }
}
