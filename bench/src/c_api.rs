use crate::row::Row;
use anyhow::Result;

pub fn rows(_t_s: f64, _sites: &[[f64; 2]]) -> Result<Vec<Row>> {
    Ok(Vec::new())
}
