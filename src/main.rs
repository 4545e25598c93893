//! Starts the page.

fn main() {
    #[cfg(target_family = "wasm")]
    leptos::mount::mount_to_body(hivesmith_web::views::App);
}
