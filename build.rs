//! The bundled exercises and the source are embedded, so a new file in either needs a rebuild.

fn main() {
    for folder in ["exercises", "src"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
