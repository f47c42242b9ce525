//! Where a streamer's tiles come from.

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProducerKind {
    #[default]
    Cpu,
    /// Any GPU, a software one included. With none, the CPU serves and a frame carries a warning.
    Gpu,
    /// A real GPU if there is one, and else the CPU.
    Auto,
}

impl std::str::FromStr for ProducerKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            "auto" => Ok(Self::Auto),
            _ => Err(Error::invalid("producer", name, "cpu, gpu or auto")),
        }
    }
}
