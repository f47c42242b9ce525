//! The platforms that packages are built for, and what each calls its files.

use anyhow::{Context, Result};
use clap::ValueEnum;
use std::env::consts::{ARCH, OS};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    Linux,
    #[value(name = "linux-aarch64")]
    LinuxArm,
    #[value(name = "windows-x86_64")]
    Windows,
    #[value(name = "macos-aarch64")]
    Mac,
}

impl Platform {
    pub const ALL: [Self; 4] = [Self::Linux, Self::LinuxArm, Self::Windows, Self::Mac];

    pub fn host() -> Result<Self> {
        let host = Self::ALL.into_iter().find(|platform| platform.is_host());
        host.with_context(|| format!("there is no package for {OS}-{ARCH}; `cargo xtask addon` builds for it"))
    }

    pub fn is_host(self) -> bool {
        self.name() == format!("{OS}-{ARCH}")
    }

    /// Also the folder of its library in the addon.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no platform is hidden").get_name().into()
    }

    pub fn is_linux(self) -> bool {
        matches!(self, Self::Linux | Self::LinuxArm)
    }

    /// Microsoft's and Apple's toolchains run only on their own systems.
    pub fn has_native_tools(self) -> bool {
        !self.is_linux() && self.name().starts_with(OS)
    }

    pub fn triple(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::LinuxArm => "aarch64-unknown-linux-gnu",
            Self::Windows if self.has_native_tools() => "x86_64-pc-windows-msvc",
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::Mac => "aarch64-apple-darwin",
        }
    }

    pub fn shared_library(self, name: &str) -> String {
        match self {
            Self::Windows => format!("{name}.dll"),
            Self::Mac => format!("lib{name}.dylib"),
            _ => format!("lib{name}.so"),
        }
    }

    pub fn static_library(self) -> &'static str {
        if self.triple().ends_with("msvc") { "facett.lib" } else { "libfacett.a" }
    }
}
