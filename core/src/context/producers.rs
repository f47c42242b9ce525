//! Where a streamer's tiles come from.

#[cfg(feature = "gpu")]
use crate::produce::{Pool, gpu::Gpu};
use crate::{Error, Result};
#[cfg(feature = "gpu")]
use std::sync::{Arc, Mutex, PoisonError};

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

/// Each kind of GPU producer starts on first use, and is then shared.
#[cfg(feature = "gpu")]
#[derive(Default)]
pub(super) struct Gpus(Mutex<[Option<Arc<Gpu>>; 2]>);

#[cfg(feature = "gpu")]
impl Gpus {
    pub fn get(&self, kind: ProducerKind, pool: &Arc<Pool>) -> Result<Arc<Gpu>> {
        let is_auto = kind == ProducerKind::Auto;
        let slot = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner)[usize::from(is_auto)];
        let start = if is_auto { Gpu::hardware } else { Gpu::any };
        let gpu = slot.take().map_or_else(|| start(pool.clone()).map(Arc::new), Ok)?;
        Ok(slot.insert(gpu).clone())
    }
}
