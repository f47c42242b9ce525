//! Names the shared library, so that programs do not record the path that they linked it by.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The ABI only grows, so the name needs no version.
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libfacett.so"),
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libfacett.dylib"),
        _ => {}
    }
}
