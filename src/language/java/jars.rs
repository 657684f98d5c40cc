//! The jars that a manifest names, gathered once into one jar in the cache.
//!
//! One jar is quicker to search than many, and has no `Class-Path` that leads outside the sandbox.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::ID;
use crate::base::error::{Error, Result};
use crate::base::files::{self, fingerprint};
use crate::base::sandbox::run_trusted;
use crate::language::cache::CacheFolder;
use crate::language::on_path;
use crate::model::exercise::Exercise;

const JAR: &str = "libraries.jar";
const SERVICES: &str = "META-INF/services/";

pub fn named(exercise: &Exercise) -> Vec<String> {
    exercise.manifest.binding(ID).jars.into_iter().map(toml::Spanned::into_inner).collect()
}

/// The group, the artifact and the version, if `name` is a jar in Maven.
pub fn coordinates(name: &str) -> Option<[&str; 3]> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
    name.split(':').collect::<Vec<_>>().try_into().ok().filter(|_| name.chars().all(is_plain))
}

pub fn validate(exercise: &Exercise) -> Result<()> {
    let lib = exercise.files.under("java/lib");
    let is_there = |name: &str| {
        let file = name.strip_prefix("java/lib/").filter(|file| file.ends_with(".jar"));
        coordinates(name).is_some()
            || file.is_some_and(|file| lib.paths().any(|own| own.starts_with(file)))
    };
    match exercise.manifest.binding(ID).jars.iter().find(|own| !is_there(own.get_ref())) {
        Some(own) => Err(exercise.error_at(
            own,
            &format!("there is no jar `{own}`. Put it in java/lib and give that path, or write `group:artifact:version`."),
        )),
        None => Ok(()),
    }
}

/// The folder that holds every exercise's jar. The compiler may read all of it.
pub fn cache() -> Result<CacheFolder> {
    CacheFolder::open("java-libraries")
}

/// The one jar that holds all of the exercise's, if it names any.
pub fn install(exercise: &Exercise) -> Result<Option<PathBuf>> {
    let names = named(exercise);
    if names.is_empty() {
        return Ok(None);
    }
    let (cache, lib) =
        (cache()?, exercise.files.iter().filter(|(path, _)| path.starts_with("java/lib/")));
    let key = fingerprint(names.iter().map(String::as_str).chain(lib.map(|(_, content)| content)));
    let _installing = cache.lock(&key)?;
    let entry = cache.entry(
        &key,
        |entry| entry.join(JAR).is_file(),
        |draft| {
            let own = names
                .iter()
                .filter_map(|name| Some((name.clone(), exercise.files.bytes(name)?.into_owned())));
            let wanted: Vec<_> = names.iter().filter_map(|name| coordinates(name)).collect();
            let jars: Vec<_> = own.chain(from_maven(&wanted, &cache)?).collect();
            if let Some((name, _)) =
                jars.iter().find(|(_, jar)| ZipArchive::new(Cursor::new(jar)).is_err())
            {
                return Err(Error::Machine(format!(
                    "the exercise's {name} is not a jar. Copy it again."
                )));
            }
            merge(&jars, &draft.join(JAR)).map_err(|cause| cache.unusable(&cause))
        },
    )?;
    Ok(Some(entry.join(JAR)))
}

/// The first jar that has a class provides it. Lists of services are joined.
fn merge(jars: &[(String, Vec<u8>)], out: &Path) -> io::Result<()> {
    let mut merged = ZipWriter::new(io::BufWriter::new(File::create(out)?));
    let mut texts = BTreeMap::from([(
        "META-INF/MANIFEST.MF".to_owned(),
        b"Manifest-Version: 1.0\nMulti-Release: true\n".to_vec(),
    )]);
    let mut seen = std::collections::HashSet::new();
    for (_, jar) in jars {
        let mut jar = ZipArchive::new(Cursor::new(jar))?;
        for index in 0..jar.len() {
            let name = jar.by_index_raw(index)?.name()?.into_owned();
            // The manifest and the signatures describe only the jar that they came in.
            let is_about_the_jar =
                files::folder_of(&name) == "META-INF/" || name.ends_with("module-info.class");
            if name.starts_with(SERVICES) && name != SERVICES {
                let text = texts.entry(name).or_default();
                jar.by_index(index)?.read_to_end(text)?;
                text.push(b'\n');
            } else if !is_about_the_jar && seen.insert(name) {
                merged.raw_copy_file(jar.by_index_raw(index)?)?;
            }
        }
    }
    for (name, text) in texts {
        merged.start_file(name, SimpleFileOptions::default())?;
        merged.write_all(&text)?;
    }
    merged.finish()?.flush()
}

/// Has Maven fetch these jars, and all that they depend on.
fn from_maven(wanted: &[[&str; 3]], cache: &CacheFolder) -> Result<Vec<(String, Vec<u8>)>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    // These are machine errors, so that they cost no student a mark.
    let instead = "put the jars in the exercise's java/lib and name them in `jars`";
    let maven = on_path("mvn").into_iter().next().ok_or_else(|| {
        Error::Machine(format!("the exercise's jars come from Maven, and `mvn` is not on the PATH. Install Maven, or {instead}."))
    })?;
    let unusable = |cause| cache.unusable(&cause);
    let project = tempfile::tempdir().map_err(unusable)?;
    fs::write(project.path().join("pom.xml"), pom(wanted)).map_err(unusable)?;
    let mut command = Command::new(maven);
    command.args([
        "--batch-mode",
        "--quiet",
        "dependency:copy-dependencies",
        "-DoutputDirectory=jars",
    ]);
    let ran = run_trusted(command.current_dir(project.path())).map_err(unusable)?;
    if !ran.status.success() {
        let printed = files::decode(&ran.stdout);
        let cause = printed
            .lines()
            .find_map(|line| line.strip_prefix("[ERROR] ").filter(|own| !own.trim().is_empty()))
            .unwrap_or("it was stopped");
        let cause = crate::base::text::words::clipped(cause, 300);
        return Err(Error::Machine(format!(
            "Maven cannot get the exercise's jars ({cause}). Check `jars` in its manifest and the network, or {instead}."
        )));
    }
    let read = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?))
    };
    let jars = fs::read_dir(project.path().join("jars")).and_then(|all| all.map(read).collect());
    let jars: BTreeMap<String, Vec<u8>> = jars.map_err(unusable)?;
    Ok(jars.into_iter().collect())
}

/// A Maven project that depends on these jars.
pub fn pom(wanted: &[[&str; 3]]) -> String {
    let dependencies = wanted.iter().map(|[group, artifact, version]| {
        format!("    <dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></dependency>\n")
    });
    format!(
        "<project>\n  <modelVersion>4.0.0</modelVersion>\n  <groupId>course</groupId>\n  \
         <artifactId>work</artifactId>\n  <version>1</version>\n  <dependencies>\n{}  </dependencies>\n</project>\n",
        dependencies.collect::<String>()
    )
}
