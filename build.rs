//! The bundled exercises and the drivers are embedded, so a change to any of their files needs a rebuild.

fn main() {
    for folder in [
        "exercises",
        "src/authoring/template",
        "src/language/java/driver",
        "src/language/python/grader_driver",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
