use crate::row::Row;
use anyhow::Result;

pub fn rows(_t_s: f64, _seed: u64) -> Result<Vec<Row>> {
    Ok(Vec::new())
}
