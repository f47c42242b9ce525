//! Lays out the SDK as an install prefix that can be moved anywhere.

use super::build::Built;
use super::toolchain::zig;
use super::{Platform, VERSION, licences};
use crate::files::{copy, copy_licences, copy_sources};
use crate::shell::{root, run};
use anyhow::{Context, Result, ensure};
use object::Object;
use object::read::archive::ArchiveFile;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const IMPORT_LIBRARY: &str = "lib/facett.dll.lib";

pub fn assemble(built: &Built, prefix: &Path) -> Result<()> {
    let (platform, share) = (built.platform(), prefix.join("share/facett"));
    copy_sources("include", "", &prefix.join("include"))?;
    copy_sources("shaders", "facett_", &share.join("shaders"))?;
    for sample in ["c", "cpp", "python", "unreal"] {
        copy_sources(&format!("samples/{sample}"), "", &share.join("samples").join(sample))?;
    }
    copy_licences(&share)?;
    licences::write("facett-ffi", platform, &share)?;

    let is_windows = platform == Platform::Windows;
    let shared = format!("{}/{}", if is_windows { "bin" } else { "lib" }, platform.shared_library("facett"));
    let whole = format!("lib/{}", platform.static_library());
    copy(&built.shared_library("facett"), &prefix.join(&shared))?;
    fs::create_dir_all(prefix.join("lib"))?;
    write_static_library(built, &prefix.join(&whole))?;
    if is_windows {
        write_import_library(built, &prefix.join(IMPORT_LIBRARY))?;
    }

    // CMake would part a framework from its name, and take Microsoft's `/defaultlib:` for a path.
    let in_cmake = built.system_libraries.join(";").replace("-framework;", "-framework ").replace("/def", "-def");
    let settings = [
        ("VERSION", VERSION),
        ("SHARED_LIBRARY", &shared),
        ("IMPORT_LIBRARY", if is_windows { IMPORT_LIBRARY } else { &shared }),
        ("STATIC_LIBRARY", &whole),
        ("SYSTEM_LIBRARIES", &built.system_libraries.join(" ")),
        ("SYSTEM_LIBRARY_LIST", &in_cmake),
        ("LINK_NAME", if is_windows { "facett.dll" } else { "facett" }),
    ];
    for (name, folder) in [
        ("facett-config.cmake", "lib/cmake/facett"),
        ("facett-config-version.cmake", "lib/cmake/facett"),
        ("facett.pc", "lib/pkgconfig"),
    ] {
        let template = fs::read_to_string(root().join(format!("packaging/{name}.in")))?;
        let text = settings.iter().fold(template, |text, (key, value)| text.replace(&format!("@{key}@"), value));
        fs::create_dir_all(prefix.join(folder))?;
        fs::write(prefix.join(folder).join(name), text)?;
    }
    Ok(())
}

/// Renames SQLite's symbols, which would clash with the copy that most engines have.
fn write_static_library(built: &Built, destination: &Path) -> Result<()> {
    let source = built.toolchain.products().join(built.platform().static_library());
    if built.platform().triple().ends_with("msvc") {
        // objcopy cannot read the import records that this archive holds.
        return copy(&source, destination);
    }
    let bytes = fs::read(&source)?;
    let symbols = ArchiveFile::parse(&*bytes)?.symbols()?.context("the static library has no index")?;
    let mut renames = BTreeSet::new();
    for symbol in symbols {
        let name = str::from_utf8(symbol?.name())?;
        // Mach-O starts every name with an underscore, and MinGW has a pointer to each variable.
        if name.trim_start_matches(".refptr.").trim_start_matches('_').starts_with("sqlite3") {
            renames.insert(format!("{name} {}\n", name.replacen("sqlite3", "facett_sqlite3", 1)));
        }
    }
    ensure!(!renames.is_empty(), "{} has no SQLite", source.display());
    let scratch = TempDir::new()?;
    let list = scratch.path().join("renames");
    fs::write(&list, String::from_iter(renames))?;
    let mut objcopy = built.toolchain.objcopy()?;
    objcopy.args(["--strip-debug", "-R.llvmbc", "-R.llvmcmd", "-R__LLVM,__bitcode", "--redefine-syms"]);
    run(objcopy.args([&list, &source, destination]))
}

/// In Microsoft's format, which MinGW reads too.
fn write_import_library(built: &Built, destination: &Path) -> Result<()> {
    if built.platform().has_native_tools() {
        return copy(&built.toolchain.products().join("facett.dll.lib"), destination);
    }
    let bytes = fs::read(built.shared_library("facett"))?;
    let mut definition = String::from("LIBRARY facett.dll\nEXPORTS\n");
    for export in object::File::parse(&*bytes)?.exports()? {
        definition += &format!("{}\n", str::from_utf8(export?.name().name().context("an export has no name")?)?);
    }
    let scratch = TempDir::new()?;
    let list = scratch.path().join("facett.def");
    fs::write(&list, definition)?;
    run(zig(&["dlltool", "-m", "i386:x86-64", "-d"])?.arg(list).arg("-l").arg(destination))
}
