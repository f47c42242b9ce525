//! Names the shared library, so that programs do not record the path that they linked it by.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The ABI only grows, so the name needs no version.
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libfacett.so");
            // glibc keeps the library mapped anyway while a thread that made a context lives. Unmapping it after
            // that would lose the tables that it and its dependencies build once, and never free.
            println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
        }
        Ok("macos") => {
            // In two words, which suit a linker as well as a compiler.
            println!("cargo::rustc-cdylib-link-arg=-install_name");
            println!("cargo::rustc-cdylib-link-arg=@rpath/libfacett.dylib");
        }
        _ => {}
    }
}
