#!/usr/bin/env bash
# Runs the docs' commands, and opens their world files, stamp files and catalogues.
# shellcheck source=tests/docs/support.sh
source support.sh

facett() { "$FACETT" "$@"; }
height_at() { printf 'lon,lat\n%s\n' "$2" | facett height "$1" --points -; }

mkdir samples srtm "lidar tiles"
ln -s "$REPOSITORY/samples/worlds" samples/worlds
ln -s samples/worlds/earth.tif earth.tif
ln -s earth.tif etopo.tif
ln -s samples/worlds/earth_colour.jpg blue_marble.jpg
printf 'name,lon,lat\nEverest,86.925,27.988\n' >places.csv
# Two bytes of 3 are 771 m.
for tile in N45E007 N46E007; do head -c $((2 * 121 * 121)) /dev/zero | tr '\0' '\3' >"srtm/$tile.hgt"; done
printf 'format = 1\n[elevation]\nfile = "srtm"\n' >alps.facett
facett export alps.facett --region 7.5,45.5,7.6,45.6 --width 64 -o "lidar tiles/west.tif"
facett export alps.facett --region 7.6,45.5,7.7,45.6 --width 64 -o "lidar tiles/east.tif"
facett export earth.tif --region 7.50,45.50,7.51,45.51 --width 64 -o lidar.tif
facett export moonlike --size 1440x720 --smooth --to-range=-20000,60000 -o ldem_4.r16
mv ldem_4.r16 ldem_4.img
facett export asteroid --size 32x32 -o mesa.png
facett descend asteroid --size 64x36 --cache tiles.db
expect

# block: docs/cli.md#the-facett-command
expect 'earth\.tif' '^Everest,86\.925,27\.988,-?[0-9]' '^settled +true' '^max_level_step +1' 'island\.png' \
  '^width +1025' '"rule": *"boulders"' '^tiles +0'
test -s island.png -a -s valley.png

# block: docs/cli.md#export
expect 'EPSG:2056' '^pixel_m +10' '^read_with +--height-range'
height_at zermatt.tif 7.7,45.95
expect ',771\.0'

# block: docs/coordinates.md#settings
expect '^shape +sphere' 1737400

# block: docs/large-data.md#mosaics
expect '121.+241'

cat >mosaic.facett <<'END'
# block: docs/large-data.md#mosaics 2
END
height_at mosaic.facett 7.65,45.55
expect ',771\.0'

cp godot/maps/town.osm .
# block: docs/feature-files.md#files-of-buildings-and-roads
expect '"buildings": *1' '"roads": *1' '"points": *1'

# block: docs/universe.md#the-universe
expect 'g42:near:2' 'home\.png' '"offset_m"'

cat >stars.csv <<'END'
# block: docs/universe.md#star-catalogues
END
facett systems --catalogue stars.csv --radius 9
expect 'Sirius'

cat >earth.facett <<'END'
# block: docs/world-files.md#world-files
END
height_at earth.facett 7.91,46.62
expect ',[12][0-9]{3}\.'

cat >layers.facett <<'END'
# block: docs/world-files.md#layer
END
for world in marslike layers.facett; do
  { echo lon,lat && seq -f '%g,0' 0 5 180; } | facett height "$world" --points - >"$world.csv"
done
test "$(<marslike.csv)" != "$(<layers.facett.csv)"

cat >stack.facett <<'END'
# block: docs/world-files.md#elevation
END
height_at stack.facett 7.25,45.5
facett map stack.facett --width 64 -o stack.png
expect ',771\.0'

cat >base.stamps <<'END'
# block: docs/edits.md#the-stamp-file
END
printf 'format = 1\npreset = "moonlike"\nstamps = "base.stamps"\n' >base.facett
height_at base.facett 23.5,0.7
height_at base.facett 23.51,0.7
expect '^23\.5,0\.7,120\.0' '^23\.51,0\.7,135\.0'

for mistake in 'site = [7,5, 46,5]' 'shape.radius_m = 0' \
  'layer = [{ kind = "mask" }, { kind = "mask", size_m = 1000, coverage = 40 }]'; do
  printf 'format = 1\npreset = "moonlike"\n%s\n' "$mistake" >moon.facett
  facett info moon.facett 2>>errors || test $? = 1
done
sed 's/^error: //' errors >mistakes
diff mistakes - >&2 <<'END'
# block: docs/world-files.md#mistakes
END
