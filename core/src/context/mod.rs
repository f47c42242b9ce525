//! What worlds share: the worker pool, the GPU and the archives.

mod archives;
mod pause;
mod preparation;
mod producers;
mod selector;
mod source;
mod text;

pub use archives::TileSource;
pub use pause::Pause;
pub use preparation::{Preparation, Site};
pub use producers::ProducerKind;
pub use selector::Selector;
pub use source::{OpenOptions, Opener, open_amended, open_world};

use crate::Result;
use crate::collide::{ColliderOptions, Colliders};
use crate::error::check_range;
use crate::produce::{Pool, Producer};
use crate::stream::{StreamOptions, Streamer};
use crate::world::World;
use std::sync::Arc;

/// Clones share the workers. They are joined when the last clone, streamer and selector has gone.
#[derive(Clone)]
pub struct Context {
    #[cfg(feature = "gpu")]
    gpus: Arc<producers::Gpus>,
    pool: Arc<Pool>,
    archives: archives::Archives,
}

impl Context {
    /// `None` leaves one core to the host's main thread.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let threads = threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 16)));
        check_range("threads", threads, 1..=256)?;
        Ok(Self {
            #[cfg(feature = "gpu")]
            gpus: Arc::default(),
            archives: Default::default(),
            pool: Arc::new(Pool::new(threads)?),
        })
    }

    pub fn pool(&self) -> &Arc<Pool> {
        &self.pool
    }

    /// Never waits: a GPU starts up in the background, and the CPU serves until it is ready.
    pub fn producer(&self, kind: ProducerKind) -> Result<Arc<dyn Producer>> {
        match kind {
            #[cfg(feature = "gpu")]
            ProducerKind::Gpu | ProducerKind::Auto => Ok(self.gpus.get(kind, &self.pool)?),
            #[cfg(not(feature = "gpu"))]
            ProducerKind::Gpu => Err(crate::Error::Unsupported("this build of facett has no GPU producer".into())),
            _ => Ok(self.pool.clone()),
        }
    }

    /// A streamer whose tiles the CPU makes.
    pub fn streamer(&self, world: &World, options: StreamOptions) -> Result<Streamer> {
        Streamer::new(world.clone(), self.pool.clone(), options)
    }

    /// The colliders of one physics space.
    ///
    /// ```
    /// use facett::collide::{Anchor, ColliderOptions};
    /// use facett::{Context, OpenOptions, glam::DVec3, open_world, query};
    ///
    /// let moon = open_world("moonlike", OpenOptions::default())?;
    /// let foot = moon.shape().foot_of_map([23.5, 0.7])?;
    /// let position = foot.raised(query::ground_height(&moon, &foot)? + 1.0);
    /// let rover = Anchor { id: 1, position, velocity: DVec3::ZERO, radius_m: 2.0 };
    ///
    /// let mut colliders = Context::new(None)?.colliders(&moon, ColliderOptions::default())?;
    /// let changes = colliders.update(&[rover], 1.0 / 60.0)?;
    /// assert!(!changes.added.is_empty() && changes.held.is_empty());
    /// # Ok::<(), facett::Error>(())
    /// ```
    pub fn colliders(&self, world: &World, options: ColliderOptions) -> Result<Colliders> {
        Colliders::new(world.clone(), self.pool.clone(), options)
    }

    /// Stalls the workers, so that a host can see how it fares on a machine that cannot keep up.
    pub fn pause_workers(&self) -> Pause {
        Pause::start(&self.pool)
    }

    /// Starts on a world's drainage graph and site, for a host whose frame must not wait for them.
    pub fn prepare(&self, world: &World) -> Preparation {
        Preparation::start(&self.pool, world.clone())
    }

    /// Says what views would draw, with no streamer.
    ///
    /// ```
    /// use facett::{Context, OpenOptions, SelectOptions, View, glam::DVec3, open_world};
    ///
    /// let moon = open_world("moonlike", OpenOptions::default())?;
    /// let from_orbit = View::new(DVec3::X * 6e6, DVec3::NEG_X, DVec3::Z);
    /// let mut selector = Context::new(None)?.selector(&moon);
    /// assert!(!selector.select(&[from_orbit], &SelectOptions::default())?.patches.is_empty());
    /// # Ok::<(), facett::Error>(())
    /// ```
    pub fn selector(&self, world: &World) -> Selector {
        Selector::new(world.clone(), self.pool.clone())
    }
}
