//! The bundled exercises are embedded, so a change to any of their files needs a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=exercises");
}
