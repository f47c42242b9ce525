// All that a terrain shader needs but its fragment() and light(). `ground.gdshader` shows how to use it.

render_mode world_vertex_coords;

#include "vertex.gdshaderinc"
#include "air.gdshaderinc"
#include "frame.gdshaderinc"
#include "geometry.gdshaderinc"
#include "drape.gdshaderinc"
#include "grain.gdshaderinc"
#include "textures.gdshaderinc"
#include "surface.gdshaderinc"
#include "water.gdshaderinc"
#include "lighting.gdshaderinc"
