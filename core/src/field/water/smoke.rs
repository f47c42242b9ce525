use facett::*;
use std::time::Instant;
fn main() {
  for name in std::env::args().skip(1) {
    let w = open_world(&name, OpenOptions::default()).unwrap();
    let t=Instant::now();
    let site = query::site(&w).unwrap();
    println!("{name} site {site:?} h {:?} {:?}", query::height(&w, site), t.elapsed());
    let d = Descent::new(&w, site).unwrap();
    let ctx = Context::new(Some(1)).unwrap();
    let mut sel = ctx.selector(&w);
    for alt in [2.0, 1e4, 4e5, d.start_altitude_m()] {
      let v = d.view_from(alt);
      let t=Instant::now();
      let s = sel.select(&[v], &SelectOptions::default()).unwrap().stats; let cold=t.elapsed();
      let t=Instant::now();
      for _ in 0..1000 { sel.select(&[v], &SelectOptions::default()).unwrap(); }
      println!("{alt} {s:?} cold {cold:?} warm {:?}", t.elapsed()/1000);
    }
    let mut s = ctx.streamer(&w, StreamOptions::default()).unwrap();
    let mut n=0; let mut seams=stream::Seams::default();
    while !s.update(&[d.view_from(2.0)], 1.0/60.0).unwrap().stats.is_settled { n+=1; seams.measure(&s,&s.all_patches()).unwrap(); std::thread::sleep(std::time::Duration::from_millis(10)); }
    println!("{n} frames {:?} {seams:?}", s.frame().stats);
  }
}
