//! `include_dir!` does not tell cargo what it read, so a new page would leave the old one inside.

fn main() {
    let watched = if cfg!(feature = "embed-site") { "../../dist" } else { "build.rs" };
    println!("cargo::rerun-if-changed={watched}");
}
